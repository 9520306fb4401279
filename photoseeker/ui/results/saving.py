"""Saving the photos in hand: to an album, or as an export."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count as counting
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QMenu,
    QWidget,
)

from photoseeker.app.requests.albums import SaveAlbum
from photoseeker.app.requests.photos import ExportCopies, ExportList
from photoseeker.app.session.gallery import Collection
from photoseeker.app.session.session import Notice, Session
from photoseeker.app.views import ExportOptions, Rearrangement
from photoseeker.app.worker.messages import Finished
from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.dialogs import ask_for_name, choose_folder, open_folder
from photoseeker.ui.common.widgets import add_entry, button, choice, column, label, row
from photoseeker.wording import count, photos_and_videos, quoted

SIZES = {
    "0": "Full size",
    "4096": "Large: 4096 pixels, for big prints",
    "2048": "Medium: 2048 pixels, for books and screens",
    "1280": "Small: 1280 pixels, for messages",
}
AS_THEY_ARE = (
    "Exact copies of the originals, with their RAW files, Live Photo videos and sidecars. "
    "Nothing is overwritten, and what is there already is not copied twice."
)
MADE_ANEW = "New pictures, without captions or keywords. Smaller ones are not enlarged."
VIDEOS_KEEP_SIZE = " Videos keep their size."
VIDEOS_LOSE = " They keep only their date; one whose position cannot be taken out is left out."
# Windows keeps these for devices, whatever follows a dot.
DEVICE_NAME = re.compile(
    r"(?i)^(con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[\d¹²³])(?= *(?:\.|$))"
)
IN_LIBRARY = "That folder is part of your library, so the copies will appear in it too."


def _usual_folder(title: str) -> Path:
    places = QStandardPaths.StandardLocation
    found = (
        Path(QStandardPaths.writableLocation(p))
        for p in (places.DesktopLocation, places.DocumentsLocation)
    )
    name = " ".join(re.sub(r'[<>:"/\\|?*\x00-\x1f]', " ", title).split())[:60].strip(". ")
    name = DEVICE_NAME.sub(r"\1 photos", name)
    return next((folder for folder in found if folder.is_dir()), Path.home()) / (name or "Photos")


class ExportDialog(QDialog):
    """How photos are to be exported, and where to.

    It starts with the size and the privacy of the `last` export, and tells of its own.
    """

    started = Signal(ExportOptions)

    def __init__(
        self, session: Session, ids: tuple[str, ...], last: ExportOptions, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._session, exhibit = session, session.gallery.exhibit
        every = exhibit.shown.ids
        scopes = {"own": f"The {len(ids):,} selected", "all": f"All {len(every):,} shown"}
        self.scope, self._scopes = choice(scopes, "own"), {"own": ids, "all": every}
        self.sizes = choice(SIZES, str(last.side))
        self.numbered = QCheckBox("&Number the files in the order shown")
        self.numbered.setChecked(exhibit.collection is not None)
        self.hides_position = QCheckBox("&Leave out where they were taken")
        self.hides_position.setChecked(last.hides_position)
        self.folder = QLineEdit(str(_usual_folder(exhibit.title)))
        self.folder.setAccessibleName("Folder")
        self._about, self._warning = label(role="quiet"), label(role="warning")
        form = QFormLayout()
        form.addRow("&Photos", self.scope)
        form.setRowVisible(self.scope, len(every) > len(ids))
        form.addRow("&Size", self.sizes)
        form.addRow("", self.numbered)
        form.addRow("", self.hides_position)
        form.addRow("Folder", row(self.folder, button("Choose…", self._choose)))
        self.title, self.export = label(role="title"), button("", self.accept, "primary")
        self.export.setDefault(True)
        buttons = row(None, button("Cancel", self.reject), self.export)
        parts = self.title, form, self._about, self._warning, None, buttons
        self.setLayout(column(*parts, margin=18, spacing=12))
        self.setWindowTitle("Export")
        self.setMinimumWidth(540)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for signal in (
            self.scope.currentIndexChanged,
            self.sizes.currentIndexChanged,
            self.hides_position.toggled,
            self.folder.textChanged,
        ):
            signal.connect(self._explain)
        self.accepted.connect(self._start)
        self._explain()

    @property
    def _options(self) -> ExportOptions:
        side = int(self.sizes.currentData())
        return ExportOptions(side, self.numbered.isChecked(), self.hides_position.isChecked())

    @property
    def _target(self) -> Path:
        return Path(os.path.expanduser(self.folder.text().strip()))

    @property
    def _ids(self) -> tuple[str, ...]:
        return self._scopes[self.scope.currentData()]

    def _explain(self) -> None:
        videos = len(self._session.gallery.exhibit.shown.lengths.keys() & self._ids)
        for part in (self.title, self.export):
            part.setText(
                f"Export {photos_and_videos(len(self._ids), videos).title().replace('And', 'and')}"
            )
        options, is_whole = self._options, self._target.is_absolute()
        anew = MADE_ANEW
        if videos:
            anew += VIDEOS_KEEP_SIZE + VIDEOS_LOSE if options.hides_position else VIDEOS_KEEP_SIZE
        self._about.setText(anew if options.side or options.hides_position else AS_THEY_ARE)
        is_inside = any(map(self._target.is_relative_to, self._session.state.folders))
        self._warning.setText((IN_LIBRARY if is_inside else "") if is_whole else "Choose a folder.")
        self.export.setEnabled(is_whole)
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))

    def _choose(self) -> None:
        if folder := choose_folder(self, "Export To"):
            self.folder.setText(folder)

    def _start(self) -> None:
        session = self._session
        target = self._target
        latest = [""]

        def show(sentence: str) -> None:
            latest[0], stop = sentence, partial(session.link.transport.cancel, number)
            session.show_notice(Notice(sentence, is_warning=False, offers=(("Stop", stop),)))

        def end(ending: Finished) -> None:
            text = (
                "Stopped. What was exported so far is kept." if ending.was_cancelled else latest[0]
            )
            offers = (("Open the Folder", partial(open_folder, target)),) if target.is_dir() else ()
            session.show_notice(Notice(ending.error or text, bool(ending.error), offers=offers))

        number = session.link.send(ExportCopies(self._ids, target, self._options), show, end)
        show("Exporting…")
        self.started.emit(self._options)


class Saving:
    def __init__(
        self, bridge: Bridge, window: QWidget, in_hand: Callable[[], tuple[str, ...]]
    ) -> None:
        self._session, self._gallery = bridge.session, bridge.session.gallery
        self._window, self._in_hand = window, in_hand
        self._last_export = ExportOptions()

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

    def _suggested_name(self) -> str:
        exhibit, turn = self._gallery.exhibit, self._gallery.turn
        title = exhibit.title if exhibit.report or exhibit.shown.heading else "Album"
        if turn and turn.answer and turn.picks and exhibit.collection is turn:
            source = turn.answer.set_named(turn.picks.step.picked_from)
            title = f"Best of {source.step.title}" if source else title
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
            dialog = ExportDialog(self._session, ids, self._last_export, self._window)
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
