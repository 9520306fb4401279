"""The map. `ids` are the photos on it; None is all of them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from photoseeker.app.requests.kinds import Read
from photoseeker.app.views import Box, MapData, PlaceEntry, Polygon, Shown

if TYPE_CHECKING:
    from photoseeker.app.application import Application


@dataclass(frozen=True)
class ListPlaces(Read[PlaceEntry | None]):
    ids: tuple[str, ...] | None

    def run(self, app: Application) -> PlaceEntry | None:
        return app.mapper.places(self.ids)


@dataclass(frozen=True)
class GetMarkers(Read[MapData]):
    ids: tuple[str, ...] | None
    view: Box
    scale: float

    def run(self, app: Application) -> MapData:
        return app.mapper.markers(self.ids, self.view, self.scale)


@dataclass(frozen=True)
class AreaPhotos(Read[Shown]):
    ids: tuple[str, ...] | None
    area: tuple[Polygon, ...]

    def run(self, app: Application) -> Shown:
        return app.mapper.in_area(self.ids, self.area)


@dataclass(frozen=True)
class TownPhotos(Read[Shown]):
    ids: tuple[str, ...] | None
    key: tuple[str, ...]

    def run(self, app: Application) -> Shown:
        return app.mapper.in_town(self.ids, self.key)
