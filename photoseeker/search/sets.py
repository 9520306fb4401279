"""Sets of photos, each photo with a probability."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from photoseeker.events.clock import Mask, Rows
from photoseeker.library.index.vectors import Floats
from photoseeker.library.user.records import Profile
from photoseeker.search.findings import Finding
from photoseeker.web.lookup import Lookup

Probabilities = NDArray[np.float64]
SURE = 0.5


def _no_rows() -> Rows:
    return np.empty(0, np.intp)


@dataclass(frozen=True, eq=False)
class Outside:
    """A photo that the user attached, which need not be in the library."""

    path: Path
    vectors: Floats
    region: tuple[float, ...] = ()


@dataclass(frozen=True)
class Referent:
    """Who or what a clue picks out in the photo of that row, and who else is there to choose.

    `people` are those whom a face may belong to, and none for anything else.
    """

    row: int
    box: tuple[float, ...]
    others: tuple[tuple[float, ...], ...] = ()
    people: tuple[Profile, ...] = ()


@dataclass(frozen=True, eq=False)
class PhotoSet:
    """`rows` ascend, so they are in time order. `maybe` lies just under the cut, best first.

    `evidence` is the chance that the set should hold anything; rival readings compete on it.
    `days` are dates that it stands for even with no photo, so that the day after can be found.
    `clues` are the anchor's photos that led to it. `note` is a caveat for the user.
    `finding` answers in words, and the photos that were `examined` may have been read for it.
    `people` are those whom the finding or the look-up tells of. A set `is_doubtful` if it may
    well hold only look-alikes.
    """

    rows: Rows = field(default_factory=_no_rows)
    probability: Probabilities = field(default_factory=lambda: np.empty(0))
    maybe: Rows = field(default_factory=_no_rows)
    evidence: float = 0.0
    outside: Outside | None = None
    lookup: Lookup | None = None
    days: tuple[int, ...] = ()
    clues: Rows = field(default_factory=_no_rows)
    note: str = ""
    finding: Finding | None = None
    people: tuple[Profile, ...] = ()
    referent: Referent | None = None
    examined: Rows = field(default_factory=_no_rows)
    is_doubtful: bool = False

    @classmethod
    def certain(cls, rows: Rows) -> "PhotoSet":
        return cls(rows, np.ones(len(rows)), evidence=float(len(rows) > 0))

    def __len__(self) -> int:
        return len(self.rows)

    def ranked(self) -> Rows:
        return self.rows[np.argsort(-self.probability, kind="stable")]

    def convincing(self) -> Rows:
        """For counting and ordering, where one stray would change the answer."""
        return self.rows[self.probability >= min(SURE, self.probability.max(initial=0))]

    def narrowed_to(self, rows: Rows) -> "PhotoSet":
        """Its other photos become the first near misses."""
        kept = np.isin(self.rows, rows)
        dropped = self.ranked()[~np.isin(self.ranked(), rows)]
        maybe = np.concatenate([dropped, self.maybe])
        return replace(self, rows=self.rows[kept], probability=self.probability[kept], maybe=maybe)

    def keep(self, wanted: Mask) -> "PhotoSet":
        """`wanted` has an entry for every photo of the catalog."""
        kept = wanted[self.rows]
        probability = self.probability[kept]
        evidence = min(self.evidence, float(probability.max(initial=0)))
        return PhotoSet(self.rows[kept], probability, self.maybe[wanted[self.maybe]], evidence)

    def spread(self, size: int) -> Probabilities:
        full = np.zeros(size)
        full[self.rows] = self.probability
        return full

    def mask(self, size: int) -> Mask:
        full = np.zeros(size, bool)
        full[self.rows] = True
        return full


def combine(
    op: Literal["union", "intersection", "difference"], a: PhotoSet, b: PhotoSet, size: int
) -> PhotoSet:
    in_a, in_b = a.mask(size), b.mask(size)
    if op == "difference":
        return a.keep(~in_b)
    is_union = op == "union"
    rows = np.flatnonzero(in_a | in_b if is_union else in_a & in_b)
    probability = (np.maximum if is_union else np.minimum)(a.spread(size), b.spread(size))[rows]
    if is_union:
        near = np.concatenate([a.maybe, b.maybe])
        near = near[np.sort(np.unique(near, return_index=True)[1])]
        maybe = near[~(in_a | in_b)[near]]
    else:
        maybe = np.concatenate([a.maybe[in_b[a.maybe]], b.maybe[in_a[b.maybe]]])
    return PhotoSet(rows, probability, maybe, float(probability.max(initial=0)))


class LazySets(Mapping[str, PhotoSet]):
    """Named sets that are made only when a step reads them, since most never are."""

    def __init__(self, makers: Mapping[str, Callable[[], PhotoSet]]) -> None:
        self._makers = makers
        self._made = dict[str, PhotoSet]()

    def __getitem__(self, name: str) -> PhotoSet:
        if name not in self._made:
            self._made[name] = self._makers[name]()
        return self._made[name]

    def __contains__(self, name: object) -> bool:
        return name in self._makers

    def __iter__(self) -> Iterator[str]:
        return iter(self._makers)

    def __len__(self) -> int:
        return len(self._makers)
