"""The vision model's yes or no on photos, inside a budget, and what each verdict is worth."""

import hashlib
import math
import time
from collections.abc import Callable, Mapping
from typing import Literal

import numpy as np

from photoseeker.events.clock import Rows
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
from photoseeker.search.scoring.reliability import Reliability
from photoseeker.search.sets import Probabilities
from photoseeker.search.text.english import is_foreign_phrase

QUESTION = "Is there {} in the image?\nAnswer yes or no."
ASKING, REPLY_TOKENS = "{}\nGive a very brief answer.", 30
Share = Literal["anchor", "cut"]
ANCHOR_SHARE, MOST_CHECKS = 0.4, 30
# The chances at which a photo surely shows its subject, and surely does not.
SURELY, SURELY_NOT = 0.9, 0.015
# How many of each a search tries the model on, until it is believed and then.
FIRST_TRIALS, LATER_TRIALS = 5, 1
# People mark what an answer got wrong, so marks are a harsher sample than they are a sure one.
MARKED, MARKS_TRIED = 0.9, 6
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
        self._reliability: dict[str, Reliability] = {}

    def _identity(self, statement: str) -> str:
        """A model that reads only English guesses at the rest, so those are tried apart."""
        return self._model.info.identity + ("|foreign" if is_foreign_phrase(statement) else "")

    def reliability(self, statement: str = "") -> Reliability:
        """As this library has found the model to be, over all questions in such a language."""
        if (identity := self._identity(statement)) not in self._reliability:
            self._reliability[identity] = Reliability.of(self._library.cache.trials(identity))
        return self._reliability[identity]

    @property
    def is_large(self) -> bool:
        """Its own words can be taken over the search model's choice."""
        return self._model.info.can_plan and not self.reliability().is_poor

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
        return self._identity(statement), QUESTION.format(statement) + (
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

    def _second(self, row: int, statement: str) -> float:
        return self._moment_of(row, statement) if self._catalog.is_video[row] else 0

    def has_seen(self, row: int, statement: str) -> bool:
        return self._catalog.ids[row] in self._verdicts(statement, self._second(row, statement))

    def verdict(self, row: int, statement: str, share: Share = "cut") -> float | None:
        """The logit of yes over no: NaN if there is none to be had, None if there is no time."""
        photo_id, second = self._catalog.ids[row], self._second(row, statement)
        if not self.has_seen(row, statement):
            allowed = self._seconds * (ANCHOR_SHARE if share == "anchor" else 1)
            if self._spent + self._last >= allowed or self.checked >= MOST_CHECKS:
                self.ran_out = True
                return None
            self._on_check(statement)
            self._model.load()  # Only now does a server tell which model it is.
            if photo_id not in (known := self._verdicts(statement, second)):
                known[photo_id] = self._look(row, statement, second)
        return self._verdicts(statement, second)[photo_id]

    def _try_on(self, row: int, statement: str, chance: float) -> None:
        if self.verdict(row, statement) is not None:
            key = self._key(statement, self._second(row, statement))
            self._library.cache.save_trial(*key, self._catalog.ids[row], chance)
            self._reliability.clear()

    def try_out(
        self, statement: str, rows: Rows, chances: Probabilities, marks: Mapping[int, bool]
    ) -> None:
        """Learns how far to believe the model, from photos that are marked or nearly certain.

        Those nearest to the doubtful ones are taken, since any model gets the easy ones right.
        """
        for row, is_right in list(marks.items())[-MARKS_TRIED:]:
            self._try_on(row, statement, MARKED if is_right else 1 - MARKED)
        order = np.argsort(-chances, kind="stable")
        order = order[~np.isin(rows[order], list(marks))]
        sure = order[chances[order] >= SURELY][::-1], order[chances[order] <= SURELY_NOT]
        for turn in range(FIRST_TRIALS):
            known = self.reliability(statement)
            if known.is_poor or (known.is_believed and turn >= LATER_TRIALS):
                return
            for position in (side[turn] for side in sure if turn < len(side)):
                self._try_on(int(rows[position]), statement, float(chances[position]))
