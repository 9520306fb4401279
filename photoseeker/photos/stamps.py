"""Dates as cameras, editors and file names write them."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import datetime, timedelta

EARLIEST_YEAR = 1826
# Wall clocks east of here can be a day ahead.
CLOCK_ALLOWANCE = timedelta(hours=27)
# What a device writes when its clock was never set.
UNSET_CLOCKS = (datetime(1970, 1, 1), datetime(1904, 1, 1))


@dataclass(frozen=True)
class Stamp:
    """A reading of a clock. One that has only a day stands at noon."""

    time: datetime
    offset_minutes: int | None = None
    day_only: bool = False
    is_utc: bool = False


_OFFSET = r"Z|[+-]\d{2}(?::?\d{2})?"
_WRITTEN = re.compile(
    r"(\d{4})[:\-/.] ?(\d{1,2})[:\-/.] ?(\d{1,2})"
    r"(?:[T :_]+(\d{1,2})[:.\-] ?(\d{1,2})(?:[:.\-] ?(\d{1,2})(?:[.,]\d+)?)?)?"
    rf"\s*([AP]M)?\s*({_OFFSET})?",
    re.IGNORECASE | re.ASCII,
)
_NAMED = re.compile(
    r"(?<!\d)((?:19|20)\d\d)[-_.]?(\d\d)[-_.]?(\d\d)"
    r"(?:[-_T]|,? | ?- ?| (?:at|um|à|a las|alle|om|às|kl\.?) )"
    r"(?:(\d\d)(\d\d)(\d\d)(?:\d{2,3})?|(\d\d?)[-_.:h](\d\d)[-_.:m](\d\d))(?!\d)"
    r"(?: ?([AP])\.? ?M(?![a-z]))?",
    re.IGNORECASE | re.ASCII,
)
_COMPACT = re.compile(
    r"(?:IMG|VID|PANO|Screenshot|BURST)_?((?:19|20)\d\d)(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)(?:\d{3})?(?!\d)",
    re.IGNORECASE | re.ASCII,
)
_WHATSAPP = re.compile(r"IMG-(\d{4})(\d\d)(\d\d)-WA", re.IGNORECASE | re.ASCII)


def parse_offset(text: str | None) -> int | None:
    text = (text or "").strip("\0 ").upper()
    if not re.fullmatch(_OFFSET, text, re.ASCII):
        return None
    if text == "Z":
        return 0
    digits = text[1:].replace(":", "")
    minutes = int(digits[:2]) * 60 + int(digits[2:] or 0)
    return None if minutes > 14 * 60 else -minutes if text[0] == "-" else minutes


def is_plausible(time: datetime) -> bool:
    in_range = time.year >= EARLIEST_YEAR and time <= datetime.now() + CLOCK_ALLOWANCE
    return in_range and time not in UNSET_CLOCKS


def _time(day: tuple[str, ...], clock: tuple[str | None, ...], half: str | None) -> datetime | None:
    hour, minute, second = (int(part or 0) for part in clock)
    if half and 1 <= hour <= 12:
        hour = hour % 12 + (12 if half[0] in "pP" else 0)
    try:
        # Cameras that write hour 24 mean the first hour of the same date.
        hour = 0 if hour == 24 else hour
        time = datetime(int(day[0]), int(day[1]), int(day[2]), hour, minute, min(second, 59))
    except ValueError:
        return None
    return time if second <= 60 and is_plausible(time) else None


def parse_stamp(text: str | None, offset: str | None = None) -> Stamp | None:
    """An EXIF or XMP date. Blank, zero and future dates give None."""
    found = _WRITTEN.match((text or "").strip("\0 \t\r\n"))
    if not found:
        return None
    parts = found.groups()
    day_only = parts[3] is None
    time = _time(parts[:3], ("12", "0", "0") if day_only else parts[3:6], parts[6])
    minutes = parse_offset(offset)
    if minutes is None:
        minutes = parse_offset(parts[7])
    return Stamp(time, minutes, day_only) if time else None


def stamp_from_name(name: str) -> Stamp | None:
    name = unicodedata.normalize("NFC", name).replace("\u202f", " ").replace("\xa0", " ")
    if found := _WHATSAPP.search(name):
        time = _time(found.groups(), ("12", "0", "0"), None)
        return Stamp(time, day_only=True) if time else None
    if found := _NAMED.search(name):
        parts = found.groups()
        time = _time(parts[:3], parts[3:6] if parts[3] else parts[6:9], parts[9])
    elif found := _COMPACT.search(name):
        time = _time(found.groups()[:3], found.groups()[3:], None)
    else:
        return None
    return Stamp(time, is_utc=name.upper().startswith("PXL_")) if time else None


def stamp_from_epoch(seconds: object) -> Stamp | None:
    try:
        time = datetime(1970, 1, 1) + timedelta(seconds=int(float(str(seconds))))
    except (ValueError, OverflowError):
        return None
    return Stamp(time, is_utc=True) if is_plausible(time) else None
