"""Which of a file's dates to believe, and what the clock on the wall said then."""

import re
import struct
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from photoseeker.photos.coordinates import Point
from photoseeker.photos.date_parsing import Stamp, checked_time, parse_stamp
from photoseeker.photos.dates_in_names import stamp_from_folders, stamp_from_name
from photoseeker.photos.facts import Precision, TimeSource
from photoseeker.photos.header import Header
from photoseeker.photos.sidecar_reader import Sidecars
from photoseeker.photos.sidecars import Record

# By the note's first bytes: where the time is, how it is packed, and the order of its parts.
LAYOUTS = {
    b"\x01\xf1": (22, "<6H", "smhMDY"),  # Reconyx HyperFire
    b"RECONYXUF\0": (59, "<5BH", "smhDMY"),
    b"RECONYXH2\0": (62, "<6H", "smhDMY"),
    b"KDK INFO": (24, ">H5B", "YMDhms"),
    b"KDK": (24, "<H5B", "YMDhms"),
}
SPELT_OUT = re.compile(rb"(?:19|20)\d\d[:/-]\d\d[:/-]\d\d \d\d:\d\d:\d\d")
Dated = Iterator[tuple[TimeSource, Stamp | None]]
SCANNER = re.compile(r"(?i)scan|perfection|fastfoto|plustek|silverfast")
WHATSAPP = re.compile(r"-WA\d")
# No zone explains a larger difference.
CORRECTION, WIDEST_ZONE = timedelta(days=1), timedelta(hours=15)
ROUNDING = timedelta(seconds=2)
# From a stamp to the end of what it stands for, at most.
LONGEST = dict(zip(Precision, map(timedelta, (0, 0.5, 31, 366, 3653)), strict=True))


def stamp_from_maker_note(note: object) -> Stamp | None:
    """Cameras that keep the time only in their maker note, as trail cameras and early Kodaks do."""
    if not isinstance(note, bytes):
        return None
    for start, (offset, packing, order) in LAYOUTS.items():
        if note.startswith(start):
            with suppress(struct.error):
                part = dict(zip(order, struct.unpack_from(packing, note, offset), strict=True))
                time = checked_time(
                    [part[letter] for letter in "YMD"], [part[letter] for letter in "hms"]
                )
                return Stamp(time) if time else None
    found = SPELT_OUT.search(note)
    return found and parse_stamp(found[0].decode())


def is_scan(header: Header) -> bool:
    return bool(SCANNER.search(" ".join(map(header.exif.text, ("Make", "Model", "Software")))))


def _digitized(header: Header) -> Stamp | None:
    written = header.exif.stamp("DateTimeDigitized", "OffsetTimeDigitized") or header.created
    return written or parse_stamp(header.xmp.text("xmp:CreateDate"))


def _own(header: Header) -> Dated:
    exif, xmp = header.exif, header.xmp
    yield TimeSource.EXIF, header.filmed or exif.stamp("DateTimeOriginal", "OffsetTimeOriginal")
    yield TimeSource.XMP, xmp.taken()
    yield TimeSource.DIGITIZED, None if is_scan(header) else _digitized(header)
    yield TimeSource.MAKER_NOTE, stamp_from_maker_note(exif.tags.get("MakerNote"))
    yield TimeSource.IPTC, header.iptc.stamp()


def _is_corrected(in_file: Stamp, exported: Stamp, overrules: bool) -> bool:
    allowed = CORRECTION if in_file.has_hour else CORRECTION + WIDEST_ZONE
    if overrules and not exported.is_utc:
        return in_file.is_utc or abs(exported.time - in_file.time) > ROUNDING
    return in_file.precision <= Precision.DAY and abs(exported.time - in_file.time) > allowed


def _is_upload(record: Record, others: Iterable[Stamp | None]) -> bool:
    """Whether the record's date is its upload's, since another one is clearly before it."""
    if not (record.may_be_upload and record.taken):
        return False
    ends = (stamp.time + LONGEST[stamp.precision] for stamp in others if stamp)
    return any(end + WIDEST_ZONE < record.taken.time for end in ends)


def _stamps(path: Path, header: Header, sidecars: Sidecars, folders: tuple[str, ...]) -> Dated:
    exif, xmp, record = header.exif, header.xmp, sidecars.record
    yield TimeSource.SIDECAR, sidecars.xmp.taken()
    named = stamp_from_name(path.name)
    for source, stamp_in_file in _own(header):
        if (
            stamp_in_file
            and record.taken
            and (record.may_correct or record.overrules)
            and _is_corrected(stamp_in_file, record.taken, record.overrules)
        ):
            yield TimeSource.CORRECTED, record.taken
        # A video's header has UTC, of its end or its last saving. Its name has the wall clock.
        if (
            stamp_in_file
            and stamp_in_file.is_utc
            and named
            and (named.has_hour or WHATSAPP.search(path.name))
        ):
            is_same_time = abs(named.time - stamp_in_file.time) <= CORRECTION
            if (named.has_hour and not named.is_utc) or not is_same_time:
                yield TimeSource.NAME, named
        yield source, stamp_in_file
    by_gps = exif.gps_clock() or xmp.gps_clock() or sidecars.xmp.gps_clock()
    filed = stamp_from_folders(folders)
    yield TimeSource.EXPORT, None if _is_upload(record, (named, by_gps, filed)) else record.taken
    yield TimeSource.NAME, named if named and named.precision <= Precision.DAY else None
    yield TimeSource.GPS_CLOCK, by_gps
    if named and not (
        filed and filed.precision < named.precision and filed.time.year == named.time.year
    ):
        yield TimeSource.ROUGH_NAME, named
    yield TimeSource.FOLDER, filed
    yield TimeSource.DIGITIZED, _digitized(header)
    if upload := record.uploaded:
        yield TimeSource.UPLOADED, replace(upload, precision=max(upload.precision, Precision.DAY))
    yield TimeSource.MODIFIED, exif.stamp("DateTime")
    with suppress(OSError, OverflowError, ValueError):
        yield TimeSource.FILE, Stamp(datetime.fromtimestamp(int(path.stat().st_mtime)))
    yield TimeSource.FILE, Stamp(datetime(1970, 1, 1))


def best_stamp(
    path: Path, header: Header, sidecars: Sidecars, folders: tuple[str, ...]
) -> tuple[TimeSource, Stamp]:
    return next(
        (source, stamp) for source, stamp in _stamps(path, header, sidecars, folders) if stamp
    )


def zone_at(point: Point | None) -> tzinfo | None:
    if point is None:
        return None
    import tzfpy

    with suppress(ZoneInfoNotFoundError, ValueError):
        return ZoneInfo(tzfpy.get_tz(point[1], point[0]))
    return None


def wall_clock(stamp: Stamp, point: Point | None) -> tuple[datetime, int | None, bool]:
    """Local time, its offset in minutes, and whether the hour can be trusted."""
    if stamp.offset_minutes is not None:
        zone: tzinfo | None = timezone(timedelta(minutes=stamp.offset_minutes))
    else:
        zone = zone_at(point)
    if zone is None:
        return stamp.time, None, stamp.has_hour and not stamp.is_utc
    local = stamp.time.replace(tzinfo=UTC if stamp.is_utc else zone).astimezone(zone)
    offset = int((local.utcoffset() or timedelta()).total_seconds() // 60)
    return local.replace(tzinfo=None), offset, stamp.has_hour
