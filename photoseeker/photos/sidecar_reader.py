"""Reads all that the files around a photo say of it: its own sidecars, and an export's lists."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from photoseeker.photos import own_xmp
from photoseeker.photos.exports.flickr import parse_flickr
from photoseeker.photos.exports.takeout import parse_album, parse_takeout
from photoseeker.photos.sidecars import Record, Surroundings, not_used, read_sidecar
from photoseeker.photos.xmp import Xmp, parse_xmp

Parsed = TypeVar("Parsed")


class Sidecars:
    """What one file's sidecars say. One that cannot be used is named in `warnings`."""

    def __init__(self, path: Path, around: Surroundings) -> None:
        self.warnings = list(around.warnings)
        self.xmp = self._xmp(around)
        self.record = self._read(around.takeout, parse_takeout, Record())
        for album in around.takeout_albums:
            self.record |= self._read(album, parse_album, Record())
        self.record |= self._read(around.flickr, parse_flickr, Record()) | around.listed
        self.record = own_xmp.applied_to(self.record, self.xmp)
        if odd := self.record.odd_date:
            self.warnings.append(f"The export's date for {path.name}, {odd!r}, was not understood")

    def _xmp(self, around: Surroundings) -> Xmp:
        """The first sidecar. One of ours only adds to the next, which may be an editor's.

        The library that wrote it passes it over, for it would bring back what was undone since,
        unless another program has changed it.
        """
        whole = Xmp()
        for path in around.xmp:
            text, packet = self._read(path, lambda text: (text, parse_xmp(text)), ("", Xmp()))
            if not (writer := own_xmp.writer_of(packet)):
                return whole | packet
            if writer != around.library or not own_xmp.is_as_written(text, packet):
                whole |= packet
        return whole

    def _read(self, sidecar: str, parse: Callable[[str], Parsed], empty: Parsed) -> Parsed:
        try:
            return parse(read_sidecar(Path(sidecar))) if sidecar else empty
        except (OSError, ValueError) as error:
            self.warnings.append(not_used(sidecar, error))
            return empty
