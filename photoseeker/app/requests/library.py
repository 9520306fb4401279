"""The library as a whole: its folders, its models and the settings."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from photoseeker.app.requests.kinds import SCAN_LANE, Job, Read, Write
from photoseeker.app.settings import Settings, load_settings, save_settings
from photoseeker.app.views import CardOffer, Graphics, Offer, Outlook, Overview
from photoseeker.progress import Progress

if TYPE_CHECKING:
    from photoseeker.app.application import Application
    from photoseeker.library.user.store import Switch


@dataclass(frozen=True)
class GetOverview(Read[Overview]):
    def run(self, app: Application) -> Overview:
        return app.overview()


@dataclass(frozen=True)
class ScanFolders(Write[None]):
    """Adds those folders, and looks for changes in all."""

    new: tuple[Path, ...] = ()

    outlives_crash = True

    def run(self, app: Application) -> None:
        app.add_folders(self.new)


@dataclass(frozen=True)
class ForgetFolder(Job[Progress]):
    folder: Path
    only_offline: bool = False

    lane = SCAN_LANE

    def run(self, app: Application) -> Iterator[Progress]:
        return app.forget(self.folder, self.only_offline)


@dataclass(frozen=True)
class ListFailures(Read[str]):
    def run(self, app: Application) -> str:
        lines = (f"{file.path}: {file.error}" for file in app.library.index.files.failed())
        return "\n".join(lines) or "Every file could be read."


@dataclass(frozen=True)
class IsOn(Read[bool]):
    switch: Switch

    def run(self, app: Application) -> bool:
        return bool(app.library.user.is_on(self.switch))


@dataclass(frozen=True)
class SetSwitch(Write[None]):
    switch: Switch
    is_on: bool

    def run(self, app: Application) -> None:
        app.switch(self.switch, self.is_on)


@dataclass(frozen=True)
class GetOutlook(Job[Outlook]):
    """For adding that folder."""

    folder: Path | None

    def run(self, app: Application) -> Iterator[Outlook]:
        yield app.outlook(self.folder)


@dataclass(frozen=True)
class ListOffers(Read[tuple[list[Offer], str]]):
    def run(self, app: Application) -> tuple[list[Offer], str]:
        return app.offers()


@dataclass(frozen=True)
class OfferForCard(Read[CardOffer | None]):
    def run(self, app: Application) -> CardOffer | None:
        return app.offer_for_card()


@dataclass(frozen=True)
class DeclineOffer(Write[None]):
    key: str

    def run(self, app: Application) -> None:
        save_settings(replace(load_settings(), declined_offer=self.key))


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
