"""The main window: puts the panes together."""

from collections.abc import Iterator, Sequence
from functools import cmp_to_key, partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QSplitter, QStackedWidget, QWidget

from photoseeker.agent.answer import OnScreen
from photoseeker.app.requests.kinds import Request
from photoseeker.app.requests.library import ListFailures
from photoseeker.app.session.gallery import Everyone, Home, MapOf
from photoseeker.app.worker.messages import LibraryState
from photoseeker.paths import home
from photoseeker.ui.chat.pane import ChatPane
from photoseeker.ui.clean_up import CleanUpDialog
from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.dialogs import ReportDialog, choose_folder
from photoseeker.ui.common.dragging import dragged_ids
from photoseeker.ui.common.thumbnails import ThumbnailCache
from photoseeker.ui.common.undoing import Undoing
from photoseeker.ui.common.widgets import column, panel
from photoseeker.ui.explore import ExplorePage
from photoseeker.ui.file_jobs import add_folders_and_zips
from photoseeker.ui.help import HelpDialog
from photoseeker.ui.people import PeoplePage
from photoseeker.ui.places.page import PlacesPage
from photoseeker.ui.results.pane import ResultsPane
from photoseeker.ui.results.photo_actions import PhotoActions
from photoseeker.ui.settings import SettingsDialog
from photoseeker.ui.sidebar import Sidebar
from photoseeker.ui.status import CardBanner, StatusBar, Toast, UpgradeBanner
from photoseeker.ui.viewer.page import Viewer
from photoseeker.ui.welcome import Welcome

FRAME, SIZE = QSize(8, 40), QSize(1360, 850)


def _reading_order(a: QWidget, b: QWidget) -> int:
    one, other = a.geometry(), b.geometry()
    is_level = one.top() <= other.bottom() and other.top() <= one.bottom()
    return one.left() - other.left() if is_level else one.top() - other.top()


def _parts(widget: QWidget) -> list[QWidget]:
    direct = widget.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    return sorted(
        (widget for widget in direct if widget.isVisible()), key=cmp_to_key(_reading_order)
    )


def tab_stops(widget: QWidget) -> Iterator[QWidget]:
    if widget.isVisible() and not widget.isWindow():
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy():
            yield widget
        for part in _parts(widget):
            yield from tab_stops(part)


def order_tabs(*widgets: QWidget) -> None:
    for earlier, later in pairwise(stop for widget in widgets for stop in tab_stops(widget)):
        QWidget.setTabOrder(earlier, later)


class MainWindow(QMainWindow):
    def __init__(self, library: Path) -> None:
        super().__init__()
        self._layout = QSettings(str(home() / "window.ini"), QSettings.Format.IniFormat)
        self.bridge = Bridge(library, self)
        self.thumbnails = ThumbnailCache(library, self.bridge.session.link, self)
        bridge = self.bridge
        thumbnails = self.thumbnails
        self.session = self.bridge.session
        self._is_empty = not (library / "thumbnails").exists()
        self._usual_state = self.windowState()
        self._last_asked: object = None
        self.undoing = Undoing(bridge, self)
        self.actions_on_photos = actions = PhotoActions(bridge, thumbnails, self)
        self.chat_switch = QAction("Hide Chat", self)
        self.chat_switch.setShortcut("Ctrl+J")
        self.sidebar = Sidebar(
            bridge,
            thumbnails,
            self.chat_switch,
            self.choose_folder,
            actions.saving.new_album,
            self.clean_up,
        )
        self.chat = ChatPane(bridge, thumbnails, self.new_conversation)
        self.welcome = Welcome(bridge, self.choose_folder)
        self.results = ResultsPane(bridge, thumbnails, actions)
        self.explore = ExplorePage(bridge, thumbnails)
        self.people, self.places = PeoplePage(bridge), PlacesPage(bridge, thumbnails)
        self.viewer = Viewer(bridge, thumbnails, actions)
        self.status = StatusBar(bridge, partial(self.report, "Unreadable Files", ListFailures()))
        self.upgrade = UpgradeBanner(bridge)
        self.card_offer = CardBanner(bridge)
        self._assemble()
        self._connect()
        self._restore()
        QTimer.singleShot(0, self, bridge.client.start)

    def _assemble(self) -> None:
        self.pages, self._screens = QStackedWidget(), QStackedWidget()
        for page in (self.explore, self.results, self.people, self.places):
            self.pages.addWidget(page)
        self._splitter = QSplitter(handleWidth=1, childrenCollapsible=False)
        for pane in (self.sidebar, self.chat, self.pages):
            self._splitter.addWidget(pane)
        self._splitter.setStretchFactor(2, 1)
        self._splitter.setSizes([205, 315, 760])
        layout = column(self.upgrade, self.card_offer, self._splitter, spacing=0)
        layout.setStretch(2, 1)
        self._panes = panel("main", layout)
        for screen in (self._panes, self.welcome, self.viewer):
            self._screens.addWidget(screen)
        self.setCentralWidget(whole := panel("main", column(self._screens)))
        self.toast = Toast(self.bridge, self.undoing.undo.trigger, whole)
        self.setStatusBar(self.status)
        self.setWindowTitle("PhotoSeeker")
        self.setAcceptDrops(True)
        self._show_screen()

    def _restore(self) -> None:
        self.resize(SIZE.boundedTo(self.screen().availableSize() - FRAME))
        for key, restore in (
            ("geometry", self.restoreGeometry),
            ("splitter", self._splitter.restoreState),
        ):
            if isinstance(saved := self._layout.value(key), QByteArray):
                restore(saved)
        if (side := str(self._layout.value("photo_side"))).isdecimal():
            self.results.bar.slider.setValue(int(side[:4]))
        self.show_chat(self._layout.value("chat") != "folded")

    def _connect(self) -> None:
        self.bridge.state_changed.connect(self._take_state)
        self.bridge.gallery_changed.connect(self._show_page)
        self.bridge.chat_changed.connect(self._unfold_for_question)
        self.chat_switch.triggered.connect(lambda: self.show_chat(self.chat.isHidden()))
        self.chat.help_wanted.connect(partial(self.open_help, "Examples"))
        self.results.photo_opened.connect(self.open_viewer)
        self.actions_on_photos.why_asked.connect(self._explain)
        self.bridge.sidebar_changed.connect(
            lambda sidebar: self.thumbnails.set_turns(sidebar.overview.turns)
        )
        self.session.chat.on_screen = self._on_screen
        self.chat.undo_wanted.connect(self.undoing.undo.trigger)
        self.viewer.closed.connect(self._leave_viewer)
        self.viewer.full_screen_wanted.connect(self._fill_screen)

    def _on_screen(self) -> OnScreen:
        """A folded burst counts as the one shot that stands for it."""
        if self.page is not self.results or self.session.gallery.exhibit.is_hidden_page:
            return OnScreen()
        return OnScreen(tuple(self.results.grid.cells.ids), self.actions_on_photos.ids)

    def _take_state(self, state: LibraryState) -> None:
        if (is_empty := not (state.folders or state.photos)) != self._is_empty:
            self._is_empty = is_empty
            self._show_screen()
        self.thumbnails.retry_missing()

    def _show_screen(self) -> None:
        self._screens.setCurrentWidget(self.welcome if self._is_empty else self._panes)

    def _show_page(self) -> None:
        pages: dict[type, QWidget] = {Home: self.explore, Everyone: self.people, MapOf: self.places}
        before, had_focus = self.page, self.page.isAncestorOf(QApplication.focusWidget() or self)
        self.pages.setCurrentWidget(
            pages.get(type(self.session.gallery.exhibit.subject), self.results)
        )
        if had_focus and self.page is not before:
            self.page.setFocus()

    @property
    def page(self) -> QWidget:
        return self.pages.currentWidget() or self.results

    def show_chat(self, is_shown: bool) -> None:
        self.chat.setVisible(is_shown)
        self.chat_switch.setText("Hide Chat" if is_shown else "Show Chat")
        (self.chat.input if is_shown else self.page).setFocus()

    def _unfold_for_question(self) -> None:
        turns = self.session.chat.turns
        if turns and turns[-1] is not self._last_asked and self.chat.isHidden():
            self.show_chat(True)
        self._last_asked = turns[-1] if turns else None

    def go_to_question(self) -> None:
        self.viewer.close_photo()
        self.show_chat(True)

    def new_conversation(self) -> None:
        self.toast.hide()
        self.session.open_conversation(None)
        self.go_to_question()

    def focus_next_pane(self) -> None:
        panes, focus = (self.sidebar, self.chat, self.page), QApplication.focusWidget() or self
        here = next((n for n, pane in enumerate(panes) if pane.isAncestorOf(focus)), -1)
        targets = [self.sidebar.tree, self.chat.input, self.page] * 2
        if target := next((target for target in targets[here + 1 :] if target.isVisible()), None):
            target.setFocus(Qt.FocusReason.TabFocusReason)

    def open_viewer(
        self, ids: Sequence[str], photo_id: str, plays: bool = False, explains: bool = False
    ) -> None:
        self._screens.setCurrentWidget(self.viewer)
        self.viewer.view(ids, photo_id, explains)
        if plays:
            self.viewer.start_slide_show()

    def _explain(self, photo_id: str) -> None:
        ids = self.session.gallery.exhibit.shown.ids
        self.open_viewer(ids if photo_id in ids else (photo_id,), photo_id, explains=True)

    def _leave_viewer(self, photo_id: str) -> None:
        self._show_screen()
        self.results.come_back_to(photo_id)
        self.page.setFocus()

    def _fill_screen(self, is_full: bool) -> None:
        if is_full:
            self._usual_state = self.windowState()
            self.session.tell(
                "Space plays or pauses, and the arrows move. Esc or a click leaves.",
                is_warning=False,
            )
        else:
            self.toast.hide()
        self.menuBar().setVisible(not is_full)
        self.status.setVisible(not is_full)
        self.setWindowState(Qt.WindowState.WindowFullScreen if is_full else self._usual_state)

    def open_settings(self, page: str = "") -> None:
        SettingsDialog(self.bridge, self.choose_folder, self, page).open()

    def open_help(self, topic: str) -> None:
        HelpDialog(topic, self.session.chat.suggestions, self.session.chat.ask, self).open()

    def report(self, title: str, request: Request[str]) -> None:
        ReportDialog(title, self.bridge, request, self).open()

    def choose_folder(self) -> None:
        if folder := choose_folder(self, "Add a Folder of Photos"):
            add_folders_and_zips(self.session, self, [Path(folder)])

    def clean_up(self) -> None:
        CleanUpDialog(self.bridge, self.thumbnails, self).open()

    def focusNextPrevChild(self, is_next: bool) -> bool:
        order_tabs(self._screens, self.toast, self.status)
        return super().focusNextPrevChild(is_next)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Esc gets here when nothing nearer had a use for it."""
        if event.key() == Qt.Key.Key_Escape:
            self.session.chat.stop()
            self.toast.hide()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        """The window's own photos go only where they have a meaning."""
        data = event.mimeData()
        if not dragged_ids(data) and any(url.isLocalFile() for url in data.urls()):
            self._accept_as_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        """Folders and zips join the library; one photo is attached to the next question."""
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if wanted := [path for path in paths if path.is_dir() or path.suffix.lower() == ".zip"]:
            add_folders_and_zips(self.session, self, wanted)
        elif len(paths) == 1 and self.session.state.photos:
            self.session.chat.attach(str(paths[0]))
            self.go_to_question()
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
        self.viewer.close_photo()
        self._layout.setValue("geometry", self.saveGeometry())
        self._layout.setValue("splitter", self._splitter.saveState())
        self._layout.setValue("photo_side", self.results.bar.slider.value())
        self._layout.setValue("chat", "folded" if self.chat.isHidden() else "shown")
        self._layout.sync()
        self.bridge.client.close()
        self.thumbnails.close()
        super().closeEvent(event)
