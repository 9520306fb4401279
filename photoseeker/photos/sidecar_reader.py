"""Reads all that the files around a photo say of it: its own sidecars, and an export's lists."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Generic, TypeVar

from photoseeker.photos.exports import facebook, icloud
from photoseeker.photos.exports.flickr import parse_flickr
from photoseeker.photos.exports.takeout import parse_album, parse_takeout
from photoseeker.photos.sidecars import Record, Surroundings, file_key, not_used, read_sidecar
from photoseeker.photos.xmp import Xmp, parse_xmp

Parsed = TypeVar("Parsed")
Row = TypeVar("Row")
MOST_WARNINGS = 3


class Sidecars:
    """What one file's sidecars say. One that cannot be used is named in `warnings`."""

    def __init__(self, path: Path, around: Surroundings) -> None:
        self.warnings = list(around.warnings)
        self.xmp = self._own(around.xmp, parse_xmp, Xmp())
        self.record = (
            self._own(around.takeout, parse_takeout, Record())
            | self._own(around.takeout_album, parse_album, Record())
            | self._own(around.flickr, parse_flickr, Record())
            | around.listed
        )
        if odd := self.record.odd_date:
            self.warnings.append(f"The export's date for {path.name}, {odd!r}, was not understood")

    def _own(self, sidecar: str, parse: Callable[[str], Parsed], empty: Parsed) -> Parsed:
        try:
            return parse(read_sidecar(Path(sidecar))) if sidecar else empty
        except (OSError, ValueError) as error:
            self.warnings.append(not_used(sidecar, error))
            return empty


class Lists(Generic[Row]):
    """The lists that serve the same folders. They are read once, when a photo first needs them."""

    def __init__(self) -> None:
        self.paths: list[str] = []
        self._warnings: list[str] = []

    def _parse(self, text: str) -> Mapping[str, Row]:
        raise NotImplementedError

    def _record(self, path: Path, rows: list[tuple[Path, Row]]) -> Record:
        raise NotImplementedError

    @cached_property
    def _rows(self) -> dict[str, list[tuple[Path, Row]]]:
        """By file name, each with the list that it is in."""
        rows = defaultdict(list)
        for source in map(Path, self.paths):
            try:
                for name, row in self._parse(read_sidecar(source)).items():
                    rows[name].append((source, row))
            except (OSError, ValueError) as error:
                self._warnings.append(not_used(source.name, error))
        return rows

    def added_to(self, around: Surroundings, path: Path) -> Surroundings:
        record = self._record(path, self._rows.get(file_key(path.name), []))
        warnings = (*around.warnings, *self._warnings[:MOST_WARNINGS])
        return replace(around, listed=around.listed | record, warnings=warnings)


class ICloudLists(Lists[icloud.Row]):
    def _parse(self, text: str) -> Mapping[str, icloud.Row]:
        return icloud.parse_icloud(text)

    def _candidates(self, path: Path, rows: list[tuple[Path, icloud.Row]]) -> Iterator[icloud.Row]:
        """Another part's row counts only if that part has no file of this name itself."""
        yield from (row for source, row in rows if source.parent == path.parent)
        for source, row in rows:
            if not (icloud.is_deleted(row) or os.path.exists(source.with_name(path.name))):
                yield row

    def _record(self, path: Path, rows: list[tuple[Path, icloud.Row]]) -> Record:
        return next(map(icloud.record_of, self._candidates(path, rows)), Record())


class FacebookLists(Lists[Record]):
    def _parse(self, text: str) -> Mapping[str, Record]:
        return facebook.parse_facebook(text)

    def _record(self, path: Path, rows: list[tuple[Path, Record]]) -> Record:
        whole = Record()
        for source, record in rows:
            whole |= record | Record(is_deleted=file_key(source.name) == facebook.TRASH_LIST)
        return whole
