"""A path says nothing about which photo is there."""

import os
import signal

import numpy as np
import psutil
import pytest
from PIL import Image

from photoseeker.photos.identity import photo_id
from tests.support.fakes import ColourEncoder
from tests.support.pictures import retouched, sample, save, unrelated
from tests.support.running import finish


def swap(a, b):
    spare = a.rename(a.with_name("spare"))
    b.rename(a)
    spare.rename(b)


def looks(path):
    with Image.open(path) as image:
        return ColourEncoder().embed_pixels(np.array(image.convert("RGB").resize((4, 4)))[None])[0]


def assert_each_is_itself(owner, paths):
    assert owner.photos == set(map(photo_id, paths))
    for path in paths:
        key = photo_id(path)
        assert owner.vector_of(key) @ looks(path) > 0.98
        assert looks(owner.thumbnail_of(key)) @ looks(path) > 0.98
        assert owner.stems([key]) == path.stem


def test_names_swapped_in_the_middle_of_a_scan(owner, card):
    photos = card("photos", count=39)
    work = owner.scanning(photos.folder)
    next(progress for progress in work if progress.stage == "embedding")
    for a, b in zip(photos.paths, photos.paths[1:30], strict=False):
        swap(a, b)
    finish(work)
    owner.scan()
    assert_each_is_itself(owner, photos.paths)


def test_names_swapped_between_files_of_one_size_and_date(owner, tmp_path):
    paths = [save(unrelated(n), tmp_path / "scans" / f"{n}.bmp") for n in range(2)]
    for path in paths:
        os.utime(path, (1e9, 1e9))
    owner.scan(tmp_path / "scans")
    swap(*paths)
    owner.scan()
    assert_each_is_itself(owner, paths)


def test_an_export_copies_the_photo_that_was_meant_or_none(owner, card, tmp_path):
    photos = card("photos")
    owner.scan(photos.folder)
    swap(*photos.paths[:2])
    owner.export(photos.ids[::2], tmp_path / "out")
    assert list(map(photo_id, (tmp_path / "out").iterdir())) == [photos.ids[2]]


def test_a_second_card_at_the_same_letter(owner, card):
    first = card("E")
    owner.scan(first.folder)
    owner.save_album("best", first.paths[:1])
    owner.correct_time(first.paths[0], "1999-09-09 09:09")
    first.unplug()
    second = card("E", 100, count=2)
    for _ in range(2):
        owner.scan()
        assert owner.photos == {*first.ids, *second.ids}
        assert owner.album("best") == {first.ids[0]}
        assert owner.time_of(second.ids[0]) == "2002-01-01 12:00:00"
    second.unplug()
    first.plug_in()
    first.paths[3].unlink()
    assert owner.scan().embedded == 0
    assert owner.photos == {*first.ids[:3], *second.ids}


@pytest.mark.parametrize("taken", [None, "2020-01-01 00:00"])
def test_another_photo_under_a_known_name_inherits_nothing(owner, card, taken):
    photos = card("photos")
    path = save(sample("chelsea.png"), photos.folder / "image.jpg", taken)
    owner.scan(photos.folder)
    owner.save_album("cats", [path])
    save(sample("coffee.png"), path, taken)
    owner.scan()
    assert owner.album("cats") == set() and photo_id(path) in owner.photos


@pytest.mark.parametrize("meanwhile", ["empty", "half", "missing"])
@pytest.mark.parametrize("taken", [None, "2020-01-01 10:00"])
def test_a_scan_while_an_editor_is_saving(owner, card, meanwhile, taken):
    photos = card("photos")
    path = save(sample("chelsea.png"), photos.folder / "cat.jpg", taken)
    owner.scan(photos.folder)
    owner.save_album("cats", [path])
    edited = save(retouched(sample("chelsea.png", 20)), path, taken).read_bytes()
    if meanwhile == "missing":
        path.unlink()
    else:
        path.write_bytes(edited[: len(edited) // 8 * (meanwhile == "half")])
    owner.scan()
    assert meanwhile != "empty" or len(owner.album("cats")) == 1
    path.write_bytes(edited)
    owner.scan()
    assert owner.album("cats") == {photo_id(path)} and len(owner.photos) == 5


def test_two_undated_pictures_of_one_name_are_two(owner, tmp_path):
    for number, name in enumerate(("image.jpg", "image.jpeg", "image.heic")):
        save(unrelated(number), tmp_path / "in" / name)
    owner.scan(tmp_path / "in")
    assert len(owner.photos) == 3


def test_a_photo_whose_decoder_was_killed_is_tried_again(owner, card):
    photos = card("photos", count=40)
    owner.use_real_decoders()
    before, work = set(psutil.Process().children()), owner.scanning(photos.folder)
    next(progress for progress in work if progress.stage == "embedding")
    for decoder in set(psutil.Process().children()) - before:
        decoder.send_signal(signal.SIGKILL)
    assert finish(work).failed > 0
    assert owner.scan().failed == 0
    assert owner.photos == set(photos.ids)


def test_another_librarys_thumbnails_are_no_photos(owner, card):
    photos = card("photos")
    other = type(owner)(photos.folder / "library")
    other.scan(photos.folder)
    other.close()
    owner.scan(photos.folder)
    assert owner.photos == set(photos.ids)
