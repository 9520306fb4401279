import os
import plistlib
from types import SimpleNamespace

import pytest

from photoseeker.indexing import volumes
from photoseeker.indexing.volumes import UNKNOWN, Mount, identify


@pytest.fixture
def on(monkeypatch):
    return lambda platform: monkeypatch.setattr(volumes, "sys", SimpleNamespace(platform=platform))


def test_on_linux_a_card_goes_by_its_uuid_and_a_share_by_its_address(on, tmp_path, monkeypatch):
    on("linux")
    (tmp_path / "1A2B-3C4D").symlink_to("/dev/sdz1")
    monkeypatch.setattr(volumes, "UUID_LINKS", tmp_path)
    assert identify(Mount("/media/card", "/dev/sdz1", "vfat")) == "1A2B-3C4D"
    assert identify(Mount("/media/other", "/dev/sdz2", "vfat")) == UNKNOWN
    assert identify(Mount("/mnt/nas", "//nas/my photos", "cifs")) == "cifs://nas/my_photos"


def test_on_macos_diskutil_is_asked(on, monkeypatch):
    on("darwin")
    reply = SimpleNamespace(stdout=plistlib.dumps({"VolumeUUID": "AB-CD"}))
    monkeypatch.setattr(volumes.subprocess, "run", lambda command, **options: reply)
    assert identify(Mount("/Volumes/CARD", "/dev/disk4s1", "msdos")) == "AB-CD"


def test_on_windows_the_serial_number_is_the_same_in_every_python(on, tmp_path):
    on("win32")
    number = os.stat(tmp_path).st_dev
    serial = identify(Mount(str(tmp_path), "E:\\", "FAT32"))
    assert serial and serial == volumes.Volumes().at("E:\\", number | 0xABCD << 32)
