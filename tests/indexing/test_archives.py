"""Zipped exports."""

from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from photoseeker.app.requests.tidying import FindZipped, Unpack
from photoseeker.cli.main import main
from photoseeker.errors import PhotoSeekerError
from tests.support.exports import photo, record

INSIDE = "Takeout/Google Photos/Photos from 2016/a.jpg"


def zip_of(path, entries):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return path


@pytest.fixture
def parts(tmp_path):
    """The photo is in one, and its record in the other."""
    picture = photo(tmp_path / "made" / "a.jpg")
    told = record(picture, "2016-05-07 12:00")
    (folder := tmp_path / "Downloads").mkdir()
    zip_of(folder / "letters.zip", {"letter.txt": "Dear Sir"})
    return [
        zip_of(folder / "takeout-20230501T101500Z-001.zip", {INSIDE: picture.read_bytes()}),
        zip_of(folder / "takeout-20230501T101500Z-002.zip", {f"{INSIDE}.json": told.read_bytes()}),
    ]


def test_all_the_parts_are_offered_once_and_are_read_together(owner, parts):
    (zipped,) = owner.do(FindZipped((parts[0].parent,)))
    assert [zipped] == [z._replace(free=zipped.free) for z in owner.do(FindZipped((parts[1],)))]
    assert zipped.parts == tuple(parts) and not zipped.folder.exists()
    with pytest.raises(PhotoSeekerError, match="no room"):
        owner.do(Unpack(zipped._replace(free=1000)))
    owner.do(Unpack(zipped))
    owner.scan()
    assert [owner.time_of(key)[:10] for key in owner.photos] == ["2016-05-07"]
    assert not owner.do(FindZipped((parts[0],)))


def test_the_command_line_unpacks_only_when_told(parts, tmp_path, capsys):
    assert main(["index", str(parts[0]), "--library", str(tmp_path / "new")]) == 1
    assert "--unpack" in capsys.readouterr().err and len(list(parts[0].parent.iterdir())) == 3


@pytest.mark.parametrize(
    ("name", "size", "error"),
    [
        ("../a.jpg", 9, "leaves its folder"),
        ("/a.jpg", 9, "leaves its folder"),
        ("b\\..\\..\\a.jpg", 9, "leaves its folder"),
        ("C:/a.jpg", 9, "leaves its folder"),
        ("a.jpg", 110_000_000, "swell"),
    ],
)
def test_a_path_that_leaves_and_an_absurd_size_are_refused(owner, tmp_path, name, size, error):
    with pytest.raises(PhotoSeekerError, match=error):
        owner.do(FindZipped((zip_of(tmp_path / "odd.zip", {name: bytes(size)}),)))


def test_a_part_that_is_cut_short_is_named(owner, parts):
    parts[1].write_bytes(parts[1].read_bytes()[:40])
    with pytest.raises(PhotoSeekerError, match=r"002\.zip is damaged"):
        owner.do(FindZipped((parts[0],)))
