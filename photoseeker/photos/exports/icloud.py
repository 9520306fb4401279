"""iCloud Photos: `Photo Details.csv` lists the files of a part, and `Albums` each album's."""

import csv
import io
import re
from collections.abc import Mapping
from itertools import dropwhile
from pathlib import Path

from photoseeker.photos.date_parsing import (
    MONTH,
    Stamp,
    as_utc,
    checked_time,
    month_number,
    parse_stamp,
)
from photoseeker.photos.facts import Visibility
from photoseeker.photos.sidecars import Record, dated, file_key

Row = Mapping[str, str]
LIST_NAME = re.compile(r"photo details.*\.csv")
ARCHIVE_FOLDER = re.compile(r"icloud[\s_-]?\w*[\s_-]\w+[\s_-]\d+[\s_-]\w+[\s_-]\d+")
BINS = frozenset({"recently deleted"})
# Apple's own lists. Of these, only the first two say anything that the photos do not.
NO_ALBUMS = {
    "favorites": Record(is_favourite=True),
    "hidden": Record(visibility=Visibility.HIDDEN),
} | dict.fromkeys(
    "recents,recently deleted,videos,screenshots,selfies,panoramas,bursts,live photos".split(","),
    Record(),
)
_DATE = re.compile(
    rf"({MONTH})\.? (\d\d?), ?(\d{{4}}),? (\d\d?):(\d\d)(?::(\d\d))?(?:\s?([AP])M)?", re.IGNORECASE
)


def _stamp(text: str) -> Stamp | None:
    """As "Wednesday May 12,2010 11:48 AM GMT"."""
    if not (found := _DATE.search(" ".join(text.split()))):
        return as_utc(parse_stamp(text))
    month, day, year, *clock, half = found.groups()
    time = checked_time((year, month_number(month), day), clock, half)
    return Stamp(time, is_utc=True) if time else None


def is_yes(cell: str | None) -> bool:
    """A spreadsheet may have made TRUE or 1 of it."""
    return str(cell).strip().lower() in ("true", "yes", "1")


def is_deleted(row: Row) -> bool:
    return is_yes(row.get("deleted"))


def record_of(row: Row) -> Record:
    return dated(taken := row.get("originalcreationdate", ""), _stamp(taken)) | Record(
        uploaded=_stamp(row.get("importdate", "")),
        is_favourite=is_yes(row.get("favorite")),
        is_left_out=is_deleted(row),
        visibility=Visibility.HIDDEN if is_yes(row.get("hidden")) else Visibility.SHOWN,
    )


def album_record(source: Path) -> Record:
    """A long album goes on in "Title-1.csv"."""
    first = re.sub(r"-\d+$", "", source.stem)
    title = first if source.with_stem(first or source.stem).exists() else source.stem
    return NO_ALBUMS.get(file_key(title), Record(albums=(title,)))


def parse_album(text: str) -> list[str]:
    """Its files' names, after a heading that no file is called. Raises ValueError."""
    try:
        return [file_key(row[0].strip()) for row in csv.reader(io.StringIO(text, None)) if row]
    except csv.Error as error:
        raise ValueError(str(error)) from None


def _heading(text: str) -> str:
    return re.sub("[^a-z]", "", text.lower())


def parse_icloud(text: str) -> Mapping[str, Row]:
    """By file name. It may have been through a spreadsheet. Raises ValueError."""
    lines = list(dropwhile(lambda line: "imgname" not in _heading(line), io.StringIO(text, None)))
    if not lines:
        raise ValueError("it has no column imgName")
    delimiter = max(",;\t|", key=lines[0].count)
    try:
        header, *rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    except csv.Error as error:
        raise ValueError(str(error)) from None
    columns = list(map(_heading, header))
    named = (dict(zip(columns, map(str.strip, row), strict=False)) for row in rows)
    # Of rows with one name, the file's is one that was not deleted: a hidden one, or the first.
    ranked = sorted(named, key=lambda row: (is_deleted(row), not is_yes(row.get("hidden"))))
    return {file_key(row.get("imgname", "")): row for row in reversed(ranked)}
