from array import array

from hypothesis import given
from hypothesis import strategies as st

from photoseeker.app.views import Section, Shown
from photoseeker.ui.results.layout import MARGIN, Cells, Rows


def shown(aspects, **more):
    return Shown(tuple(map(str, range(len(aspects)))), array("f", aspects).tobytes(), **more)


@given(st.lists(st.floats(0.4, 3.5), min_size=1), st.integers(380, 3000), st.integers(70, 340))
def test_each_photo_has_its_own_shape_and_a_place_of_its_own(aspects, width, side):
    sections = tuple(Section(start, "day") for start in range(0, len(aspects), 7))
    rows = Rows(Cells(shown(aspects, sections=sections)))
    list(rows.filling(width, side))
    places = dict(rows.between(0, rows.height))
    assert list(places) == list(range(len(aspects)))
    for cell, (left, top, wide, high) in places.items():
        assert abs(wide - aspects[cell] * high) <= 3 and left + wide <= width - MARGIN + 1
        if later := places.get(cell + 1):
            assert later[0] > left + wide if later[1] == top else later[1] > top + high


def test_a_folded_shot_is_found_at_its_burst():
    photos = shown([1.0] * 9, stacks={2: range(1, 4), 4: range(4, 8)})
    assert (cells := Cells(photos)).ids == ["0", "2", "4", "8"]
    assert [cells.cell_of(key) for key in photos.ids] == [0, 1, 1, 1, 2, 2, 2, 2, 3]
    assert [Cells(photos, {"1"}).cell_of(key) for key in photos.ids] == [0, 1, 2, 3, 4, 4, 4, 4, 5]
