"""Looking at photos, and getting them out."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from photoseeker.app.requests.kinds import IDLE_LANE, Job, Read, Write
from photoseeker.app.views import ExportOptions, Liked, Order, PhotoDetails, Preview, Shown, Zoom
from photoseeker.progress import Progress
from photoseeker.wording import count

if TYPE_CHECKING:
    from photoseeker.app.application import Application


@dataclass(frozen=True)
class AllPhotos(Read[Shown]):
    def run(self, app: Application) -> Shown:
        return app.browser.everything()


@dataclass(frozen=True)
class Highlights(Read[Shown]):
    zoom: Zoom

    def run(self, app: Application) -> Shown:
        return app.highlights(self.zoom)


@dataclass(frozen=True)
class Favourites(Read[Shown]):
    def run(self, app: Application) -> Shown:
        return app.browser.favourites()


@dataclass(frozen=True)
class HiddenPhotos(Read[Shown]):
    """The one request that lists them, and only once the user has asked to see them."""

    is_revealed: bool = False

    def run(self, app: Application) -> Shown:
        return app.browser.hidden() if self.is_revealed else Shown()


@dataclass(frozen=True)
class Hide(Write[None]):
    ids: tuple[str, ...]
    is_hidden: bool = True

    @property
    def undo_text(self) -> str:
        return f"{'Hide' if self.is_hidden else 'Unhide'} {count(len(self.ids), 'Photo')}"

    def run(self, app: Application) -> None:
        app.browser.hide(self.ids, self.is_hidden)


@dataclass(frozen=True)
class ThesePhotos(Read[Shown]):
    ids: tuple[str, ...]
    order: Order = "days"

    def run(self, app: Application) -> Shown:
        return app.browser.given(self.ids, self.order)


@dataclass(frozen=True)
class GetDetails(Read[PhotoDetails]):
    photo_id: str
    is_hidden: bool = False  # Only the Hidden page may say so.

    def run(self, app: Application) -> PhotoDetails:
        return app.browser.details(self.photo_id, self.is_hidden)


@dataclass(frozen=True)
class GetPicture(Read[bytes]):
    photo_id: str
    second: float = 0
    is_hidden: bool = False
    is_unedited: bool = False

    def run(self, app: Application) -> bytes:
        return app.browser.picture(self.photo_id, self.second, self.is_hidden, self.is_unedited)


@dataclass(frozen=True)
class GetMotion(Read[bytes]):
    photo_id: str
    is_hidden: bool = False

    def run(self, app: Application) -> bytes:
        return app.browser.motion(self.photo_id, self.is_hidden)


@dataclass(frozen=True)
class GetPreviews(Job[tuple[str, bytes]]):
    ids: tuple[str, ...]

    lane = "previews"

    def run(self, app: Application) -> Iterator[tuple[str, bytes]]:
        return app.previews.of(self.ids)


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
class GetLiked(Read[Liked]):
    def run(self, app: Application) -> Liked:
        return app.browser.liked()


@dataclass(frozen=True)
class Like(Write[None]):
    """None leaves that as it is."""

    ids: tuple[str, ...]
    stars: int | None = None
    is_favourite: bool | None = None

    @property
    def undo_text(self) -> str:
        return "Favourite" if self.stars is None else "Rating"

    def run(self, app: Application) -> None:
        app.browser.like(self.ids, self.stars, self.is_favourite)


@dataclass(frozen=True)
class MeasurePhotos(Job[None]):
    is_heavy, lane = True, IDLE_LANE

    def run(self, app: Application) -> Iterator[None]:
        app.library.with_repair(app.measure_photos)
        yield


@dataclass(frozen=True)
class Export(Job[Progress | str]):
    """Unless it `keeps_order`, the photos go in time order. The last reply is a sentence."""

    ids: tuple[str, ...]
    target: Path
    options: ExportOptions = field(default_factory=ExportOptions)
    keeps_order: bool = True

    lane = "export"

    def run(self, app: Application) -> Iterator[Progress | str]:
        return app.export(self.ids, self.keeps_order, self.target, self.options)


@dataclass(frozen=True)
class PreviewOf(Job[Preview]):
    export: Export

    lane = "preview"

    def run(self, app: Application) -> Iterator[Preview]:
        asked = self.export.ids, self.export.keeps_order, self.export.options
        yield app.library.with_repair(lambda: app.preview(*asked))


@dataclass(frozen=True)
class ExportList(Job[str]):
    ids: tuple[str, ...]
    target: Path

    def run(self, app: Application) -> Iterator[str]:
        app.export_list(self.ids, self.target)
        yield f"Wrote the list to {self.target}."
