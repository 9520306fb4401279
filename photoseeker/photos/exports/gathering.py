"""All that the files around a photo say about it."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from photoseeker.photos.exports.exported import Record
from photoseeker.photos.exports.flickr import parse_flickr
from photoseeker.photos.exports.takeout import parse_album, parse_takeout
from photoseeker.photos.sidecars import Surroundings, read_sidecar
from photoseeker.photos.xmp import Xmp, parse_xmp

Parsed = TypeVar("Parsed")


def not_used(sidecar: str, reason: object) -> str:
    return f"{os.path.basename(sidecar)} was not used: {reason}"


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
