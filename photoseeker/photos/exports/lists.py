"""The files of an export that each tell of many photos: iCloud's CSV and Facebook's JSON."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Generic, TypeVar

from photoseeker.photos.exports import facebook, icloud
from photoseeker.photos.exports.exported import Record
from photoseeker.photos.exports.gathering import not_used
from photoseeker.photos.sidecars import Surroundings, file_key, read_sidecar

Row = TypeVar("Row")
MOST_WARNINGS = 3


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
