"""What a file says about itself: its size, and its EXIF, XMP and IPTC fields."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from PIL import Image, IptcImagePlugin

from photoseeker.photos import exif as exif_reader
from photoseeker.photos import pixels
from photoseeker.photos.coordinates import Point
from photoseeker.photos.date_parsing import Stamp, parse_stamp
from photoseeker.photos.exif import Exif
from photoseeker.photos.formats import UnreadablePhoto
from photoseeker.photos.xmp import Xmp, parse_xmp
from photoseeker.text import as_text

NAMES = {5: "title", 25: "keywords", 55: "date", 60: "time", 90: "city", 92: "spot"}
NAMES |= {95: "region", 100: "country_code", 101: "country", 105: "headline", 120: "caption"}
APPLICATION_RECORD = 2
# An MP4's first box: its short length, its name and its brand.
VIDEO_START = re.compile(rb"\x00\x00\x00[\x10-\x40]ftyp(?:mp4[12]|iso[m2-6]|qt  |avc1)")


@dataclass(frozen=True)
class Iptc:
    """IPTC fields, which older programs write in place of XMP."""

    fields: dict[str, list[str]] = field(default_factory=dict)

    def texts(self, name: str) -> list[str]:
        return self.fields.get(name, [])

    def text(self, name: str) -> str:
        return next(iter(self.texts(name)), "").strip()

    def stamp(self) -> Stamp | None:
        day = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1:\2:\3", self.text("date"))
        clock = re.sub(r"^(\d\d)(\d\d)(\d\d)", r"\1:\2:\3", self.text("time"))
        # Programs fill in midnight where nobody gave a time.
        return parse_stamp(day if clock.startswith("00:00:00") else f"{day} {clock}")


def read_iptc(image: Any) -> Iptc:
    with suppress(Exception):  # Bad metadata never discards a picture.
        found = IptcImagePlugin.getiptcinfo(image) or {}
        listed = {
            key: value if isinstance(value, list) else [value] for key, value in found.items()
        }
        return Iptc(
            {
                # A lone CR is IPTC's line break, and no sign of an old Mac's encoding.
                NAMES[number]: [as_text(b"\n".join(part.splitlines())) for part in parts if part]
                for (record, number), parts in listed.items()
                if record == APPLICATION_RECORD and number in NAMES
            }
        )
    return Iptc()


@dataclass(frozen=True)
class Header:
    """The fields after `iptc` are a video's. It was `filmed` by its camera's wall clock."""

    size: tuple[int, int]
    exif: Exif
    xmp: Xmp = field(default_factory=Xmp)
    iptc: Iptc = field(default_factory=Iptc)
    duration: float | None = None
    filmed: Stamp | None = None
    created: Stamp | None = None
    point: Point | None = None
    is_cut_short: bool = False
    is_live_photo: bool = False


def embedded_xmp(packet: bytes | str) -> Xmp:
    with suppress(ValueError, TypeError):
        return parse_xmp(packet if isinstance(packet, str) else as_text(bytes(packet)))
    return Xmp()


def _xmp(image: Image.Image) -> Xmp:
    return embedded_xmp(image.info.get("xmp") or image.info.get("XML:com.adobe.xmp") or "")


def _has_late_png_metadata(path: Path) -> bool:
    """Hops over the chunks, since decoding a PNG only to find no tags after it is slow."""
    with path.open("rb") as file:
        file.seek(8)
        past_pixels = False
        while len(chunk := file.read(8)) == 8:
            if past_pixels and chunk[4:] in (b"eXIf", b"iTXt"):
                return True
            past_pixels |= chunk[4:] == b"IDAT"
            file.seek(int.from_bytes(chunk[:4]) + 4, 1)
    return False


def picture_header(path: Path) -> Header:
    if pixels.is_raw(path) and not pixels.is_misnamed_raw(path):
        size = pixels.raw_size(path)
        exif = exif_reader.from_file(path)
        xmp = Xmp()
        with suppress(UnreadablePhoto), pixels.opened(path) as image:
            xmp = _xmp(image)
            exif = Exif(exif.tags | exif_reader.from_image(image).tags)
        return Header(size, exif, xmp)
    with pixels.opened(path) as image:
        if image.format == "PNG" and _has_late_png_metadata(path):
            image.load()
        exif = exif_reader.from_image(image)
        if image.info.get("exif") and "DateTimeOriginal" not in exif.tags:
            exif = Exif(exif_reader.from_file(path).tags | exif.tags)
        return Header(pixels.upright_size(image), exif, _xmp(image), read_iptc(image))


def embedded_video(path: Path) -> bytes:
    """The MP4 that follows a motion photo's picture, or nothing."""
    content = path.read_bytes()
    found = VIDEO_START.search(content, 1)  # A HEIF picture begins with such a box itself.
    return content[found.start() :] if found else b""
