import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from photoseeker.search.matching.cut import cut
from photoseeker.search.sets import PhotoSet, combine
from photoseeker.search.text.signs import CLOSE, EXACT, LOOSE, closeness

SIZE = 20
SETS = st.dictionaries(st.integers(0, SIZE - 1), st.floats(0.1, 1)).map(
    lambda chances: PhotoSet(
        np.array(sorted(chances), np.intp), np.array([chances[row] for row in sorted(chances)])
    )
)


@given(SETS, SETS, st.sampled_from(["union", "intersection", "difference"]))
def test_combining_agrees_with_pythons_sets(a, b, op):
    result = combine(op, a, b, SIZE)
    assert result.rows.tolist() == sorted(getattr(set(a.rows), op)(b.rows))
    assert len(result.probability) == len(result) and (result.probability > 0).all()


@given(st.lists(st.floats(0, 1), max_size=60))
def test_the_cut_keeps_the_likeliest_and_offers_the_next(chances):
    probability = np.array(chances)
    kept = cut(np.arange(len(chances)), probability)
    dropped = np.delete(probability, kept.rows)
    assert dropped.max(initial=0) <= kept.probability.min(initial=1)
    assert not set(kept.maybe) & set(kept.rows)


def test_nothing_is_capped_and_nothing_is_invented():
    probability = np.array([0.95] * 400 + [0.3] + [0.001] * 600)
    kept = cut(np.arange(1001), probability)
    assert (len(kept), kept.maybe.tolist()) == (400, [400])
    assert len(cut(np.arange(1001), probability, presence=0.1)) == 0


@pytest.mark.parametrize(
    ("word", "read", "level"),
    [
        ("hotel", "H0TEL Lux", EXACT),
        ("qbhouse", "QB HOUSE", EXACT),
        ("cafe", "Café", EXACT),
        ("出口", "紧急出口处", EXACT),
        ("chocolate", "CHOCQLATE", CLOSE),
        ("bakery", "HARBOURBAKERY", CLOSE),
        ("godiva", "GODIWA", LOOSE),
        ("house", "mouse", 0),
        ("house", "Lighthouse", 0),
        ("art", "party", 0),
        ("2019", "2018", 0),
    ],
)
def test_ocr_mistakes_are_forgiven_but_other_words_are_not(word, read, level):
    assert closeness(word, read) == level
