"""Which new content takes an old photo's albums."""

import shutil
from types import SimpleNamespace

import pytest

from photoseeker.photos.identity import photo_id
from tests.support.pictures import retouched, sample, save, unrelated

TAKEN = "2020-01-01 10:00"


@pytest.fixture
def cat(owner, card):
    path = save(sample("chelsea.png"), card("photos").folder / "cat.jpg", TAKEN)
    owner.scan(path.parent)
    owner.save_album("cats", [path])
    return path


def edit(path):
    return save(retouched(sample("chelsea.png")), path, TAKEN)


def test_an_edit_that_was_saved_beside_it_and_then_moved_over_it(owner, cat):
    edited = edit(cat.with_name("cat edited.jpg"))
    owner.scan()
    edited.rename(cat)
    owner.scan()
    assert owner.album("cats") == {photo_id(cat)}


def test_the_original_is_copied_back_over_its_edit(owner, cat):
    backup = shutil.copy(cat, cat.with_name("backup.jpg"))
    owner.scan()
    edit(cat)
    owner.scan()
    owner.save_album("edited", [cat])
    shutil.copy(backup, cat)
    owner.scan()
    assert owner.album("edited") == owner.album("cats") == {photo_id(cat)}


def test_like_photos_that_swap_names_keep_their_own_dates(owner, cat):
    twin, own = edit(cat.with_name("twin.jpg")), photo_id(cat)
    owner.scan()
    owner.correct_time(cat, "1999-09-09 09:09")
    spare = cat.rename(cat.with_name("spare"))
    twin.rename(cat)
    spare.rename(twin)
    owner.scan()
    assert owner.album("cats") == {own} and owner.time_of(photo_id(cat)).startswith("2020")


def test_of_two_copies_the_one_edited_first_is_the_photo(owner, cat):
    copy = shutil.copy(cat, cat.with_name("for mail.jpg"))
    owner.scan()
    edit(cat)
    owner.scan()
    save(sample("chelsea.png").reduce(2), copy, TAKEN)
    owner.scan()
    assert owner.album("cats") == {photo_id(cat)}


@pytest.mark.parametrize(("others", "is_edit"), [(1, True), (3, False)])
def test_a_time_that_many_photos_share_is_no_evidence(owner, cat, others, is_edit):
    for number in range(others):
        save(unrelated(50 + number), cat.with_name(f"scan {number}.jpg"), TAKEN)
    owner.scan()
    save(sample("coffee.png"), cat, TAKEN)
    owner.scan()
    assert owner.album("cats") == ({photo_id(cat)} if is_edit else set())


@pytest.mark.parametrize("is_edit", [True, False])
def test_on_a_new_disk_it_takes_the_time_and_the_picture(owner, cat, is_edit):
    old = photo_id(cat)
    owner.find_volumes = lambda: SimpleNamespace(
        at=lambda *_: "new",
        mount_of=lambda _: "/",
        is_mounted_at=lambda volume, _: volume == "new",
        points_of=lambda _: [],
    )
    edit(cat) if is_edit else save(sample("coffee.png"), cat, TAKEN)
    owner.scan()
    assert owner.album("cats") == {photo_id(cat) if is_edit else old}
