"""Dates as cameras, editors and services write them, and the months' names in many languages."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from photoseeker.photos.facts import Precision

_NAMES = (
    "january jan januar jänner janvier enero gennaio janeiro januari",
    "february feb februar février fevrier febrero febbraio fevereiro februari",
    "march mar märz maerz mars marzo março maart",
    "april apr avril abril aprile",
    "may mai mayo maggio maio mei",
    "june jun juni juin junio giugno junho",
    "july jul juli juillet julio luglio julho",
    "august aug août aout agosto augustus",
    "september sep sept septembre septiembre settembre setembro",
    "october oct oktober okt octobre octubre ottobre outubro",
    "november nov novembre noviembre novembro",
    "december dec dezember dez décembre decembre diciembre dicembre dezembro",
)
_NUMBERS = {name: n for n, names in enumerate(_NAMES, start=1) for name in names.split()}
MONTH = rf"(?<![^\W\d_])(?:{'|'.join(sorted(_NUMBERS, key=len, reverse=True))})(?![^\W\d_])"
EARLIEST_YEAR, MOST_SECONDS = 1826, 1e11
# Wall clocks east of here can be a day ahead.
CLOCK_ALLOWANCE = timedelta(hours=27)
# What a device writes when its clock was never set.
UNSET_CLOCKS = (datetime(1970, 1, 1), datetime(1904, 1, 1))


def month_number(name: str) -> int:
    """The months, in the languages that people name their folders in.

    0 for a word that is no month.
    """
    return _NUMBERS.get(name.lower(), 0)


@dataclass(frozen=True)
class Stamp:
    """A reading of a clock. One without an hour stands at noon."""

    time: datetime
    offset_minutes: int | None = None
    precision: Precision = Precision.SECOND
    is_utc: bool = False

    @property
    def has_hour(self) -> bool:
        return self.precision == Precision.SECOND


_OFFSET = r"Z|[+-]\d{2}(?::?\d{2})?"
_WRITTEN = re.compile(
    r"(\d{4})[:\-/.] ?(\d{1,2})[:\-/.] ?(\d{1,2})"
    r"(?:[T :_]+(\d{1,2})[:.\-] ?(\d{1,2})(?:[:.\-] ?(\d{1,2})(?:[.,]\d+)?)?)?"
    rf"\s*([AP]M)?\s*({_OFFSET})?",
    re.IGNORECASE | re.ASCII,
)
# A year or a month, with the rest missing, blank or zero.
_PARTIAL = re.compile(
    r"(\d{4})(?:[:\-/.](1[0-2]|0?[1-9]))?(?:[:\-/.T 0?][:\-/.T 0?Z+]*)?", re.ASCII
)
_ZEROED_DAY = re.compile(r"(\d{4}[:\-/.][\d ]{2}[:\-/.](?:00|  )).*", re.ASCII)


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


def checked_time(
    day: Sequence[str | int], clock: Sequence[str | int | None], half: str | None = None
) -> datetime | None:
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


def without_hour(year: int | str, month: int | str = 0, day: int | str = 0) -> Stamp | None:
    """A part that is zero is not known."""
    month, day = int(month), int(day) if int(month) else 0
    precision = Precision.DAY if day else Precision.MONTH if month else Precision.YEAR
    time = checked_time((year, month or 1, day or 1), (12, 0, 0))
    return Stamp(time, precision=precision) if time else None


def parse_stamp(text: str | None, offset: str | None = None) -> Stamp | None:
    """An EXIF or XMP date. Blank, zero and future dates give None."""
    text = _ZEROED_DAY.sub(r"\1", (text or "").strip("\0 \t\r\n"))
    if partial := _PARTIAL.fullmatch(text):
        return without_hour(partial[1], partial[2] or 0)
    if not (found := _WRITTEN.match(text)):
        return None
    parts = found.groups()
    if parts[3] is None:
        return without_hour(*parts[:3])
    minutes = parse_offset(offset)
    if minutes is None:
        minutes = parse_offset(parts[7])
    time = checked_time(parts[:3], parts[3:6], parts[6])
    return Stamp(time, minutes) if time else None


def as_utc(stamp: Stamp | None) -> Stamp | None:
    """For a clock that tells the moment, but not the time where it was."""
    if stamp is None or not stamp.has_hour:
        return stamp
    return Stamp(stamp.time - timedelta(minutes=stamp.offset_minutes or 0), is_utc=True)


def stamp_from_epoch(seconds: object) -> Stamp | None:
    try:
        number = float(str(seconds))
        number /= 1000 if abs(number) > MOST_SECONDS else 1  # Then it can only be milliseconds.
        time = datetime(1970, 1, 1) + timedelta(seconds=int(number))
    except (ValueError, OverflowError):
        return None
    return Stamp(time, is_utc=True) if is_plausible(time) else None
