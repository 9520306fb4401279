"""Tidying the library: changes to photos, Clean Up, sidecars and zipped exports."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from photoseeker.app.requests.kinds import Job, Read, Write
from photoseeker.app.views import BinList, Candidate, Clutter, ClutterKind, HomeEntry
from photoseeker.library.user.command import Command
from photoseeker.progress import Progress
from photoseeker.wording import count

if TYPE_CHECKING:
    from photoseeker.app.application import Application
    from photoseeker.indexing.archives import Zipped


@dataclass(frozen=True)
class Tidy(Write[str]):
    """Replies with the words for what changed, as the next two do."""

    command: Command
    ids: tuple[str, ...]

    @property
    def undo_text(self) -> str:
        return f"{self.command.does.partition('_')[0].title()} {count(len(self.ids), 'Photo')}"

    def run(self, app: Application) -> str:
        return app.tidying.tidy(self.command, self.ids)


@dataclass(frozen=True)
class FollowTrack(Write[str]):
    track: Path
    ids: tuple[str, ...]
    minutes_ahead: float = 0

    @property
    def undo_text(self) -> str:
        return "Place from a Track"

    def run(self, app: Application) -> str:
        return app.tidying.follow_track(self.track, self.ids, self.minutes_ahead)


@dataclass(frozen=True)
class SetHome(Write[str]):
    place: str
    since: date | None

    @property
    def undo_text(self) -> str:
        return "Set Home"

    def run(self, app: Application) -> str:
        return app.tidying.set_home(self.place, self.since)


@dataclass(frozen=True)
class ListHomes(Read[list[HomeEntry]]):
    def run(self, app: Application) -> list[HomeEntry]:
        return app.tidying.homes()


@dataclass(frozen=True)
class FindClutter(Job[list[Clutter]]):
    kind: ClutterKind

    lane = "clutter"

    def run(self, app: Application) -> Iterator[list[Clutter]]:
        yield app.library.with_repair(lambda: app.clutter(self.kind))


@dataclass(frozen=True)
class ListForBin(Read[BinList]):
    """Fails unless all of them may go. It moves nothing."""

    going: tuple[Candidate, ...]
    staying: tuple[Candidate, ...]
    are_copies: bool

    def run(self, app: Application) -> BinList:
        return app.bin_list(self.going, self.staying, self.are_copies)


@dataclass(frozen=True)
class AfterBinning(Write[None]):
    """`gone` are the files that were moved. Where they were copies, `heir` is the one kept."""

    gone: tuple[str, ...]
    heir: str

    def run(self, app: Application) -> None:
        app.after_binning(self.gone, self.heir)


@dataclass(frozen=True)
class WriteSidecars(Job[Progress | str]):
    """With no folder, beside the photos. The last reply is a sentence."""

    folder: Path | None

    lane = "export"

    def run(self, app: Application) -> Iterator[Progress | str]:
        return app.write_sidecars(self.folder)


@dataclass(frozen=True)
class FindZipped(Job[list["Zipped"]]):
    paths: tuple[Path, ...]

    def run(self, app: Application) -> Iterator[list[Zipped]]:
        yield app.zipped_among(self.paths)


@dataclass(frozen=True)
class Unpack(Job[Progress]):
    """And then adds its folder to the library."""

    zipped: Zipped

    lane = "unpack"

    def run(self, app: Application) -> Iterator[Progress]:
        return app.unpack(self.zipped)
