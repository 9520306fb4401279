"""Stars and favourites: what the files say, under the user's own word."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from photoseeker.events.clock import Mask, Numbers, Rows
from photoseeker.library.catalog import Catalog
from photoseeker.library.user.records import Liking
from photoseeker.library.user.store import UserData


@dataclass(frozen=True, eq=False)
class Likings:
    stars: Numbers
    is_favourite: Mask

    @property
    def weight(self) -> Numbers:
        """From -3 to 10. An unrated photo is 0, between two stars and three."""
        return np.asarray(np.where(self.stars, 2 * self.stars - 5, 0) + 5 * self.is_favourite)


def _given(liking: Liking) -> dict[str, Any]:
    return {name: value for name, value in vars(liking).items() if value is not None}


def over(old: Liking, new: Liking) -> Liking:
    return replace(old, **_given(new))


def _by_row(catalog: Catalog, user: UserData) -> dict[int, Liking]:
    """A liking passes to the photo's edit or twin, under what that has of its own."""
    notes, found = user.likings.all(), dict[int, Liking]()
    rows = {key: catalog.row_of[key] for key in notes if key in catalog.row_of}
    for key in sorted(rows, key=lambda k: catalog.ids[rows[k]] == k):
        found[rows[key]] = over(found.get(rows[key], Liking()), notes[key])
    return found


def likings(catalog: Catalog, user: UserData) -> Likings:
    stars = catalog.rating.copy()
    is_favourite = catalog.is_favourite.copy()
    for row, liking in _by_row(catalog, user).items():
        if liking.stars is not None:
            stars[row] = liking.stars
        if liking.is_favourite is not None:
            is_favourite[row] = liking.is_favourite
    return Likings(stars, is_favourite)


def cover(catalog: Catalog, rows: Rows, weight: Numbers) -> str:
    """The photo that stands for those: the best liked, or the middle one. Never an archived one."""
    if not len(rows := rows[~catalog.is_archived[rows]]):
        return ""
    best = weight[rows].argmax() if weight[rows].max() > 0 else len(rows) // 2
    return catalog.ids[int(rows[best])]


def like(catalog: Catalog, user: UserData, ids: Sequence[str], change: Liking) -> Rows:
    """What `change` leaves as None stays as it is. Returns the rows that were otherwise before."""
    known = _by_row(catalog, user)
    rows, before = catalog.rows(ids), likings(catalog, user)
    notes = {catalog.ids[r]: over(known.get(r, Liking()), change) for r in rows.tolist()}
    user.likings.save(notes)
    differs = [getattr(before, name)[rows] != value for name, value in _given(change).items()]
    return np.asarray(rows[np.any(differs, axis=0)])
