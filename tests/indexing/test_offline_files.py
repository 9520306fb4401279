"""Telling what was deleted from what is away, where both are on one volume."""

import shutil
import time

import pytest

from photoseeker.errors import PhotoSeekerError
from photoseeker.indexing.removal import forget_offline
from tests.support.running import cli, finish, json_lines


@pytest.fixture
def a_month_later(monkeypatch):
    now = time.time_ns
    return lambda: monkeypatch.setattr(time, "time_ns", lambda: now() + 31 * 86400 * 10**9)


def test_an_empty_folder_in_the_place_of_a_full_one_is_offline_for_a_month(
    owner, card, a_month_later
):
    kept, party = card("photos"), card("photos/2021/party", 100)
    owner.scan(kept.folder)
    party.unplug()
    party.folder.mkdir()
    assert owner.scan().offline == [str(party.folder.parent)]
    a_month_later()
    assert (owner.scan().offline, owner.photos) == ([], set(kept.ids))


def test_a_card_in_a_drawer_is_offline_for_good(owner, card, a_month_later):
    first, other = card("E"), card("F", 100)
    owner.scan(first.folder, other.folder)
    first.unplug()
    other.unplug()
    second = card("E", 200)
    owner.scan()
    a_month_later()
    owner.scan()
    assert owner.photos == {*first.ids, *second.ids, *other.ids}


def test_an_inbox_that_was_sorted(owner, card):
    kept, inbox = card("photos"), card("photos/inbox", 100)
    owner.scan(kept.folder)
    inbox.paths[0].unlink()
    for path in inbox.paths[1:]:
        path.rename(kept.folder / f"sorted {path.name}")
    report = owner.scan()
    assert (report.photos, report.offline) == (7, [])


def test_a_renamed_root_that_is_added_again_counts_once(owner, card, tmp_path):
    photos = card("before")
    owner.scan(photos.folder)
    after = photos.folder.rename(tmp_path / "after")
    assert owner.scan(after).photos == 4
    (after / photos.paths[0].name).unlink()
    owner.scan()
    assert owner.photos == set(photos.ids[1:])


def test_one_photo_carried_to_another_card_does_not_make_it_the_first(owner, card, tmp_path):
    first = card("E")
    owner.scan(first.folder)
    carried = shutil.copy(first.paths[0], tmp_path)
    first.unplug()
    second = card("E", 100)
    shutil.move(carried, second.folder / "carried.jpg")
    owner.scan()
    assert owner.photos == {*first.ids, *second.ids}


def test_what_a_broken_link_led_to_is_offline(owner, card, a_month_later):
    here, linked = card("photos"), card("elsewhere", 100)
    (link := here.folder / "link").symlink_to(linked.folder)
    owner.scan(here.folder)
    linked.unplug()
    assert owner.scan().offline == [str(link)]
    a_month_later()
    assert owner.scan().photos == 8
    linked.plug_in()
    report = owner.scan()
    assert (report.offline, report.read) == ([], 0)


def test_a_part_of_what_is_offline_is_forgotten(owner, card, tmp_path):
    top, sub = card("E"), card("E/sub", 100)
    owner.scan(top.folder)
    top.unplug()
    owner.scan()
    with pytest.raises(PhotoSeekerError, match="No photos are offline"):
        finish(forget_offline(owner.engine.library, [tmp_path / "mistyped"]))
    assert finish(forget_offline(owner.engine.library, [sub.folder])) == 4
    assert owner.photos == set(top.ids)


def test_offline_photos_are_listed_without_their_thumbnails(owner, card):
    photos = card("E")
    owner.scan(photos.folder)
    photos.unplug()
    shutil.rmtree(owner.folder / "thumbnails")
    owner.scan()
    listed = json_lines(cli("photos", "--json", "--library", owner.folder).stdout)
    assert [photo["is_offline"] for photo in listed] == [True] * 4
