"""The pane that shows one set as a grid, and what can be done with its photos."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QDrag
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMenu, QPushButton, QWidget

from photoseeker.app.requests.about_albums import SaveAlbum
from photoseeker.app.requests.about_events import SplitEvent
from photoseeker.app.requests.about_photos import ExportCopies, ExportList, GetPaths
from photoseeker.app.session.chat import Turn
from photoseeker.app.views import Shown
from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.pixmap_cache import ThumbnailCache
from photoseeker.ui.common.widgets import (
    button,
    choose_folder,
    column,
    label,
    panel,
    row,
    without_arguments,
)
from photoseeker.ui.results.grid import PhotoGrid
from photoseeker.ui.results.map_dialog import MapDialog


class ResultsPane(QWidget):
    photo_opened = Signal(object, str)
    why_asked = Signal(object, str)

    def __init__(self, bridge: Bridge, thumbnails: ThumbnailCache) -> None:
        super().__init__()
        self._bridge, self._session, self._gallery = bridge, bridge.session, bridge.session.gallery
        self._subject: object = None
        self.title, self.subtitle = label(role="title"), label(role="quiet")
        self.grid = PhotoGrid(thumbnails, "Photos", 190)
        self.maybe_grid = PhotoGrid(thumbnails, "Photos just under the cut", 104)
        self.maybe_grid.setFixedHeight(116)
        hint = label(
            "Maybe: just under the cut. Right-click a photo to mark it right or wrong.", "quiet"
        )
        self._maybe = panel("maybe", column(hint, self.maybe_grid, spacing=2))
        self._maybe.hide()
        self._save, self._export = (
            self._menu_button("Save ▾", self._fill_save),
            self._menu_button("Export ▾", self._fill_export),
        )
        self._map = button("Map", lambda: MapDialog(bridge, self.grid.ids, self).open())
        header = row(
            column(self.title, self.subtitle, spacing=2),
            column(row(self._map, self._save, self._export), None),
            margin=4,
        )
        header.setStretch(0, 1)
        layout = column(header, self.grid, self._maybe, margin=12)
        layout.setStretch(1, 1)
        panel("results", layout, self)
        for grid in (self.grid, self.maybe_grid):
            grid.opened.connect(
                lambda photo_id, grid=grid: self.photo_opened.emit(grid.ids, photo_id)
            )
            grid.customContextMenuRequested.connect(partial(self._pop_up, grid))
            grid.dragged.connect(partial(self._drag, grid))
        self.grid.selection_changed.connect(lambda: self._gallery.select(self.grid.selected_ids()))
        bridge.gallery_changed.connect(self._redraw)

    def _menu_button(self, text: str, fill: Callable[[QMenu], None]) -> QPushButton:
        made, menu = QPushButton(text), QMenu(self)
        menu.aboutToShow.connect(menu.clear)
        menu.aboutToShow.connect(lambda: fill(menu))
        made.setMenu(menu)
        return made

    def _redraw(self) -> None:
        exhibit = self._gallery.exhibit
        is_same, self._subject = exhibit.subject == self._subject, exhibit.subject
        maybe = exhibit.report.maybe if exhibit.report else ()
        self.title.setText(exhibit.title)
        self.subtitle.setText(exhibit.subtitle)
        self.grid.show_photos(exhibit.shown, exhibit.marks, self._gallery.selection, is_same)
        self.maybe_grid.show_photos(Shown(maybe, {}), keeps_place=is_same)
        self._maybe.setVisible(bool(maybe))
        for tool in (self._map, self._save, self._export):
            tool.setEnabled(bool(exhibit.shown.ids))

    def _add_corrections(self, menu: QMenu, turn: Turn, ids: list[str]) -> None:
        chat, answer, first = self._session.chat, turn.answer, ids[0]
        assert answer
        for text, is_right in (("Mark as Right", True), ("Mark as Wrong", False)):
            menu.addAction(text, partial(chat.mark, turn, dict.fromkeys(ids, is_right)))
        if answer.marks:
            menu.addAction("Forget My Marks", partial(chat.mark, turn, None))
        report = self._gallery.exhibit.report
        if first in answer.ids or (report and report.step.subjects and first in report.ids):
            menu.addAction("Why This Photo?", partial(self.why_asked.emit, self.grid.ids, first))
        else:
            menu.addAction("Why Not This One?", partial(self._gallery.explain, first))
        for name in (report.name for report in answer.sets if report.step.kind == "anchor"):
            choose = partial(chat.change_step, turn, name, {"photo_id": first})
            menu.addAction(f"Use as the Anchor @{name}", choose)
        menu.addSeparator()

    def photo_menu(self, ids: list[str], parent: QWidget) -> QMenu:
        menu, turn, first = QMenu(parent), self._gallery.turn, ids[0]
        if turn and turn.answer:
            self._add_corrections(menu, turn, ids)
        for split in (SplitEvent("stop", first), SplitEvent("trip", first)):
            text = f"Start a New {split.level.title()} Here"
            menu.addAction(text, partial(self._session.change, split))
        reveal = partial(self._bridge.call, self, GetPaths((first,)), self._reveal)
        menu.addAction("Show in Folder", without_arguments(reveal))
        return menu

    def _pop_up(self, grid: PhotoGrid, where: QPoint) -> None:
        if ids := grid.selected_ids():
            self.photo_menu(ids, grid).popup(grid.viewport().mapToGlobal(where))

    def _say(self, text: str) -> None:
        self._session.tell(text, is_warning=False)

    def _reveal(self, paths: list[str]) -> None:
        if paths:
            QDesktopServices.openUrl(QUrl.fromLocalFile(str(Path(paths[0]).parent)))
        else:
            self._say("That photo's folder is offline.")

    def _drag(self, grid: PhotoGrid) -> None:
        def start(paths: list[str]) -> None:
            data, drag = QMimeData(), QDrag(grid)
            data.setUrls([QUrl.fromLocalFile(path) for path in paths])
            drag.setMimeData(data)
            drag.exec(Qt.DropAction.CopyAction)  # Never a move: originals stay where they are.

        self._bridge.call(self, GetPaths(tuple(grid.selected_ids())), start)

    def _fill_save(self, menu: QMenu) -> None:
        turn, exhibit = self._gallery.turn, self._gallery.exhibit
        fixed = SaveAlbum("", exhibit.shown.ids)
        menu.addAction("As an Album…", partial(self._save_album, fixed))
        name = exhibit.report.name if exhibit.report else ""
        if turn and turn.answer and turn.answer.standalone_plan(name):
            live = replace(fixed, turn=turn.key, set_name=name)
            menu.addAction("As an Album That Stays Up to Date…", partial(self._save_album, live))

    def _save_album(self, unnamed: SaveAlbum) -> None:
        name, is_given = QInputDialog.getText(self, "Save as Album", "Name:")
        if is_given:
            self._session.change(replace(unnamed, name=name))

    def _fill_export(self, menu: QMenu) -> None:
        menu.addAction("Copy the Originals to a Folder…", self.choose_export_folder)
        menu.addAction("Write a List (CSV)…", self._choose_list_file)

    def choose_export_folder(self) -> None:
        ids = self._gallery.exhibit.shown.ids
        if ids and (folder := choose_folder(self, "Copy the Originals To")):
            self._bridge.call(self, ExportCopies(ids, Path(folder)), self._say)

    def _choose_list_file(self) -> None:
        ids = self._gallery.exhibit.shown.ids
        target, _ = QFileDialog.getSaveFileName(self, "Write a List", "photos.csv", "CSV (*.csv)")
        if target:
            self._bridge.call(self, ExportList(ids, Path(target)), self._say)
