"""How a tagging's pieces are put together."""

from photoseeker.models.reader.tagger import Mention, Phrase, Tagging
from photoseeker.question.postprocess import postprocessed


def test_words_in_the_middle_of_a_description_stay_in_it():
    text = "the goat standing in front of a barn with hay overhead"
    start, end = text.index(" of a barn"), text.index(" with hay")
    clue = Phrase("subject", 0, start), Phrase("subject", end + 1, len(text))
    middle = Mention("want", (Phrase("subject", start + 1, end),))
    tagging = Tagging((Mention("clue", clue, "thing"), middle), (), {"about": "none"})
    (mended,) = postprocessed(tagging, text).mentions
    assert [text[phrase.start : phrase.end] for phrase in mended.phrases] == [text]
