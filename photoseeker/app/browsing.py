"""What the window shows about photos, as plain data."""

import io
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from photoseeker.app.engine import Engine
from photoseeker.app.views import MapData, PhotoDetails, Shown
from photoseeker.cooperation import aside
from photoseeker.errors import PhotoSeekerError
from photoseeker.events.clock import Rows, date_of
from photoseeker.library.catalog import Catalog
from photoseeker.library.originals import load_picture, original_path
from photoseeker.search import describe
from photoseeker.search.text.signs import matching_boxes
from photoseeker.wording import long_date

BURST_SECONDS, SHORTEST_BURST, LONGEST_STACK, MOST_SHOTS_A_SECOND = 2, 3, 100, 30
VIEWER_SIDE = 3200


def _is_burst(catalog: Catalog, rows: Rows) -> bool:
    """A batch of scans shares one time too, but names no camera or outruns any."""
    seconds = int(np.ptp(catalog.taken[rows])) + 1
    cameras = {catalog.cameras[row] for row in rows.tolist()}
    is_stamped = len(rows) > MOST_SHOTS_A_SECOND * seconds or (seconds == 1 and cameras == {""})
    return len(cameras) == 1 and not is_stamped


def shown(catalog: Catalog, rows: Rows) -> Shown:
    ids, stacks = catalog.ids_of(rows), dict[str, int]()
    timed = catalog.hour_is_known[rows] & ~catalog.is_guess[rows]
    follows = (np.abs(np.diff(catalog.taken[rows])) <= BURST_SECONDS) & timed[1:] & timed[:-1]
    for start, end in pairwise([0, *(np.flatnonzero(~follows) + 1).tolist(), len(rows)]):
        if end - start >= SHORTEST_BURST and _is_burst(catalog, rows[start:end]):
            firsts = range(start, end - SHORTEST_BURST + 1, LONGEST_STACK)
            stacks |= {ids[first]: min(LONGEST_STACK, end - first) for first in firsts}
    return Shown(ids, stacks)


def row_of(catalog: Catalog, photo_id: str) -> int:
    if photo_id not in catalog.row_of:
        raise PhotoSeekerError("That photo is no longer in the library.")
    return catalog.row_of[photo_id]


class Browser:
    """An id may be one from before an edit."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self._library = engine, engine.library

    def current_ids(self, ids: Sequence[str]) -> tuple[str, ...]:
        catalog = self._engine.catalog()
        return catalog.ids_of(catalog.rows(ids))

    def everything(self) -> Shown:
        """Newest first, and the undated last."""
        catalog = self._engine.catalog()
        return shown(catalog, np.lexsort((-catalog.taken, catalog.is_guess)))

    def details(self, photo_id: str) -> PhotoDetails:
        catalog = self._engine.catalog()
        row = row_of(catalog, photo_id)
        taken, original = catalog.time(row), original_path(self._library, catalog.ids[row])
        clock = f", {taken:%H:%M}" if catalog.hour_is_known[row] else ""
        remark = ""
        if catalog.is_guess[row]:
            remark = " (a guess from the file's date)"
        elif (day := date_of(catalog.day[row])) != taken.date():
            remark = f" (the night of {long_date(day, with_year=False)})"
        lines = (
            f"{long_date(taken.date())}{clock}{remark}",
            describe.where(catalog, np.array([row])),
            catalog.cameras[row],
            catalog.captions[row],
            ", ".join(catalog.keywords(row)),
            "★" * catalog.rating[row],
            "" if original else "The original is offline; this is its thumbnail.",
        )
        path = str(original or catalog.paths[row])
        return PhotoDetails(
            catalog.ids[row], path, path if original else None, taken, tuple(filter(None, lines))
        )

    def picture(self, photo_id: str) -> bytes:
        """A JPEG, or nothing."""
        encoded = io.BytesIO()
        for current in self.current_ids([photo_id]):
            if image := load_picture(self._library, current, VIEWER_SIDE):
                with aside():
                    image.save(encoded, "JPEG", quality=92)
        return encoded.getvalue()

    def highlights(self, photo_id: str, phrase: str) -> list[tuple[float, ...]]:
        return matching_boxes(phrase, self._library.index.words.lines(photo_id)) if phrase else []

    def paths(self, ids: Sequence[str]) -> list[str]:
        """Of those that are at hand."""
        found = (original_path(self._library, key) for key in self.current_ids(ids))
        return [str(path) for path in found if path]

    def map(self, ids: Sequence[str]) -> MapData:
        catalog = self._engine.catalog()
        points = catalog.position[catalog.rows(ids)]
        points = np.unique(points[np.isfinite(points[:, 0])].round(3), axis=0)
        if not len(points):
            return MapData((), ())
        margin = max(0.5, float(np.ptp(points, axis=0).max()))
        (south, west), (north, east) = points.min(axis=0) - margin, points.max(axis=0) + margin
        towns = self._engine.gazetteer.towns_within(south, north, west - margin, east + margin)
        return MapData(tuple((lon, lat) for lat, lon in points.tolist()), tuple(towns))
