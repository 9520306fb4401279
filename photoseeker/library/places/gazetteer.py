"""Offline place names, both ways."""

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from photoseeker.child import ChildDied
from photoseeker.errors import PhotoSeekerError
from photoseeker.library.database import Damaged, Database, Unwritable
from photoseeker.library.places import geonames
from photoseeker.paths import replacing
from photoseeker.photos.coordinates import distance_km
from photoseeker.remote import Remote

SEARCH_DEGREES = (0.25, 1.0, 4.0)
NEAR_KM = 5
ONE_SLIP_LETTERS, TWO_SLIP_LETTERS, CITY_PEOPLE = 5, 8, 100_000


@dataclass(frozen=True)
class Address:
    town: str = ""
    county: str = ""
    region: str = ""
    country: str = ""
    label: str = ""

    @property
    def country_name(self) -> str:
        return self.label.rpartition(", ")[2]


@dataclass(frozen=True)
class Place:
    """One meaning of a name. `kind` is the Address field that `name` is compared with."""

    kind: str
    name: str
    country: str
    is_main_name: bool = True
    region: str = ""
    lat: float = math.nan
    lon: float = math.nan
    population: int = 0

    @property
    def radius_km(self) -> float:
        return town_radius_km(self.population)


def town_radius_km(population: int) -> float:
    """About 5 km for 50,000 people and 12 km for a million."""
    return float(1.5 + 0.06 * population**0.37)


def _built(path: Path) -> Path:
    was_there = path.exists()
    try:
        with replacing(path) as scratch:
            geonames.build(scratch)
    except PermissionError:  # On Windows, if another process built it first and has it open.
        if was_there or not path.exists():
            raise
    return path


class Gazetteer:
    """Its database is built in `folder` on first use, and again if it is damaged."""

    def __init__(self, folder: Path) -> None:
        self._db = Database(folder / "places-1.sqlite", ())
        self._addresses: dict[tuple[float, float], Address] = {}
        self._well_known: list[str] = []
        self._builder: Remote | None = None
        self._spare_folder: TemporaryDirectory[str] | None = None

    def _build(self) -> None:
        """In a child, where it holds up nothing else and outlasts a cancelled question."""
        builder = self._builder = self._builder or Remote(_built, self._db.path)
        try:
            builder.call("exists")
        except (OSError, Unwritable, ChildDied):
            self._builder = None
            builder.close()
            if self._spare_folder:
                raise PhotoSeekerError("There is no room to prepare the place names.") from None
            self._spare_folder = TemporaryDirectory()
            self._db = Database(Path(self._spare_folder.name, self._db.path.name), ())
            return self._build()
        self._builder = None
        return builder.close()

    def _rows(self, query: str, *values: object) -> list[Any]:
        if self._db.path.exists():
            try:
                self._db.follow()
                return self._db.rows(query, *values)
            except Damaged:
                with suppress(OSError):
                    self._db.set_aside()
        self._db.close()
        self._build()
        return self._db.rows(query, *values)

    def close(self) -> None:
        self._db.close()
        if self._builder:
            self._builder.close()

    def address(self, lat: float, lon: float) -> Address:
        cell = (round(lat, 2), round(lon, 2))
        if cell not in self._addresses:
            self._addresses[cell] = self._look_up(*cell)
        return self._addresses[cell]

    def _look_up(self, lat: float, lon: float) -> Address:
        for reach in SEARCH_DEGREES:
            across = reach / max(0.05, math.cos(math.radians(lat)))
            towns = self._rows(
                "SELECT towns.name, county, region, country, countries.name, lat, lon, population"
                " FROM towns JOIN countries ON code = country WHERE lat BETWEEN ? AND ?"
                " AND abs(lon - ?) NOT BETWEEN ? AND ?",
                *(lat - reach, lat + reach, lon, across, 360 - across),
            )
            if towns:
                break
        else:
            return Address()
        distances = distance_km(lat, lon, [t[5] for t in towns], [t[6] for t in towns])
        nearest = towns[int(np.argmin(distances))]
        # The nearest town is often a suburb; people name the city around it.
        around = [
            town
            for town, distance in zip(towns, distances, strict=True)
            if town[1:4] == nearest[1:4] or (not town[1] and town[2:4] == nearest[2:4])
            if distance <= town_radius_km(town[7])
        ]
        name = max(around, key=lambda town: town[7], default=nearest)[0]
        _, county, region, country, country_name = nearest[:5]
        near = "" if around or distances.min() <= NEAR_KM else "near "
        return Address(name, county, region, country, f"{near}{name}, {country_name}")

    def towns_within(
        self, south: float, north: float, west: float, east: float, most: int
    ) -> list[tuple[float, float, str]]:
        """Latitude, longitude and name, largest first."""
        return self._rows(
            "SELECT lat, lon, name FROM towns WHERE lat BETWEEN ? AND ? AND lon BETWEEN ? AND ?"
            " ORDER BY population DESC LIMIT ?",
            *(south, north, west, east, most),
        )

    def name_like(self, typed: str, visited: Iterable[str] = ()) -> str:
        """The visited place, or else the country, region or city, that is a slip away; or ""."""
        key = geonames.bare_key(typed)
        slips = (len(key) >= ONE_SLIP_LETTERS) + (len(key) >= TWO_SLIP_LETTERS)
        self._well_known = self._well_known or [
            name
            for (name,) in self._rows(
                "SELECT names.name FROM names"
                " LEFT JOIN towns ON kind = 'town' AND towns.id = target"
                " WHERE is_main AND (kind IN ('country', 'region') OR population >= ?)"
                " ORDER BY kind = 'country' DESC, population DESC",
                CITY_PEOPLE,
            )
        ]
        for names, most in (
            (list(map(geonames.bare_key, visited)), slips),
            (self._well_known, min(slips, 1)),
        ):
            if close := process.extractOne(key, names, scorer=OSA.distance, score_cutoff=most):
                return close[0]
        return ""

    def lies_in(self, inner: str, outer: str) -> bool:
        """Whether some place of the first name is in a country or region of the second."""
        return any(
            a.country == b.country
            and (b.kind == "country" or (b.kind, b.name) == ("region", a.region))
            for a in self.places(inner)
            for b in self.places(outer)
        )

    def places(self, name: str) -> list[Place]:
        """Every country, region, county and town that goes by this name."""
        rows = self._rows(
            "SELECT kind, coalesce(towns.name, target), names.country, is_main, region, lat, lon,"
            " population FROM names LEFT JOIN towns ON kind = 'town' AND towns.id = target"
            " WHERE names.name = ?",
            geonames.bare_key(name),
        )
        return [
            Place(kind, target, country, bool(is_main), *(town if kind == "town" else ()))
            for kind, target, country, is_main, *town in rows
        ]
