"""A video's time, position and camera, from wherever each maker puts them."""

import re
from dataclasses import replace
from pathlib import Path
from typing import IO

from photoseeker.photos import exif as exif_reader
from photoseeker.photos.coordinates import Point, valid_point
from photoseeker.photos.date_parsing import Stamp, as_utc, checked_time, parse_offset, parse_stamp
from photoseeker.photos.exif import Exif
from photoseeker.photos.formats import boxes
from photoseeker.photos.header import Header, embedded_xmp
from photoseeker.photos.video.decoder import opened

HEADER_SECONDS, MOST_BOX_BYTES, AVCHD_BYTES = 30, 2**20, 2**16
ENDLESS = 2**40
APPLE = "com.apple.quicktime."
AS_EXIF = {
    "Make": (f"{APPLE}make", "make", "com.android.manufacturer"),
    "Model": (f"{APPLE}model", "model", "com.android.model"),
    "XPTitle": (f"{APPLE}title", "title"),
    "ImageDescription": (f"{APPLE}description", "description"),
    "XPKeywords": (f"{APPLE}keywords", "keywords"),
}
XMP_BOX = bytes.fromhex("be7acfcb97a942e89c71999491e3afac")
ISO_6709 = re.compile(r"([+-])(\d+)(\.\d+)?([+-])(\d+)(\.\d+)?")
SONY_DATE = re.compile(rb'<CreationDate value="([^"]+)"')
# Tags 0x18 and 0x19 of an AVCHD camera's own data: a zone, then the time in decimal digits.
AVCHD_DATE = re.compile(rb"MDPM.(?:.{5}){0,8}?\x18.(.{3})\x19(.{4})", re.DOTALL)
MATROSKA_SEGMENT, MATROSKA_HEAD_BYTES = re.compile(rb"(?s)\x18\x53\x80\x67([^\0].{7})"), 256
# These have the camera's own clock, where the others have UTC.
WALL_CLOCKS = ("avi", "dv")


def _angle(sign: str, whole: str, fraction: str | None, digits: int) -> float:
    """Degrees, or with two more digits each, minutes and seconds too."""
    parts = (
        [whole[:digits], *re.findall("..", whole[digits:])] if len(whole) > digits + 1 else [whole]
    )
    parts[-1] += fraction or ""
    return (-1 if sign == "-" else 1) * sum(float(part) / 60.0**n for n, part in enumerate(parts))


def _point(text: str) -> Point | None:
    if not (found := ISO_6709.match(text.strip())):
        return None
    return valid_point(
        _angle(found[1], found[2], found[3], 2), _angle(found[4], found[5], found[6], 3)
    )


def _extras(file: IO[bytes], size: int) -> dict[bytes, bytes]:
    """The boxes that FFmpeg passes over."""
    spans = list(boxes(file, 0, size))
    for parent in (b"moov", b"udta"):
        spans += [box for kind, *span in spans if kind == parent for box in boxes(file, *span)]
    found: dict[bytes, bytes] = {}
    for kind, start, end in spans:
        if kind in (b"date", b"XMP_", b"uuid", b"meta", b"CNTH"):
            file.seek(start)
            content = file.read(min(end - start, MOST_BOX_BYTES))
            if kind == b"uuid" and content.startswith(XMP_BOX):
                kind, content = b"XMP_", content[len(XMP_BOX) :]
            found[kind] = (found.get(kind, b"") if kind == b"meta" else b"") + content
    return found


def _segment_end(file: IO[bytes]) -> int:
    """Where a Matroska file says that it ends. 0 for one that was written as a stream."""
    file.seek(0)
    head = file.read(MATROSKA_HEAD_BYTES)
    if not (found := MATROSKA_SEGMENT.search(head)):
        return 0
    width = 9 - found[1][0].bit_length()  # The first set bit tells the number's length.
    unknown = (1 << 7 * width) - 1
    length = int.from_bytes(found[1][:width]) & unknown
    return 0 if length == unknown else found.start(1) + width + length


def _is_cut_short(file: IO[bytes], size: int, kind: str) -> bool:
    if kind == "avi":
        file.seek(4)
        return int.from_bytes(file.read(4), "little") > size
    if kind.startswith("matroska"):
        return _segment_end(file) > size
    spans = boxes(file, 0, ENDLESS) if kind.startswith("mov") else ()
    return any(name == b"mdat" and size < end < ENDLESS for name, _, end in spans)


def _avchd_stamp(file: IO[bytes]) -> Stamp | None:
    file.seek(0)
    if not (found := AVCHD_DATE.search(file.read(AVCHD_BYTES).replace(b"\0\0\3", b"\0\0"))):
        return None
    digits = (found[1] + found[2]).hex()
    parts = [digits[:4], *re.findall("..", digits[4:])]
    time = checked_time(parts[:3], parts[3:]) if digits.isdigit() else None
    return Stamp(time) if time else None


def _without_zulu(text: str) -> Stamp | None:
    """A date in UTC tells the moment, and nothing about the zone."""
    stamp = parse_stamp(text)
    return as_utc(stamp) if text.strip("\0 ").upper().endswith("Z") else stamp


def video_header(path: Path) -> Header:
    with opened(path, HEADER_SECONDS) as video:
        size = video.size(video.first_frame())
        duration = video.duration()
        kind = video.container.format.name
        tags = {
            key.lower(): text.encode(errors="surrogateescape").decode(errors="replace")
            for key, text in (video.stream.metadata | video.container.metadata).items()
        }
    with path.open("rb") as file:
        extras = _extras(file, path.stat().st_size) if kind.startswith("mov") else {}
        is_cut_short = _is_cut_short(file, path.stat().st_size, kind)
        by_camcorder = _avchd_stamp(file) if kind == "mpegts" else None
    if kind == "mpegts":
        with opened(path, HEADER_SECONDS) as video:
            is_cut_short = video.ends_within_a_frame()

    def first(*names: str) -> str:
        return next(filter(None, map(tags.get, names)), "")

    sony = SONY_DATE.search(extras.get(b"meta", b""))
    written = (
        first(f"{APPLE}creationdate"),
        extras.get(b"date", b"").decode("latin-1"),
        sony[1].decode("latin-1") if sony else "",
    )
    filmed = next(filter(None, map(_without_zulu, written)), by_camcorder)
    created, dated = parse_stamp(first("creation_time")), _without_zulu(first("date"))
    if kind in WALL_CLOCKS:
        filmed, created = created and replace(created, offset_minutes=None), None
    elif created := as_utc(created):
        created = replace(
            created, offset_minutes=parse_offset(first("com.samsung.android.utc_offset"))
        )
    # A date without an hour may be no more than the year of a song's tag.
    filmed = filmed or (dated if dated and (dated.has_hour or not created) else None)
    tags_found = {name: text for name, names in AS_EXIF.items() if (text := first(*names))}
    in_thumbnail = exif_reader.from_file(path).tags if b"CNTH" in extras else {}
    return Header(
        size,
        Exif(in_thumbnail | tags_found),
        embedded_xmp(extras.get(b"XMP_", b"")),
        duration=round(duration, 3),
        filmed=filmed,
        created=created,
        is_cut_short=is_cut_short,
        is_live_photo=f"{APPLE}content.identifier" in tags,
        point=_point(first(f"{APPLE}location.iso6709", "location", "location-eng")),
    )
