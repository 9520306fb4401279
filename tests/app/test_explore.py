"""Explore's tiles, the names of days, and the library zoomed out."""

from datetime import date, datetime, timedelta

import pytest

from photoseeker.app.requests.events import ListEvents
from photoseeker.app.requests.explore import Dismiss, GetTiles, OpenTile
from photoseeker.app.requests.photos import AllPhotos, Highlights, Like
from photoseeker.photos.identity import photo_id
from tests.support.pictures import LISBON, PARIS, describe, sample, save, unrelated

TODAY = date(2023, 6, 5)


def explore(owner, today=TODAY):
    list(owner.app.explore.update(today, is_indexing=False))
    return tiles(owner)


def tiles(owner):
    return {(tile.shelf, tile.title): tile for tile in owner.do(GetTiles())}


@pytest.fixture
def photos(owner, tmp_path):
    """Two days in Lisbon in June 2021, with Ida on the first, and 70 photos from Paris in 2022."""
    paths = []
    for number in range(76):
        start, place = (
            (datetime(2021, 6, 5, 9), LISBON) if number < 6 else (datetime(2022, 9, 1), PARIS)
        )
        taken = start + timedelta(days=number // 3 % 2, hours=9 * (number >= 6), minutes=number)
        paths.append(save(unrelated(number), tmp_path / "in" / f"{number}.jpg", str(taken), place))
    describe(paths[0], ext_PersonInImage=["Ida Voss"])
    owner.scan(tmp_path / "in")
    return paths


def test_each_tile_opens_as_a_question_with_as_many_photos_as_it_says(owner, photos):
    found = explore(owner)
    assert {
        ("memories", "2 years ago today"),
        ("memories", "The best of Paris"),
        ("memories", "The best of 2022"),
        ("trips", "Lisbon"),
        ("people", "Ida Voss"),
        ("places", "Paris"),
    } <= found.keys()
    assert found["trips", "Lisbon"].question == "photos from Lisbon in June 2021"
    for tile in found.values():
        answer = owner.do(OpenTile(None, tile))
        assert answer.question.text == tile.question and tile.cover in answer.ids
        assert f"{len(answer.ids)} photo" in tile.detail


def test_tiles_are_kept_and_made_again_only_after_a_change(owner, photos):
    before = explore(owner)
    owner.reopen()
    assert tiles(owner) == before and not list(owner.app.explore.update(TODAY, False))
    assert ("memories", "2 years ago today") not in explore(owner, date(2023, 7, 5))
    owner.do(Like((photo_id(photos[4]),), stars=5))
    assert explore(owner, date(2023, 7, 5))["trips", "Lisbon"].cover == photo_id(photos[4])


def test_what_is_hidden_leaves_explore_before_it_is_made_again(owner, photos):
    cover = explore(owner)["trips", "Paris"].cover
    owner.hide(*photos[:6], next(path for path in photos if photo_id(path) == cover))
    left = tiles(owner)
    assert [w for w in ("Lisbon", "Ida", "June 2021", cover, "70 photos") if w in str(left)] == []
    assert "69 photos" in explore(owner)["trips", "Paris"].detail


@pytest.mark.parametrize("what", ["memory", "day", "person"])
def test_a_dismissal_lasts_and_can_be_undone(owner, photos, what):
    found = explore(owner)
    memory, person = found["memories", "2 years ago today"], found["people", "Ida Voss"]
    key = {"memory": memory.key, "day": memory.day[0], "person": person.key}[what]
    edit = owner.edit(Dismiss(key))
    assert (memory.shelf, memory.title) not in tiles(owner)
    owner.reopen()
    later = explore(owner, date(2025, 6, 5))
    assert not any("years ago" in title for _, title in later)
    assert (("people", "Ida Voss") in later) == (what == "memory")
    assert what == "memory" or photo_id(photos[0]) not in {tile.cover for tile in later.values()}
    owner.undo(edit)
    assert explore(owner).keys() == found.keys()


def test_erasing_the_faces_leaves_no_name_in_what_explore_keeps(owner, photos):
    owner.name_first_person("Zephyrine")
    owner.edit(Dismiss(explore(owner)["people", "Zephyrine"].key))
    owner.erase_faces()
    stored = b"".join(path.read_bytes() for path in owner.folder.glob("verdicts.*"))
    assert b"Zephyrine" not in stored and not owner.engine.library.user.dismissals.all()


@pytest.mark.parametrize(
    ("zoom", "titles", "size"),
    [("year", ["2022", "2021"], 8 + 6), ("month", ["September 2022", "June 2021"], 5 + 5)],
)
def test_zoomed_out_each_period_has_its_best_and_stars_come_first(
    owner, photos, zoom, titles, size
):
    owner.do(Like((starred := photo_id(photos[50]),), stars=4))
    shown = owner.do(Highlights(zoom))
    assert [section.title for section in shown.sections] == titles
    assert shown.ids[0] == starred and len(set(shown.ids)) == size


def test_busy_days_without_a_place_are_not_headed_as_a_trip(owner, tmp_path):
    for number in range(40):
        taken = datetime(2020, 5, 1, 9) + timedelta(days=number // 10, minutes=20 * number)
        save(unrelated(number), tmp_path / "in" / f"{number}.jpg", str(taken))
    owner.scan(tmp_path / "in")
    assert owner.trips() and not any(section.chapter for section in owner.do(AllPhotos()).sections)


def test_real_subjects_get_tiles_and_name_their_days_and_each_question_can_be_typed(
    asker, tmp_path
):
    for number in range(3):
        path = tmp_path / "more" / f"cat{number}.jpg"
        save(sample("chelsea.png", 20 + 9 * number), path, f"2023-03-01 1{number}:00", PARIS)
    asker.scan(tmp_path / "more")
    found = explore(asker)
    (cats,) = (tile for (shelf, _), tile in found.items() if shelf == "subjects")
    assert "cat" in cats.question and cats.detail == "7 photos"
    assert found["recurring", cats.title].detail == "2021 to 2023 · 3 photos"
    assert asker.do(ListEvents(asker.events()[0]))[0].title == f"{cats.title}, Paris"
    for tile in found.values():
        assert asker.ask(tile.question).ids == asker.do(OpenTile(None, tile)).ids, tile.question
