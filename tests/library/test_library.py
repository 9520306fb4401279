import sqlite3
from contextlib import closing

import numpy as np
import pytest

from photoseeker.library.database import Migration, NewerLibrary, connect
from photoseeker.library.library import Library
from photoseeker.library.neighbours import Graph

ALBUM = {"'); DROP TABLE notes; --": {"ids": ["a"], "steps": []}}


@pytest.mark.parametrize("damage", [b"", b"garbage" * 1000, None])
def test_what_the_user_made_comes_back_from_its_backup(tmp_path, damage):
    with Library(tmp_path) as library:
        library.user.save_notes("album", ALBUM)
    path = tmp_path / "user.sqlite"
    path.unlink() if damage is None else path.write_bytes(damage)
    with Library(tmp_path) as library:
        assert library.user.notes("album") == ALBUM
        assert "restored from a backup" in library.notices[0]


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
    connect(tmp_path / "db", [first], durable=False).close()
    with pytest.raises(sqlite3.OperationalError):
        connect(tmp_path / "db", [first, second, Migration("bad", ("NONSENSE",))], durable=False)
    with closing(connect(tmp_path / "db", [first, second], durable=False)) as db:
        assert db.execute("SELECT * FROM t").fetchall() == [(1, 2)]
        assert db.execute("PRAGMA journal_mode").fetchone() == ("wal",)


def test_damaged_verdicts_are_thrown_away(tmp_path):
    (tmp_path / "verdicts.sqlite").write_bytes(b"garbage" * 1000)
    with Library(tmp_path) as library:
        library.verdicts.save("model", "a cat", "id", 2.5)
        assert library.verdicts.known("model", "a cat") == {"id": 2.5}
        assert library.verdicts.known("other model", "a cat") == {}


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
