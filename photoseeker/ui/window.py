"""The main window: puts the panes together."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QMainWindow, QSplitter, QStackedWidget

from photoseeker.app.requests.about_library import ListFailures
from photoseeker.app.requests.about_models import CheckModels
from photoseeker.app.session.window_session import Notice
from photoseeker.app.worker.messages import LibraryState
from photoseeker.paths import home
from photoseeker.ui.chat.chat_pane import ChatPane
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
from photoseeker.ui.status.upgrade_banner import UpgradeBanner
from photoseeker.ui.viewer.viewer_dialog import Viewer

FRAME = QSize(8, 40)
Keys = QKeySequence.StandardKey


class MainWindow(QMainWindow):
    def __init__(self, library: Path) -> None:
        super().__init__()
        self._layout = QSettings(str(home() / "window.ini"), QSettings.Format.IniFormat)
        self.bridge, self.thumbnails = Bridge(library, self), ThumbnailCache(library, self)
        self.session = self.bridge.session
        self.chat = ChatPane(self.bridge, self.thumbnails)
        self.results = ResultsPane(self.bridge, self.thumbnails)
        self.sidebar = Sidebar(
            self.bridge,
            self.thumbnails,
            self.choose_folder,
            self.new_conversation,
            self.open_people,
        )
        self.status = StatusBar(self.bridge, self.show_failures)
        self.upgrade = UpgradeBanner(self.bridge)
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
        layout = column(self._banner, self.upgrade, self._splitter, spacing=0)
        layout.setStretch(2, 1)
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
                ("Look for Changes", Keys.Refresh, self.session.scan),
                ("Export These Photos…", "Ctrl+E", self.results.choose_export_folder),
                ("People…", "Ctrl+Shift+P", self.open_people),
                ("Settings…", "Ctrl+,", self.open_settings),
                ("Quit", "Ctrl+Q", self.close),
            ),
            "&Ask": (
                ("New Conversation", Keys.New, self.new_conversation),
                ("Go to the Question Box", Keys.Find, self.chat.input.setFocus),
                ("Stop", Keys.Cancel, self.session.chat.stop),
            ),
            "&Help": (
                ("Check Models…", "", self.check_models),
                ("Unreadable Files…", "", self.show_failures),
            ),
        }
        for title, entries in menus.items():
            menu = self.menuBar().addMenu(title)
            for text, keys, action in entries:
                menu.addAction(text, QKeySequence(keys), without_arguments(action))

    def _connect(self) -> None:
        self.bridge.state_changed.connect(self._take_state)
        self.bridge.noticed.connect(self._show_notice)
        self.chat.faces_wanted.connect(self.open_people)
        self.results.photo_opened.connect(self.open_viewer)
        self.results.why_asked.connect(partial(self.open_viewer, explains=True))

    def _show_notice(self, notice: Notice) -> None:
        self.notice.setProperty("role", "warning" if notice.is_warning else "strong")
        self.notice.style().polish(self.notice)
        self.notice.setText(notice.text)
        self._banner.show()

    def _take_state(self, state: LibraryState) -> None:
        self.pages.setCurrentIndex(int(bool(state.folders or state.photos)))
        self.thumbnails.retry_missing()

    def new_conversation(self) -> None:
        self.session.open_conversation(None)
        self.chat.input.setFocus()

    def open_viewer(self, ids: Sequence[str], photo_id: str, explains: bool = False) -> None:
        turn = self.session.gallery.turn
        reports = turn.answer.sets if turn and turn.answer else ()
        phrase = " ".join(report.step.arguments.get("words", "") for report in reports)
        Viewer(self.bridge, self.thumbnails, ids, photo_id, phrase, explains, self).open()

    def open_people(self) -> None:
        PeopleDialog(self.bridge, self).open()

    def open_settings(self) -> None:
        SettingsDialog(self.bridge, self.choose_folder, self).open()

    def check_models(self) -> None:
        ReportDialog("Check Models", self.bridge, CheckModels(), self).open()

    def show_failures(self) -> None:
        ReportDialog("Unreadable Files", self.bridge, ListFailures(), self).open()

    def choose_folder(self) -> None:
        if folder := choose_folder(self, "Add a Folder of Photos"):
            self.session.scan([Path(folder)])

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            self._accept_as_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        """Folders join the library; one photo is attached to the next question."""
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if folders := tuple(path for path in paths if path.is_dir()):
            self.session.scan(folders)
        elif len(paths) == 1 and self.session.state.photos:
            self.session.chat.attach(str(paths[0]))
            self.chat.input.setFocus()
        else:
            self.session.tell("Drop the folder that holds these photos, not the files themselves.")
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
