"""EXIF tags by name: from Pillow where it opens the file, else from exifread."""

import io
import logging
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any

import exifread
from PIL import ExifTags, Image

from photoseeker.photos.coordinates import Point, degrees, valid_point
from photoseeker.photos.date_parsing import Stamp, parse_stamp
from photoseeker.photos.pixels import header_exif

logging.getLogger("exifread").setLevel(logging.CRITICAL)
EXIFREAD_NAMES = {"GPSDate": "GPSDateStamp"}
# RAF wraps a JPEG, and CR3 wraps bare TIFF blocks, within this distance of the start.
WRAPPED_HEADER_BYTES = 2**20


@dataclass(frozen=True)
class Exif:
    tags: dict[str, Any] = field(default_factory=dict)

    def text(self, name: str) -> str:
        value = self.tags.get(name)
        if name.startswith("XP") and isinstance(value, bytes | tuple | list):
            with suppress(TypeError, ValueError):
                return bytes(value).decode("utf-16-le", "ignore").strip("\0 ")
        if isinstance(value, str):
            with suppress(UnicodeError):  # Pillow reads UTF-8 text as Latin-1.
                value = value.encode("latin-1").decode()
        elif isinstance(value, bytes):
            value = value.removeprefix(b"ASCII\0\0\0").decode(errors="ignore")
        return value.split("\0")[0].strip() if isinstance(value, str) else ""

    def stamp(self, name: str, offset_name: str = "") -> Stamp | None:
        return parse_stamp(self.text(name), self.text(offset_name))

    def point(self) -> Point | None:
        lat, lon = (
            degrees(self.tags.get(name), self.tags.get(f"{name}Ref"))
            for name in ("GPSLatitude", "GPSLongitude")
        )
        return valid_point(lat, lon)

    def _number(self, name: str) -> float:
        """0 for one that is missing or absurd."""
        value = self.tags.get(name)
        with suppress(TypeError, ValueError, ZeroDivisionError, IndexError):
            number = float(value[0] if isinstance(value, list | tuple) else value)  # type: ignore[arg-type]
            return number if 1e-7 < number < 1e7 else 0
        return 0

    def exposure(self) -> tuple[str, ...]:
        """The lens, and then the settings as a photographer writes them."""
        names = "ExposureTime", "FNumber", "ISOSpeedRatings", "FocalLength"
        seconds, aperture, speed, focal = map(self._number, names)
        settings = (
            seconds and (f"1/{1 / seconds:.0f} s" if seconds < 0.3 else f"{seconds:.3g} s"),
            aperture and f"f/{aperture:.3g}",
            speed and f"ISO {speed:.0f}",
            focal and f"{focal:.4g} mm",
        )
        return self.text("LensModel"), " · ".join(str(part) for part in settings if part)

    def gps_clock(self) -> Stamp | None:
        try:
            clock = ":".join(str(int(float(part))) for part in self.tags["GPSTimeStamp"])
        except (KeyError, TypeError, ValueError, ZeroDivisionError, OverflowError):
            return None
        stamp = parse_stamp(f"{self.text('GPSDateStamp')} {clock}")
        return replace(stamp, is_utc=True) if stamp else None


def from_image(image: Image.Image) -> Exif:
    exif = header_exif(image)
    tags: dict[str, Any] = {}
    for directory, names in (
        (None, ExifTags.TAGS),
        (ExifTags.IFD.Exif, ExifTags.TAGS),
        (ExifTags.IFD.GPSInfo, ExifTags.GPSTAGS),
    ):
        with suppress(Exception):  # One broken directory or tag must not hide the others.
            entries = exif if directory is None else exif.get_ifd(directory)
            for number in list(entries):
                with suppress(Exception):
                    tags[names[number]] = entries[number]
    return Exif(tags)


def _exifread_tags(stream: IO[bytes], gps_block: bool = False) -> dict[str, Any]:
    tags: dict[str, Any] = {}
    with suppress(Exception):  # It raises several kinds of error on files that it half knows.
        found = exifread.process_file(stream, details=False, extract_thumbnail=False)
        for key, tag in found.items():
            group, _, name = key.partition(" ")
            if group in ("Image", "EXIF", "GPS"):
                name = ExifTags.GPSTAGS.get(tag.tag, name) if gps_block else name
                tags[EXIFREAD_NAMES.get(name, name)] = tag.values
    return tags


def from_file(path: Path) -> Exif:
    with path.open("rb") as file:
        if tags := _exifread_tags(file):
            return Exif(tags)
        file.seek(0)
        head = file.read(WRAPPED_HEADER_BYTES)
    if head[:2] in (b"II", b"MM"):  # ORF and RW2 are TIFF under another magic number.
        magic = b"II*\0" if head[:2] == b"II" else b"MM\0*"
        return Exif(_exifread_tags(io.BytesIO(magic + head[4:])))
    for marker in (b"Exif\0\0", b"CMT1", b"CMT2", b"CMT4"):
        if (start := head.find(marker)) >= 0:
            block = io.BytesIO(head[start + len(marker) :])
            tags |= _exifread_tags(block, gps_block=marker == b"CMT4")
    return Exif(tags)
