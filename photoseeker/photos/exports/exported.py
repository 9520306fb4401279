"""What an export says about one file, and taking it from JSON of any shape."""

import json
import re
from dataclasses import dataclass, fields
from typing import Any

from photoseeker.photos.coordinates import Point
from photoseeker.photos.dates.stamps import Stamp
from photoseeker.photos.facts import Visibility


@dataclass(frozen=True)
class Record:
    """One that `may_correct` comes from a service where people change a photo's date."""

    taken: Stamp | None = None
    may_correct: bool = False
    uploaded: Stamp | None = None
    point: Point | None = None
    captions: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    people: tuple[str, ...] = ()
    albums: tuple[str, ...] = ()
    is_favourite: bool = False
    is_deleted: bool = False
    visibility: Visibility | None = None
    # A date that was given and could not be read.
    odd_date: str = ""

    def __or__(self, other: "Record") -> "Record":
        """Lists are joined, the more private counts, and of anything else the first."""
        values: dict[str, Any] = {}
        for name in (field.name for field in fields(self)):
            own, theirs = getattr(self, name), getattr(other, name)
            values[name] = (
                own + theirs if isinstance(own, tuple) and name != "point" else own or theirs
            )
        given = (own for own in (self.visibility, other.visibility) if own is not None)
        values["visibility"] = max(given, default=None)
        return Record(**values)


def dated(written: object, stamp: Stamp | None) -> Record:
    """Services write zeros, or nothing, for a date that they do not have."""
    is_given = re.search("[1-9]", text := str(written or ""))
    return Record(taken=stamp, odd_date=text[:40] if is_given and not stamp else "")


def json_value(text: str) -> Any:
    """Raises ValueError."""
    try:
        return json.loads(text)
    except RecursionError:
        raise ValueError("nested too deeply") from None


def json_object(text: str) -> dict[str, Any]:
    if not isinstance(value := json_value(text), dict):
        raise ValueError("not a JSON object")
    return value


def part(record: dict[str, Any], name: str) -> dict[str, Any]:
    """The object of that name, or the first in a list of that name."""
    value = record.get(name)
    value = value[0] if isinstance(value, list) and value else value
    return value if isinstance(value, dict) else {}


def text_of(record: dict[str, Any], name: str) -> str:
    value = record.get(name)
    return value.strip() if isinstance(value, str) else ""


def texts_in(items: object, name: str) -> tuple[str, ...]:
    """That field of each object in a list."""
    listed = items if isinstance(items, list) else []
    return tuple(filter(None, (text_of(item, name) for item in listed if isinstance(item, dict))))


def is_yes(value: object) -> bool:
    return str(value).strip().lower() in ("true", "yes", "1")
