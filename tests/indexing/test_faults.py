"""Real processes and real damage."""

import ctypes
import resource
import sqlite3
import subprocess
import time
from contextlib import closing, suppress

import pytest

from photoseeker.app.engine import Engine
from photoseeker.app.settings import Settings
from photoseeker.errors import DISK_FULL
from photoseeker.indexing.decoders import Cause, Decoders, Failure, perform
from photoseeker.indexing.edit_tracking import read_file
from photoseeker.library.database import Unwritable
from photoseeker.library.index.vectors import from_blobs
from photoseeker.library.library import Library
from tests.support.owner import InlineDecoders
from tests.support.pictures import marked, save
from tests.support.running import COMMAND, cli, finish, wait_until

PHOTOS = 20


@pytest.fixture(scope="module")
def folder(tmp_path_factory, encoders):
    root = tmp_path_factory.mktemp("faults")
    for number in range(PHOTOS):
        save(marked(number), root / f"{number}.jpg", f"2020-01-{1 + number // 2:02} 12:{number:02}")
    return root


def rows(library, query):
    with closing(sqlite3.connect(library / "index.sqlite")) as db:
        return db.execute(query).fetchall()


def contents(library):
    tables = {"files": "*", "addresses": "*", "thumbnails": "*", "regions": "photo_id"}
    return [rows(library, f"SELECT {what} FROM {name} ORDER BY 1") for name, what in tables.items()]


def assert_alike(library, other):
    """Each run chooses its own precision, so the vectors differ a little."""
    assert contents(library) == contents(other)
    ours, theirs = (
        from_blobs([blob for (blob,) in rows(one, "SELECT vector FROM vectors ORDER BY photo_id")])
        for one in (library, other)
    )
    assert (ours * theirs).sum(axis=1).min() > 0.99


def count(library, table):
    with suppress(sqlite3.Error):
        exists = (library / "index.sqlite").exists()
        return exists and rows(library, f"SELECT count(*) FROM {table}")[0][0]
    return 0


@pytest.fixture(scope="module")
def uninterrupted(folder, tmp_path_factory, encoders):
    library = tmp_path_factory.mktemp("whole")
    with Engine(library, Settings(vision_model="none"), encoders) as engine:
        finish(engine.index([folder]))
    return library


def test_kill_9_loses_only_the_batch_in_hand(folder, uninterrupted, tmp_path, cli_here):
    library = tmp_path / "library"
    for table in ("files", "vectors"):
        command = [*COMMAND, "index", folder, "--library", library]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            seen = wait_until(lambda table=table: count(library, table))
            process.kill()
        assert count(library, table) >= seen
    kept = count(library, "vectors")
    assert 0 < kept < PHOTOS
    assert f"({PHOTOS - kept} new)" in cli_here("index", "--library", library).stdout
    assert_alike(library, uninterrupted)


def test_a_disk_that_takes_no_more_gives_a_sentence_and_then_resumes(
    folder, uninterrupted, tmp_path, cli_here
):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (250_000, 250_000))

    library = tmp_path / "library"
    refused = cli("index", folder, "--library", library, preexec_fn=limit, text=True)
    assert refused.returncode == 1
    assert "full" in refused.stderr.splitlines()[-1] and "Traceback" not in refused.stderr
    assert cli_here("index", folder, "--library", library).returncode == 0
    assert_alike(library, uninterrupted)


def test_sqlite_running_out_of_room_is_a_full_disk(owner):
    db = owner.engine.library.index.db
    db.rows(f"PRAGMA max_page_count = {db.value('PRAGMA page_count')}")
    with pytest.raises(Unwritable, match=DISK_FULL):
        db.run("INSERT INTO state VALUES ('large', zeroblob(1000000))")


@pytest.mark.parametrize(
    ("function", "good", "bad", "reason"),
    [(ctypes.string_at, (b"ok", 2), (1, 8), "crashed"), (time.sleep, (0,), (600,), "no result")],
)
def test_a_decoder_that_crashes_or_hangs_costs_one_file(function, good, bad, reason):
    with Decoders(count=1, seconds=3) as decoders:
        before, failure, after = decoders.map(function, [good, bad, good])
    assert isinstance(failure, Failure) and reason in failure.reason
    assert before == after == function(*good)


def test_a_second_writer_is_told_to_wait_but_may_read(library):
    with Library(library) as first, first.writing():
        second = cli("index", "--library", library, text=True)
        assert second.returncode == 1 and "Another PhotoSeeker" in second.stderr
        assert cli("ask", "photos in Paris", "--library", library).stdout.count(b".jpg") == 7


def test_a_file_that_always_hangs_is_tried_ever_more_seldom(owner, folder, monkeypatch):
    class Hanging(InlineDecoders):
        def map(self, function, tasks, ahead=0):
            for task in tasks:
                hangs = task[0].name == "3.jpg" and function is not read_file
                tries.extend([task[0]] * hangs)
                yield Failure("it hung", Cause.DECODER) if hangs else perform(function, task)

    tries, owner.decoders = [], Hanging()
    assert [owner.scan(folder).failed for _ in range(5)] == [1] * 5 and len(tries) == 3
    later, owner.decoders = time.time() + 2 * 86400, InlineDecoders()
    monkeypatch.setattr(time, "time", lambda: later)
    assert owner.scan().failed == 0 and len(owner.photos) == PHOTOS
