"""The vision model's yes or no on doubtful photos, inside a time budget."""

import time
from collections.abc import Callable
from typing import Literal

import numpy as np
from PIL import Image

from photoseeker.library.catalog import Catalog
from photoseeker.library.library import Library
from photoseeker.models.vlm.vision import PICTURE_SIDE, Picture, VisionModel
from photoseeker.photos import pixels
from photoseeker.photos.formats import UnreadablePhoto

QUESTION = "Is there {} in the image?\nAnswer yes or no."
# From a verdict's logit to the log likelihood ratio that it is worth.
VERDICT_CENTRE, VERDICT_SLOPE, VERDICT_LIMIT = -2.9, 0.38, 3.0
# Inside one event the wrong photos are near misses, to which the model says yes more often.
NARROW_SHIFT, NARROW_DOUBT = 2.5, 0.55
Share = Literal["anchor", "cut"]
ANCHOR_SHARE = 0.4


def load_image(library: Library, catalog: Catalog, row: int, side: int) -> Image.Image | None:
    """From the original, or from the thumbnail when the drive is away."""
    for path in (catalog.reachable_path(row), library.thumbnails.path(catalog.ids[row])):
        try:
            if path:
                return pixels.load(path, side)
        except UnreadablePhoto:
            continue
    return None


class Verifier:
    """The clock runs only while the model looks. Cached verdicts are free."""

    def __init__(
        self,
        model: VisionModel,
        library: Library,
        catalog: Catalog,
        seconds: float,
        on_check: Callable[[str], None] = lambda statement: None,
    ) -> None:
        self.checked = 0
        self.ran_out = False
        self._model, self._library, self._catalog = model, library, catalog
        self._seconds, self._spent, self._last = seconds, 0.0, 0.0
        self._on_check = on_check
        self._known: dict[str, dict[str, float]] = {}

    def _verdicts(self, statement: str) -> dict[str, float]:
        if statement not in self._known:
            identity, question = self._model.info.identity, QUESTION.format(statement)
            self._known[statement] = self._library.verdicts.known(identity, question)
        return self._known[statement]

    def picture(self, row: int) -> Picture | None:
        image = load_image(self._library, self._catalog, row, PICTURE_SIDE)
        return Picture(self._catalog.ids[row], image) if image else None

    def verdict(self, row: int, statement: str, share: Share = "cut") -> float | None:
        """The logit of yes over no; None when there is no time left to look."""
        known, photo_id = self._verdicts(statement), self._catalog.ids[row]
        if photo_id not in known:
            allowed = self._seconds * (ANCHOR_SHARE if share == "anchor" else 1)
            if self._spent + self._last >= allowed:
                self.ran_out = True
                return None
            self._on_check(statement)
            self._model.load()
            started, question = time.monotonic(), QUESTION.format(statement)
            if not (picture := self.picture(row)):
                return VERDICT_CENTRE
            known[photo_id] = self._model.check(picture, question)
            self._last = time.monotonic() - started
            self._spent += self._last
            self._library.verdicts.save(
                self._model.info.identity, question, photo_id, known[photo_id]
            )
            self.checked += 1
        return known[photo_id]

    def weight(
        self, row: int, statement: str, share: Share = "cut", narrowness: float = 0
    ) -> float | None:
        """What the verdict adds to a photo's log odds."""
        verdict = self.verdict(row, statement, share)
        if verdict is None:
            return None
        worth = VERDICT_SLOPE * (verdict - VERDICT_CENTRE - NARROW_SHIFT * narrowness)
        return float(np.clip(worth, -VERDICT_LIMIT, VERDICT_LIMIT)) * (
            1 - NARROW_DOUBT * narrowness
        )
