"""Albums, each known by its key."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from photoseeker.app.requests.kinds import Inquiry, Read, Write
from photoseeker.app.views import Rearrangement, Shown, TurnKey

if TYPE_CHECKING:
    from photoseeker.app.application import Application


@dataclass(frozen=True)
class AlbumPhotos(Read[Shown]):
    key: str

    def run(self, app: Application) -> Shown:
        return app.albums.photos(self.key)


@dataclass(frozen=True)
class IsAlbumLive(Read[bool]):
    key: str

    def run(self, app: Application) -> bool:
        return app.albums.is_live(self.key)


@dataclass(frozen=True)
class UpdateAlbum(Inquiry[Shown]):
    key: str

    def run(self, app: Application, reply: Callable[[Shown], None]) -> Iterator[Shown]:
        yield app.library.with_repair(lambda: app.albums.bring_up_to_date(self.key))


@dataclass(frozen=True)
class SaveAlbum(Write[str]):
    """Replies with its key. With `turn`, the steps behind that set keep it up to date."""

    name: str
    ids: tuple[str, ...]
    turn: TurnKey | None = None
    set_name: str = ""

    @property
    def undo_text(self) -> str:
        return "Save Album"

    def run(self, app: Application) -> str:
        answer = app.chat.answer(self.turn) if self.turn else None
        return app.albums.save(self.name, self.ids, answer, self.set_name)


@dataclass(frozen=True)
class DeleteAlbum(Write[None]):
    key: str

    @property
    def undo_text(self) -> str:
        return "Delete Album"

    def run(self, app: Application) -> None:
        app.albums.delete(self.key)


@dataclass(frozen=True)
class RenameAlbum(Write[None]):
    key: str
    name: str

    @property
    def undo_text(self) -> str:
        return "Rename Album"

    def run(self, app: Application) -> None:
        app.albums.rename(self.key, self.name)


@dataclass(frozen=True)
class ArrangeAlbum(Write[None]):
    key: str
    change: Rearrangement

    @property
    def undo_text(self) -> str:
        return self.change.undo_text

    def run(self, app: Application) -> None:
        app.albums.arrange(self.key, self.change)
