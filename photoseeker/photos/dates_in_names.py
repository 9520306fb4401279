"""Dates in the names of files and folders."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace

from photoseeker.photos.date_parsing import (
    MONTH,
    Stamp,
    checked_time,
    month_number,
    stamp_from_epoch,
    without_hour,
)
from photoseeker.photos.facts import Precision

_TIMED = re.compile(
    r"(?<!\d)((?:19|20)\d\d)[-_.]?(\d\d)[-_.]?(\d\d)"
    r"(?:[-_T]|,? | ?- ?| (?:at|um|à|a las|alle|om|às|kl\.?) )"
    r"(?:(\d\d)(\d\d)(\d\d)(?:\d{2,3})?|(\d\d?)[-_.:h](\d\d)[-_.:m](\d\d))(?!\d)"
    r"(?: ?([AP])\.? ?M(?![a-z]))?",
    re.IGNORECASE | re.ASCII,
)
_COMPACT = re.compile(
    r"(?:IMG|VID|PANO|Screenshot|BURST|DJI|WeChat|Weixin|微信图片|QQ图片)_?"
    r"((?:19|20)\d\d)(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)(?:\d{3})?(?!\d)",
    re.IGNORECASE | re.ASCII,
)
# Telegram's is always day, month and year.
_TELEGRAM = re.compile(r"[a-z]+_\d+@(\d\d)-(\d\d)-(\d{4})_(\d\d)-(\d\d)-(\d\d)", re.ASCII)
# Before a random id, as Snapchat has it.
_LEADING_DAY = re.compile(r"((?:19|20)\d\d)-(\d\d)-(\d\d)[_ ]", re.ASCII)
# Other programs number their files with runs of digits that only look like a time.
_UNIX = re.compile(
    r"(?:mmexport|(?:fb|line)_(?:img|vid|movie)_|wx_camera_|micromsg\.|kakaotalk_photo_|viber_?"
    r"|img_|vid_|picsart_|photogrid_|faceapp_|screenshot_)(1\d{9})(?:\d{3})(?!\d)"
    r"|(?:mmexport|fb_img_|wx_camera_)(1\d{9})(?!\d)",
    re.IGNORECASE | re.ASCII,
)
_YEAR = r"(?<![^\W_])(?P<year>18[5-9]\d|19\d\d|20\d\d)"
_END = r"(?![^\W_])"
_DAY, _NUMBER = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th|er)?", r"(?P<month>0[1-9]|1[0-2])"
_NAME, _GAP = rf"(?P<name>{MONTH})", r"(?:[-_., ]+|[ ]de[ ])"
# Finest first.
_DATES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_YEAR}(?P<gap>[-.])(?P<month>\d\d?)(?P=gap)(?P<day>\d\d?){_END}",
        rf"{_YEAR}(?P<gap>[_ ])(?P<month>\d\d)(?P=gap)(?P<day>\d\d){_END}",
        rf"(?<![^\W_])(?P<year>(?:19|20)\d\d){_NUMBER}(?P<day>[0-3]\d){_END}(?![-_]\d{{7}})",
        r"(?<!\d)(?P<year>\d{4})[年년] ?(?:(?P<month>\d\d?)[月월] ?(?:(?P<day>\d\d?)[日일])?)?",
        rf"(?<![^\W_])(?P<either>\d\d?)(?P<gap>[-_.])(?P<other>\d\d?)(?P=gap){_YEAR}{_END}",
        rf"(?<![^\W_]){_DAY}{_GAP}{_NAME}{_GAP}{_YEAR}{_END}",
        rf"{_NAME}{_GAP}{_DAY}{_GAP}{_YEAR}{_END}",
        rf"{_YEAR}[-_. ]{_NUMBER}{_END}",
        rf"(?<![^\W_]){_NUMBER}[-.]{_YEAR}{_END}",
        rf"{_NAME}{_GAP}?(?P<year>(?:19|20)\d\d){_END}",
        rf"{_YEAR}{_GAP}{_NAME}",
    )
]
_DECADE = re.compile(rf"{_YEAR}(?<=0)(?:'?s|er){_END}", re.IGNORECASE)
_YEARS = re.compile(rf"{_YEAR}{_END}(?: ?[-–] ?(?P<until>1[3-9]|[2-9]\d){_END})?")
_COUNTER = re.compile(
    r"(?i)(?<![^\W_])(?:(?:img|image|imagen|dsc[a-z]?|pic|pict|picture|photo|foto|bild|scan|slide|dia"
    r"|neg|print|frame|page|file|mvi|mov|vid|video|clip|gopr|dji|sam|pxl|no|nr|untitled|screenshot)"
    r"[-_ #.(]*|[a-z]{1,2}[-_]?)\d+"
)
# A size in pixels.
_SIZE = re.compile(r"(?i)\d+ ?[x×] ?\d+|\d+ ?px|[-_]1920$")
_CAPITALS_AND_COUNTER = re.compile(r"[A-Z_\d]{3,5}[-_]\d{4}(?!\d)")
_RANDOM = re.compile(r"(?i)[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-|\d{9}")
# These are dated by when the files were copied.
_COPYING = re.compile(
    r"(?i)back.?up|export|import(?!an)|download|takeout|facebook-|instagram-|icloud|\bdump|recover|restor"
    r"|\bcop(?:y|ied)\b|sicherung|sauvegarde|scanned|gescannt|digiti[sz]ed"
)
# Products and titles that go by a number like a year.
_PRODUCT = re.compile(
    r"(?i)\b(?:peugeot|bmw|lada|vaz|nokia|windows(?: server)?|office|excel|word|autocad"
    r"|visual studio|fifa|cyberpunk|metro|anno|blade runner|(?:space )?odyssey)[-_ ]?\d{4}\b"
)
_SCANS = re.compile(r"(?i)(?<![a-z])scan(?:s|ning|ner)?(?![a-z])")
# As "School 2009-10".
_SEASON = re.compile(r"[^\W\d].*?(?<!\d)20(\d\d)[-/](\d\d)(?![-\d])")
FIRST_YEAR_OF_SCANNING = 2000


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name).replace("\u202f", " ").replace("\xa0", " ")


def _date(parts: dict[str, str | None]) -> Stamp | None:
    year, day = parts["year"] or 0, parts.get("day") or 0
    month = parts.get("month") or month_number(parts.get("name") or "")
    if parts.get("either"):
        first, second = int(parts["either"] or 0), int(parts["other"] or 0)
        if second > 12:
            month, day = first, second
        elif first > 12 or first == second or parts["gap"] == ".":
            month, day = second, first
        # Else the day and the month could be either way round, and only the year is sure.
    return without_hour(year, month, day)


def _dates(text: str) -> Iterator[Stamp]:
    for pattern in _DATES:
        yield from filter(None, (_date(found.groupdict()) for found in pattern.finditer(text)))


def _year(text: str) -> Stamp | None:
    """Several years make a decade if they lie in one, and else nothing."""
    years = {int(found["year"]) for found in _YEARS.finditer(text)}
    years |= {int(f["year"][:2] + f["until"]) for f in _YEARS.finditer(text) if f["until"]}
    if len(years) == 1:
        return without_hour(years.pop())
    decades = {year // 10 for year in years} | {int(f[1]) // 10 for f in _DECADE.finditer(text)}
    first = without_hour(10 * decades.pop()) if len(decades) == 1 else None
    return first and replace(first, precision=Precision.DECADE)


def stamp_from_name(name: str) -> Stamp | None:
    name = _plain(name)
    if found := _TIMED.search(name) or _COMPACT.search(name):
        parts = (*found.groups(""), "", "", "", "")
        if time := checked_time(parts[:3], parts[3:6] if parts[3] else parts[6:9], parts[9]):
            return Stamp(time, is_utc=name.upper().startswith("PXL_"))
    if found := _UNIX.match(name):
        return stamp_from_epoch(found[1] or found[2])
    if found := _TELEGRAM.match(name):
        time = checked_time(found.groups()[2::-1], found.groups()[3:])
        return Stamp(time) if time else None
    stem = name.rpartition(".")[0]
    if stem.isdigit() or _RANDOM.search(stem):
        found = _LEADING_DAY.match(stem)
        return found and without_hour(*found.groups())
    if (stamp := next(_dates(stem), None)) and stamp.precision == Precision.DAY:
        return stamp
    # A camera's counter passes through every year.
    words = _COUNTER.sub(" ", _CAPITALS_AND_COUNTER.sub(" ", _SIZE.sub(" ", stem)))
    words = _PRODUCT.sub(" ", words)
    return next(_dates(words), None) or (_year(words) if re.search(r"[^\W\d_]{2}", words) else None)


def _in_folder(name: str) -> Stamp | None:
    if _COPYING.search(name) or _RANDOM.search(name):
        return None
    name = _PRODUCT.sub(" ", name)
    if (season := _SEASON.match(name)) and int(season[2]) == int(season[1]) + 1:
        return None
    stamp = next(_dates(name), None) or _year(name)
    is_scanning = stamp and stamp.time.year >= FIRST_YEAR_OF_SCANNING and _SCANS.search(name)
    return None if is_scanning else stamp


def _refined(outer: Stamp, name: str) -> Stamp | None:
    """By a folder such as "04", "April" or "04-22 Picnic" inside a year's, or "22" in a month's."""
    year, month = outer.time.year, outer.time.month
    if outer.precision == Precision.MONTH:
        day = re.fullmatch(r"([0-3]?\d)", name)
        return day and without_hour(year, month, day[1])
    if outer.precision != Precision.YEAR:
        return None
    if named := re.match(rf"(?i)(?:\d\d?\W+)?({MONTH})(?:$| ?[-–,] )", name):
        return without_hour(year, month_number(named[1]))
    # "03 Seaside" may only be the third folder of that year.
    found = re.match(r"(\d\d?)$|(\d\d)[-_.](\d\d)(?![^\W_])", name)
    return found and without_hour(year, found[1] or found[2], found[3] or 0)


def stamp_from_folders(folders: Sequence[str]) -> Stamp | None:
    """Outermost first. The innermost date counts."""
    stamp = None
    for name in map(_plain, folders):
        inner = _in_folder(name)
        if (
            inner
            and stamp
            and inner.precision > stamp.precision
            and inner.time.year == stamp.time.year
        ):
            continue
        if not inner and len(_YEARS.findall(name)) > 1:
            stamp = None  # It spans years, whatever the folder around it says.
        stamp = inner or (stamp and _refined(stamp, name)) or stamp
    return stamp
