"""The conditions on a photo's file: its name and folder, its camera, its kind and its shape."""

import json
import os
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from photoseeker.events.clock import Mask
from photoseeker.indexing.pairing import shot_stem
from photoseeker.photos.formats import is_video
from photoseeker.photos.sidecars import file_key
from photoseeker.search.conditions.condition import (
    Condition,
    argument,
    mask_of,
    none_called,
    optional,
)
from photoseeker.search.context import Context
from photoseeker.search.plan import InvalidStep
from photoseeker.search.sets import PhotoSet
from photoseeker.wording import count, quoted, running_time

# Stands for no upper limit on a video's length.
ENDLESS = 1e9
# A crop that was meant to be square may be a few pixels off.
SQUARE_WITHIN = 1.02
SCAN_WORDS = ("scan", "scanned", "gescannt", "escaneadas", "scansioni", "扫描", "スキャン")
MEDIA = ((None, "Photos and videos"), ("photo", "Photos"), ("video", "Videos"))
SCREENSHOTS = ((None, "With the rest"), (True, "Only those"), (False, "None of them"))
SHAPES = ((None, "Any"), ("landscape", "Landscape"), ("portrait", "Portrait"), ("square", "Square"))


@dataclass(frozen=True)
class Folder(Condition):
    folder: str = argument("", optional("Folder"), "the folder")

    def mask(self, context: Context) -> Mask:
        return mask_of(context.labels.in_folder(self.folder), context)

    def missing(self, context: Context) -> str:
        if self.mask(context).any():
            return ""
        folders = set(map(os.path.dirname, context.catalog.paths))
        return none_called("folder", self.folder, set(map(os.path.basename, folders)))

    def phrase(self) -> str:
        return f"in {self.heading()}"

    def heading(self) -> str:
        return f"the folder {quoted(self.folder)}"


@dataclass(frozen=True)
class FileName(Condition):
    file: str = argument("", optional("Part of the file's name"), "the file's name")

    def mask(self, context: Context) -> Mask:
        return mask_of(context.labels.in_file_name(self.file), context)

    def phrase(self) -> str:
        return f"with {quoted(self.file)} in the file's name"


@dataclass(frozen=True)
class Keyword(Condition):
    """Its keywords, caption or name have every word."""

    keyword: str = argument("", optional("Keyword"), "the keyword")

    def mask(self, context: Context) -> Mask:
        return mask_of(context.labels.tagged(self.keyword), context)

    def missing(self, context: Context) -> str:
        """Several tags that exist may be on no photo together."""
        unknown = [word for word in self.keyword.split() if not len(context.labels.tagged(word))]
        if not unknown or self.mask(context).any():
            return ""
        tags = {tag for listed in set(context.catalog.keywords_json) for tag in json.loads(listed)}
        return none_called("tag", " ".join(unknown), tags)

    def phrase(self) -> str:
        return f"labelled {quoted(self.keyword)}"


@dataclass(frozen=True)
class Camera(Condition):
    camera: str = argument("", optional("Camera"), "the camera")

    def mask(self, context: Context) -> Mask:
        wanted = self.camera.lower()
        return np.array([wanted in name.lower() for name in context.catalog.cameras], bool)

    def missing(self, context: Context) -> str:
        cameras = set(context.catalog.cameras) - {""}
        return "" if self.mask(context).any() else none_called("camera", self.camera, cameras)

    def phrase(self) -> str:
        return f"from {self.heading()}"

    def heading(self) -> str:
        return f"the camera {quoted(self.camera)}"


@dataclass(frozen=True)
class Screenshots(Condition):
    screenshots: bool | None = argument(
        None, optional("Screenshots", choices=SCREENSHOTS), "what was said of screenshots"
    )

    def mask(self, context: Context) -> Mask:
        return np.asarray(context.catalog.is_screenshot == self.screenshots)

    def phrase(self) -> str:
        return f"that are {self.heading()}"

    def heading(self) -> str:
        return "screenshots" if self.screenshots else "not screenshots"


@dataclass(frozen=True)
class Scans(Condition):
    """A scanner or its program made the file, or its folder or name says that it is a scan."""

    scans: bool = argument(False, optional("Scans"), "being a scan")
    adjective = "scanned"

    def mask(self, context: Context) -> Mask:
        labels = context.labels
        found = [find(word) for word in SCAN_WORDS for find in (labels.in_folder, labels.tagged)]
        return context.catalog.is_scan | mask_of(np.concatenate(found), context)

    def phrase(self) -> str:
        return "that are scans"


@dataclass(frozen=True)
class LivePhotos(Condition):
    """It moves: its video lies beside it, or inside it."""

    live: bool = argument(False, optional("Live Photos"), "being a Live Photo")
    adjective = "live"

    def mask(self, context: Context) -> Mask:
        def shot(path: str) -> tuple[str, str]:
            folder, name = os.path.split(path)
            return folder, shot_stem(file_key(name))

        catalog = context.catalog
        motions = set(map(shot, filter(is_video, context.library.index.files.left_out())))
        copies = map(catalog.all_paths, range(len(catalog)))
        is_paired = [bool(motions) and not motions.isdisjoint(map(shot, paths)) for paths in copies]
        return np.asarray((catalog.holds_motion | np.array(is_paired, bool)) & ~catalog.is_video)

    def phrase(self) -> str:
        return "that are Live Photos"


@dataclass(frozen=True)
class Medium(Condition):
    """Only photos, or only videos. It has no phrase, since it chooses the filter's noun."""

    medium: Literal["photo", "video"] | None = argument(
        None, optional("Photos or videos", choices=MEDIA), "whether photos or videos are wanted"
    )

    def mask(self, context: Context) -> Mask:
        """Videos that are not wanted stay for now, so that they can be counted."""
        return context.catalog.is_video | (self.medium == "photo")

    def set_aside(self, photos: PhotoSet, context: Context) -> PhotoSet:
        """The videos of a day or a place are worth a word; those of the whole library are not."""
        if self.medium == "video":
            return super().set_aside(photos, context)
        is_video = context.catalog.is_video
        kept = photos.keep(~is_video)
        videos = int(is_video[photos.rows].sum())
        if not videos or len(photos) == len(is_video):
            return kept
        note = f"Left out {count(videos, 'video')}; ask for “photos and videos” to have both."
        return replace(kept, note=note)

    def phrase(self) -> str:
        return ""

    def heading(self) -> str:
        return "videos" if self.medium == "video" else "no videos"


@dataclass(frozen=True)
class Length(Condition):
    """A video that lasts from the first of `seconds` to the second."""

    seconds: tuple[float, ...] = argument((), optional("Length", "seconds"), "the video's length")

    def check(self, context: Context) -> None:
        if len(self.seconds) != 2:
            raise InvalidStep("seconds takes two numbers: the least and the most.")

    def mask(self, context: Context) -> Mask:
        least, most = self.seconds
        return (context.catalog.duration >= least) & (context.catalog.duration <= most)

    def phrase(self) -> str:
        least, most = self.seconds[0], self.seconds[-1]
        if most >= ENDLESS:
            return f"of {running_time(least)} or longer"
        if least:
            return f"of {running_time(least)} to {running_time(most)}"
        return f"of up to {running_time(most)}"


@dataclass(frozen=True)
class Orientation(Condition):
    """The picture's shape, once it stands upright."""

    orientation: Literal["landscape", "portrait", "square"] | None = argument(
        None, optional("Orientation", choices=SHAPES), "the orientation"
    )

    def mask(self, context: Context) -> Mask:
        is_wide = context.catalog.aspect > SQUARE_WITHIN
        is_tall = context.catalog.aspect < 1 / SQUARE_WITHIN
        shapes = {"landscape": is_wide, "portrait": is_tall, "square": ~(is_wide | is_tall)}
        return shapes[str(self.orientation)]

    def phrase(self) -> str:
        return f"in {self.orientation} format"
