"""The map. `ids` are the photos on it; None is all of them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from photoseeker.app.requests.kinds import Job, Read, Write
from photoseeker.app.views import Box, LandmarkOffer, MapData, PlaceEntry, Polygon, Shown
from photoseeker.progress import Progress

if TYPE_CHECKING:
    from photoseeker.app.application import Application


@dataclass(frozen=True)
class ListPlaces(Read[PlaceEntry | None]):
    ids: tuple[str, ...] | None

    def run(self, app: Application) -> PlaceEntry | None:
        return app.places.places(self.ids)


@dataclass(frozen=True)
class GetMarkers(Read[MapData]):
    ids: tuple[str, ...] | None
    view: Box
    scale: float

    def run(self, app: Application) -> MapData:
        return app.places.markers(self.ids, self.view, self.scale)


@dataclass(frozen=True)
class AreaPhotos(Read[Shown]):
    ids: tuple[str, ...] | None
    area: tuple[Polygon, ...]

    def run(self, app: Application) -> Shown:
        return app.places.in_area(self.ids, self.area)


@dataclass(frozen=True)
class TownPhotos(Read[Shown]):
    ids: tuple[str, ...] | None
    key: tuple[str, ...]

    def run(self, app: Application) -> Shown:
        return app.places.in_town(self.ids, self.key)


@dataclass(frozen=True)
class NameArea(Write[None]):
    name: str
    area: tuple[Polygon, ...]

    @property
    def undo_text(self) -> str:
        return "Draw Place"

    def run(self, app: Application) -> None:
        app.places.name_area(self.name, self.area)


@dataclass(frozen=True)
class OfferLandmarks(Read[LandmarkOffer]):
    def run(self, app: Application) -> LandmarkOffer:
        return app.offer_landmarks()


@dataclass(frozen=True)
class FetchLandmarks(Job[Progress]):
    countries: tuple[str, ...]

    lane = "download"

    def run(self, app: Application) -> Iterator[Progress]:
        return app.fetch_landmarks(self.countries)
