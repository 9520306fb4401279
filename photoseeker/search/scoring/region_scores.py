"""One text against the parts of photos. Regions are read from disk only for the photos in play."""

from collections import defaultdict
from collections.abc import Callable, Iterator

import numpy as np

from photoseeker.cooperation import checkpoint
from photoseeker.events.clock import Rows
from photoseeker.library.index import vectors
from photoseeker.library.index.vectors import Floats
from photoseeker.search.scoring.normalisation import Usual, leading

# Gives the codes of those slots that have one.
ReadCodes = Callable[[Rows], dict[int, bytes]]
# One region alone is too often a fluke. A scene is in about a third of them, or more.
BEST_REGIONS, BROAD_REGIONS = 2, 15
READ_AT_ONCE, SAMPLE = 250, 300
USUAL = Usual(median=1.5, spread=0.85, highest_median=3.0)
# Past this many photos, reading goes on only while it still turns up clear matches.
SHORTLIST, FURTHER, CLEAR_MATCH, LEAST_CLEAR_MATCHES = 4000, 1000, 4.0, 5


def _batches(read: ReadCodes, slots: Rows) -> Iterator[tuple[list[int], list[bytes]]]:
    """The positions of the slots that have regions, and their codes."""
    for start in range(0, len(slots), READ_AT_ONCE):
        checkpoint()
        codes = read(some := slots[start : start + READ_AT_ONCE])
        if found := {start + n: codes[s] for n, s in enumerate(some.tolist()) if s in codes}:
            yield list(found), list(found.values())


def read_cells(read: ReadCodes, slots: Rows, vector: Floats) -> tuple[Rows, Floats]:
    """The positions of the slots that have regions, and each of their cells' products."""
    cells = np.full((len(slots), vectors.CELLS), np.nan, np.float32)
    for found, codes in _batches(read, slots):
        cells[found] = vectors.products(codes, vector)
    positions = np.flatnonzero(~np.isnan(cells[:, 0]))
    return positions, cells[positions]


def best_cells(cells: Floats, count: int = BEST_REGIONS) -> Floats:
    """For each photo, the mean of its best regions."""
    return np.asarray(np.sort(cells)[:, -count:].mean(axis=1))


class RegionScores:
    """Scores are in bank deviations. `whole` ranks every slot by its whole photo.

    `judge` gives some more figures for each photo, from the mean vector of its best regions.
    """

    def __init__(
        self,
        vector: Floats,
        read: ReadCodes,
        whole: Floats,
        judge: Callable[[Floats], dict[str, Floats]],
    ) -> None:
        self._judge = judge
        self._figures = defaultdict[str, Floats](lambda: np.zeros(len(whole), np.float32))
        self._vector = vector
        self._read = read
        self._whole = whole
        self._scores: Floats = np.full((2, len(whole)), np.nan, np.float32)
        self._is_read = np.zeros(len(whole), bool)
        sample = self._of(np.arange(0, len(whole), 1 + len(whole) // SAMPLE))[0]
        sample = sample[~np.isnan(sample)]
        self._centre, self._spread = (
            USUAL.in_library(sample) if len(sample) else (USUAL.median, USUAL.spread)
        )

    def _of(self, slots: Rows) -> Floats:
        """The best regions' score, and a broad part's. NaN for a photo that has no regions yet."""
        unread = slots[~self._is_read[slots]]
        for found, codes in _batches(self._read, unread):
            cells = vectors.products(codes, self._vector)
            self._scores[:, unread[found]] = best_cells(cells), best_cells(cells, BROAD_REGIONS)
            best = np.argsort(cells)[:, -BEST_REGIONS:]
            looks = vectors.mean_of_cells(codes, best, len(self._vector))
            for name, values in self._judge(looks).items():
                self._figures[name][unread[found]] = values
        self._is_read[unread] = True
        return self._scores[:, slots]

    def broad(self, slots: Rows) -> Floats:
        return np.asarray(self._of(slots)[1])

    def figures(self, slots: Rows) -> dict[str, Floats]:
        """Of slots that have been read."""
        return {name: values[slots] for name, values in self._figures.items()}

    def among_photos(self, scores: Floats) -> Floats:
        return (scores - self._centre) / self._spread

    def best(self, slots: Rows, wants_all: bool = True) -> Floats:
        """NaN for a photo without regions, or too far down a large scope to be read.

        Unless it `wants_all` matches, only the shortlist is read, however many there are.
        """
        if len(slots) <= SHORTLIST:
            return np.asarray(self._of(slots)[0])
        order = leading(self._whole[slots], len(slots) if wants_all else SHORTLIST)
        found = np.full(len(slots), np.nan, np.float32)
        for start in range(0, len(order), FURTHER):
            some = order[start : start + FURTHER]
            found[some] = self._of(slots[some])[0]
            clear = self.among_photos(found[some]) >= CLEAR_MATCH
            if start + FURTHER >= SHORTLIST and clear.sum() < LEAST_CLEAR_MATCHES:
                break
        return found

    def cells(self, slot: int) -> Floats | None:
        return next(iter(read_cells(self._read, np.array([slot]), self._vector)[1]), None)
