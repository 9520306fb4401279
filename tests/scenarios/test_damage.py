import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from photoseeker.library.places.world import DATABASE_NAME
from photoseeker.paths import models_folder
from tests.support.damage import fill_the_disk, garble, make_read_only, obey_permissions, pages_of
from tests.support.pictures import LISBON, PARIS
from tests.support.running import cli, json_lines


@pytest.mark.slow
def test_a_bad_page_of_place_names_is_mended_and_costs_the_index_nothing(
    owner, card, tmp_path, monkeypatch
):
    away, here = card("away", position=PARIS), card("here", 100)
    owner.scan(away.folder, here.folder)
    places = tmp_path / "models" / DATABASE_NAME
    places.parent.mkdir()
    shutil.copy(models_folder() / places.name, places)
    monkeypatch.setenv("PHOTOSEEKER_MODELS", str(places.parent))
    owner.reopen()
    garble(places, pages_of(places, "countries")[0])
    away.unplug()
    new = card("here/new", 200, position=LISBON)
    assert owner.scan().embedded == 4
    assert owner.photos == {*away.ids, *here.ids, *new.ids}
    assert len(owner.ask("photos in Portugal").ids) == 4
    assert len(list(places.parent.glob("*damaged*.sqlite"))) == 1
    assert not list(owner.folder.glob("*damaged*"))


@pytest.mark.slow
def test_a_bad_page_of_the_users_file_never_reaches_its_backup(owner, card):
    photos, path = card("photos"), owner.folder / "user.sqlite"
    owner.scan(photos.folder)
    for number in range(150):
        owner.save_album(f"album {number}", photos.paths * 240)
    owner.reopen()
    pages = pages_of(path, "notes")
    assert path.stat().st_size > 5e6
    garble(path, pages[len(pages) // 2])
    owner.save_album("last", photos.paths[:1])
    owner.reopen()
    assert owner.scan().photos == 4
    assert [len(owner.album(f"album {number}")) for number in range(150)] == [4] * 150
    assert owner.album("last") == {photos.ids[0]}
    assert list(owner.folder.glob("user.damaged-*.sqlite"))


@pytest.mark.parametrize("table", ["files", "vectors", "thumbnails", "state", "sqlite_schema"])
def test_a_bad_page_of_the_index_loses_no_offline_photo(owner, card, table):
    away, here, path = card("away", count=60), card("here", 100), owner.folder / "index.sqlite"
    owner.scan(away.folder, here.folder)
    vector = owner.vector_of(away.ids[-1])
    owner.close()
    away.unplug()
    garble(path, pages_of(path, table)[0 if table == "sqlite_schema" else -1])
    owner.open()
    report = owner.scan()
    assert owner.photos == {*away.ids, *here.ids}
    assert owner.vector_of(away.ids[-1]) @ vector > 0.99
    assert report.embedded < 30 or table == "sqlite_schema"
    assert len(list(owner.folder.glob("index.damaged-*.sqlite"))) == 1


@pytest.mark.parametrize("harm", ["full", "read-only"])
@pytest.mark.parametrize("was_killed", [False, True])
def test_a_library_that_cannot_be_written_can_be_asked(asker, tmp_path, harm, was_killed):
    asker.save_album("kept", [])
    if not was_killed:
        asker.close()
    copy = shutil.copytree(asker.folder, tmp_path / "copy", ignore=shutil.ignore_patterns("*-shm"))
    if harm == "read-only":
        make_read_only(copy)
    options = {"preexec_fn": fill_the_disk if harm == "full" else obey_permissions, "text": True}
    options["env"] = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    question = "photos in Paris but not in @kept"
    asked = cli("ask", question, "--new", "--json", "--library", copy, **options)
    assert asked.returncode == 0, asked.stderr
    ((photos, notes),) = ((reply["photos"], reply["notes"]) for reply in json_lines(asked.stdout))
    assert len(photos) == 7 and "not saved" in notes[0]
    if not was_killed:
        refused = cli("index", "--library", copy, **options)
        assert refused.returncode == 1 and "full" in refused.stderr


def test_a_trailing_comma_costs_no_setting(home):
    path = home / "settings.json"
    path.write_text('{"theme": "dark", "verify_seconds": 7,}')
    assert cli("models", "use", "none").returncode == 0
    assert '"dark"' in path.read_text() and '"verify_seconds": 7' in path.read_text()


def test_settings_that_cannot_be_read_are_named_and_kept(home):
    (home / "settings.json").write_text('{"theme": "dark" "verify_seconds": 7}')
    assert "settings.json cannot be read (line 1" in cli("models", "use", "none", text=True).stderr
    assert '"dark" "verify' in next(home.glob("settings.damaged-*.json")).read_text()


def test_a_plan_with_a_step_that_is_not_known_still_opens(asker):
    answer = asker.ask("photos in Paris")
    with closing(sqlite3.connect(asker.folder / "user.sqlite")) as db, db:
        db.execute("""UPDATE turns SET record = replace(record, '"place"', '"whereabouts"')""")
    asker.reopen()
    assert asker.found(f"cats in @{answer.answer_name}", follows=True) == "c3"
