"""Tagging a question's words, with hints from their spelling that the model would miss."""

import re
from collections.abc import Collection, Sequence
from functools import cache

from photoseeker.models.reader.tagger import Hints, Tagging, tagger
from photoseeker.question.context import Knowledge
from photoseeker.question.dates.periods import read_period
from photoseeker.question.drafts import NOTHING_NAMED, NotUnderstood
from photoseeker.question.lexicon import table
from photoseeker.question.masking import QUOTED, Masked, Name, Span, masked
from photoseeker.question.postprocess import postprocessed
from photoseeker.search.text.english import is_english, is_rare

NUMERIC_DATE = re.compile(
    r"\b(?:19|20)\d\d(?:(?:0[1-9]|1[0-2])[0-3]\d|([_./-])(?:0[1-9]|1[0-2])(?:\1[0-3]?\d)?"
    r"| (?:0[1-9]|1[0-2]) [0-3]\d)\b"
    r"|\b[0-3]?\d([ ./-])[0-3]?\d\2(?:19|20)\d\d\b"
)
JOINED = re.compile(r"[^\W\d]+(?:-[^\W\d]+)+|[A-Za-z]+['’]s\b")
CAPITALS = re.compile(r"(?<=[\w,] )[A-Z][a-z]+(?: [A-Z][a-z]+)+")
IN_NAME = re.compile(r"\b([a-z]+) in ([A-Z][a-z]+(?: [A-Z][a-z]+)*)(?=$|[,.?!])")
WORD = re.compile(r"[^\W\d\u2e80-\u9fff]{3,}")
BARE_WORDS = 5
KIND_OF_PLACE = re.compile(
    r"(?:Lake|Isle of)(?: [A-Z]\w+)+|(?:[A-Z]\w+ )+(?:(?:National|State) Park|Islands?|District)"
)
# In nats. A story has asides, and a short question has none.
IN_STORY, IN_SHORT_QUESTION, ALONE, NAME, SHORT_WORDS = 1.0, 2.0, 8.0, 3.0, 9


def _only_a_date_or_place(text: str, knowledge: Knowledge) -> dict[Span, str]:
    """A question with nothing else in it gives the head no context to go by."""
    whole = text.rstrip(".?!")
    if len(whole.split()) > BARE_WORDS:
        return {}
    if any(map(str.isdigit, whole)):
        return {(0, len(whole)): "date"} if read_period(whole, "en", knowledge) else {}
    is_place = KIND_OF_PLACE.fullmatch(whole) or (" " in whole and knowledge.has_photos_in(whole))
    return {(0, len(whole)): "place"} if is_place else {}


def hints_for(masked: Masked, filler: Collection[str], knowledge: Knowledge) -> Hints:
    text = masked.text
    known = {found.span(): "date" for found in NUMERIC_DATE.finditer(text)}
    for found in IN_NAME.finditer(text):
        if is_english(found[1].lower()) and any(map(is_rare, found[2].lower().split())):
            known[found.span(2)] = "place"
    fixed = {} if masked.names else _only_a_date_or_place(text, knowledge)
    known |= fixed
    if whole := QUOTED.fullmatch(text):
        known[whole.span(1)] = "words"
    unfamiliar = IN_SHORT_QUESTION if len(text.split()) <= SHORT_WORDS else IN_STORY
    unfamiliar = ALONE if len(text.split()) == 1 else unfamiliar
    words = [found for found in WORD.finditer(text) if found[0].lower() not in filler]
    name = ALONE if len(words) == 1 else NAME
    telling = {
        found.span(): name if found.start() and found[0][0].isupper() else unfamiliar
        for found in words
    }
    names = (found.span() for found in CAPITALS.finditer(text))
    names = (span for span in names if not masked.names_in(*span))
    return Hints(
        known | {name.span: name.kind for name in masked.names},
        telling,
        [*(quoted.span(1) for quoted in QUOTED.finditer(text)), *names, *fixed],
        [found.span() for found in JOINED.finditer(text)],
    )


@cache
def filler_words() -> frozenset[str]:
    """The words that are known to name nothing."""
    return tagger().filler.union(table("little"), table("determiners"), table("videos"))


def tagged(
    question: str, names: Sequence[Name], knowledge: Knowledge, thread: Collection[str]
) -> tuple[Masked, list[Tagging]]:
    """The question with those names masked, and each try at labelling it, likeliest first."""
    text = masked(question, names)
    taggings = tagger().taggings(text.text, hints_for(text, filler_words(), knowledge), thread)
    if not taggings or not re.search(r"\w", text.text):
        raise NotUnderstood(NOTHING_NAMED)
    return text, [postprocessed(tagging, text.text) for tagging in taggings]
