"""The three outcomes of a search, and that its wording does not change them."""

import numpy as np
import pytest

from photoseeker.models.clip.bank import kinds_of_nouns, nouns
from photoseeker.models.clip.specs import DEFAULT_CLIP, clip_spec
from photoseeker.search.matching.cut import cut, sigmoid, with_break
from photoseeker.search.text.english import canonical, is_foreign, telling_words

CATS = "a2 a3 b2 c3"


@pytest.mark.parametrize(
    ("wording", "same"),
    [
        ("the Dogs", "dog"),
        ("berries", "a berry"),
        ("blue skies", "a blue sky"),
        ("knives and forks", "a knife and a fork"),
        ("geese flying over the lakes", "a goose flying over a lake"),
        ("bottles of wine", "a bottle of wine"),
    ],
)
def test_articles_and_plurals_make_one_wording(wording, same):
    assert canonical(wording) == canonical(same)


@pytest.mark.parametrize(
    "wording", ["glasses", "bus", "cactus", "sports car", "niagara falls", '"the dogs"', "a", "犬"]
)
def test_what_only_looks_like_a_plural_is_kept(wording):
    assert canonical(wording) == wording


def test_joining_words_do_not_make_a_description_long():
    assert telling_words("a bowl of soup on the table") == ["bowl", "soup", "table"]


def test_a_name_or_a_phrase_is_no_foreign_word():
    words = ["perro", "vélo", "猫", "macbook", "toyota", "雪の城", "perro negro"]
    assert list(filter(is_foreign, words)) == words[:3]


def test_every_noun_can_be_looked_up():
    assert [noun for noun in nouns() if canonical(noun) != noun] == []
    assert "heron" in kinds_of_nouns()["bird"]


def test_the_nouns_vectors_are_the_models_own(encoders):
    encoder = encoders.for_asking(DEFAULT_CLIP)
    prompts = [clip_spec(DEFAULT_CLIP).prompts_for(noun)[0] for noun in nouns()[::-400]]
    agreement = (encoder.embed_texts(prompts) * encoder.noun_vectors()[::-400]).sum(axis=1)
    assert len(encoder.noun_vectors()) == len(nouns()) and agreement.min() > 0.99


@pytest.mark.parametrize(
    ("presence", "kept", "maybe", "is_doubtful"),
    [(0.99, 9, 0, False), (0.6, 9, 0, True), (0.3, 0, 6, False), (0.05, 0, 0, False)],
)
def test_photos_or_a_few_maybes_or_none(presence, kept, maybe, is_doubtful):
    found = cut(np.arange(10), np.array([0.95] * 9 + [0.001]), presence)
    assert (len(found), len(found.maybe), found.is_doubtful) == (kept, maybe, is_doubtful)


@pytest.mark.parametrize(
    ("logits", "kept"), [([7, 6, 1.5, 1.4, -9], 2), ([7, 5, 3, 1.5, -9], 4), ([9, 9, 4, 4, -9], 4)]
)
def test_what_lies_beyond_a_break_is_a_maybe_unless_it_is_clear(logits, kept):
    found = cut(np.arange(5), sigmoid(with_break(np.array(logits, float))))
    assert (found.rows.tolist(), found.maybe.tolist()) == (list(range(kept)), list(range(kept, 4)))


def test_wording_does_not_change_the_set(asker):
    wordings = "cat, a cat, cats, photos of the cats, that cat I got, cat photo, Katze, un gato, 猫"
    reports = [asker.ask(wording).final for wording in wordings.split(", ")]
    assert asker.stems(reports[0].ids) == CATS
    assert {(report.ids, report.probabilities) for report in reports} == {
        (reports[0].ids, reports[0].probabilities)
    }


@pytest.mark.parametrize(
    "question", ["a rainbow", "dogs", "a tractor", "the giraffe I saw on the grass", "a violin"]
)
def test_what_was_never_photographed_is_not_found(asker, question):
    answer = asker.ask(question)
    assert answer.ids == () and answer.sentence.startswith("No photos of")


def test_an_alternative_that_is_not_there_adds_nothing(asker):
    assert asker.found("cats or tractors") == CATS
