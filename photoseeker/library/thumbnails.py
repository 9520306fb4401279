"""Upright JPEG thumbnails: all there is of a photo on an unplugged drive."""

import os
import shutil
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from photoseeker.paths import replacing

THUMBNAIL_SIDE = 384


def frame_key(photo_id: str, second: float) -> str:
    """Stands for a frame wherever an id picks a thumbnail. Second 0 is the video's cover."""
    return f"{photo_id}/{round(second * 1000)}" if second else photo_id


def matching_frame(photo_id: str, moments: Mapping[str, Sequence[float]]) -> str:
    return frame_key(photo_id, next(iter(moments.get(photo_id, ())), 0))


@dataclass(frozen=True)
class Thumbnails:
    folder: Path

    def path(self, photo_id: str, second: float = 0) -> Path:
        """With a second, of that frame of a video."""
        return self.folder / photo_id[:2] / f"{frame_key(photo_id, second)}.jpg"

    def to_show(self, key: str) -> Path:
        """For an id or a `frame_key`. The cover stands in for a frame that is missing."""
        photo_id, is_frame, _ = key.partition("/")
        return self.path(key if is_frame and self.path(key).exists() else photo_id)

    def photo_at(self, path: Path) -> str | None:
        """The photo or video that this is a thumbnail of."""
        if not path.is_relative_to(self.folder):
            return None
        return path.stem if path.parent.parent == self.folder else path.parent.name

    def save(self, photo_id: str, encoded: bytes, second: float = 0) -> None:
        with replacing(self.path(photo_id, second), is_private=True) as scratch:
            scratch.write_bytes(encoded)

    def frames(self, photo_id: str) -> dict[float, Path]:
        """Those of a video that are stored, by their second."""
        stored = self.path(photo_id).with_suffix("").glob("[0-9]*.jpg")
        return dict(sorted((int(path.stem) / 1000, path) for path in stored))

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
            shutil.rmtree(self.path(photo_id).with_suffix(""), ignore_errors=True)
