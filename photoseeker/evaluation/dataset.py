"""Question sets in DISBench's layout."""

import io
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from photoseeker.errors import PhotoSeekerError
from photoseeker.photos.best_date import wall_clock
from photoseeker.photos.coordinates import Point, degrees, valid_point
from photoseeker.photos.date_parsing import Stamp, parse_stamp, stamp_from_epoch
from photoseeker.photos.facts import Facts, TimeSource
from photoseeker.text import as_text

METADATA_FIELDS = ("photo_id", "taken_time", "latitude", "longitude", "address")
MODEL_MADE = "model"


@dataclass(frozen=True)
class Query:
    id: str
    user: str
    text: str
    answer: frozenset[str]
    optional: frozenset[str] = frozenset()
    anchor: frozenset[str] = frozenset()
    kind: str = "unlabelled"
    language: str = "en"
    is_model_made: bool = False


def json_lines(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """One object a line, or one array of them."""
    if not path.is_file():
        raise PhotoSeekerError(f"{path} does not exist.")
    text = as_text(path.read_bytes()).strip()
    is_array = text.startswith("[")
    # Not splitlines(): JSON strings may hold U+2028.
    for number, line in enumerate([text] if is_array else io.StringIO(text, None), 1):
        if not line.strip():
            continue
        try:
            parsed = json.loads(line)
        except ValueError as error:
            raise PhotoSeekerError(f"Line {number} of {path} is not valid JSON: {error}.") from None
        for record in parsed if is_array else [parsed]:
            if not isinstance(record, dict):
                raise PhotoSeekerError(f"Line {number} of {path} is not a JSON object.")
            yield number, record


def _id(value: object) -> str:
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()
    return text.removesuffix(".jpg")


def _ids(values: object) -> frozenset[str]:
    if values is None:
        return frozenset()
    return frozenset(map(_id, values if isinstance(values, list) else [values]))


def load_queries(path: Path) -> list[Query]:
    queries: dict[str, Query] = {}
    for number, record in json_lines(path):
        if missing := [key for key in ("query", "user_id", "answer") if record.get(key) is None]:
            raise PhotoSeekerError(f"Line {number} of {path} has no {missing[0]!r}.")
        query = Query(
            _id(record["query_id"] if record.get("query_id") is not None else len(queries) + 1),
            _id(record["user_id"]),
            str(record["query"]),
            _ids(record["answer"]),
            _ids(record.get("optional")),
            _ids(record.get("anchor")),
            str(record.get("event_type") or "unlabelled").strip(),
            str(record.get("language") or "en").strip().lower(),
            record.get("labelled_by") == MODEL_MADE,
        )
        if Path(query.user).name != query.user or query.user in ("", ".."):
            raise PhotoSeekerError(
                f"Line {number} of {path} has a user_id that is not a folder name."
            )
        if queries.setdefault(f"{query.user}/{query.id}", query) is not query:
            raise PhotoSeekerError(f"Line {number} of {path} repeats the query_id {query.id!r}.")
    if not queries:
        raise PhotoSeekerError(f"{path} holds no questions.")
    return list(queries.values())


def photo_folder(folder: Path, user: str) -> Path:
    for candidate in (folder / "images" / user, folder / "images" / "images" / user):
        if candidate.is_dir():
            return candidate
    raise PhotoSeekerError(f"There are no photos for user {user} in {folder / 'images'}.")


def _stamp(value: object) -> Stamp | None:
    if isinstance(value, int | float) or str(value).isdigit():
        seconds = float(str(value))
        return stamp_from_epoch(seconds / 1000 if seconds > 1e11 else seconds)
    return parse_stamp(str(value))


class Supplement:
    """Times and places from metadata/<user>.jsonl, for photos that lack their own."""

    def __init__(self, path: Path) -> None:
        self._known: dict[str, tuple[Stamp | None, Point | None, str]] = {}
        self._path, self._unread = path, Counter[str]()
        for _, record in json_lines(path) if path.exists() else ():
            nested = record.pop("metadata") if isinstance(record.get("metadata"), dict) else {}
            self._read(record | nested)

    def _read(self, record: dict[str, Any]) -> None:
        key, time, lat, lon, address = map(record.get, METADATA_FIELDS)
        stamp = _stamp(time) if time else None
        self._unread.update(f"the field {name!r}" for name in record if name not in METADATA_FIELDS)
        if time and not stamp:
            self._unread["a time"] += 1
        if key is None:
            self._unread["a missing id"] += 1
        point = valid_point(degrees(lat), degrees(lon))
        self._known[_id(key)] = stamp, point, address if isinstance(address, str) else ""

    @property
    def problems(self) -> list[str]:
        return [
            f"{self._path.name}: did not understand {what} ({n} rows)."
            for what, n in self._unread.items()
        ]

    def __call__(self, path: Path, facts: Facts) -> Facts:
        stamp, point, address = self._known.get(path.stem, (None, None, ""))
        if point and facts.lat is None:
            facts = replace(facts, lat=point[0], lon=point[1])
        if address and facts.lat is None:
            facts = replace(facts, keywords=(*facts.keywords, address))
        if stamp and facts.time_source > TimeSource.SUPPLIED:
            taken, offset, _ = wall_clock(stamp, point)
            source, hour_is_known = TimeSource.SUPPLIED, stamp.has_hour
            facts = replace(
                facts,
                taken=taken,
                offset_minutes=offset,
                time_source=source,
                hour_is_known=hour_is_known,
                precision=stamp.precision,
            )
        return facts
