"""Which drive, card or share a folder is on, told by something that does not depend on where."""

import os
import plistlib
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import psutil

from photoseeker.text import well_formed

UNKNOWN = ""
UUID_LINKS = Path("/dev/disk/by-uuid")
# Their statvfs id comes from a UUID. Others' is a device number, which changes.
LASTING_FSID = ("ext2", "ext3", "ext4", "btrfs", "zfs", "tmpfs")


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
