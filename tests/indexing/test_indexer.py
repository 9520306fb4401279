import os
import shutil

import pytest

from photoseeker.agent.knowledge import library_sets
from photoseeker.errors import PhotoSeekerError
from tests.support.pictures import LISBON, marked, save
from tests.support.running import finish, found, id_of, stems


@pytest.fixture
def folder(tmp_path):
    for number in range(10):
        save(marked(number), tmp_path / "photos" / f"p{number}.jpg", f"2020-01-{10 + number} 12:00")
    return tmp_path / "photos"


def names(engine):
    return stems(engine, engine.context().catalog.ids)


def test_a_second_scan_reads_nothing_and_originals_never_change(bare_engine, folder):
    def state():
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.iterdir()}

    before = state()
    first, second = (finish(bare_engine.index([folder])) for _ in range(2))
    assert (first.embedded, second.read, second.embedded, second.photos) == (10, 0, 0, 10)
    assert state() == before


def test_dates_answer_before_embedding_which_goes_newest_first_and_resumes(bare_engine, folder):
    work = bare_engine.index([folder])
    next(p for p in work if p.stage == "embedding" and p.done)
    work.close()
    assert found(bare_engine, "photos from 11 January 2020") == "p1"
    assert stems(bare_engine, bare_engine.library.index.thumbnail_sizes()) == [
        "p6",
        "p7",
        "p8",
        "p9",
    ]
    assert finish(bare_engine.index()).embedded == 6


def test_a_move_costs_no_embedding_and_keeps_albums_as_does_an_edit(bare_engine, folder):
    finish(bare_engine.index([folder]))
    ids = [id_of(bare_engine, stem) for stem in ("p0", "p1")]
    bare_engine.library.user.save_notes("album", {"kept": {"ids": ids, "steps": []}})
    (folder / "sub").mkdir()
    (folder / "p0.jpg").rename(folder / "sub" / "moved.jpg")
    (folder / "p2.jpg").unlink()
    assert finish(bare_engine.index()).embedded == 0
    save(marked(99), folder / "p1.jpg", "2020-01-11 12:00")
    assert finish(bare_engine.index()).embedded == 1
    assert found(bare_engine, "@kept") == "moved p1"
    assert "p2" not in names(bare_engine) and "kept" in library_sets(bare_engine.context())


@pytest.mark.parametrize("leaves_mount_point", [False, True])
def test_an_unplugged_drive_is_offline_not_deleted(bare_engine, folder, leaves_mount_point):
    finish(bare_engine.index([folder]))
    folder.rename(folder.with_name("away"))
    if leaves_mount_point:
        folder.mkdir()
    report = finish(bare_engine.index())
    assert (report.offline, report.removed, report.photos) == ([str(folder)], 0, 10)
    assert bare_engine.library.thumbnails.path(id_of(bare_engine, "p3")).exists()


def test_each_picture_counts_once_and_clutter_not_at_all(bare_engine, tmp_path):
    root = tmp_path / "photos"
    shutil.copy(save(marked(1), root / "inner" / "one.JPG"), root / "inner" / "one copy.jpg")
    for twin in ("two.jpg", "two.heic"):
        save(marked(2), root / twin, "2020-01-01 10:00")
    (root / "two.mov").touch()
    (root / "inner" / "loop").symlink_to(root)
    save(marked(3), root / "My.photoslibrary" / "originals" / "0" / "three.jpg")
    save(marked(4), root / "album.jpg" / os.fsdecode(b"caf\xe9.jpg"))
    for number, clutter in enumerate(["._x", "@eaDir/x", "My.photoslibrary/resources/x"], 5):
        save(marked(number), root / f"{clutter}.jpg")
    report = finish(bare_engine.index([root, root / "inner"]))
    assert names(bare_engine) == ["caf\udce9", "one", "three", "two"]
    assert (report.photos, report.videos) == (6, 1)


def test_a_bad_file_is_listed_and_read_again_once_mended(bare_engine, folder):
    (folder / "bad.jpg").write_bytes(b"not a picture")
    assert finish(bare_engine.index([folder])).failed == 1
    (record,) = bare_engine.library.index.files(failed_only=True)
    assert record.path.endswith("bad.jpg") and "not a picture" in record.error
    save(marked(50), folder / "bad.jpg")
    assert finish(bare_engine.index()).photos == 11


def test_a_new_sidecar_is_noticed(bare_engine, folder):
    finish(bare_engine.index([folder]))
    place = dict(zip(("latitude", "longitude"), LISBON, strict=True))
    (folder / "p4.jpg.json").write_text(str({"geoData": place}).replace("'", '"'))
    assert finish(bare_engine.index()).read == 1
    assert found(bare_engine, "photos in Portugal") == "p4"


def test_old_vectors_answer_until_another_model_has_finished(bare_engine, folder):
    finish(bare_engine.index([folder]))
    bare_engine.choose_search_model("siglip2")
    work = bare_engine.index()
    next(p for p in work if p.stage == "embedding" and p.done)
    scorer = bare_engine.context().get_scorer()
    assert (scorer.encoder.name, len(scorer.vectors.matrix)) == ("siglip", 10)
    finish(work)
    scorer = bare_engine.context().get_scorer()
    assert (scorer.encoder.name, len(scorer.vectors.matrix)) == ("siglip2", 10)


def test_a_damaged_thumbnail_is_made_again(bare_engine, folder):
    finish(bare_engine.index([folder]))
    thumbnail = bare_engine.library.thumbnails.path(id_of(bare_engine, "p3"))
    whole = thumbnail.read_bytes()
    thumbnail.write_bytes(whole[:40])
    assert finish(bare_engine.index()).embedded == 0
    assert thumbnail.read_bytes() == whole


def test_a_missing_folder_is_refused_and_not_remembered(bare_engine, tmp_path):
    with pytest.raises(PhotoSeekerError, match="does not exist"):
        finish(bare_engine.index([tmp_path / "nowhere"]))
    assert bare_engine.library.user.folders() == []


def test_a_rebuild_covers_every_folder_and_leaves_no_old_index(bare_engine, folder, tmp_path):
    finish(bare_engine.index([folder, save(marked(70), tmp_path / "other" / "o.jpg").parent]))
    bare_engine.library.mark_damaged(was_asked_for=True)
    assert finish(bare_engine.index([folder])).photos == 11
    assert len(list(bare_engine.library.folder.glob("index*.sqlite"))) == 1
    assert bare_engine.library.notices == []
