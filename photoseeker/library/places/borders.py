"""Which country and region a point lies in.

Time zones follow OpenStreetMap's borders to some metres, territorial waters included, so they tell
the country. Regions come from Natural Earth, which can be a kilometre or two out.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

# In degrees.
UNSURE_EDGE, ANTARCTIC = 0.025, -60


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
            self._regions[country] = [(name, own, own.boundary) for name, own in outlines]
            shapely.prepare([own for _, *both in self._regions[country] for own in both])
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
