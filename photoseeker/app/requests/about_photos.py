"""Looking at photos, and getting them out."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from photoseeker.app.requests.kinds import Job, Read
from photoseeker.app.views import (
    MapData,
    PhotoDetails,
    Shown,
)

if TYPE_CHECKING:
    from photoseeker.app.application import Application


@dataclass(frozen=True)
class AllPhotos(Read[Shown]):
    def run(self, app: Application) -> Shown:
        return app.browser.everything()


@dataclass(frozen=True)
class GetDetails(Read[PhotoDetails]):
    photo_id: str

    def run(self, app: Application) -> PhotoDetails:
        return app.browser.details(self.photo_id)


@dataclass(frozen=True)
class GetPicture(Read[bytes]):
    photo_id: str

    def run(self, app: Application) -> bytes:
        return app.browser.picture(self.photo_id)


@dataclass(frozen=True)
class GetHighlights(Read[list[tuple[float, ...]]]):
    photo_id: str
    phrase: str

    def run(self, app: Application) -> list[tuple[float, ...]]:
        return app.browser.highlights(self.photo_id, self.phrase)


@dataclass(frozen=True)
class GetPaths(Read[list[str]]):
    ids: tuple[str, ...]

    def run(self, app: Application) -> list[str]:
        return app.browser.paths(self.ids)


@dataclass(frozen=True)
class GetMap(Read[MapData]):
    ids: tuple[str, ...]

    def run(self, app: Application) -> MapData:
        return app.browser.map(self.ids)


@dataclass(frozen=True)
class ExportCopies(Job[str]):
    ids: tuple[str, ...]
    folder: Path

    lane = "export"

    def run(self, app: Application) -> Iterator[str]:
        return app.export_copies(self.ids, self.folder)


@dataclass(frozen=True)
class ExportList(Job[str]):
    ids: tuple[str, ...]
    target: Path

    def run(self, app: Application) -> Iterator[str]:
        app.export_list(self.ids, self.target)
        yield f"Wrote the list to {self.target}."
