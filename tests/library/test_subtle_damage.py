"""Harm that SQLite's own check does not see."""

import shutil

import pytest

from tests.support.damage import flip_a_bit

VERSION_ENDS = 63


@pytest.fixture
def photos(owner, card):
    made = card("photos")
    owner.scan(made.folder)
    owner.save_album("Wedding", made.paths[:2])
    return made


def assert_whole(owner, photos):
    owner.scan()
    assert owner.photos == set(photos.ids) and owner.album("Wedding") == set(photos.ids[:2])


@pytest.mark.parametrize(
    ("store", "text", "bit"),
    [
        ("user", b'"ids', 0x80),
        ("user", b'"moun', 0x80),
        ("user", b"key TEXT NOT NULL, val", 0x01),
        ("index", b"DEFAULT '', sign", 0x01),
        ("backups/user", b"key TEXT NOT NULL, val", 0x01),
        ("backups/files", b"DEFAULT '', sign", 0x01),
    ],
)
def test_one_flipped_bit(owner, photos, store, text, bit):
    owner.close()
    flip_a_bit(owner.folder / f"{store}.sqlite", text, bit)
    owner.open()
    owner.save_album("Another", photos.paths)
    assert_whole(owner, photos)
    assert list(owner.folder.glob(f"{store}.damaged-*.sqlite"))


@pytest.mark.parametrize(
    ("store", "version"), [("user", 0), ("index", 1), ("backups/user", 130), ("backups/files", 129)]
)
def test_a_garbled_version(owner, photos, store, version):
    owner.close()
    with (owner.folder / f"{store}.sqlite").open("r+b") as file:
        file.seek(VERSION_ENDS)
        file.write(bytes([version]))
    owner.open()
    assert_whole(owner, photos)


@pytest.mark.parametrize("is_open", [True, False])
@pytest.mark.parametrize("left", [None, b"S"])
def test_the_users_file_disappears(owner, photos, is_open, left):
    if not is_open:
        owner.close()
    for path in owner.folder.glob("user.sqlite*"):
        path.unlink()
    if left:
        (owner.folder / "user.sqlite").write_bytes(left)
    if not is_open:
        owner.open()
    assert_whole(owner, photos)


def test_with_no_backup_either_the_folders_are_kept_and_the_loss_is_told(owner, photos):
    owner.close()
    (owner.folder / "user.sqlite").unlink()
    shutil.rmtree(owner.folder / "backups")
    owner.open()
    assert "no good backup" in owner.engine.library.notices[0]
    assert (owner.scan().offline, owner.photos) == ([], set(photos.ids))
