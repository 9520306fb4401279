"""Thumbnails for the photos on screen that indexing has yet to reach. They are not stored."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from photoseeker.indexing.decoders import Decoders, Failure
from photoseeker.indexing.rendering import render
from photoseeker.library.library import Library
from photoseeker.photos.identity import holding


def _preview(path: Path, photo_id: str) -> bytes | None:
    with holding(path, photo_id):
        return render(path, True, None).thumbnail


class Previews:
    """For one caller at a time."""

    def __init__(self, library: Library) -> None:
        self._files, self.decoders = library.index.files, Decoders(1)

    def of(self, ids: Sequence[str]) -> Iterator[tuple[str, bytes]]:
        try:
            for key in ids:
                at_hand = [file for file in self._files.of_photo(key) if not file.absence]
                tasks = [(Path(file.path), key) for file in at_hand[:1]]
                for result in list(self.decoders.map(_preview, tasks)):
                    if result and not isinstance(result, Failure):
                        yield key, result
        except BaseException:  # An abandoned result must not pass for the next one.
            self.decoders.__exit__()
            raise
