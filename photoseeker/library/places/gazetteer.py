"""Offline place names, both ways: from a point to its address, and from a name to its places."""

import math
from collections.abc import Callable, Iterable, Sequence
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
from photoseeker.library.places import world
from photoseeker.library.places.address import Address, Place
from photoseeker.library.places.landmarks import Landmarks
from photoseeker.library.places.name_keys import bare_key
from photoseeker.paths import replacing
from photoseeker.photos.coordinates import distance_km
from photoseeker.remote import Remote

# In degrees.
UNSURE_EDGE, ANTARCTIC = 0.025, -60
SEARCH_DEGREES = (0.25, 1.0, 4.0)
NEAR_KM, COUNTY_KM = 5, 3
ONE_SLIP_LETTERS, TWO_SLIP_LETTERS, CITY_PEOPLE = 5, 8, 100_000
# A typed town with no country is the one that is this many times larger than its namesakes.
CLEARLY_LARGEST = 4
# A town is a suburb only of one that is this many times larger. Else the nearer gives the name.
SUBURB_RATIO = 4
TOWN_COLUMNS = "towns.name, towns.country, region, county, lat, lon, population"


@dataclass(frozen=True)
class Within:
    """`countries` is empty on the open sea, and has two where they share a zone."""

    countries: tuple[str, ...] = ()
    region: str = ""
    is_near_edge: bool = False


class Borders:
    def __init__(self, rows: Callable[..., list[Any]]) -> None:
        self._rows = rows
        self._countries: dict[str, tuple[str, ...]] = {}
        self._regions: dict[str, list[tuple[str, Any, Any]]] = {}

    def countries_at(self, lat: float, lon: float) -> tuple[str, ...]:
        import tzfpy

        if lat < ANTARCTIC:  # Its stations keep the time of the countries that supply them.
            return ("AQ",)
        if (zone := tzfpy.get_tz(lon, lat)) not in self._countries:
            found = self._rows("SELECT country FROM zones WHERE zone = ?", zone)
            self._countries[zone] = tuple(country for (country,) in found)
        return self._countries[zone]

    def _regions_of(self, country: str) -> list[tuple[str, Any, Any]]:
        """Each name, outline and edge."""
        import shapely

        if country not in self._regions:
            query = "SELECT name, outline FROM shapes WHERE kind = 'region' AND country = ?"
            outlines = [(name, shapely.from_wkb(wkb)) for name, wkb in self._rows(query, country)]
            self._regions[country] = [
                (name, outline, outline.boundary) for name, outline in outlines
            ]
            shapely.prepare([shape for _, *both in self._regions[country] for shape in both])
        return self._regions[country]

    def around(self, lat: float, lon: float) -> Within:
        import shapely

        countries, point = self.countries_at(lat, lon), shapely.Point(lon, lat)
        for country in countries:
            for name, outline, edge in self._regions_of(country):
                if outline.contains(point):
                    is_near_edge = bool(shapely.dwithin(edge, point, UNSURE_EDGE))
                    return Within(countries if is_near_edge else (country,), name, is_near_edge)
        return Within(countries)


def _town(row: Sequence[Any], is_main_name: bool = True) -> Place:
    return Place("town", row[0], row[1], is_main_name, *row[2:])


def _distances(lat: float, lon: float, towns: Sequence[Place]) -> Any:
    return distance_km(lat, lon, [town.lat for town in towns], [town.lon for town in towns])


def _built(path: Path) -> Path:
    was_there = path.exists()
    try:
        with replacing(path) as scratch:
            world.unpack(scratch)
    except PermissionError:  # On Windows, if another process built it first and has it open.
        if was_there or not path.exists():
            raise
    return path


class Gazetteer:
    """Its database is built in `folder` on first use, and again if it is damaged."""

    def __init__(self, folder: Path) -> None:
        self._db = Database(folder / world.DATABASE_NAME, ())
        self.borders, self.landmarks = Borders(self._rows), Landmarks(folder / "landmarks")
        self._typed: dict[tuple[str, ...], Place | None] = {}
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

    def country_name(self, code: str) -> str:
        return next(
            (n for (n,) in self._rows("SELECT name FROM countries WHERE code = ?", code)), ""
        )

    def towns_around(self, lat: float, lon: float, degrees: float) -> list[Place]:
        across = degrees / max(0.05, math.cos(math.radians(lat)))
        query = f"""SELECT {TOWN_COLUMNS} FROM towns WHERE lat BETWEEN ? AND ?
            AND abs(lon - ?) NOT BETWEEN ? AND ?"""
        bounds = lat - degrees, lat + degrees, lon, across, 360 - across
        return list(map(_town, self._rows(query, *bounds)))

    def address(self, lat: float, lon: float) -> Address:
        spot = (round(lat, 3), round(lon, 3))
        if spot not in self._addresses:
            self._addresses[spot] = self._look_up(*spot)
        return self._addresses[spot]

    def _towns_on_this_side(self, lat: float, lon: float, within: Within) -> list[Place]:
        for reach in SEARCH_DEGREES:
            towns = self.towns_around(lat, lon, reach)
            towns = [town for town in towns if town.country in (within.countries or [town.country])]
            # There a town close by knows better than the line.
            is_open = within.is_near_edge and towns and _distances(lat, lon, towns).min() <= NEAR_KM
            if within.region and not is_open:
                towns = [town for town in towns if town.region == within.region]
            if towns:
                return towns
        return []

    def _look_up(self, lat: float, lon: float) -> Address:
        within = self.borders.around(lat, lon)
        if not (towns := self._towns_on_this_side(lat, lon, within)):
            country = next(iter(within.countries), "")
            return self._in_country(country, within.region) if country else Address()
        distances = _distances(lat, lon, towns)
        closest = towns[int(np.argmin(distances))]
        # A city that spans counties is in none, and leaves that to its districts.
        is_beyond = [(t.country, t.region) != (closest.country, closest.region) for t in towns]
        handicaps = np.where(is_beyond, np.inf, [COUNTY_KM * (not town.county) for town in towns])
        nearest = towns[int(np.argmin(distances + handicaps))]
        # The nearest town is often a suburb; people name the city around it.
        around = [
            town
            for town, distance in zip(towns, distances, strict=True)
            if (town.country, town.region) == (nearest.country, nearest.region)
            if town.county in ("", nearest.county) and distance <= town.radius_km
        ]
        largest = max((town.population for town in around), default=0)
        peers = [town for town in around if town.population * SUBURB_RATIO >= largest] or [nearest]
        name = peers[int(np.argmin(_distances(lat, lon, peers)))].name
        is_near = not around and bool(distances.min() > NEAR_KM)
        country_name = self.country_name(nearest.country)
        return Address(name, nearest.county, nearest.region, nearest.country, country_name, is_near)

    def _in_country(self, country: str, region: str = "", town: str = "") -> Address:
        return Address(town, "", region, country, self.country_name(country))

    def _coded(self, code: str) -> list[tuple[str, str]]:
        """The country and region that "ESP" or "TX" may stand for."""
        query = "SELECT country, target FROM names WHERE name = ? AND kind = 'code'"
        return self._rows(query, code.lower())

    def places_coded(self, code: str) -> list[Place]:
        coded = self._coded(code)
        return [Place("region" if name else "country", name, country) for country, name in coded]

    def _typed_country(self, name: str) -> str:
        codes = {place.country for place in self.places(name) if place.kind == "country"}
        codes = codes or {country for country, region in self._coded(name) if not region}
        codes = codes or {place.country for place in self.places(name) if place.kind == "region"}
        return codes.pop() if len(codes) == 1 else ""

    def typed_town(self, typed: tuple[str, ...]) -> Place | None:
        """The town that a typed spot, town, region and country mean, unless that is in doubt."""
        if typed not in self._typed:
            country, (_, name, region, given) = self._typed_country(typed[3]), typed
            regions = {(p.country, p.name) for p in self.places(region)}.union(self._coded(region))
            towns = [
                p
                for p in self.places(name)
                if p.kind == "town" and (not given or p.country == country)
            ]
            there = [t for t in towns if regions & {(t.country, t.region), (t.country, t.county)}]
            # A region that fits none of them may be an old name, or may mean yet another town.
            towns = there or (
                towns if not region or (country and (len(towns) == 1 or not regions)) else []
            )
            towns.sort(key=lambda town: -town.population)
            is_clear = (
                len(towns) < 2 or towns[0].population >= CLEARLY_LARGEST * towns[1].population
            )
            self._typed[typed] = towns[0] if towns and is_clear else None
        return self._typed[typed]

    def typed_address(self, typed: tuple[str, ...]) -> Address:
        if town := self.typed_town(typed):
            around = self.address(town.lat, town.lon)
            is_same = around.country == town.country
            return around if is_same else self._in_country(town.country, town.region, town.name)
        country = self._typed_country(typed[3])
        regions = [
            p for p in self.places(typed[2]) if p.kind == "region" and country in ("", p.country)
        ]
        if len(regions) == 1:
            return self._in_country(regions[0].country, regions[0].name, typed[1])
        return self._in_country(country, town=typed[1]) if country else Address()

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
        key = bare_key(typed)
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
            (list(map(bare_key, visited)), slips),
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

    def _area(self, number: int, is_main_name: bool) -> Place:
        import shapely

        [(name, outline)] = self._rows("SELECT name, outline FROM shapes WHERE id = ?", number)
        return Place("area", name, "", is_main_name, outline=shapely.from_wkb(outline))

    def places(self, name: str) -> list[Place]:
        """Every country, region, county, town, area and landmark that goes by this name."""
        if not (key := bare_key(name)):
            return []
        rows = self._rows(
            f"""SELECT kind, target, names.country, is_main, {TOWN_COLUMNS} FROM names
            LEFT JOIN towns ON kind = 'town' AND towns.id = target
            WHERE names.name = ? AND kind != 'code'""",
            key,
        )
        found = []
        for kind, target, country, is_main, *town in rows:
            if kind == "town":
                found.append(_town(town, bool(is_main)))
            elif kind == "area":
                found.append(self._area(target, bool(is_main)))
            else:
                found.append(Place(kind, str(target), country, bool(is_main)))
        return [*found, *self.landmarks.called(key)]
