"""Picking the best photos one by one, each for its quality and for what it adds to those before."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from photoseeker.cooperation import checkpoint
from photoseeker.errors import PhotoSeekerError
from photoseeker.events.clock import Mask, Rows
from photoseeker.library.catalog import Catalog
from photoseeker.library.index.vectors import Floats
from photoseeker.library.likings import likings
from photoseeker.search.bursts import bursts
from photoseeker.search.context import Context
from photoseeker.search.quality_score import quality_score
from photoseeker.search.sets import PhotoSet

Scores = NDArray[np.float64]
# Of a larger set, only so many are measured: the liked ones, and others from all over it.
MOST_CONSIDERED = 2000
DOUBT_COST, SAME_SUBJECT_COST, SAME_DAY_COST, SAME_STOP_COST = 3.0, 3.5, 1.0, 0.5
APPEAL_WORTH, INTEREST_WORTH, MOST_INTEREST = 0.4, 0.5, 8
# Cosines: between the photos' own vectors, and after what the library shares is taken out.
NEAR_DUPLICATE, RELATED = 0.95, 0.25
NEAR_DUPLICATE_COST, SAME_PICTURE_BITS = 100.0, 6
# Where there is room for every day, a day's first pick is worth so much more.
NEW_DAY_WORTH = 2.0
KEEPSAKES = ("a beautiful, well composed photograph", "a happy photo of family or friends")
THROWAWAYS = ("a dull, accidental snapshot", "a receipt, label, document or information board")


def without_archived(source: PhotoSet, catalog: Catalog) -> PhotoSet:
    """What picks are made from."""
    return source.keep(~catalog.is_archived) if catalog.is_archived.any() else source


def _considered(source: PhotoSet, most: int, context: Context) -> Rows:
    source = without_archived(source, context.catalog)
    if len(source) <= most:
        return source.rows
    weight = likings(context.catalog, context.library.user).weight[source.rows]
    liked = np.argsort(-weight, kind="stable")[: min(most, np.count_nonzero(weight > 0))]
    return source.rows[np.union1d(liked, np.linspace(0, len(source) - 1, most).astype(np.intp))]


def appeal(rows: Rows, context: Context) -> Scores:
    """How much each looks like a keepsake. It is zero for a photo not yet looked at."""
    with suppress(PhotoSeekerError):  # The search model has not arrived.
        scorer = context.get_scorer()
        if (is_seen := scorer.slots[rows] >= 0).any():
            good, bad = (
                np.max([scorer.scores(text).among_subjects for text in texts], axis=0)
                for texts in (KEEPSAKES, THROWAWAYS)
            )
            return np.where(is_seen, (good - bad)[scorer.slots[rows]], 0).clip(-4, 2)
    return np.zeros(len(rows))


def _looks(rows: Rows, context: Context) -> tuple[Floats, Floats]:
    """Own vectors, and distinctive ones. Both are zero for a photo not yet looked at."""
    with suppress(PhotoSeekerError):  # The search model has not arrived.
        scorer = context.get_scorer()
        if (is_seen := scorer.slots[rows] >= 0).any():
            whole, apart = np.zeros((2, len(rows), scorer.vectors.matrix.shape[1]), np.float32)
            whole[is_seen] = scorer.photo_vectors(rows[is_seen])
            apart[is_seen] = scorer.distinctive_vectors(rows[is_seen])
            return whole, apart
    nothing = np.zeros((len(rows), 1), np.float32)
    return nothing, nothing


def _interest(looks: Floats) -> Scores:
    """What was photographed again and again mattered. Variety alone would favour the oddities."""
    sample = looks[:: 1 + len(looks) // MOST_CONSIDERED]
    alike = ((looks @ sample.T - RELATED) / (1 - RELATED)).clip(min=0).sum(axis=1)
    return np.asarray(np.log(alike.clip(1, MOST_INTEREST)), float)


class BestPicker:
    """Works on positions in `rows`. `already_picked` are rows that are already picked.

    It measures at most its `share` of the photos that one question may.
    """

    def __init__(
        self,
        source: PhotoSet,
        wanted: int,
        context: Context,
        already_picked: Sequence[int] = (),
        share: float = 1.0,
    ) -> None:
        catalog, library = context.catalog, context.library
        considered = _considered(source, max(round(share * MOST_CONSIDERED), 2 * wanted), context)
        self.rows = rows = np.union1d(considered, np.array(already_picked, np.intp))
        self._own, self._apart = _looks(rows, context)
        doubt = 1 - source.spread(len(catalog))[rows]
        self._quality = quality_score(rows, catalog, library) - DOUBT_COST * doubt
        self._quality += APPEAL_WORTH * appeal(rows, context)
        self._quality += INTEREST_WORTH * _interest(self._apart)
        known = library.qualities.of(())
        prints = [known[key].fingerprint if key in known else 0 for key in catalog.ids_of(rows)]
        self._prints = np.array(prints, np.int64).view(np.uint64)
        self._burst = np.arange(len(rows))
        for burst in bursts(catalog, rows, shortest=2):
            self._burst[burst] = burst.start
        self._days = catalog.day[rows]
        self._stops = catalog.stop[rows]
        _, day_of, sizes = np.unique(self._days, return_inverse=True, return_counts=True)
        # A full day earns more picks than a quiet one, but not in proportion.
        self._day_share = np.maximum(1, wanted * sizes**0.5 / (sizes**0.5).sum())[day_of]
        self._new_day_worth = NEW_DAY_WORTH if wanted >= len(sizes) else 0.0
        self._crowding, self._likeness = np.zeros((2, len(rows)))
        self._is_twin: Mask = np.zeros(len(rows), bool)
        self._is_picked: Mask = np.zeros(len(rows), bool)

    def _take(self, n: int) -> None:
        self._is_picked[n] = True
        self._likeness = np.maximum(self._likeness, self._apart @ self._apart[n])
        self._crowding += SAME_DAY_COST * (self._days == self._days[n]) / self._day_share
        self._crowding += SAME_STOP_COST * (self._stops == self._stops[n]) / self._day_share
        self._is_twin |= self._burst == self._burst[n]
        self._is_twin |= self._own @ self._own[n] >= NEAR_DUPLICATE
        if self._prints[n]:
            self._is_twin |= np.bitwise_count(self._prints ^ self._prints[n]) <= SAME_PICTURE_BITS

    def _gains(self) -> Scores:
        repeats = SAME_SUBJECT_COST * (self._likeness - RELATED).clip(min=0)
        gains = self._quality - self._crowding - repeats - NEAR_DUPLICATE_COST * self._is_twin
        gains += self._new_day_worth * (self._crowding == 0)
        return np.where(self._is_picked, -np.inf, gains)

    def keep(self, picked: Sequence[int]) -> None:
        for n in np.searchsorted(self.rows, picked):
            self._take(int(n))

    def pick(self, count: int) -> tuple[Rows, int]:
        """Fills up to that many, and says how many had to be near-duplicates of others."""
        twins = 0
        for _ in range(min(count, len(self.rows)) - int(self._is_picked.sum())):
            checkpoint()
            twins += int(self._is_twin[best := int(self._gains().argmax())])
            self._take(best)
        return self.rows[self._is_picked], twins

    def runners_up(self, picked: Sequence[int], count: int, leaving: int | None = None) -> Rows:
        """Best first. For one that is `leaving`, those of its own time and subject lead."""
        self.keep([row for row in picked if row != leaving])
        nearness = np.zeros(len(self.rows))
        found = list[int]()
        if leaving is not None:
            self._is_picked[position := int(np.searchsorted(self.rows, leaving))] = True
            nearness = (self._days == self._days[position]) + self._apart @ self._apart[position]
        while len(found) < count and not self._is_picked.all():
            found.append(int((self._gains() + nearness).argmax()))
            self._take(found[-1])
        return self.rows[np.array(found, np.intp)]
