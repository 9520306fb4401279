"""The main window: puts the panes together."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QMainWindow, QSplitter, QStackedWidget

from photoseeker.agent.answer import SetReport
from photoseeker.app.messages import LibraryState, Working
from photoseeker.paths import home
from photoseeker.ui.chat.chat_pane import ChatPane
from photoseeker.ui.chat.turn_widget import Turn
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
from photoseeker.ui.people.people_dialog import PeopleDialog
from photoseeker.ui.results.results_pane import ResultsPane
from photoseeker.ui.results.welcome import welcome_page
from photoseeker.ui.settings.settings_dialog import SettingsDialog
from photoseeker.ui.sidebar.sidebar_pane import Sidebar
from photoseeker.ui.status.status_bar import StatusBar
from photoseeker.ui.status.text_dialog import ReportDialog
from photoseeker.ui.viewer.viewer_dialog import Viewer

FRAME = QSize(8, 40)
Keys = QKeySequence.StandardKey


class MainWindow(QMainWindow):
    def __init__(self, library: Path) -> None:
        super().__init__()
        self.state = LibraryState(0, 0, (), (), "")
        self._shows_everything = True
        self._layout = QSettings(str(home() / "window.ini"), QSettings.Format.IniFormat)
        self.bridge, self.thumbnails = Bridge(library, self), ThumbnailCache(library, self)
        self.chat = ChatPane(self.bridge, self.thumbnails)
        self.results = ResultsPane(self.bridge, self.thumbnails)
        self.sidebar = Sidebar(
            self.bridge, self.thumbnails, self.choose_folder, partial(self.show_conversation, None)
        )
        self.status = StatusBar(
            self.bridge, partial(self.open_report, "Unreadable Files", "failed_files")
        )
        self.pages = QStackedWidget()
        self.pages.addWidget(welcome_page(self.choose_folder))
        self.pages.addWidget(self.results)
        self.pages.setCurrentIndex(int((library / "thumbnails").exists()))
        self._assemble()
        self._add_menus()
        self._connect()
        QTimer.singleShot(0, self, self.bridge.client.start)

    def _assemble(self) -> None:
        self._splitter = QSplitter(handleWidth=1, childrenCollapsible=False)
        for pane in (self.sidebar, self.chat, self.pages):
            self._splitter.addWidget(pane)
        self._splitter.setStretchFactor(2, 1)
        self._splitter.setSizes([240, 420, 620])
        self.notice = label(role="warning")
        line = row(self.notice, button("Dismiss", lambda: self._banner.hide(), "link"), margin=8)
        line.setStretch(0, 1)
        self._banner = panel("banner", line)
        self._banner.hide()
        layout = column(self._banner, self._splitter, spacing=0)
        layout.setStretch(1, 1)
        self.setCentralWidget(panel("main", layout))
        self.setStatusBar(self.status)
        self.setWindowTitle("PhotoSeeker")
        self.setAcceptDrops(True)
        self.resize(QSize(1280, 800).boundedTo(self.screen().availableSize() - FRAME))
        for key, restore in (
            ("geometry", self.restoreGeometry),
            ("panes", self._splitter.restoreState),
        ):
            if isinstance(saved := self._layout.value(key), QByteArray):
                restore(saved)
        self.chat.input.setFocus()

    def _add_menus(self) -> None:
        menus: dict[str, tuple[tuple[str, Keys | str, Callable[[], object]], ...]] = {
            "&File": (
                ("Add Folder…", Keys.Open, self.choose_folder),
                ("Look for Changes", Keys.Refresh, self.bridge.client.scan),
                ("Export These Photos…", "Ctrl+E", self.results.choose_export_folder),
                ("People…", "Ctrl+Shift+P", partial(self._go_to, "people", None)),
                ("Settings…", "Ctrl+,", self.open_settings),
                ("Quit", "Ctrl+Q", self.close),
            ),
            "&Ask": (
                ("New Conversation", Keys.New, partial(self.show_conversation, None)),
                ("Go to the Question Box", Keys.Find, self.chat.input.setFocus),
                ("Stop", Keys.Cancel, self.chat.stop),
            ),
            "&Help": (
                ("Check Models…", "", partial(self.open_report, "Check Models", "doctor")),
                (
                    "Unreadable Files…",
                    "",
                    partial(self.open_report, "Unreadable Files", "failed_files"),
                ),
            ),
        }
        for title, entries in menus.items():
            menu = self.menuBar().addMenu(title)
            for text, keys, action in entries:
                menu.addAction(text, QKeySequence(keys), without_arguments(action))

    def _connect(self) -> None:
        self.bridge.state_changed.connect(self._take_state)
        self.bridge.working.connect(self._take_work)
        self.bridge.failed.connect(self.show_notice)
        self.chat.set_opened.connect(self._show_set)
        self.chat.conversation_started.connect(self.sidebar.refresh)
        self.results.photo_opened.connect(self.open_viewer)
        self.results.library_changed.connect(self.sidebar.reload)
        self.results.said.connect(partial(self.show_notice, is_warning=False))
        self.sidebar.chosen.connect(self._go_to)

    def show_notice(self, text: str, is_warning: bool = True) -> None:
        self.notice.setProperty("role", "warning" if is_warning else "strong")
        self.notice.style().polish(self.notice)
        self.notice.setText(text)
        self._banner.show()

    def _take_state(self, state: LibraryState) -> None:
        before, self.state = self.state, state
        self.pages.setCurrentIndex(int(bool(state.folders or state.photos)))
        self.thumbnails.retry_missing()
        self.sidebar.add_missing_covers()
        if state.notices:
            self.show_notice(" ".join(state.notices))
        if state.photos != before.photos or not before.devices:
            self.sidebar.refresh()
            if self._shows_everything:
                self._go_to("all", None)

    def _take_work(self, working: Working) -> None:
        if working.is_error:
            self.show_notice(working.message)
        elif working.progress is None and not working.pause:
            self.sidebar.refresh()
            if not self.chat.turns:
                self.bridge.call(
                    self, "suggestions", then=self.chat.suggest, end=lambda ending: None
                )

    def _show_set(self, turn: Turn, report: SetReport) -> None:
        self._shows_everything = False
        self.results.show_set(turn, report)

    def _go_to(self, kind: str, key: Any) -> None:
        self._shows_everything = kind == "all"
        if kind == "conversation":
            self.show_conversation(key)
        elif kind == "people":
            self.open_people()
        elif kind == "thing":
            self.chat.ask(key)
        elif kind == "album":
            self.results.load(key, "", "album_photos", key)
        elif kind == "event":
            self.results.load(key.title, key.detail, "event_photos", key.key)
        else:
            self.results.load("All Photos", "", "photos", None)

    def show_conversation(self, number: int | None) -> None:
        self.results.turn = None
        self.chat.show_conversation(number)
        if number is None:
            self._go_to("all", None)

    def open_viewer(self, ids: Sequence[str], photo_id: str) -> None:
        answer = self.results.turn.answer if self.results.turn else None
        phrase = " ".join(
            getattr(step, "words", "") for step in (answer.plan.steps if answer else ())
        )
        viewer = Viewer(self.bridge, self.thumbnails, ids, photo_id, phrase, self)
        viewer.asked.connect(self._ask_about)
        viewer.day_wanted.connect(self._show_day)
        viewer.library_changed.connect(self.sidebar.reload)
        viewer.open()

    def _ask_about(self, question: str, path: str, region: tuple[float, ...]) -> None:
        self.chat.attach(path, region)
        self.chat.ask(question)

    def _show_day(self, photo_id: str) -> None:
        self._shows_everything = False
        self.results.load("That Day", "", "event_photos", f"day:{photo_id}")

    def open_people(self) -> None:
        dialog = PeopleDialog(self.bridge, self)
        dialog.photos_wanted.connect(
            lambda name, key: self.results.load(name, "", "person_photos", key)
        )
        dialog.open()

    def open_settings(self) -> None:
        SettingsDialog(self.bridge, self.state, self.choose_folder, self).open()

    def open_report(self, title: str, action: str) -> None:
        ReportDialog(title, self.bridge, action, self).open()

    def choose_folder(self) -> None:
        if folder := choose_folder(self, "Add a Folder of Photos"):
            self.bridge.client.scan((Path(folder),))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            self._accept_as_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        """Folders join the library; one photo is attached to the next question."""
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if folders := tuple(path for path in paths if path.is_dir()):
            self.bridge.client.scan(folders)
        elif len(paths) == 1 and self.state.photos:
            self.chat.attach(str(paths[0]))
        else:
            self.show_notice("Drop the folder that holds these photos, not the files themselves.")
        self._accept_as_copy(event)

    @staticmethod
    def _accept_as_copy(event: QDropEvent) -> None:
        """Accepting a proposed move would let the file manager delete the originals."""
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def come_forward(self) -> None:
        self.showNormal()
        self.raise_()
        self.activateWindow()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._layout.setValue("geometry", self.saveGeometry())
        self._layout.setValue("panes", self._splitter.saveState())
        self._layout.sync()
        self.bridge.client.close()
        self.thumbnails.close()
        super().closeEvent(event)
