"""The Explore page."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import TYPE_CHECKING

from photoseeker.app.requests.answers import News
from photoseeker.app.requests.kinds import Inquiry, Job, Read, Write
from photoseeker.app.views import Tile

if TYPE_CHECKING:
    from photoseeker.app.application import Application


@dataclass(frozen=True)
class GetTiles(Read[tuple[Tile, ...]]):
    def run(self, app: Application) -> tuple[Tile, ...]:
        return app.explore.tiles()


@dataclass(frozen=True)
class MakeTiles(Job[None]):
    """Replies whenever there are new ones. While the library `is_indexing`, it makes only a few."""

    is_indexing: bool = False

    is_heavy, lane = True, "explore"

    def run(self, app: Application) -> Iterator[None]:
        update = partial(app.explore.update, date.today(), self.is_indexing)
        return app.library.each_with_repair(update)


@dataclass(frozen=True)
class Dismiss(Write[None]):
    """None brings back all that was dismissed."""

    key: str | None

    @property
    def undo_text(self) -> str:
        return "Dismiss" if self.key else "Bring Back"

    def run(self, app: Application) -> None:
        app.explore.dismiss(self.key)


@dataclass(frozen=True)
class OpenTile(Inquiry[News]):
    conversation: int | None
    tile: Tile

    def run(self, app: Application, reply: Callable[[News], None]) -> Iterator[News]:
        return app.chat.open_tile(self.conversation, self.tile)
