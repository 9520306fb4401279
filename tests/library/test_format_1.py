"""A library that the first release wrote: see format_1/make.py."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from photoseeker.app.model_choice import upgrade_for
from photoseeker.app.requests.answers import ListAnswers
from photoseeker.app.requests.library import ChooseSearchModel, GetOverview
from photoseeker.app.requests.people import ListPeople
from tests.support.damage import garble, make_read_only, obey_permissions, pages_of
from tests.support.owner import Owner
from tests.support.pictures import sample, save
from tests.support.running import cli, json_lines

pytestmark = pytest.mark.usefixtures("no_face_download")


@pytest.fixture
def stored(tmp_path):
    """As it was left, with the card unplugged. Only where the photos lie is changed."""
    root = shutil.copytree(Path(__file__).with_name("format_1"), tmp_path / "then")
    moved = "SET path = CAST(? || path AS BLOB)"
    for name, table in (("index", "files"), ("user", "folders"), ("backups/user", "folders")):
        with closing(sqlite3.connect(root / "library" / f"{name}.sqlite")) as db, db:
            assert db.execute("PRAGMA user_version").fetchone() == (1,)
            db.execute(f"UPDATE {table} {moved}", (str(root),))
            query = "SELECT path, signature FROM files" if table == "files" else "SELECT 1 WHERE 0"
            for path, signature in db.execute(query):
                os.utime(path, ns=(int(signature.partition(":")[2]),) * 2)
    (root / "photos" / "card").rename(root / "unplugged")
    return root


def assert_is_whole(owner):
    overview = owner.do(GetOverview())
    assert owner.album_sizes == {"Fixed": 2, "Live": 2}
    assert [thing.name for thing in overview.things] == ["The Needle"]
    assert owner.stems(owner.album("Fixed")) == "coffee rocket"
    assert owner.stems(owner.album("Live")) == "cat sign"
    assert [(e.title, e.size) for e in owner.events()] == [
        ("Paris, December 2022", 3),
        ("Lisbon, June 2021", 1),
        ("Honeymoon", 3),
    ]
    ((mia),) = owner.do(ListPeople())
    assert (mia.name, mia.birthday, mia.is_me, mia.size) == ("Mia", "2019-01-15", True, 2)
    (about_mia, _), (owner.conversation, title) = overview.conversations[-2:]
    assert title == "cats from the day we saw the rocket"
    assert owner.do(ListAnswers(about_mia, 9))[0].answer_name == "hers"
    cats, coffee = owner.do(ListAnswers(owner.conversation, 9))[:2]
    assert [owner.stems(a.ids) for a in (cats, coffee)] == ["cat sign", "coffee"]
    assert owner.stems(owner.change_step(coffee, "coffee", text="a cup").ids) == "coffee"
    assert owner.found("rockets in @that_day", follows=True) == "rocket"
    assert owner.found("cats from the day with Mia") == "kitten"
    assert owner.found('the sign that says "bakery"') == "sign"


def test_it_opens_whole_and_no_photo_is_embedded_again(stored, earlier_encoders):
    with closing(Owner(stored / "library", earlier_encoders)) as owner:
        assert_is_whole(owner)
        assert owner.engine.library.notices == []
        report = owner.scan()
        assert (report.photos, report.failed, report.read, report.embedded) == (7, 1, 6, 0)
        assert report.offline == [str(stored / "photos" / "card")]
        (stored / "unplugged").rename(stored / "photos" / "card")
        save(sample("chelsea.png", 9), stored / "photos" / "card" / "new.jpg", "2021-06-05 14:05")
        owner.switch_off("text")
        owner.switch_off("faces")
        report = owner.scan()
        assert (report.read, report.embedded, report.offline) == (3, 1, [])
        assert owner.scan().read == 0
        assert owner.stems(owner.album("Live")) == "cat new sign"


@pytest.mark.parametrize(("name", "table"), [("user", "notes"), ("index", "moments")])
def test_damage_that_stops_the_migration_loses_nothing(stored, earlier_encoders, name, table):
    path = stored / "library" / f"{name}.sqlite"
    garble(path, pages_of(path, table)[0])
    with closing(Owner(stored / "library", earlier_encoders)) as owner:
        assert_is_whole(owner)
        assert "kept as" in owner.engine.library.notices[0]


@pytest.mark.slow
def test_on_a_read_only_disk_it_is_asked_as_it_is(stored):
    make_read_only(stored)
    before = (stored / "library" / "index.sqlite").read_bytes()
    arguments = "ask", "photos of Mia", "--json", "--library", stored / "library"
    (reply,) = json_lines(cli(*arguments, preexec_fn=obey_permissions).stdout)
    assert [Path(path).stem for path in reply["photos"]] == ["mia", "mia again"]
    assert (stored / "library" / "index.sqlite").read_bytes() == before


def test_it_keeps_its_model_until_the_upgrade_is_accepted(stored, earlier_encoders):
    with closing(Owner(stored / "library", earlier_encoders)) as owner:
        owner.switch_off("text")
        owner.scan(afresh=True)
        library = owner.engine.library
        assert library.index.state.model == "siglip"
        owner.do(ChooseSearchModel(upgrade_for(library).to))
        assert upgrade_for(library) is None
        assert owner.found("cats") == "cat kitten"
        assert owner.scan().embedded == 7
        scorer = owner.engine.context().get_scorer()
        assert scorer.encoder.name == "siglip2" and len(scorer.region_codes(scorer.slots)) == 7
        assert owner.found("cats") == "cat kitten"
