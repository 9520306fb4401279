"""All that the files around a photo say about it."""

import os
from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from photoseeker.photos.exports import facebook
from photoseeker.photos.exports.exported import Record
from photoseeker.photos.exports.flickr import parse_flickr
from photoseeker.photos.exports.icloud import parse_icloud
from photoseeker.photos.exports.takeout import parse_album, parse_takeout
from photoseeker.photos.identity import signature
from photoseeker.photos.sidecars import Surroundings, file_key, read_sidecar
from photoseeker.photos.xmp import Xmp, parse_xmp

Parsed = TypeVar("Parsed")
ParseList = Callable[[str], Mapping[str, Record]]
LISTS_KEPT = 1024


@lru_cache(LISTS_KEPT)
def _parsed_list(path: Path, state: str, parse: ParseList) -> Mapping[str, Record] | str:
    """Or else what is wrong with it. One list serves thousands of photos."""
    try:
        return parse(read_sidecar(path))
    except ValueError as error:
        return str(error)


class Sidecars:
    """One that cannot be used is left out, and named in `warnings`."""

    def __init__(self, path: Path, around: Surroundings) -> None:
        self.warnings: list[str] = []
        self._path, self._key = path, file_key(path.name)
        self.xmp = self._own(around.xmp, parse_xmp, Xmp())
        self.record = (
            self._own(around.takeout, parse_takeout, Record())
            | self._own(around.takeout_album, parse_album, Record())
            | self._own(around.flickr, parse_flickr, Record())
            | self._from_icloud(around.icloud)
            | self._from_facebook(around.facebook)
        )
        if odd := self.record.odd_date:
            self.warnings.append(f"The export's date for {path.name}, {odd!r}, was not understood")

    def _warn(self, sidecar: str, reason: object) -> None:
        self.warnings.append(f"{os.path.basename(sidecar)} was not used: {reason}")

    def _own(self, sidecar: str, parse: Callable[[str], Parsed], empty: Parsed) -> Parsed:
        try:
            return parse(read_sidecar(Path(sidecar))) if sidecar else empty
        except (OSError, ValueError) as error:
            self._warn(sidecar, error)
            return empty

    def _listed(self, sidecar: str, parse: ParseList) -> Record | None:
        try:
            found = _parsed_list(Path(sidecar), signature(os.stat(sidecar)), parse)
        except OSError as error:
            found = str(error)
        if isinstance(found, str):
            self._warn(sidecar, found)
            return None
        return found.get(self._key)

    def _from_icloud(self, lists: tuple[str, ...]) -> Record:
        """Another part's row counts only if that part has no file of this name itself."""
        for sidecar in lists:
            namesake = Path(sidecar).with_name(self._path.name)
            record = self._listed(sidecar, parse_icloud)
            if record and (namesake == self._path or not (record.is_deleted or namesake.exists())):
                return record
        return Record()

    def _from_facebook(self, lists: tuple[str, ...]) -> Record:
        whole = Record()
        for sidecar in lists:
            if record := self._listed(sidecar, facebook.parse_facebook):
                is_trash = file_key(os.path.basename(sidecar)) == facebook.TRASH_LIST
                whole |= record | Record(is_deleted=is_trash)
        return whole
