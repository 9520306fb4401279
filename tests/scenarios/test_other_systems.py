"""What Windows and macOS do, with stand-ins. installers/under_wine.sh meets the real thing."""

import io
import ntpath
import os
import pickle
import stat
import unicodedata
from contextlib import closing
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import psutil
import pytest
import watchdog.observers
from watchdog.events import FileDeletedEvent, FileModifiedEvent

from photoseeker import child, paths, wording
from photoseeker.app.worker import scanning
from photoseeker.app.worker.scanning import Watcher
from photoseeker.indexing import walk
from photoseeker.indexing.scan import index_remarks
from photoseeker.library.neighbours import Graph
from photoseeker.photos.dates_in_names import stamp_from_name
from photoseeker.remote import Remote
from photoseeker.search.text import labels
from tests.support.owner import Owner
from tests.support.pictures import marked, save


def refuse_listing(monkeypatch, name, scandir=os.scandir):
    def listing(folder):
        if os.path.basename(folder) == name:
            raise PermissionError(1, "Operation not permitted")
        return scandir(folder)

    monkeypatch.setattr(walk.os, "scandir", listing)


def test_a_junction_that_refuses_listing_does_not_hide_its_target(owner, tmp_path, monkeypatch):
    save(marked(1), tmp_path / "me" / "Pictures" / "a.jpg")
    (junction := tmp_path / "me" / "Documents" / "My Pictures").mkdir(parents=True)
    real_stat, target = os.stat, tmp_path / "me" / "Pictures"
    monkeypatch.setattr(
        walk.os, "stat", lambda p, **k: real_stat(target if p == str(junction) else p, **k)
    )
    refuse_listing(monkeypatch, "My Pictures")
    assert owner.scan(tmp_path / "me").photos == 1


@pytest.mark.parametrize(
    "mark", [{"st_file_attributes": stat.FILE_ATTRIBUTE_HIDDEN}, {"st_flags": stat.UF_HIDDEN}]
)
def test_a_folder_marked_hidden_is_passed_over(owner, tmp_path, monkeypatch, mark):
    def entry(folder, real=walk._is_marked_hidden):
        status = SimpleNamespace(**mark if folder.name == "AppData" else {})
        return real(SimpleNamespace(stat=lambda follow_symlinks: status))

    monkeypatch.setattr(walk, "HAS_HIDDEN_MARKS", True)
    monkeypatch.setattr(walk, "_is_marked_hidden", entry)
    for number, name in enumerate(["AppData", "Pictures"]):
        save(marked(number), tmp_path / "me" / name / "a.jpg")
    assert owner.scan(tmp_path / "me").photos == 1


def test_a_photos_library_that_macos_guards_is_not_called_offline(owner, tmp_path, monkeypatch):
    save(marked(1), tmp_path / "My.photoslibrary" / "originals" / "a.jpg")
    owner.scan(tmp_path / "My.photoslibrary")
    refuse_listing(monkeypatch, "My.photoslibrary")
    monkeypatch.setattr(wording, "sys", SimpleNamespace(platform="darwin"))
    report = owner.scan()
    (remark,) = index_remarks(report)
    assert "Full Disk Access" in remark and (report.photos, report.offline) == (1, [])


def test_a_folder_moved_out_is_noticed_though_it_is_reported_as_a_file(tmp_path):
    watcher, folder = Watcher(tmp_path / "library"), str(tmp_path / "Trip 2.0")
    watcher.known_folders.add(folder)
    for event in (FileModifiedEvent(folder), FileDeletedEvent(f"{folder}/notes")):
        watcher.on_any_event(event)
    assert not watcher.has_changes
    watcher.on_any_event(FileDeletedEvent(folder))
    assert watcher.has_changes


def test_a_file_that_is_open_for_a_moment_is_still_replaced(tmp_path, monkeypatch):
    refusals, real = [PermissionError()] * 2, os.replace

    def replace(source, target):
        if refusals:
            raise refusals.pop()
        real(source, target)

    monkeypatch.setattr(paths.os, "replace", replace)
    with paths.replacing(tmp_path / "a") as scratch:
        scratch.write_text("new")
    assert (tmp_path / "a").read_text() == "new" and not refusals


def test_folder_names_are_searchable_below_a_drives_root(monkeypatch):
    monkeypatch.setattr(labels, "os", SimpleNamespace(path=ntpath, sep="\\"))
    library = Mock(**{"user.folders.return_value": ["E:\\"]})
    words = labels.Labels(Mock(), library)._folder_words("E:\\Iceland\\Glacier")
    assert words == [{"iceland"}, {"glacier"}]


def test_a_decomposed_name_keeps_its_date():
    name = unicodedata.normalize("NFD", "Capture d’écran 2021-06-05 à 14.03.22.png")
    assert str(stamp_from_name(name).time) == "2021-06-05 14:03:22"


def test_the_graph_is_kept_under_a_name_beyond_ascii(tmp_path):
    vectors = np.linalg.qr(np.random.default_rng(0).normal(size=(9, 9)))[0].astype(np.float32)
    names, cache = list("abcdefghi"), tmp_path / "José" / "neighbours.graph"
    Graph(9, cache).extend(vectors[:8], names[:8])
    (graph := Graph(9, cache)).extend(vectors, names, at_most=0)
    assert len(graph) == 8
    graph.extend(vectors, names)
    assert graph.nearest(vectors, 1)[0].ravel().tolist() == list(range(9))


def test_a_childs_stdin_is_not_the_message_pipe():
    remote = Remote(os.read, 0, 1)
    assert remote.call("hex") == ""
    remote.close()


def test_windows_is_not_asked_to_report_that_a_file_was_read(monkeypatch):
    reading, writing = 0x20, 0x10
    winapi = SimpleNamespace(
        FILE_NOTIFY_CHANGE_LAST_ACCESS=reading, WATCHDOG_FILE_NOTIFY_FLAGS=reading | writing
    )
    monkeypatch.setattr(watchdog.observers, "winapi", winapi, raising=False)
    monkeypatch.setattr(scanning, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(scanning, "Observer", dict)
    assert scanning._observer() == {"notify_filter": writing}


@pytest.mark.parametrize(("kind", "journal"), [("cifs", "delete"), ("ext4", "wal")])
def test_a_library_on_a_share_has_no_write_ahead_log(tmp_path, monkeypatch, kind, journal):
    mounts = [
        SimpleNamespace(mountpoint=point, fstype=own, opts="rw", device=own)
        for point, own in ((tmp_path.anchor, "nfs"), (str(tmp_path), kind))
    ]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: mounts)
    save(marked(1), tmp_path / "in" / "a.jpg")
    with closing(Owner(tmp_path / "library")) as owner:
        assert owner.scan(tmp_path / "in").photos == 1
        library = owner.engine.library
        for db in (library.index.db, library.user.file.db):
            assert db.value("PRAGMA journal_mode") == journal


def test_a_message_that_cannot_be_unpickled_ends_the_wait():
    heard = []
    child._pump(io.BytesIO(pickle.dumps(1) + b"cno_such_module\nthing\n."), heard.append)
    assert heard[0] == 1 and isinstance(heard[1], child.Ended)
