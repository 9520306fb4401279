"""Saving the photos in hand: to an album, or as an export."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count as counting
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from photoseeker.app.requests.albums import SaveAlbum
from photoseeker.app.requests.photos import ExportList
from photoseeker.app.session.gallery import Collection
from photoseeker.app.views import USUAL_SIDE, ExportOptions, Rearrangement
from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.dialogs import ask_for_name
from photoseeker.ui.common.widgets import add_entry
from photoseeker.ui.results.export_dialog import ExportDialog
from photoseeker.wording import count, quoted


class Saving:
    def __init__(
        self, bridge: Bridge, window: QWidget, in_hand: Callable[[], tuple[str, ...]]
    ) -> None:
        self._bridge = bridge
        self._session, self._gallery = bridge.session, bridge.session.gallery
        self._window, self._in_hand = window, in_hand
        self._last_export = ExportOptions("zip", side=USUAL_SIDE)

    @property
    def _albums(self) -> list[str]:
        return [album.name for album in self._session.sidebar.overview.albums]

    def fill_save(self, menu: QMenu) -> None:
        ids = self._in_hand()
        turn = self._gallery.turn
        exhibit = self._gallery.exhibit
        add_entry(menu, f"A New Album of {count(len(ids), 'Photo')}…", self.save)
        if len(every := exhibit.shown.ids) > len(ids):
            whole = partial(self._name, SaveAlbum("", every))
            add_entry(menu, f"A New Album of All {len(every):,}…", whole)
        name = exhibit.report.name if exhibit.report and exhibit.collection is None else ""
        if turn and turn.answer and turn.answer.standalone_plan(name) and ids == exhibit.shown.ids:
            live = SaveAlbum("", ids, turn.key, name)
            add_entry(menu, "A New Album That Stays Up to Date…", partial(self._name, live))
        menu.addSeparator()
        collections: list[Collection] = [turn] if turn and turn.picks else []
        collections += [album.id for album in self._session.sidebar.overview.albums]
        for collection in collections:
            if collection != exhibit.collection or not set(ids) <= set(exhibit.shown.ids):
                add = partial(self._session.arrange, collection, Rearrangement(ids))
                add_entry(
                    menu, f"Add {len(ids):,} to {quoted(self._session.title_of(collection))}", add
                )

    def save(self) -> None:
        if ids := self._in_hand():
            self._name(SaveAlbum("", ids))

    def new_album(self) -> None:
        """Of the selection; with none, an empty one to fill."""
        self._name(SaveAlbum("", self._gallery.selected))

    @property
    def _title(self) -> str:
        """Of what is shown, or nothing for a page such as All Photos."""
        exhibit, turn = self._gallery.exhibit, self._gallery.turn
        if turn and turn.answer and turn.picks and exhibit.collection is turn:
            source = turn.answer.set_named(turn.picks.step.picked_from)
            return f"Best of {source.step.title}" if source else exhibit.title
        is_named = exhibit.report or exhibit.shown.heading or exhibit.collection
        return exhibit.title if is_named else ""

    def _suggested_name(self) -> str:
        title = self._title or "Album"
        names = (f"{title} {number}" if number > 1 else title for number in counting(1))
        return next(name for name in names if name not in self._albums)

    def _name(self, unnamed: SaveAlbum) -> None:
        def save(name: str) -> None:
            album = replace(unnamed, name=name)
            done = f"The new album {quoted(name)} has {count(len(album.ids))}."
            self._session.change(album, self._gallery.show_album, done=done)

        about = f"A name for this album of {count(len(unnamed.ids))}:"
        ask_for_name(self._window, "New Album", about, self._suggested_name(), save, self._albums)

    def export(self) -> None:
        if ids := self._in_hand():
            title = self._title or "Photos"
            dialog = ExportDialog(self._bridge, ids, title, self._last_export, self._window)
            dialog.started.connect(partial(setattr, self, "_last_export"))
            dialog.open()

    def export_list(self) -> None:
        if not (ids := self._in_hand()):
            return
        title = f"Write a List of {count(len(ids), 'Photo')}"
        target, _ = QFileDialog.getSaveFileName(
            self._window, title, "photos.csv", "Spreadsheet (*.csv)"
        )
        if target:
            self._session.link.send(
                ExportList(ids, Path(target)), partial(self._session.tell, is_warning=False)
            )
