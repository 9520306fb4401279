import pytest
from PIL import Image

from photoseeker.app.requests.albums import (
    AlbumPhotos,
    ArrangeAlbum,
    RenameAlbum,
    SaveAlbum,
    UpdateAlbum,
)
from photoseeker.app.requests.photos import Export
from photoseeker.app.views import ExportOptions, Rearrangement
from photoseeker.errors import PhotoSeekerError
from photoseeker.photos.identity import photo_id
from tests.support.pictures import LISBON, exif_for, is_upright, marked, save, unrelated


@pytest.mark.parametrize(
    ("change", "order"),
    [
        (Rearrangement(("x", "b")), "abcdx"),
        (Rearrangement(("a", "c"), before="d"), "bacd"),
        (Rearrangement(("a", "b"), before="b"), "abcd"),
        (Rearrangement(("a",), before=""), "bcda"),
        (Rearrangement(("x",), ("b",), "b"), "axcd"),
        (Rearrangement(("b", "c"), shift=1), "adbc"),
        (Rearrangement(("a",), shift=-1), "abcd"),
        (Rearrangement(by_date=True), "dcba"),
    ],
)
def test_rearranging(change, order):
    assert "".join(change.applied_to("abcd", lambda key: -ord(key))) == order


@pytest.fixture
def four(owner, tmp_path):
    paths = [
        save(unrelated(n), tmp_path / "in" / f"{n}.jpg", f"202{n // 3}-01-0{n + 1}")
        for n in range(4)
    ]
    owner.scan(tmp_path / "in")
    return list(map(photo_id, paths))


def test_an_album_that_stays_up_to_date_keeps_what_was_done_by_hand(owner, four, tmp_path):
    owner.save_live_album("Live", owner.ask("photos from 2020"))
    owner.do(ArrangeAlbum(owner.albums["Live"], Rearrangement((four[3],), (four[0],), four[0])))
    new = photo_id(save(unrelated(9), tmp_path / "in" / "new.jpg", "2020-01-01 05:00"))
    owner.scan()
    assert owner.do(UpdateAlbum(owner.albums["Live"])).ids == (four[3], four[1], four[2], new)


def test_an_edit_keeps_the_place_of_a_photo_that_is_away_and_no_name_is_overwritten(
    owner, four, tmp_path
):
    owner.do(SaveAlbum("Book", tuple(four)))
    owner.do(SaveAlbum("Other", ()))
    (tmp_path / "in" / "1.jpg").rename(tmp_path / "away.jpg")
    owner.scan()
    owner.do(ArrangeAlbum(owner.albums["Book"], Rearrangement(removing=(four[2],))))
    (tmp_path / "away.jpg").rename(tmp_path / "in" / "1.jpg")
    owner.scan()
    with pytest.raises(PhotoSeekerError, match="already an album"):
        owner.do(RenameAlbum(owner.albums["Other"], "book"))
    assert owner.do(AlbumPhotos(owner.albums["Book"])).ids == (four[0], four[1], four[3])


@pytest.mark.parametrize("hides_position", [False, True])
def test_a_copy_is_upright_dated_and_has_its_position_only_if_wanted(
    owner, tmp_path, hides_position
):
    (tmp_path / "in").mkdir()
    marked(size=(400, 300)).rotate(90, expand=True).save(
        original := tmp_path / "in" / f"{'long' * 62}.jpg",
        exif=exif_for("2020-05-01 10:00", LISBON, Orientation=6).tobytes(),
        xmp=b"<x:xmpmeta xmlns:x='adobe:ns:meta/'>38,42.8N</x:xmpmeta>",
        comment="38,42.8N",
    )
    owner.scan(original.parent)
    options = ExportOptions("copies", "", 0 if hides_position else 200, True, hides_position)
    owner.do(Export(tuple(owner.photos), tmp_path / "out", options))
    (copy,) = (tmp_path / "out").iterdir()
    with Image.open(copy) as picture:
        assert is_upright(picture) and picture.width == (400 if hides_position else 200)
    assert b"38,42" not in copy.read_bytes() and copy.name.startswith("01 long")
    owner.scan(copy.parent)
    facts = next(
        f.facts for f in owner.engine.library.index.files.everything() if f.path == str(copy)
    )
    assert str(facts.taken) == "2020-05-01 10:00:00"
    assert facts.lat is None if hides_position else (facts.lat, facts.lon) == pytest.approx(LISBON)


@pytest.mark.parametrize(
    ("places", "title"),
    [
        (
            [(57.48, -4.22), (55.95, -3.19), (56.82, -5.11)] * 3 + [(51.47, -0.45)],
            "Scotland, July 2018",
        ),
        ([LISBON] * 3, "Lisbon, July 2018"),
        ([(64.15, -21.94), (65.68, -18.09)], "Iceland, July 2018"),
        ([(48.86, 2.35), (48.86, 2.35), (40.42, -3.7)], "France and Spain, July 2018"),
    ],
)
def test_a_trip_is_titled_by_where_it_went(owner, tmp_path, places, title):
    for number, place in enumerate(places):
        save(
            unrelated(number),
            tmp_path / "in" / f"{number}.jpg",
            f"2018-07-{10 + number} 12:00",
            place,
        )
    owner.scan(tmp_path / "in")
    assert [entry.title for entry in owner.events()] == [title]
