"""Upright JPEG thumbnails: all there is of a photo on an unplugged drive."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from photoseeker.paths import replacing

THUMBNAIL_SIDE = 384


@dataclass(frozen=True)
class Thumbnails:
    folder: Path

    def path(self, photo_id: str) -> Path:
        return self.folder / photo_id[:2] / f"{photo_id}.jpg"

    def save(self, photo_id: str, encoded: bytes) -> None:
        with replacing(self.path(photo_id)) as scratch:
            scratch.write_bytes(encoded)

    def damaged(self, sizes: Mapping[str, int]) -> list[str]:
        """The photos whose thumbnail is missing, or is not the size that was written."""
        folder, damaged = os.fspath(self.folder), []
        for photo_id, size in sizes.items():
            try:
                if os.stat(f"{folder}/{photo_id[:2]}/{photo_id}.jpg").st_size == size:
                    continue
            except OSError:
                pass
            damaged.append(photo_id)
        return damaged

    def stored_ids(self) -> set[str]:
        return {path.stem for path in self.folder.glob("*/*.jpg")}

    def remove(self, photo_ids: Iterable[str]) -> None:
        for photo_id in photo_ids:
            with suppress(OSError):
                self.path(photo_id).unlink()
