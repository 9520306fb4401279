"""What requests act on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from photoseeker.app import doctor, graphics, model_choice
from photoseeker.app.engine import Engine
from photoseeker.app.exporting.export import export, preview
from photoseeker.app.exporting.sidecars import write_sidecars
from photoseeker.app.exporting.spreadsheet import write_list
from photoseeker.app.services import places
from photoseeker.app.services.albums import Albums
from photoseeker.app.services.binning import bequeath, bin_list
from photoseeker.app.services.browsing import Browser, Previews
from photoseeker.app.services.chat import ChatService
from photoseeker.app.services.clean_up import CleanUp
from photoseeker.app.services.erasure import erase_conversation, erase_faces
from photoseeker.app.services.explore.service import ExploreService
from photoseeker.app.services.highlights import highlights
from photoseeker.app.services.onboarding import outlook, suggestions
from photoseeker.app.services.people import PeopleService
from photoseeker.app.services.places import PlacesService
from photoseeker.app.services.tidying import TidyingService
from photoseeker.app.services.timeline import TimelineService
from photoseeker.app.settings import Settings, load_settings, save_settings
from photoseeker.app.views import (
    ENGINE,
    AlbumEntry,
    BinList,
    Candidate,
    CardOffer,
    Clutter,
    ClutterKind,
    ExportOptions,
    Graphics,
    LandmarkOffer,
    Offer,
    Outlook,
    Overview,
    Preview,
    Shown,
    ThingEntry,
    Zoom,
)
from photoseeker.cooperation import checkpoint, unlocked
from photoseeker.events.clock import Rows
from photoseeker.indexing import archives, removal
from photoseeker.indexing.archives import Zipped
from photoseeker.indexing.exported_albums import import_albums
from photoseeker.indexing.indexer import add_folders
from photoseeker.library.catalog import Catalog
from photoseeker.library.user.journal import Snapshot, recording
from photoseeker.library.user.store import Switch
from photoseeker.models.clip.specs import DEFAULT_CLIP
from photoseeker.models.vlm.local_vision import LocalVision
from photoseeker.models.vlm.server_vision import privacy_warning
from photoseeker.progress import Progress
from photoseeker.search.recurring.pairs import link_photos

BATTERY_EVERY, MEASURED_BETWEEN_CHECKS = 100, 5000


class Application:
    """`rescan` ends a scan that is under way, and has another begin.

    `stop_inquiry` ends the question under way, which holds on to what was true when it began.
    """

    def __init__(
        self, engine: Engine, rescan: Callable[[], None], stop_inquiry: Callable[[], None]
    ) -> None:
        self._stop_inquiry = stop_inquiry
        self.engine = engine
        self.rescan = rescan
        self.library = engine.library
        self.browser = Browser(engine)
        self.timeline = TimelineService(engine)
        self.people = PeopleService(engine)
        self.chat = ChatService(engine)
        self.albums = Albums(engine)
        self.places = PlacesService(engine)
        self.explore = ExploreService(engine)
        self.tidying = TidyingService(engine)
        self.previews = Previews(self.library)

    def highlights(self, zoom: Zoom) -> Shown:
        return highlights(self.engine, zoom)

    def overview(self) -> Overview:
        user = self.library.user
        catalog = self.engine.catalog()
        albums = (
            AlbumEntry(key, album.name, len(catalog.rows(album.ids)))
            for key, album in user.albums.all().items()
            if album.name
        )
        things = [ThingEntry(key, thing.name) for key, thing in user.things.all().items()]
        things += [ThingEntry(key, area.name) for key, area in user.areas.all().items()]
        return Overview(
            tuple(user.turns.conversations()),
            tuple(sorted(albums, key=lambda album: album.name.casefold())),
            tuple(things),
            hash(catalog.hidden) if catalog.hidden else 0,
            bool(user.dismissals.all()),
            self.tidying.turns(),
        )

    def put_back(self, earlier: Snapshot) -> Snapshot:
        """Takes back an edit, or an undoing. Returns what would take that back in turn."""
        user = self.library.user
        with recording() as replaced:
            user.put_back(earlier)
        replaced = replace(replaced, words=earlier.words)
        if not earlier.key:  # The edit has been made again.
            replaced = user.undo_log.add(earlier.words, replaced)
        if user.albums.kind in earlier.notes:  # One that was deleted missed the scans since.
            import_albums(self.library.index, user)
        return replaced

    def clutter(self, kind: ClutterKind) -> list[Clutter]:
        return CleanUp(self.engine).groups(kind)

    def bin_list(
        self, going: Sequence[Candidate], staying: Sequence[Candidate], are_copies: bool
    ) -> BinList:
        return bin_list(self.engine, going, staying, are_copies)

    def after_binning(self, gone: Sequence[str], heir: str) -> None:
        bequeath(self.library, gone, heir)
        self.rescan()

    def write_sidecars(self, folder: Path | None) -> Iterator[Progress | str]:
        return write_sidecars(self.engine, folder)

    def zipped_among(self, paths: Sequence[Path]) -> list[Zipped]:
        with unlocked():
            return archives.zipped_among(paths)

    def unpack(self, zipped: Zipped) -> Iterator[Progress]:
        yield from archives.unpack(zipped)
        is_inside = any(map(zipped.folder.is_relative_to, self.library.user.folders()))
        self.add_folders([] if is_inside else [zipped.folder])

    def delete_conversation(self, number: int) -> None:
        erase_conversation(self.library, number)

    def offer_landmarks(self) -> LandmarkOffer:
        missing = places.missing(self.engine)
        return LandmarkOffer(tuple(missing), places.consent_question(list(missing.values())))

    def fetch_landmarks(self, countries: Sequence[str]) -> Iterator[Progress]:
        return places.fetch(self.engine, countries)

    def suggestions(self) -> list[str]:
        return suggestions(self.engine.context())

    def outlook(self, folder: Path | None) -> Outlook:
        return outlook(self.library, folder)

    def measure_photos(self) -> None:
        ids = self.engine.catalog().ids
        for start in range(0, len(ids), MEASURED_BETWEEN_CHECKS):
            if not self.engine.must_save_power:
                self.library.qualities.of(ids[start : start + MEASURED_BETWEEN_CHECKS])

    def find_recurring(self) -> int:
        """Stops on battery; the end of the next scan takes it up again."""
        done = 0
        for done, _ in enumerate(link_photos(self.engine.context()), start=1):
            if done % BATTERY_EVERY == 1 and self.engine.must_save_power:
                break
            checkpoint()
        return done

    def add_folders(self, folders: Sequence[Path]) -> None:
        add_folders(self.library, folders)
        self.rescan()

    def forget(self, folder: Path, only_offline: bool) -> Iterator[Progress]:
        forget = removal.forget_offline if only_offline else removal.forget_folders
        return self.library.each_with_repair(lambda: forget(self.library, [folder]))

    def switch(self, switch: Switch, is_on: bool) -> None:
        if bool(self.library.user.is_on(switch)) != is_on:
            self.library.user.switch(switch, is_on)
            self.rescan()

    def erase_faces(self) -> None:
        self.rescan()
        self._stop_inquiry()
        erase_faces(self.library)
        self.chat.forget_unsaved()

    def _to_export(self, ids: Sequence[str], keeps_order: bool) -> tuple[Catalog, Rows]:
        catalog = self.engine.catalog()
        return catalog, catalog.rows(ids) if keeps_order else np.sort(catalog.rows(ids))

    def export(
        self, ids: Sequence[str], keeps_order: bool, target: Path, how: ExportOptions
    ) -> Iterator[Progress | str]:
        return export(self.library, *self._to_export(ids, keeps_order), target, how)

    def preview(self, ids: Sequence[str], keeps_order: bool, how: ExportOptions) -> Preview:
        return preview(self.library, *self._to_export(ids, keeps_order), how)

    def export_list(self, ids: Sequence[str], target: Path) -> None:
        catalog = self.engine.catalog()
        write_list(catalog, catalog.rows(ids), target)

    def offers(self) -> tuple[list[Offer], str]:
        """Also the search model that the library has chosen."""
        return model_choice.offers(), self.library.chosen_model() or DEFAULT_CLIP

    def offer_for_card(self) -> CardOffer | None:
        return model_choice.offer_for_card(load_settings())

    def graphics(self) -> Graphics:
        vision = self.engine.vision
        return graphics.describe(vision.given_up if isinstance(vision, LocalVision) else None)

    def install(self, name: str, again: bool) -> Iterator[Progress]:
        try:
            yield from model_choice.install(name, again)
        finally:
            if name == ENGINE:  # One build may have arrived though another failed.
                self._stop_inquiry()
                self.engine.close_vision()
        self._adopt(self.engine.settings)

    def _adopt(self, settings: Settings) -> None:
        engine, allowed = self.engine, model_choice.web_permissions
        vision, was_allowed = engine.vision, allowed(engine.settings)
        engine.use_settings(settings)
        if (vision and vision is not engine.vision) or was_allowed != allowed(settings):
            self._stop_inquiry()

    def use_settings(self, settings: Settings, agreed_to: str) -> str:
        """Settings that send photos off this machine give a warning, until it is agreed to."""
        model_choice.open_vision(settings)
        model_choice.web_permissions(settings)
        warning = privacy_warning(settings.server_url) if settings.vision_model == "server" else ""
        if warning and warning != agreed_to:
            return warning
        save_settings(settings)
        self._adopt(settings)
        return ""

    def check_models(self) -> Iterator[str]:
        engine = self.engine
        findings = doctor.examine(engine.settings, engine.encoders, engine.open_vision())
        return (finding.in_words for finding in findings)
