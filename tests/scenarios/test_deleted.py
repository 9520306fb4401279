"""What was deleted is in no byte of the library's folder, and only its owner can read the rest."""

import os
import shutil
import stat
import sys
from contextlib import closing

import numpy as np
import pytest

from photoseeker.app.log import start_logging
from photoseeker.app.requests.answers import DeleteConversation
from photoseeker.app.requests.library import ForgetFolder
from photoseeker.app.settings import Settings, save_settings
from photoseeker.library.neighbours import Graph, erase_vectors
from photoseeker.photos.identity import photo_id
from tests.support.damage import holders
from tests.support.exports import in_takeout_album, photo
from tests.support.owner import Owner, plant_words
from tests.support.pictures import PARIS, add_iptc, unrelated
from tests.support.videos import film


def signs_of(owner, path):
    """Its name, the words read in it, its caption, its vector and its thumbnail."""
    key, db = photo_id(path), owner.engine.library.index.db
    plant_words(owner, [key], [("zanzibarish", (0, 0, 1, 1))])
    vector = db.value("SELECT vector FROM vectors WHERE photo_id = ?", key)
    signs = path.stem, "zanzibarish", "quixotic", vector, f"{key}.jpg"
    assert all(holders(owner, sign) for sign in signs)
    return signs


@pytest.fixture
def doomed(owner, tmp_path):
    photo(tmp_path / "kept" / "a.jpg", "2020-01-01 10:00")
    photo(tmp_path / "clinic" / "other.jpg", "2020-01-02 10:00")
    path = photo(
        tmp_path / "clinic" / "biopsy.jpg", "2020-01-03", PARIS, ImageDescription="quixotic"
    )
    owner.scan(tmp_path / "kept", tmp_path / "clinic")
    return path


def test_a_deleted_conversation_leaves_no_word_though_its_marks_hold(owner, doomed):
    answer = owner.ask("xylophones")
    owner.mark(answer, {photo_id(doomed): True})
    owner.reopen()  # That makes a backup.
    assert len(holders(owner, "xylophone")) > 1
    owner.do(DeleteConversation(owner.conversation))
    assert holders(owner, "xylophone") == []
    assert photo_id(doomed) in owner.ask("xylophones").ids


def test_a_deleted_file_leaves_nothing(owner, doomed):
    signs = signs_of(owner, doomed)
    doomed.unlink()
    owner.scan()
    assert holders(owner, *signs, "Paris") == []
    columns = owner.engine.library.index.db.rows("SELECT * FROM departures")
    assert columns == [] and len(owner.photos) == 2


def test_a_deleted_video_leaves_no_frame(owner, doomed):
    video = film(doomed.with_name("clip.mp4"), [(unrelated(n), 4) for n in range(3)])
    owner.scan()
    key = photo_id(video)
    assert owner.engine.library.index.db.rows("SELECT 1 FROM frames")
    video.unlink()
    owner.scan()
    assert holders(owner, "clip.mp4") == [] and not list(owner.folder.rglob(f"{key}*"))
    assert not owner.engine.library.index.db.rows("SELECT 1 FROM frames")


def test_a_removed_folder_leaves_nothing(owner, doomed):
    signs = signs_of(owner, doomed)
    owner.reopen()
    owner.do(ForgetFolder(doomed.parent))
    assert holders(owner, *signs, "clinic") == [] and owner.stems(owner.photos) == "a"


def test_a_folder_that_was_emptied_on_a_drive_that_is_there_is_not_offline(owner, doomed):
    signs = signs_of(owner, doomed)
    for path in list(doomed.parent.iterdir()):
        path.unlink()
    report = owner.scan()
    assert (owner.stems(owner.photos), report.offline, holders(owner, *signs)) == ("a", [], [])


def test_a_mount_point_without_its_drive_loses_nothing(owner, doomed, tmp_path):
    doomed.parent.rename(tmp_path / "drawer")
    doomed.parent.mkdir()
    for _ in range(2):
        assert owner.scan().offline == [str(doomed.parent)] and len(owner.photos) == 3


def test_an_exported_albums_title_leaves_with_it_and_comes_back(owner, doomed, tmp_path):
    in_takeout_album(tmp_path / "google", "Rehab", "x.jpg")
    owner.scan(tmp_path / "google")
    owner.reopen()
    owner.do(ForgetFolder(tmp_path / "google"))
    assert not owner.albums and holders(owner, "Rehab") == []
    owner.scan(tmp_path / "google")
    assert owner.album_sizes == {"Rehab": 1}


def test_a_photo_that_comes_back_from_the_bin_has_what_the_user_gave_it(owner, doomed, tmp_path):
    owner.save_album("Mine", [doomed])
    owner.correct_time(doomed, "1999-09-09 09:09")
    doomed.rename(tmp_path / "bin.jpg")
    owner.scan()
    assert owner.album("Mine") == set()
    back = (tmp_path / "bin.jpg").rename(tmp_path / "kept" / "restored.jpg")
    owner.scan()
    assert owner.album("Mine") == {photo_id(back)}
    assert owner.time_of(photo_id(back)) == "1999-09-09 09:09:00"


@pytest.mark.parametrize("aside", ["biopsy.jpg~", "biopsy.jpg.tmp", ".biopsy.jpg.sb-1f2e"])
def test_a_file_that_an_editor_is_saving_is_not_gone(owner, doomed, aside):
    owner.save_album("Mine", [doomed])
    moved = doomed.rename(doomed.with_name(aside))
    owner.scan()
    assert len(owner.photos) == 3
    add_iptc(moved, {25: b"edited"}).rename(doomed)
    owner.scan()
    assert owner.album("Mine") == {photo_id(doomed)}


def test_a_fresh_sidecar_is_no_sign_of_saving(owner, doomed):
    for name in ("biopsy.jpg.pp3", "my biopsy.jpg.part"):
        doomed.with_name(name).touch()
    doomed.unlink()
    owner.scan()
    assert len(owner.photos) == 2


def test_another_card_of_the_same_identity_erases_nothing(owner, card, tmp_path):
    first = card("E/DCIM")
    owner.scan(tmp_path / "E")
    first.unplug()
    photo(tmp_path / "E" / "DCIM" / "DSC_1.jpg")
    assert owner.scan().offline and len(owner.photos) == 5


def plant_reading(owner, photo, examined):
    """An answer that was read in that photo, among all of them."""
    step = {"step": "examine", "name": "seen", "source": "all", "question": "what does it say?"}
    entry = {"step": step, "sentence": "", "ids": list(owner.photos), "finding": "zanzibarish"}
    entry |= {"examined": [photo_id(examined)], "people": ["zanzibarish"]}
    record = {"question": {"text": "?", "photo": photo}, "sets": [entry], "sentence": "zanzibarish"}
    turns = owner.engine.library.user.turns
    turns.save(conversation := owner.conversation, None, record, ["seen"])
    turns.save_summary(conversation, {"findings": "It says quixotic"} if photo else None)


@pytest.mark.parametrize("is_attached", [False, True])
def test_what_an_answer_read_in_a_photo_goes_with_that_photo_alone(owner, doomed, is_attached):
    owner.ask("all photos")
    plant_reading(owner, str(doomed) if is_attached else "", doomed)
    moved = doomed.rename(doomed.with_name("moved.jpg"))
    owner.scan()
    assert holders(owner, "zanzibarish")
    doomed.with_name("other.jpg").unlink()
    owner.scan()
    assert holders(owner, "zanzibarish")
    moved.unlink()
    owner.scan()
    assert holders(owner, "zanzibarish", "quixotic", "biopsy", "moved.jpg") == []


def test_a_file_that_is_deleted_and_written_anew_is_still_an_edit(owner, doomed, tmp_path):
    owner.save_album("Mine", [doomed])
    moved = doomed.rename(tmp_path / "elsewhere.jpg")
    owner.scan()
    add_iptc(moved, {25: b"edited"}).rename(doomed)
    owner.scan()
    assert owner.album("Mine") == {photo_id(doomed)}


def test_a_vector_is_written_over_in_the_stored_graph(tmp_path):
    vectors = np.linalg.qr(np.random.default_rng(0).normal(size=(12, 12)))[0].astype(np.float32)
    names, cache = list("abcdefghijkl"), tmp_path / "neighbours.graph"
    Graph(12, cache).extend(vectors[:11], names[:11])
    assert vectors[3].tobytes() in cache.read_bytes()
    erase_vectors(cache, {"d"})
    assert vectors[3].tobytes() not in cache.read_bytes()
    del names[3]
    vectors = np.delete(vectors, 3, axis=0)
    (graph := Graph(12, cache)).extend(vectors, names, at_most=0)
    assert len(graph) == 10
    graph.extend(vectors, names)
    assert graph.nearest(vectors, 1)[0].ravel().tolist() == list(range(11))


def open_to_others(*folders):
    paths = (path for folder in folders for path in (folder, *folder.rglob("*")))
    return [path.name for path in paths if path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)]


@pytest.mark.skipif(sys.platform == "win32", reason="a user's own folders are private there")
def test_only_the_owner_can_read_a_library_new_or_old(tmp_path, home, monkeypatch):
    monkeypatch.setattr("logging.root.handlers", [])
    shutil.rmtree(home)
    photo(tmp_path / "in" / "a.jpg")
    usual = os.umask(0o022)
    try:
        save_settings(Settings(vision_model="none"))
        start_logging("test")
        with closing(Owner(tmp_path / "library")) as owner:
            owner.scan(tmp_path / "in")
            owner.ask("xylophones")
            assert open_to_others(owner.folder, home) == []
        for path in (owner.folder, *owner.folder.rglob("*"), *home.rglob("*")):
            path.chmod(0o755 if path.is_dir() else 0o644)
        Owner(owner.folder).close()
        assert open_to_others(owner.folder, home) == []
    finally:
        os.umask(usual)
