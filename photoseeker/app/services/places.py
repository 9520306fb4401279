"""The Places page: where photos lie on the map, and fetching their countries' landmarks.

The map's points are Mercator's, from 0 to 1 across and down.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import numpy as np
from numpy.typing import NDArray

from photoseeker.app.engine import Engine
from photoseeker.app.services.grid import by_day
from photoseeker.app.services.titles import Titles
from photoseeker.app.views import Box, Cluster, MapData, PlaceEntry, Polygon, Shown
from photoseeker.errors import PhotoSeekerError
from photoseeker.events.clock import NO_EVENT, Mask, Rows
from photoseeker.library.catalog import Catalog
from photoseeker.library.likings import cover, likings
from photoseeker.library.places.name_keys import bare_key, name_key
from photoseeker.library.user.records import Area
from photoseeker.library.user.store import new_id
from photoseeker.progress import Progress
from photoseeker.search import describe
from photoseeker.search.aggregates import occasions
from photoseeker.search.places import countries_without_landmarks
from photoseeker.text import well_formed
from photoseeker.web import landmark_files
from photoseeker.wording import listed

Points = NDArray[np.float64]
MOST_LATITUDE, CELL_PIXELS, APART_PIXELS, TOWNS_SENT = 85.0, 48, 62, 400
ROUTE_PIXELS, MOST_ROUTES = 12, 8


def projected(positions: Points) -> Points:
    """From latitudes and longitudes."""
    north = np.arcsinh(np.tan(np.radians(positions[:, 0].clip(-MOST_LATITUDE, MOST_LATITUDE))))
    return np.column_stack([positions[:, 1] / 360 + 0.5, 0.5 - north / (2 * np.pi)])


def _latitude(down: float) -> float:
    return math.degrees(math.atan(math.sinh(2 * math.pi * (0.5 - min(1, max(0, down))))))


def _inside(points: Points, polygon: Polygon) -> Mask:
    """A ray from a point inside crosses the outline an odd number of times."""
    (x, y), odd = points.T, np.zeros(len(points), bool)
    for (x1, y1), (x2, y2) in pairwise([*polygon, polygon[0]]):
        if y1 != y2:
            odd ^= ((y1 > y) != (y2 > y)) & (x < x1 + (y - y1) * (x2 - x1) / (y2 - y1))
    return odd


def _square(cell: list[int], side: float) -> Polygon:
    across, down = cell
    return tuple(
        ((across + a) * side, (down + b) * side) for a, b in ((0, 0), (1, 0), (1, 1), (0, 1))
    )


def _groups(keys: NDArray[np.int64]) -> list[Rows]:
    """The positions of each key, the commonest first."""
    order = np.argsort(keys, kind="stable")
    found = np.split(order, np.flatnonzero(np.diff(keys[order])) + 1) if len(keys) else []
    return sorted(found, key=len, reverse=True)


def _towns(catalog: Catalog, rows: Rows) -> dict[tuple[str, ...], Rows]:
    """By country, region and town."""
    parts: dict[tuple[str, ...], list[Rows]] = {}
    for group in _groups(catalog.address_number[rows].astype(np.int64)):
        if (address := catalog.address(rows[group[0]])).town:
            key = address.country_name, address.region, address.town
            parts.setdefault(key, []).append(rows[group])
    return {key: np.concatenate(groups) for key, groups in parts.items()}


class PlacesService:
    """Where photos lie on the map. Its points are Mercator's, from 0 to 1 across and down.

    `ids` are the photos on the map; None is all of them.
    """

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def _located(self, ids: Sequence[str] | None) -> tuple[Catalog, Rows]:
        catalog = self._engine.catalog()
        rows = np.arange(len(catalog)) if ids is None else catalog.rows(ids)
        return catalog, rows[np.isfinite(catalog.position[rows, 0])]

    def places(self, ids: Sequence[str] | None) -> PlaceEntry | None:
        """The world, with its countries and their towns."""
        catalog, rows = self._located(ids)

        def entry(
            key: tuple[str, ...], members: Rows, parts: Sequence[PlaceEntry] = ()
        ) -> PlaceEntry:
            points = projected(catalog.position[members])
            (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
            largest_first = sorted(parts, key=lambda part: (-part.size, part.key))
            return PlaceEntry(key, len(members), (left, top, right, bottom), tuple(largest_first))

        by_country: dict[str, dict[tuple[str, ...], Rows]] = {}
        for key, town_rows in _towns(catalog, rows).items():
            by_country.setdefault(key[0], {})[key] = town_rows
        countries = [
            entry((name,), np.concatenate([*towns.values()]), [entry(*t) for t in towns.items()])
            for name, towns in by_country.items()
        ]
        return entry((), rows, countries) if len(rows) else None

    def _clusters(self, ids: Sequence[str] | None, view: Box, scale: float) -> list[Cluster]:
        """Cells of a grid that does not move with the view, joined where they would overlap."""
        catalog, rows = self._located(ids)
        side = 2.0 ** math.floor(math.log2(CELL_PIXELS / scale))
        cells = np.floor((points := projected(catalog.position[rows])) / side).astype(np.int64)
        near = ((cells + 2) * side >= view[:2]).all(axis=1) & ((cells - 1) * side <= view[2:]).all(
            axis=1
        )
        rows, points, cells = rows[near], points[near], cells[near]
        centres, joined = list[list[float]](), list[list[Rows]]()
        for group in _groups(cells[:, 0] << 32 | cells[:, 1] & 0xFFFFFFFF):
            centre = points[group].mean(axis=0)
            apart = np.abs(np.reshape(centres, (-1, 2)) - centre).max(axis=1) * scale
            if apart.min(initial=np.inf) < APART_PIXELS:
                joined[int(apart.argmin())].append(group)
            else:
                centres.append(centre.tolist())
                joined.append([group])
        weight = likings(catalog, self._engine.library.user).weight
        titles = Titles(catalog, self._engine.library)
        clusters = []
        towns = []
        for (x, y), groups in zip(centres, joined, strict=True):
            members = rows[np.concatenate(groups)]
            towns.append(titles.towns(members, 1))
            shown = cover(catalog, members, weight)
            area = tuple(_square(cells[group[0]].tolist(), side) for group in groups)
            clusters.append(Cluster(x, y, len(members), shown, titles.place(members, True), area))
        places = Counter(cluster.place for cluster in clusters)
        return [
            replace(cluster, place=f"Around {town}")
            if places[cluster.place] > 1 and town not in ("", cluster.place)
            else cluster
            for cluster, town in zip(clusters, towns, strict=True)
        ]

    def _routes(self, ids: Sequence[str] | None, view: Box, scale: float) -> Iterator[Polygon]:
        """Of the latest trips that are in view, and large enough there to have a shape."""
        catalog, rows = self._located(ids)
        rows = rows[(catalog.trip[rows] != NO_EVENT) & ~catalog.place_is_inferred[rows]]
        for trip in occasions(catalog, rows, "trip")[::-1]:
            points = projected(catalog.position[trip])
            cells = np.floor(points * scale / ROUTE_PIXELS)
            points = points[np.append(True, np.diff(cells, axis=0).any(axis=1))]
            is_seen = ((points >= view[:2]) & (points <= view[2:])).all(axis=1).any()
            is_whole = np.ptp(points[:, 0]) < 0.5  # One across the date line would cross the map.
            if is_seen and is_whole and np.ptp(points, axis=0).max() * scale >= APART_PIXELS:
                yield tuple(map(tuple, points.tolist()))

    def markers(self, ids: Sequence[str] | None, view: Box, scale: float) -> MapData:
        """`scale` is the whole map's width in pixels."""
        west, east = (360 * across - 180 for across in view[::2])
        bounds = _latitude(view[3]), _latitude(view[1]), west, east
        towns = self._engine.gazetteer.towns_within(*bounds, TOWNS_SENT)
        points = projected(np.array([town[:2] for town in towns]).reshape(-1, 2)).tolist()
        named = ((x, y, town[2]) for (x, y), town in zip(points, towns, strict=True))
        routes = islice(self._routes(ids, view, scale), MOST_ROUTES)
        return MapData(tuple(self._clusters(ids, view, scale)), tuple(named), tuple(routes))

    def _shown(self, catalog: Catalog, rows: Rows, title: str) -> Shown:
        about = " · ".join(
            filter(None, [describe.how_many(catalog, rows), describe.when(catalog, rows)])
        )
        return replace(by_day(self._engine, catalog, rows), heading=(title, about))

    def in_area(self, ids: Sequence[str] | None, area: Sequence[Polygon]) -> Shown:
        catalog, rows = self._located(ids)
        points = projected(catalog.position[rows])
        # An outline that crosses the 180th meridian goes on beyond the map's edge.
        beside = [np.add(points, (turn, 0)) for turn in (-1, 0, 1)]
        rows = rows[np.logical_or.reduce([_inside(spot, p) for p in area for spot in beside])]
        place = Titles(catalog, self._engine.library).place(rows, is_detailed=True)
        return self._shown(catalog, rows, place or "That part of the map")

    def name_area(self, name: str, area: Sequence[Polygon]) -> None:
        """Drawing a place again changes its outline, and it stays the same place."""
        name = " ".join(well_formed(name).split())
        if not bare_key(name):
            raise PhotoSeekerError("That name needs a word of its own.")
        outlines = tuple(
            tuple((_latitude(y), 360 * x - 180) for x, y in outline) for outline in area
        )
        areas = self._engine.library.user.areas
        same = (key for key, old in areas.all().items() if name_key(old.name) == name_key(name))
        areas.save({next(same, new_id()): Area(name, outlines)})

    def in_town(self, ids: Sequence[str] | None, key: tuple[str, ...]) -> Shown:
        catalog, rows = self._located(ids)
        towns = _towns(catalog, rows)
        return self._shown(catalog, towns.get(key, rows[:0]), f"{key[-1]}, {key[0]}")


def missing(engine: Engine) -> dict[str, str]:
    """Their names, by code."""
    return countries_without_landmarks(engine.catalog(), engine.gazetteer)


def consent_question(names: Sequence[str]) -> str:
    host = urlsplit(landmark_files.server()).netloc
    return (
        f"Download the parks and landmarks of {listed(names)} from {host}? That tells the server "
        "which countries your photos are from. No photo, position or question is sent."
    )


def fetch(engine: Engine, agreed: Sequence[str]) -> Iterator[Progress]:
    """Of the countries with those codes, and no other. A bad file does not stop the rest."""
    wanted = {country: name for country, name in missing(engine).items() if country in agreed}
    problems = []
    for country, name in wanted.items():
        with TemporaryDirectory() as scratch:
            try:
                yield from landmark_files.download(country, name, archive := Path(scratch, "zip"))
                yield Progress("preparing", f"Learning the landmarks of {name}")
                engine.gazetteer.landmarks.learn(country, archive)
            except landmark_files.Unreachable:
                raise
            except PhotoSeekerError as error:
                problems.append(str(error))
            except ValueError:
                problems.append(f"The landmarks of {name} arrived damaged; try again.")
    if problems:
        arrived = f"Those of {len(wanted) - len(problems)} of the {len(wanted)} countries arrived."
        raise PhotoSeekerError(" ".join([*problems[:3], arrived]))
