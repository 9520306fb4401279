import os
import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from photoseeker.library.database import Database, NewerLibrary
from photoseeker.library.library import Library
from photoseeker.library.migrations import Migration
from photoseeker.library.neighbours import Graph
from photoseeker.library.user.records import Album
from tests.support.damage import PAGE, garble, pages_of

ALBUM = {"'); DROP TABLE notes; --": Album(("a",))}


def save_albums(folder, *names):
    for name in names:
        with Library(folder) as library:
            library.user.albums.save({name: Album(("a",) * 3000)})


@pytest.mark.parametrize("damage", [b"", b"garbage" * 1000, None])
def test_what_the_user_made_comes_back_from_its_backup(tmp_path, damage):
    with Library(tmp_path) as library:
        library.user.albums.save(ALBUM)
    path = tmp_path / "user.sqlite"
    path.unlink() if damage is None else path.write_bytes(damage)
    with Library(tmp_path) as library:
        assert library.user.albums.all() == ALBUM
        assert "restored from a backup" in library.notices[0]


def test_damaged_backups_are_set_aside_and_an_older_one_is_used(tmp_path):
    save_albums(tmp_path, *"abcdef")
    generations = sorted(tmp_path.glob("backups/user-*"))
    assert 3 <= len(generations) <= 5
    for path in (tmp_path / "user.sqlite", tmp_path / "backups" / "user.sqlite", generations[-1]):
        garble(path, 1)
    with Library(tmp_path) as library:
        assert list(library.user.albums.all()) == list("abcde")
    assert len(list(tmp_path.rglob("*damaged*.sqlite"))) == 3


def test_with_no_backup_every_readable_note_is_kept(tmp_path):
    save_albums(tmp_path, *"abc")
    shutil.rmtree(tmp_path / "backups")
    path = tmp_path / "user.sqlite"
    # The end of a long value, which SQLite's own check does not look at.
    garble(path, pages_of(path, "notes")[-1], bytes(PAGE))
    with Library(tmp_path) as library:
        assert list(library.user.albums.all()) == ["a", "b"]
        assert "no good backup" in library.notices[0]


def test_a_note_that_cannot_be_understood_is_named_and_left(tmp_path):
    with Library(tmp_path) as library:
        library.user.file.write("INSERT INTO notes VALUES ('album', 'odd', '{\"ids\": 7}')")
        library.user.albums.save(ALBUM)
        assert library.user.albums.all() == ALBUM and "'odd'" in library.notices[0]
        assert library.user.file.db.value("SELECT count(*) FROM notes") == 2


def test_a_repair_in_another_process_is_followed(tmp_path):
    save_albums(tmp_path, "first")
    with Library(tmp_path) as window:
        garble(tmp_path / "user.sqlite", pages_of(tmp_path / "user.sqlite", "notes")[0])
        save_albums(tmp_path, "second")
        window.user.albums.save(ALBUM)
    with Library(tmp_path) as library:
        assert list(library.user.albums.all()) == ["first", "second", *ALBUM]


def test_a_damaged_file_that_cannot_be_renamed_is_copied_and_mended_in_place(tmp_path, monkeypatch):
    def refuse(source, target):
        raise PermissionError

    save_albums(tmp_path, "kept")
    garble(tmp_path / "user.sqlite", pages_of(tmp_path / "user.sqlite", "notes")[0])
    with monkeypatch.context() as as_on_windows:
        as_on_windows.setattr(os, "replace", refuse)
        library = Library(tmp_path)
    with library:
        assert list(library.user.albums.all()) == ["kept"]
    assert len(list(tmp_path.glob("user.damaged-*.sqlite"))) == 1


@pytest.mark.parametrize("name", ["index.sqlite", "user.sqlite"])
def test_a_newer_format_is_refused_and_left_alone(tmp_path, name):
    Library(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / name)) as db:
        db.execute("PRAGMA user_version = 99")
    before = (tmp_path / name).read_bytes()
    with pytest.raises(NewerLibrary, match="newer PhotoSeeker"):
        Library(tmp_path)
    assert (tmp_path / name).read_bytes() == before


def test_migrations_apply_in_order_and_all_or_nothing(tmp_path):
    first = Migration("first", ("CREATE TABLE t (a)", "INSERT INTO t VALUES (1)"))
    second = Migration("second", ("ALTER TABLE t ADD b DEFAULT 2",))
    with closing(Database(tmp_path / "db", [first])) as db:
        assert db.rows("SELECT * FROM t") == [(1,)]
    with pytest.raises(sqlite3.OperationalError):
        Database(tmp_path / "db", [first, second, Migration("bad", ("NONSENSE",))]).rows("SELECT 1")
    with closing(Database(tmp_path / "db", [first, second])) as db:
        assert db.rows("SELECT * FROM t") == [(1, 2)]
        assert db.value("PRAGMA journal_mode") == "wal"


def test_damaged_verdicts_are_set_aside(tmp_path):
    (tmp_path / "verdicts.sqlite").write_bytes(b"garbage" * 1000)
    with Library(tmp_path) as library:
        library.cache.save_verdict("model", "a cat", "id", 2.5)
        assert library.cache.verdicts("model", "a cat") == {"id": 2.5}
        assert library.cache.verdicts("other model", "a cat") == {}
    assert [path.name[:8] for path in tmp_path.glob("*damaged*.sqlite")] == ["verdicts"]


def test_the_graph_loads_only_when_it_is_whole_and_current(tmp_path):
    vectors = np.random.default_rng(0).normal(size=(50, 8)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    names, cache = list(map(str, range(50))), tmp_path / "n.graph"

    def loaded(names):
        graph = Graph(8, cache)
        graph.extend(vectors, names, at_most=0)
        return graph

    graph = Graph(8, cache)
    for _ in range(3):
        graph.extend(vectors, names, at_most=20)
    assert loaded(names).nearest(vectors[:3], 1)[0].ravel().tolist() == [0, 1, 2]
    assert len(loaded(names[::-1])) == 0
    cache.write_bytes(cache.read_bytes()[:-9])
    assert len(loaded(names)) == 0
