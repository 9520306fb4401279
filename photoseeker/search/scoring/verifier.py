"""The vision model's yes or no on doubtful photos, inside a time budget."""

import time
from collections.abc import Callable
from typing import Literal

import numpy as np

from photoseeker.library.catalog import Catalog
from photoseeker.library.library import Library
from photoseeker.library.originals import load_picture
from photoseeker.models.vlm.vision import PICTURE_SIDE, Picture, VisionModel

QUESTION = "Is there {} in the image?\nAnswer yes or no."
# No verdict is worth more than this log likelihood ratio, and inside one event each is worth less.
VERDICT_LIMIT, NARROW_DOUBT = 3.0, 0.55
Share = Literal["anchor", "cut"]
ANCHOR_SHARE = 0.4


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
            self._known[statement] = self._library.cache.verdicts(identity, question)
        return self._known[statement]

    def picture(self, row: int) -> Picture | None:
        image = load_picture(self._library, self._catalog.ids[row], PICTURE_SIDE)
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
                return self._model.info.verdicts.centre
            known[photo_id] = self._model.check(picture, question)
            self._last = time.monotonic() - started
            self._spent += self._last
            self._library.cache.save_verdict(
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
        scale = self._model.info.verdicts
        worth = scale.slope * (verdict - scale.centre - scale.narrow_shift * narrowness)
        bounded = float(np.clip(worth, -VERDICT_LIMIT, VERDICT_LIMIT))
        return bounded * (1 - NARROW_DOUBT * narrowness)
