"""The files beside a photo that tell of it, and the record that an export keeps of it."""

import json
import os
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator
from pydantic_core import PydanticUseDefault

from photoseeker.photos.coordinates import Point, degrees, valid_point
from photoseeker.photos.date_parsing import Stamp
from photoseeker.photos.facts import Visibility
from photoseeker.photos.formats import MAX_SIDECAR_BYTES
from photoseeker.text import as_text


@dataclass(frozen=True)
class Record:
    """What a service or another program kept about one file.

    One that `may_correct` comes from a service where people change a photo's date, and one that
    `overrules` has the very date and position that its program shows. A date that `may_be_upload`
    may only tell when the service got the file. A file that `is_left_out` was deleted there, or is
    a sticker, a thumbnail or a layer.
    """

    taken: Stamp | None = None
    may_correct: bool = False
    overrules: bool = False
    may_be_upload: bool = False
    uploaded: Stamp | None = None
    point: Point | None = None
    captions: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    people: tuple[str, ...] = ()
    albums: tuple[str, ...] = ()
    is_favourite: bool = False
    is_left_out: bool = False
    visibility: Visibility | None = None
    original_name: str = ""
    # Quarter turns clockwise, for a file that does not say itself which way is up.
    turns: int = 0
    # A date that was given and could not be read.
    odd_date: str = ""

    def __or__(self, other: "Record") -> "Record":
        """Lists are joined, the more private counts, and of anything else the first."""
        values: dict[str, Any] = {}
        for name in (entry.name for entry in fields(self)):
            mine, theirs = getattr(self, name), getattr(other, name)
            values[name] = (
                mine + theirs if isinstance(mine, tuple) and name != "point" else mine or theirs
            )
        given = (
            visibility
            for visibility in (self.visibility, other.visibility)
            if visibility is not None
        )
        values["visibility"] = max(given, default=None)
        return Record(**values)


LEFT_OUT = Record(is_left_out=True)


def dated(written: object, stamp: Stamp | None) -> Record:
    """Services write zeros, or nothing, for a date that they do not have."""
    is_given = re.search("[1-9]", text := str(written or ""))
    return Record(taken=stamp, odd_date=text[:40] if is_given and not stamp else "")


class ExportedJson(BaseModel):
    """The part of an export's JSON object that is of use.

    A value of the wrong kind is as good as none: it must not cost the photo its "locked" flag.
    """

    model_config = ConfigDict(coerce_numbers_to_str=True)

    @field_validator("*", mode="wrap")
    @classmethod
    def _or_default(cls, value: Any, validate: Any) -> Any:
        try:
            return validate(value)
        except ValidationError:
            raise PydanticUseDefault from None

    @classmethod
    def of(cls, value: object) -> Self:
        """Raises ValueError."""
        if not isinstance(value, dict):
            raise ValueError("not a JSON object")
        return cls.model_validate(value)


class Spot(ExportedJson):
    latitude: str = ""
    longitude: str = ""

    @property
    def point(self) -> Point | None:
        return valid_point(degrees(self.latitude), degrees(self.longitude))


def json_value(text: str) -> Any:
    """Raises ValueError."""
    try:
        return json.loads(text)
    except RecursionError:
        raise ValueError("nested too deeply") from None


def filled(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, texts)))


@dataclass(frozen=True)
class Surroundings:
    """What a walk found around one file.

    The first five are paths: of its sidecars, and of the `still` that shares a video's name.
    `library` is the id of the one that reads it.
    `folders` lead from the library's own folder down to the file's. `listed` is what an export's
    lists or a database say about it, and `warnings` name the lists that could not be read.
    """

    xmp: tuple[str, ...] = ()
    takeout: str = ""
    takeout_albums: tuple[str, ...] = ()
    flickr: str = ""
    still: str = ""
    library: str = ""
    folders: tuple[str, ...] = ()
    listed: Record = field(default_factory=Record)
    warnings: tuple[str, ...] = ()


def file_key(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()


def read_sidecar(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(MAX_SIDECAR_BYTES + 1)
    if len(data) > MAX_SIDECAR_BYTES:
        raise ValueError(f"over the limit of {MAX_SIDECAR_BYTES // 2**20} MB")
    return as_text(data)


def not_used(sidecar: str, reason: object) -> str:
    return f"{os.path.basename(sidecar)} was not used: {reason}"
