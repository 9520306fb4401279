"""Changes to photos that are made by a menu or a command, and not typed in the chat."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import numpy as np

from photoseeker.agent.tidying import carry_out, place_called
from photoseeker.app.engine import Engine
from photoseeker.app.views import HomeEntry
from photoseeker.errors import PhotoSeekerError
from photoseeker.library import details
from photoseeker.library.user.command import Command
from photoseeker.library.user.records import Home, Location
from photoseeker.photos.track import read_track
from photoseeker.search import describe
from photoseeker.search.conditions.condition import none_called
from photoseeker.wording import long_date, quoted

ALWAYS = date.min.isoformat()


class TidyingService:
    """Each change returns its words, or nothing if it changed nothing."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._user = engine.library.user

    def tidy(self, command: Command, ids: Sequence[str]) -> str:
        return carry_out(command, ids, self._engine.context())

    def turns(self) -> dict[str, int]:
        """Of the photos that are to be shown turned."""
        shown = self._engine.catalog()
        turns: dict[str, int] = {}
        for catalog in [shown, self._engine.hidden_catalog()] if shown.hidden else [shown]:
            rows = np.flatnonzero(catalog.turns)
            turns |= zip(catalog.ids_of(rows), catalog.turns[rows].tolist(), strict=True)
        return turns

    def of_camera(self, name: str) -> tuple[str, ...]:
        catalog = self._engine.catalog()
        rows = np.flatnonzero([name.lower() in camera.lower() for camera in catalog.cameras])
        if not len(rows):
            raise PhotoSeekerError(none_called("camera", name, set(catalog.cameras) - {""}))
        return catalog.ids_of(rows)

    def follow_track(self, path: Path, ids: Sequence[str], minutes_ahead: float = 0) -> str:
        """Places those that have no position. The camera's clock may have been `minutes_ahead`."""
        track, catalog = read_track(path), self._engine.catalog()
        rows = catalog.rows(ids)
        is_timed = catalog.hour_is_known[rows] & ~catalog.lacks_day[rows]
        places = {}
        for row in rows[is_timed & np.isnan(catalog.recorded[rows, 0])].tolist():
            taken, offset = catalog.time(row), float(catalog.offset_minutes[row])
            if point := track.at(taken - timedelta(minutes=minutes_ahead), offset):
                places[row] = Location(*point)
        if not places:
            raise PhotoSeekerError(
                f"No photo without a position was taken during that track, {track.when}. "
                "Was the camera's clock wrong?"
            )
        rows = np.array(list(places), np.intp)
        details.change(catalog, self._user, rows, lambda old, row: replace(old, place=places[row]))
        return f"Placed {describe.how_many(catalog, rows)} along {quoted(path.name)}"

    def homes(self) -> list[HomeEntry]:
        homes = sorted(self._user.homes.all().items())
        return [HomeEntry("" if since == ALWAYS else since, home.name) for since, home in homes]

    def set_home(self, name: str, since: date | None) -> str:
        """With no name, that home is forgotten. With no day, it holds from the start."""
        key, when = (since.isoformat(), f" from {long_date(since)}") if since else (ALWAYS, "")
        if not name.strip():
            was_set = self._user.homes.get(key)
            self._user.homes.save({key: None})
            return f"Forgot your home{when}" if was_set else ""
        place = place_called(name, self._engine.context())
        if place.lat is None or place.lon is None:
            raise PhotoSeekerError(f"{place.label} is too large for a home; name a town.")
        self._user.homes.save({key: Home(place.lat, place.lon, place.label)})
        return f"Made {place.label} your home{when}"
