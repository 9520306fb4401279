import shutil
import subprocess

import pytest

from tests.support.running import cli, finish


def test_a_share_that_is_unmounted_inside_a_folder(owner, card):
    local, share = card("photos"), card("photos/share", 100)
    owner.scan(local.folder)
    share.unplug()
    share.folder.mkdir()
    for _ in range(2):
        report = owner.scan()
        assert owner.photos == {*local.ids, *share.ids}
        assert (report.offline, report.removed) == ([str(share.folder)], 0)
    assert owner.thumbnail_of(share.ids[0]).exists()
    share.folder.rmdir()
    share.plug_in()
    report = owner.scan()
    assert (report.offline, report.read, report.embedded) == ([], 0, 0)


@pytest.fixture
def mount():
    """Of a real file system, where this machine lets the tests do that."""
    points = []

    def run(*arguments):
        if not shutil.which("mount") or subprocess.call(["mount", *map(str, arguments)]):
            pytest.skip("needs the right to mount")
        points.append(arguments[-1])

    yield run
    for point in reversed(points):
        subprocess.call(["umount", point], stderr=subprocess.DEVNULL)


def test_a_real_volume_comes_back_at_another_mount_point(owner, card, tmp_path, mount):
    volume, first, second = (tmp_path / name for name in ("volume", "E", "F"))
    for point in (volume, first, second):
        point.mkdir()
    mount("-t", "tmpfs", "card", volume)
    photos = card("volume/top/DCIM")
    mount("--bind", volume / "top", first)
    owner.scan(first / "DCIM")
    subprocess.check_call(["umount", first])
    assert owner.scan().offline == [str(first / "DCIM")]
    mount("--bind", volume / "top", second)
    report = owner.scan()
    assert (report.offline, report.read, report.photos) == ([], 0, 4)
    owner.export(photos.ids, tmp_path / "out")
    assert len(list((tmp_path / "out").iterdir())) == 4


def test_a_folder_of_a_disk_that_is_unmounted_does_not_bring_in_the_disk(
    owner, card, tmp_path, mount
):
    disk, point = tmp_path / "disk", tmp_path / "E"
    for folder in (disk, point):
        folder.mkdir()
    mount("-t", "tmpfs", "disk", disk)
    trip, pictures = card("disk/archive/trip"), card("disk/Pictures", 100)
    card("disk", 200)
    mount("--bind", trip.folder, point)
    owner.scan(point, pictures.folder)
    subprocess.check_call(["umount", point])
    assert owner.scan().offline == [str(point)]
    assert owner.photos == {*trip.ids, *pictures.ids}


def test_a_rebuild_keeps_what_is_offline(owner, card):
    away, here = card("away"), card("here", 100)
    owner.scan(away.folder, here.folder)
    vector = owner.vector_of(away.ids[0])
    away.unplug()
    report = owner.scan(afresh=True)
    assert owner.photos == {*away.ids, *here.ids}
    assert (report.embedded, report.offline) == (4, [str(away.folder)])
    assert (owner.vector_of(away.ids[0]) == vector).all()
    assert owner.thumbnail_of(away.ids[0]).exists()


def test_a_window_that_is_open_during_a_rebuild_shows_the_old_and_then_writes_to_the_new(
    owner, card
):
    photos = card("photos")
    owner.scan(photos.folder)
    rebuilder = type(owner)(owner.folder)
    work = rebuilder.scanning(afresh=True)
    next(progress for progress in work if progress.stage == "embedding")
    assert owner.photos == set(photos.ids)
    finish(work)
    rebuilder.close()
    new = card("photos/new", 100)
    owner.scan()
    owner.reopen()
    assert owner.photos == {*photos.ids, *new.ids}


def test_a_rebuild_that_is_stopped_leaves_the_index_as_it_was(owner, card):
    photos = card("photos", count=12)
    owner.scan(photos.folder)
    work = owner.scanning(afresh=True)
    next(progress for progress in work if progress.stage == "embedding" and progress.done)
    work.close()
    assert owner.scan().embedded == 0
    assert owner.scan(afresh=True).embedded == 8


def test_a_rebuild_that_is_refused_is_not_done_later(owner, card, tmp_path):
    owner.scan(card("photos").folder)
    refused = cli("index", "--rebuild", tmp_path / "mistyped", "--library", owner.folder)
    assert refused.returncode == 1
    owner.reopen()
    assert owner.scan().embedded == 0


def test_a_folder_that_is_forgotten_in_a_rebuild_leaves_no_thumbnail(owner, card):
    photos = card("photos")
    owner.scan(photos.folder)
    done = cli("index", "--forget", "--rebuild", photos.folder, "--library", owner.folder)
    assert done.returncode == 0
    assert not list(owner.folder.rglob("*.jpg"))
