"""Models, and this machine's settings."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from photoseeker.app.requests.kinds import Job, Read, Write
from photoseeker.app.settings import Settings
from photoseeker.app.views import Graphics, Offer
from photoseeker.progress import Progress

if TYPE_CHECKING:
    from photoseeker.app.application import Application


@dataclass(frozen=True)
class ListOffers(Read[tuple[list[Offer], str]]):
    def run(self, app: Application) -> tuple[list[Offer], str]:
        return app.offers()


@dataclass(frozen=True)
class DescribeGraphics(Read[Graphics]):
    def run(self, app: Application) -> Graphics:
        return app.graphics()


@dataclass(frozen=True)
class InstallModel(Job[Progress]):
    name: str
    again: bool = False

    lane = "download"

    def run(self, app: Application) -> Iterator[Progress]:
        return app.install(self.name, self.again)


@dataclass(frozen=True)
class ChooseSearchModel(Write[None]):
    name: str

    def run(self, app: Application) -> None:
        app.engine.choose_search_model(self.name)
        app.rescan()


@dataclass(frozen=True)
class UseSettings(Write[str]):
    """Replies with a warning that must be agreed to first, or with nothing."""

    settings: Settings
    agreed_to: str = ""

    def run(self, app: Application) -> str:
        return app.use_settings(self.settings, self.agreed_to)


@dataclass(frozen=True)
class CheckModels(Job[str]):
    is_heavy = True

    def run(self, app: Application) -> Iterator[str]:
        return app.check_models()
