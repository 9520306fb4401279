"""iCloud Photos: `Photo Details.csv` lists the files of a part, with their dates."""

import csv
import io
import re
from collections.abc import Mapping
from itertools import dropwhile

from photoseeker.photos.dates.month_names import MONTH, month_number
from photoseeker.photos.dates.stamps import Stamp, as_utc, checked_time, parse_stamp
from photoseeker.photos.exports.exported import Record, dated, is_yes
from photoseeker.photos.sidecars import file_key

LIST_NAME = re.compile(r"photo details.*\.csv")
ARCHIVE_FOLDER = re.compile(r"icloud[\s_-]?\w*[\s_-]\w+[\s_-]\d+[\s_-]\w+[\s_-]\d+")
BINS = frozenset({"recently deleted"})
_DATE = re.compile(
    rf"({MONTH})\.? (\d\d?), ?(\d{{4}}),? (\d\d?):(\d\d)(?::(\d\d))?(?:\s?([AP])M)?", re.IGNORECASE
)


def _stamp(text: str) -> Stamp | None:
    """As "Wednesday May 12,2010 11:48 AM GMT"."""
    if not (found := _DATE.search(text)):
        return as_utc(parse_stamp(text))
    month, day, year, *clock, half = found.groups()
    time = checked_time((year, month_number(month), day), clock, half)
    return Stamp(time, is_utc=True) if time else None


def _record(row: Mapping[str, str]) -> Record:
    return dated(taken := row.get("originalcreationdate", ""), _stamp(taken)) | Record(
        uploaded=_stamp(row.get("importdate", "")),
        is_favourite=is_yes(row.get("favorite")),
        is_deleted=is_yes(row.get("deleted")),
    )


def _heading(text: str) -> str:
    return re.sub("[^a-z]", "", text.lower())


def parse_icloud(text: str) -> Mapping[str, Record]:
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
    records = [(file_key(row.get("imgname", "")), _record(row)) for row in named]
    # Of rows with one name, the first that was not deleted is the file's.
    return dict(sorted(records, key=lambda both: both[1].is_deleted)[::-1])
