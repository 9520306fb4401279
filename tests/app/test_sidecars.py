"""What the library knows, written out as XMP and read back."""

import json
import os
import shutil
import subprocess

import pytest

from photoseeker.app.requests.photos import GetLiked, Like
from photoseeker.app.requests.tidying import Tidy, WriteSidecars
from photoseeker.library.user.command import Command
from photoseeker.photos.identity import photo_id
from tests.support.exports import photo
from tests.support.owner import Owner
from tests.support.pictures import PARIS, describe

CAPTION = 'Tom & "Mia" <3'


@pytest.fixture
def paths(owner, tmp_path):
    folder, old_tag = tmp_path / "in", {"XPKeywords": "old".encode("utf-16-le")}
    paths = {
        "full": photo(folder / "full.jpg", "2020-05-01 10:00", PARIS, **old_tag),
        "borrows": photo(folder / "borrows.jpg", "2020-05-01 10:05"),
        "undated": photo(folder / "sub" / "undated.jpg"),
        "abroad": photo(folder / "abroad.jpg", "2021-01-01 10:00", PARIS),
        "secret": photo(folder / "secret.jpg", "2021-02-01 10:00"),
    }
    owner.scan(folder)
    full = (photo_id(paths["full"]),)
    for does, *values in (
        ("caption", CAPTION), ("tag", "garden"), ("untag", "old"), ("name", "Mia"), ("rate", "5"),
        ("unfavourite",), ("rotate_right",), ("new_album", "Spring"),
    ):  # fmt: skip
        owner.do(Tidy(Command(does, tuple(values)), full))
    for command in (Command("place", ("Japan",)), Command("date", ("1987-06",))):
        owner.do(Tidy(command, (photo_id(paths["abroad"]),)))
    owner.do(Like((photo_id(paths["borrows"]),), is_favourite=True))
    owner.hide(paths["secret"])
    return paths


def everything(owner):
    context = owner.engine.context()
    catalog, liked = context.catalog, owner.do(GetLiked())
    rows = {
        key: (
            None if catalog.is_guess[row] else (catalog.time(row), catalog.precision[row]),
            catalog.address(row).label,
            catalog.captions[row],
            set(catalog.keywords(row)) - {"Mia"},
            catalog.turns[row],
        )
        for row, key in enumerate(catalog.ids)
    }
    people = {person.profile.name: person.photo_ids for person in context.get_people().everyone}
    return rows, liked, people, owner.hidden, {name: owner.album(name) for name in owner.albums}


def test_a_fresh_library_made_from_them_knows_the_same(owner, paths, tmp_path):
    owner.do(WriteSidecars(tmp_path / "out"))
    assert not list((tmp_path / "in").rglob("*.xmp"))
    shutil.copytree(tmp_path / "in", tmp_path / "out" / "in", dirs_exist_ok=True)
    fresh = Owner(tmp_path / "fresh")
    fresh.scan(tmp_path / "out" / "in")
    assert everything(fresh) == everything(owner)
    fresh.do(Like((photo_id(paths["undated"]),), is_favourite=True))
    before = everything(fresh)
    fresh.do(WriteSidecars(None))
    fresh.scan()
    assert everything(fresh) == before
    fresh.close()


def test_one_that_another_program_added_to_is_read_and_left_alone(owner, paths):
    owner.do(WriteSidecars(None))
    sidecar = paths["full"].with_name("full.jpg.xmp")
    sidecar.write_text(text := sidecar.read_text().replace(">garden<", ">theirs<"))
    assert "1 file got none" in owner.do(WriteSidecars(None)) and sidecar.read_text() == text
    owner.scan()
    catalog = owner.engine.catalog()
    assert "theirs" in catalog.keywords(catalog.row_of[photo_id(paths["full"])])


def test_exiftool_reads_them_and_finds_no_guess(owner, paths, tmp_path):
    if not shutil.which("exiftool") and not os.environ.get("PHOTOSEEKER_REQUIRE_SERVERS"):
        pytest.skip("exiftool is not installed")
    owner.do(WriteSidecars(None))
    sidecars = [f"{paths[name]}.xmp" for name in ("full", "borrows", "undated", "secret")]
    read = subprocess.check_output(["exiftool", "-json", "-n", *sidecars])
    full, borrows, undated, secret = json.loads(read)
    wanted = {"Description": CAPTION, "Subject": "garden", "PersonInImage": "Mia", "Rating": 5}
    wanted |= {"Albums": "Spring", "Orientation": 6, "GPSLatitude": pytest.approx(PARIS[0])}
    assert {key: full[key] for key in wanted} == wanted
    assert full["DateTimeOriginal"].startswith("2020:05:01 10:00:00") and secret["Hidden"] is True
    assert "GPSLatitude" not in borrows and "DateTimeOriginal" not in undated


def test_another_programs_sidecar_stays_and_ours_do_not_undo_later_changes(owner, paths):
    theirs = describe(paths["borrows"], dc_subject=["theirs"]).with_name("borrows.jpg.xmp")
    content = theirs.read_bytes()
    assert "1 file got none" in owner.do(WriteSidecars(None)) and theirs.read_bytes() == content
    user = owner.engine.library.user
    user.details.save({photo_id(paths["full"]): None})
    owner.scan()
    catalog = owner.engine.catalog()
    assert catalog.keywords(catalog.row_of[photo_id(paths["full"])]) == ["old"]
