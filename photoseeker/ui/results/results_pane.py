"""The pane that shows one set as a grid, and what can be done with its photos."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QDrag
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMenu, QPushButton, QWidget

from photoseeker.agent.answer import Answer, SetReport
from photoseeker.app.views import Shown
from photoseeker.search.plan import Plan
from photoseeker.search.steps import Anchor
from photoseeker.ui.chat.cards import photos_text
from photoseeker.ui.chat.turn_widget import Turn
from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.pixmap_cache import ThumbnailCache
from photoseeker.ui.common.widgets import button, choose_folder, column, label, panel, row
from photoseeker.ui.results.grid import PhotoGrid
from photoseeker.ui.results.map_dialog import MapDialog


def _live_plan(answer: Answer, name: str) -> Plan | None:
    """None for a follow-up, whose steps read sets that only its conversation has."""
    if any(report.lookup for report in answer.sets):  # Opening an album must send nothing.
        return None
    names = [report.name for report in answer.sets]
    steps = answer.plan.steps[: names.index(name) + 1] if name in names else ()
    return Plan(steps) if steps and all(n in names for step in steps for n in step.inputs) else None


class ResultsPane(QWidget):
    """`turn` is the question that marks and "why" refer to. It outlives a look at other photos."""

    photo_opened = Signal(object, str)
    library_changed = Signal()
    said = Signal(str)

    def __init__(self, bridge: Bridge, thumbnails: ThumbnailCache) -> None:
        super().__init__()
        self.turn: Turn | None = None
        self._report: SetReport | None = None
        self._bridge, self._loading = bridge, 0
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

    def _menu_button(self, text: str, fill: Callable[[QMenu], None]) -> QPushButton:
        made, menu = QPushButton(text), QMenu(self)
        menu.aboutToShow.connect(menu.clear)
        menu.aboutToShow.connect(lambda: fill(menu))
        made.setMenu(menu)
        return made

    def _display(
        self, title: str, subtitle: str, shown: Shown, report: SetReport | None = None
    ) -> None:
        self._report = report
        self.title.setText(title)
        self.subtitle.setText(subtitle or photos_text(len(shown.ids)))
        answer = self.turn.answer if self.turn else None
        self.grid.show_photos(shown, answer.marks if answer and report else None)
        self.maybe_grid.show_photos(Shown(report.maybe if report else (), {}))
        self._maybe.setVisible(bool(report and report.maybe))
        for tool in (self._map, self._save, self._export):
            tool.setEnabled(bool(shown.ids))

    def show_set(self, turn: Turn, report: SetReport) -> None:
        self._bridge.forget(self._loading)
        self.turn, answer = turn, turn.answer
        about = (
            answer.sentence
            if answer and report is answer.final
            else f"{photos_text(len(report.ids))}. {report.sentence}"
        )
        self._display(f"@{report.name}", about, Shown(report.ids, {}), report)

    def load(self, title: str, subtitle: str, action: str, *arguments: object) -> None:
        self._bridge.forget(self._loading)
        self._loading = self._bridge.call(
            self, action, *arguments, then=partial(self._display, title, subtitle)
        )

    def photo_menu(self, ids: list[str], parent: QWidget) -> QMenu:
        menu, turn, first = QMenu(parent), self.turn, ids[0]
        if turn and turn.answer:
            for text, is_right in (("Mark as Right", True), ("Mark as Wrong", False)):
                menu.addAction(
                    text,
                    partial(turn.revision_wanted.emit, "mark", (dict.fromkeys(ids, is_right),)),
                )
            if turn.answer.marks:
                forget = partial(turn.revision_wanted.emit, "forget_marks", ())
                menu.addAction("Forget My Marks", forget)
            why = "Why This Photo?" if first in turn.answer.ids else "Why Not This One?"
            menu.addAction(
                why,
                partial(
                    self._bridge.call, self, "why", turn.answer, first, then=self.subtitle.setText
                ),
            )
            for report in (r for r in turn.answer.sets if isinstance(r.step, Anchor)):
                menu.addAction(
                    f"Use as the Anchor @{report.name}", partial(turn.use_anchor, report, first)
                )
            menu.addSeparator()
        for level in ("stop", "trip"):
            change = partial(
                self._bridge.call,
                self,
                "set_boundary",
                f"{level}:{first}",
                True,
                then=self._changed,
            )
            menu.addAction(f"Start a New {level.title()} Here", change)
        menu.addAction(
            "Show in Folder", partial(self._bridge.call, self, "paths", [first], then=self._reveal)
        )
        return menu

    def _changed(self, _: object) -> None:
        self.library_changed.emit()

    def _pop_up(self, grid: PhotoGrid, where: QPoint) -> None:
        if ids := grid.selected_ids():
            self.photo_menu(ids, grid).popup(grid.viewport().mapToGlobal(where))

    def _reveal(self, paths: list[str]) -> None:
        if paths:
            QDesktopServices.openUrl(QUrl.fromLocalFile(str(Path(paths[0]).parent)))
        else:
            self.said.emit("That photo's folder is offline.")

    def _drag(self, grid: PhotoGrid) -> None:
        def start(paths: list[str]) -> None:
            data, drag = QMimeData(), QDrag(grid)
            data.setUrls([QUrl.fromLocalFile(path) for path in paths])
            drag.setMimeData(data)
            drag.exec(Qt.DropAction.CopyAction)  # Never a move: originals stay where they are.

        self._bridge.call(self, "paths", grid.selected_ids(), then=start)

    def _fill_save(self, menu: QMenu) -> None:
        menu.addAction("As an Album…", partial(self._ask_album_name, None))
        answer = self.turn.answer if self.turn else None
        if answer and self._report and (plan := _live_plan(answer, self._report.name)):
            menu.addAction(
                "As an Album That Stays Up to Date…", partial(self._ask_album_name, plan)
            )

    def _ask_album_name(self, plan: Plan | None) -> None:
        name, is_given = QInputDialog.getText(self, "Save as Album", "Name:")
        if is_given:
            answer = self.turn.answer if self.turn else None
            marks = answer.marks if answer and self._report is answer.final else {}
            self._bridge.call(
                self, "save_album", name, self.grid.ids, plan, marks, then=self._changed
            )

    def _fill_export(self, menu: QMenu) -> None:
        menu.addAction("Copy the Originals to a Folder…", self.choose_export_folder)
        menu.addAction("Write a List (CSV)…", self._choose_list_file)

    def choose_export_folder(self) -> None:
        if self.grid.ids and (folder := choose_folder(self, "Copy the Originals To")):
            self.export("export_copies", Path(folder))

    def _choose_list_file(self) -> None:
        if target := QFileDialog.getSaveFileName(self, "Write a List", "photos.csv", "CSV (*.csv)")[
            0
        ]:
            self.export("export_list", Path(target))

    def export(self, action: str, target: Path) -> None:
        self._bridge.call(
            self, action, self.grid.ids, target, then=lambda status: self.said.emit(status.text)
        )
