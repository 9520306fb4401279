import os
import shutil

import pytest

from photoseeker.errors import PhotoSeekerError
from photoseeker.library.user.records import Album
from tests.support.pictures import LISBON, marked, save
from tests.support.running import finish, found, id_of, stems
from tests.support.videos import film


@pytest.fixture
def folder(tmp_path):
    for number in range(10):
        save(marked(number), tmp_path / "photos" / f"p{number}.jpg", f"2020-01-{10 + number} 12:00")
    return tmp_path / "photos"


def names(engine):
    return stems(engine, engine.context().catalog.ids)


def test_a_second_scan_reads_nothing_and_originals_never_change(owner, folder):
    def state():
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.iterdir()}

    before = state()
    first, second = (owner.scan(folder) for _ in range(2))
    assert (first.embedded, second.read, second.embedded, second.photos) == (10, 0, 0, 10)
    assert state() == before


def test_dates_answer_before_embedding_which_goes_newest_first_and_resumes(owner, folder):
    work = owner.scanning(folder)
    next(p for p in work if p.stage == "embedding" and p.done)
    work.close()
    assert found(owner.engine, "photos from 11 January 2020") == "p1"
    assert stems(owner.engine, owner.engine.library.index.work.thumbnail_sizes()) == [
        "p6",
        "p7",
        "p8",
        "p9",
    ]
    assert owner.scan().embedded == 6


def test_a_move_costs_no_embedding_and_keeps_albums_as_does_an_edit(owner, folder):
    owner.scan(folder)
    ids = [id_of(owner.engine, stem) for stem in ("p0", "p1")]
    owner.engine.library.user.add_album("kept", Album(tuple(ids)))
    (folder / "sub").mkdir()
    (folder / "p0.jpg").rename(folder / "sub" / "moved.jpg")
    (folder / "p2.jpg").unlink()
    assert owner.scan().embedded == 0
    save(marked(99), folder / "p1.jpg", "2020-01-11 12:00")
    assert owner.scan().embedded == 1
    assert found(owner.engine, "@kept") == "moved p1"
    assert "p2" not in names(owner.engine) and owner.album_sizes == {"kept": 2}


@pytest.mark.parametrize("leaves_mount_point", [False, True])
def test_an_unplugged_drive_is_offline_not_deleted(owner, folder, leaves_mount_point):
    owner.scan(folder)
    folder.rename(folder.with_name("away"))
    if leaves_mount_point:
        folder.mkdir()
    report = owner.scan()
    assert (report.offline, report.removed, report.photos) == ([str(folder)], 0, 10)
    assert owner.engine.library.thumbnails.path(id_of(owner.engine, "p3")).exists()


def test_each_picture_counts_once_and_clutter_not_at_all(owner, tmp_path):
    root = tmp_path / "photos"
    shutil.copy(save(marked(1), root / "inner" / "one.JPG"), root / "inner" / "one copy.jpg")
    for twin in ("two.jpg", "two.heic"):
        save(marked(2), root / twin, "2020-01-01 10:00")
    film(root / "two.mov", tags={"creation_time": "2020-01-01T10:00:00Z"})
    (root / "inner" / "loop").symlink_to(root)
    save(marked(3), root / "My.photoslibrary" / "originals" / "0" / "three.jpg")
    save(marked(4), root / "album.jpg" / os.fsdecode(b"caf\xe9.jpg"))
    for number, clutter in enumerate(["._x", "@eaDir/x", "My.photoslibrary/resources/x"], 5):
        save(marked(number), root / f"{clutter}.jpg")
    report = owner.scan(root, root / "inner")
    assert names(owner.engine) == ["caf\udce9", "one", "three", "two"]
    assert (report.photos, report.videos, report.failed) == (6, 0, 0)


def test_a_bad_file_is_listed_and_read_again_once_mended(owner, folder):
    (folder / "bad.jpg").write_bytes(b"not a picture")
    assert owner.scan(folder).failed == 1
    (record,) = owner.engine.library.index.files.failed()
    assert record.path.endswith("bad.jpg") and "not a picture" in record.error
    save(marked(50), folder / "bad.jpg")
    assert owner.scan().photos == 11


def test_a_new_sidecar_is_noticed(owner, folder):
    owner.scan(folder)
    place = dict(zip(("latitude", "longitude"), LISBON, strict=True))
    (folder / "p4.jpg.json").write_text(str({"geoData": place}).replace("'", '"'))
    assert owner.scan().read == 1
    assert owner.ask("photos from 14 January 2020").sentence.endswith("in Lisbon, Portugal.")


def test_old_vectors_answer_until_another_model_has_finished(owner, folder):
    owner.engine.choose_search_model("siglip")
    owner.scan(folder)
    owner.engine.choose_search_model("siglip2")
    work = owner.scanning()
    next(p for p in work if p.stage == "embedding" and p.done)
    scorer = owner.engine.context().get_scorer()
    assert (scorer.encoder.name, len(scorer.vectors.matrix)) == ("siglip", 10)
    finish(work)
    scorer = owner.engine.context().get_scorer()
    assert (scorer.encoder.name, len(scorer.vectors.matrix)) == ("siglip2", 10)


def test_a_damaged_thumbnail_is_made_again(owner, folder):
    owner.scan(folder)
    thumbnail = owner.engine.library.thumbnails.path(id_of(owner.engine, "p3"))
    whole = thumbnail.read_bytes()
    thumbnail.write_bytes(whole[:40])
    assert owner.scan().embedded == 0
    assert thumbnail.read_bytes() == whole


def test_a_missing_folder_is_refused_and_not_remembered(owner, tmp_path):
    with pytest.raises(PhotoSeekerError, match="does not exist"):
        owner.scan(tmp_path / "nowhere")
    assert owner.engine.library.user.folders() == []


def test_a_rebuild_covers_every_folder_and_leaves_no_old_index(owner, folder, tmp_path):
    owner.scan(folder, save(marked(70), tmp_path / "other" / "o.jpg").parent)
    assert owner.scan(folder, afresh=True).photos == 11
    assert len(list(owner.engine.library.folder.glob("index*.sqlite"))) == 1
    assert owner.engine.library.notices == []
