"""A library with index format 4 and user format 2: see format_2/make.py."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from photoseeker.app.requests.albums import RenameAlbum
from photoseeker.app.requests.library import GetOverview
from photoseeker.app.requests.people import DescribePerson, ListPeople, RenameThing
from photoseeker.app.requests.photos import Favourites
from photoseeker.indexing.volumes import Volumes
from photoseeker.photos.identity import photo_id
from tests.support.damage import garble, holders, pages_of
from tests.support.exports import photo
from tests.support.owner import Owner

SIZES = {"Fixed": 2, "Hers": 2, "Winter": 2, "There": 4}


@pytest.fixture
def stored(tmp_path):
    """As it was left. Only where the photos lie is changed."""
    root = shutil.copytree(Path(__file__).with_name("format_2"), tmp_path / "then")
    here = Volumes().at(str(root), root.stat().st_dev)
    moved = "SET path = CAST(? || path AS BLOB)"
    for path in (root / "library").rglob("*.sqlite"):
        with closing(sqlite3.connect(path)) as db, db:
            if path.name.startswith("user"):
                assert db.execute("PRAGMA user_version").fetchone() == (2,)
                db.execute(f"UPDATE folders {moved}", (str(root),))
                db.execute("DELETE FROM notes WHERE kind = 'drive'")
            elif path.stem in ("index", "files"):
                db.execute(f"UPDATE files {moved}, volume = ?", (str(root), here))
                roots = json.dumps([str(root / "photos")])
                db.execute("UPDATE state SET value = ? WHERE key = 'roots'", (roots,))
                for file, signature in db.execute("SELECT path, signature FROM files"):
                    os.utime(file, ns=(int(signature.partition("|")[0].partition(":")[2]),) * 2)
    return root


def assert_is_whole(owner):
    assert owner.album_sizes == SIZES
    assert [owner.stems(owner.album(name)) for name in ("Fixed", "Hers", "Winter")] == [
        "coffee rocket",
        "mia wall",
        "mia wall",
    ]
    assert owner.stems(owner.do(Favourites()).ids) == "cat wall"
    overview = owner.do(GetOverview())
    assert [thing.name for thing in overview.things] == ["Chelsea", "Our Corner"]
    assert [title for _, title in overview.conversations][-1] == "cats"
    assert [event.title for event in owner.events()][-1] == "Honeymoon"
    ((mia),) = owner.do(ListPeople())
    assert (mia.name, mia.birthday) == ("Mia", "2019-01-15")
    coffee = photo_id(owner.folder.parent / "photos" / "own" / "coffee.jpg")
    assert owner.time_of(coffee) == "2021-06-05 08:00:00"


def test_it_opens_whole_and_its_next_scan_learns_what_is_hidden_and_deleted(stored):
    with closing(Owner(stored / "library")) as owner:
        assert_is_whole(owner)
        assert owner.engine.library.notices == [] and holders(owner, "xylophone")
        assert "locked" in owner.stems(owner.photos) and holders(owner, "thrown away")
        report = owner.scan()
        assert (report.photos, report.hidden, report.embedded) == (6, 1, 0)
        assert holders(owner, "thrown away", "xylophone") == [] and owner.scan().read == 0
        assert owner.stems(owner.do(Favourites()).ids) == "cat wall"
        owner.do(RenameAlbum(owner.albums["Winter"], "France"))
        photo(stored / "photos" / "Takeout" / "Google Photos" / "Paris" / "new.jpg")
        owner.scan()
        assert owner.stems(owner.album("France")) == "mia new wall"


@pytest.mark.parametrize(("name", "table"), [("user", "notes"), ("index", "files")])
def test_damage_that_meets_the_migration_loses_nothing(stored, name, table):
    path = stored / "library" / f"{name}.sqlite"
    garble(path, pages_of(path, table)[0])
    with closing(Owner(stored / "library")) as owner:
        assert_is_whole(owner)
        assert "kept as" in owner.engine.library.notices[0]


def test_its_marks_and_answers_hold_through_renames(stored, encoders):
    with closing(Owner(stored / "library", encoders)) as owner:
        overview = owner.do(GetOverview())
        owner.do(RenameAlbum(owner.albums["Fixed"], "Mended"))
        owner.do(RenameThing(overview.things[1].id, "Nook"))
        owner.do(DescribePerson(owner.do(ListPeople())[0].key, "Maria"))
        owner.conversation = overview.conversations[0][0]
        answer = owner.read_again()
        assert "Mended" in answer.reading
        rocket = photo_id(stored / "photos" / "own" / "rocket.jpg")
        assert owner.stems(owner.mark(answer, {rocket: True}).ids) == "coffee rocket"
        assert owner.found("cats") == "cat grass"
        assert owner.found("photos from Lisbon") == "cat coffee"
        assert owner.found("photos of Maria") == owner.stems(owner.album("Hers")) == "mia wall"
        assert owner.found("photos from Nook") == owner.stems(owner.album("There"))
        assert "cat" in owner.found("photos from Nook")
        assert owner.found("photos from Lisboa") == "cat coffee"
