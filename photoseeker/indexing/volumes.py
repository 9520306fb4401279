"""Which drive, card or share a folder is on, and following one that comes back somewhere else."""

import hashlib
import os
import plistlib
import subprocess
import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import psutil

from photoseeker.cooperation import unlocked
from photoseeker.library.index.files import FileKey
from photoseeker.library.library import Library
from photoseeker.library.user.records import Drive
from photoseeker.library.user.store import UserData
from photoseeker.photos.identity import photo_id
from photoseeker.text import well_formed

UNKNOWN = ""
UUID_LINKS = Path("/dev/disk/by-uuid")
# Their statvfs id comes from a UUID. Others' is a device number, which changes.
LASTING_FSID = ("ext2", "ext3", "ext4", "btrfs", "zfs", "tmpfs")
FILES_TRIED = 200


@dataclass(frozen=True)
class Mount:
    point: str
    device: str
    kind: str


def mounts() -> list[Mount]:
    with suppress(OSError):
        return [Mount(m.mountpoint, m.device, m.fstype) for m in psutil.disk_partitions(all=True)]
    return []


def _linux_identity(mount: Mount) -> str:
    for link in UUID_LINKS.glob("*") if mount.device.startswith("/dev/") else ():
        if os.path.realpath(link) == os.path.realpath(mount.device):
            return link.name
    if mount.kind in LASTING_FSID and (fsid := os.statvfs(mount.point).f_fsid):
        return f"{fsid:x}"
    return UNKNOWN


def _macos_identity(mount: Mount) -> str:
    if not mount.device.startswith("/dev/"):
        return UNKNOWN
    command = ["/usr/sbin/diskutil", "info", "-plist", mount.device]
    reply = subprocess.run(command, capture_output=True, timeout=20, check=True)
    return str(plistlib.loads(reply.stdout).get("VolumeUUID", UNKNOWN))


def _serial_number(device_number: int) -> str:
    """Windows gives 64 bits of it to some Pythons, and the lower 32 to others."""
    return f"{device_number & 0xFFFFFFFF:08x}" if device_number else UNKNOWN


def identify(mount: Mount) -> str:
    """A share goes by its address. A local device that tells nothing lasting is UNKNOWN."""
    with suppress(OSError, ValueError, subprocess.SubprocessError):
        if sys.platform == "win32":
            return _serial_number(os.stat(mount.point).st_dev) if mount.kind else UNKNOWN
        identity = (_macos_identity if sys.platform == "darwin" else _linux_identity)(mount)
        if identity or mount.device.startswith("/dev/"):
            return identity
        return "_".join(well_formed(f"{mount.kind}:{mount.device}").split())
    return UNKNOWN


class Volumes:
    """What is mounted now. Make a new one for each scan."""

    def __init__(self) -> None:
        self._identities: dict[Mount, str] = {}
        self._by_device: dict[int, str] = {}

    @cached_property
    def _mounts(self) -> Mapping[str, Mount]:
        return {mount.point: mount for mount in mounts()}

    def _identity(self, mount: Mount) -> str:
        if mount not in self._identities:
            self._identities[mount] = identify(mount)
        return self._identities[mount]

    def mount_of(self, folder: str) -> str:
        path = Path(os.path.realpath(folder))
        return next((str(p) for p in (path, *path.parents) if str(p) in self._mounts), path.anchor)

    def at(self, folder: str, device_number: int) -> str:
        if device_number not in self._by_device:
            mount = self._mounts.get(self.mount_of(folder))
            self._by_device[device_number] = (
                _serial_number(device_number)
                if sys.platform == "win32"
                else self._identity(mount)
                if mount
                else UNKNOWN
            )
        return self._by_device[device_number]

    def is_mounted_at(self, volume: str, point: str) -> bool:
        return point in self._mounts and self._identity(self._mounts[point]) == volume

    def points_of(self, volume: str) -> list[str]:
        return [point for point in self._mounts if self.is_mounted_at(volume, point)]


def _key(drive: Drive) -> str:
    return hashlib.sha256(ascii((drive.volume, drive.folder)).encode()).hexdigest()[:16]


def note_drives(user: UserData, drives: Iterable[Drive]) -> None:
    user.drives.save({_key(drive): drive for drive in drives if drive.volume})


def _holds(path: Path, key: str | None) -> bool:
    with suppress(OSError):
        return path.is_file() and photo_id(path) == key
    return False


def _new_place(
    drive: Drive, known: Sequence[FileKey], roots: Sequence[Path], volumes: Volumes
) -> Drive | None:
    """One volume can show different folders at its mount points, so a known photo must be there.

    It may be one that has moved already, if that place is in the library.
    """
    if not Path(drive.folder).is_relative_to(drive.mount):
        return None
    for point in volumes.points_of(drive.volume):
        folder = Path(point, Path(drive.folder).relative_to(drive.mount))
        for file in known:
            if (path := Path(file.path)).is_relative_to(drive.folder):
                path = folder / path.relative_to(drive.folder)
            elif not (path.is_relative_to(folder) and any(map(folder.is_relative_to, roots))):
                continue
            if _holds(path, file.photo_id):
                return replace(drive, mount=point, folder=str(folder))
    return None


def _move(library: Library, key: str, old: Drive, new: Drive) -> None:
    """Both places stay noted until the files have moved, so a stop in between strands none."""
    user, files = library.user, library.index.files
    with user.file.changing():
        user.add_folder(Path(new.folder))
        note_drives(user, [new])
    files.move(old.volume, old.folder, new.folder, time.time_ns())
    library.files_backup.update(library.index)
    with user.file.changing():
        user.drives.save({key: None})
        # A letter that other cards are read at stays one of the library's folders.
        if not files.keys_under(old.folder):
            user.remove_folder(Path(old.folder))


def follow_drives(library: Library, volumes: Volumes) -> dict[Path, Path]:
    """Returns each folder's new place."""
    user = library.user
    files = library.index.files
    moved = {}
    for key, drive in sorted(user.drives.all().items(), key=lambda item: item[1].folder):
        with unlocked():
            is_in_place = volumes.is_mounted_at(drive.volume, drive.mount)
            if is_in_place or not volumes.points_of(drive.volume):
                continue
        known, roots = files.keys_on(drive.volume, drive.folder, FILES_TRIED), user.folders()
        with unlocked():
            now = _new_place(drive, known, roots, volumes)
        if now:
            _move(library, key, drive, now)
            moved[Path(drive.folder)] = Path(now.folder)
    return moved
