"""Trips, days and stops, each known by a level and one of its photos."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from photoseeker.app.requests.kinds import Read, Write
from photoseeker.app.views import EventEntry, EventLevel, Shown

if TYPE_CHECKING:
    from photoseeker.app.application import Application
    from photoseeker.events.clock import Level


@dataclass(frozen=True)
class ListEvents(Read[list[EventEntry]]):
    parent: EventEntry | None = None

    def run(self, app: Application) -> list[EventEntry]:
        return app.timeline.entries(self.parent)


@dataclass(frozen=True)
class EventPhotos(Read[Shown]):
    level: EventLevel
    photo_id: str

    def run(self, app: Application) -> Shown:
        return app.timeline.photos(self.level, self.photo_id)


@dataclass(frozen=True)
class NameEvent(Write[None]):
    level: Level
    photo_id: str
    name: str

    @property
    def undo_text(self) -> str:
        return f"Rename {self.level.title()}"

    def run(self, app: Application) -> None:
        app.timeline.rename(self.level, self.photo_id, self.name)


@dataclass(frozen=True)
class SplitEvent(Write[None]):
    level: Level
    photo_id: str

    @property
    def undo_text(self) -> str:
        return f"Split {self.level.title()}"

    def run(self, app: Application) -> None:
        app.timeline.split(self.level, self.photo_id)


@dataclass(frozen=True)
class MergeEvent(Write[None]):
    level: Level
    photo_id: str

    @property
    def undo_text(self) -> str:
        return f"Merge {self.level.title()}s"

    def run(self, app: Application) -> None:
        app.timeline.merge(self.level, self.photo_id)


@dataclass(frozen=True)
class CorrectTime(Write[None]):
    photo_id: str
    taken: datetime
    whole_camera: bool = False

    @property
    def undo_text(self) -> str:
        return "Correct Date"

    def run(self, app: Application) -> None:
        app.timeline.correct_time(self.photo_id, self.taken, self.whole_camera)
