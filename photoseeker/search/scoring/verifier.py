"""The vision model's yes or no on doubtful photos, inside a time budget."""

import hashlib
import math
import time
from collections.abc import Callable
from typing import Literal

import numpy as np

from photoseeker.library.catalog import Catalog
from photoseeker.library.library import Library
from photoseeker.library.originals import load_picture
from photoseeker.library.thumbnails import frame_key
from photoseeker.models.vlm.vision import (
    PICTURE_SIDE,
    ContextFull,
    Message,
    NoVerdict,
    Picture,
    VisionModel,
)
from photoseeker.photos.regions import crop

QUESTION = "Is there {} in the image?\nAnswer yes or no."
ASKING, REPLY_TOKENS = "{}\nGive a very brief answer.", 30
# No verdict is worth more than this log likelihood ratio, and inside one event each is worth less.
VERDICT_LIMIT, NARROW_DOUBT = 3.0, 0.55
Share = Literal["anchor", "cut"]
ANCHOR_SHARE = 0.4
# A model may balk at one photo. One that mostly does is of no use.
MOST_REFUSALS = 2


class Verifier:
    """The clock runs only while the model looks. Cached verdicts are free."""

    def __init__(
        self,
        model: VisionModel,
        library: Library,
        catalog: Catalog,
        seconds: float,
        on_check: Callable[[str], None] = lambda statement: None,
        moment_of: Callable[[int, str], float] = lambda row, statement: 0,
    ) -> None:
        """`moment_of` tells which second of a video to look at for a statement."""
        self._moment_of = moment_of
        self.checked = 0
        self.ran_out = False
        self._model = model
        self._library = library
        self._catalog = catalog
        self._seconds = seconds
        self._spent = 0.0
        self._last = 0.0
        self._on_check = on_check
        self._known: dict[tuple[str, str], dict[str, float]] = {}
        self._refusals = 0
        self._replying = 0.0

    @property
    def helps_in_events(self) -> bool:
        return self._model.info.verdicts.helps_in_events

    @property
    def is_large(self) -> bool:
        """Its own words can be taken over the search model's choice."""
        return self._model.info.can_plan

    def reply(self, row: int, region: tuple[float, ...], question: str) -> str:
        """Has time of its own, since the checks before it may have used up theirs."""
        photo_id = self._catalog.ids[row]
        cache = self._library.cache
        asked = f"{self._model.info.identity}|{region}|{question}"
        key = hashlib.sha256(asked.encode()).hexdigest()
        if (known := cache.reply(photo_id, key)) is not None:
            return known
        if self._replying >= self._seconds / 2:
            self.ran_out = True
            return ""
        self._on_check(question)
        started = time.monotonic()
        side = PICTURE_SIDE * (4 if region else 2 if self.is_large else 1)
        if not (image := load_picture(self._library, photo_id, side)):
            return ""
        (part := crop(image, region)).thumbnail((PICTURE_SIDE * (1 + self.is_large),) * 2)
        picture = Picture(f"{photo_id}{region}{part.size}", part)
        try:
            told = self._model.chat(
                [Message("user", ASKING.format(question), (picture,))], None, REPLY_TOKENS
            )
        except ContextFull:
            return ""
        self._replying += time.monotonic() - started
        self.checked += 1
        cache.save_reply(photo_id, key, told)
        return told

    def _key(self, statement: str, second: float) -> tuple[str, str]:
        return self._model.info.identity, QUESTION.format(statement) + (
            f"|{second}" if second else ""
        )

    def _verdicts(self, statement: str, second: float) -> dict[str, float]:
        key = self._key(statement, second)
        if key not in self._known:
            self._known[key] = self._library.cache.verdicts(*key)
        return self._known[key]

    def picture(self, row: int, second: float = 0) -> Picture | None:
        image = load_picture(self._library, self._catalog.ids[row], PICTURE_SIDE, second)
        return Picture(frame_key(self._catalog.ids[row], second), image) if image else None

    def _look(self, row: int, statement: str, second: float) -> float:
        started = time.monotonic()
        question = QUESTION.format(statement)
        if not (picture := self.picture(row, second)):
            return math.nan
        try:
            verdict = self._model.check(picture, question)
        except NoVerdict:
            self._refusals += 1
            if self._refusals > max(MOST_REFUSALS, self.checked):
                raise
            return math.nan
        finally:
            self._last = time.monotonic() - started
            self._spent += self._last
        self._library.cache.save_verdict(
            *self._key(statement, second), self._catalog.ids[row], verdict
        )
        self.checked += 1
        return verdict

    def verdict(self, row: int, statement: str, share: Share = "cut") -> float | None:
        """The logit of yes over no: NaN if there is none to be had, None if there is no time."""
        photo_id = self._catalog.ids[row]
        second = self._moment_of(row, statement) if self._catalog.is_video[row] else 0
        if photo_id not in self._verdicts(statement, second):
            allowed = self._seconds * (ANCHOR_SHARE if share == "anchor" else 1)
            if self._spent + self._last >= allowed:
                self.ran_out = True
                return None
            self._on_check(statement)
            self._model.load()  # Only now does a server tell which model it is.
            if photo_id not in (known := self._verdicts(statement, second)):
                known[photo_id] = self._look(row, statement, second)
        return self._verdicts(statement, second)[photo_id]

    def weight(
        self, row: int, statement: str, share: Share = "cut", narrowness: float = 0
    ) -> float | None:
        """What the verdict adds to a photo's log odds."""
        verdict = self.verdict(row, statement, share)
        if verdict is None:
            return None
        if math.isnan(verdict):
            return 0.0
        scale = self._model.info.verdicts
        worth = scale.slope * (verdict - scale.centre - scale.narrow_shift * narrowness)
        bounded = float(np.clip(worth, -VERDICT_LIMIT, VERDICT_LIMIT))
        return bounded * (1 - NARROW_DOUBT * narrowness)
