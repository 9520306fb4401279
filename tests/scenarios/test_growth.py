"""Work is counted, not timed: in function calls, and in bytes read and written."""

import sys
from contextlib import contextmanager
from types import SimpleNamespace

import psutil
import pytest

from photoseeker.photos.identity import photo_id
from tests.support.owner import plant_faces, plant_words
from tests.support.pictures import PARIS, marked, save, unrelated

pytestmark = pytest.mark.slow


@contextmanager
def counted():
    work, before = SimpleNamespace(calls=0), psutil.Process().io_counters()

    def note(frame, event, argument):
        work.calls += event in ("call", "c_call")

    sys.setprofile(note)
    try:
        yield work
    finally:
        sys.setprofile(None)
    after = psutil.Process().io_counters()
    work.read, work.written = (
        after.read_chars - before.read_chars,
        after.write_chars - before.write_chars,
    )


def shoot(folder, numbers):
    return [
        save(
            unrelated(n),
            folder / f"{n}.jpg",
            f"2020-01-{1 + n % 5:02} 1{n // 600}:{n // 10 % 60:02}",
            PARIS,
        )
        for n in numbers
    ]


def test_turn_60_costs_what_turn_2_does(owner, tmp_path):
    owner.scan(shoot(tmp_path / "in", range(200))[0].parent)
    costs = []
    for turn in range(60):
        with counted() as work:
            owner.ask("photos from 2020", follows=turn > 0)
        costs.append(work)
    assert costs[-1].calls < 1.3 * costs[1].calls
    assert min(work.written for work in costs[-3:]) < 1.5 * costs[1].written


@pytest.mark.parametrize("change", ["correction", "new file"])
def test_a_question_after_a_change_costs_the_same_in_a_larger_library(owner, tmp_path, change):
    costs = []
    for number, batch in enumerate((range(100), range(100, 1500))):
        paths = shoot(tmp_path / "in", batch)
        owner.scan(tmp_path / "in")
        owner.correct_time(paths[1], "2020-01-02 09:00")
        owner.ask("photos from 2021")
        if change == "correction":
            owner.correct_time(paths[0], "2021-01-01 10:00")
        else:
            save(unrelated(9000 + number), tmp_path / "in" / f"new{number}.jpg", "2021-01-01 10:00")
            owner.scan()
        with counted() as work:
            assert len(owner.ask("photos from 2021").ids) == 1 + number
        costs.append(work.calls)
    assert costs[1] < costs[0] + 1400


def test_one_new_face_is_placed_without_grouping_the_others_again(owner, card, no_face_download):
    photos = card("photos", count=1)
    owner.switch_on("faces")
    owner.scan(photos.folder)
    costs, yields = [], []
    for faces in (4000, 1):
        plant_faces(owner, photos.ids[0], faces)
        with counted() as work:
            yields.append(sum(step.label == "Grouping faces" for step in owner.scanning()))
        costs.append(work.calls)
    assert costs[1] < costs[0] / 20 and yields[0] > 10


def test_one_photos_words_are_found_without_reading_everyones(owner, card):
    photos = card("photos", count=1)
    owner.scan(photos.folder)
    lines = [("harbour bakery " * 20, [0.0] * 8)]
    plant_words(owner, [*map(str, range(5000)), *photos.ids], lines)
    owner.reopen()
    with counted() as work:
        assert len(owner.highlights(photos.ids[0], "bakery")) == 1
    assert work.read < 1_000_000


def test_people_follow_the_catalog_without_being_worked_out_again(owner, tmp_path):
    paths = [save(marked(number), tmp_path / "photos" / f"{number}.jpg") for number in range(3)]
    owner.scan(tmp_path / "photos")
    plant_faces(owner, key := photo_id(paths[0]), 1)
    before = owner.engine.context().get_people()
    owner.correct_time(paths[0], "2099-01-01")
    after, row = owner.engine.context().get_people(), owner.engine.catalog().row_of[key]
    assert after.everyone is before.everyone and [len(after.faces_in(r)) for r in (0, row)] == [
        0,
        1,
    ]
    paths[0].unlink()
    owner.scan()
    assert owner.engine.context().get_people().everyone == []
