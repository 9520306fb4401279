"""A person at the window, with a mouse and a keyboard."""

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit, QMenu, QPushButton

from photoseeker.app.worker.messages import Finished, LibraryState, Reply
from photoseeker.errors import PhotoSeekerError
from photoseeker.ui.common.dragging import photos_as_data
from photoseeker.ui.common.theme import apply_theme
from photoseeker.ui.launch import main_window

PATIENCE = 180_000
LEFT, Key, Modifier = Qt.MouseButton.LeftButton, Qt.Key, Qt.KeyboardModifier
PLAIN, CTRL, SHIFT = Modifier.NoModifier, Modifier.ControlModifier, Modifier.ShiftModifier


class NearbyWorker:
    """Serves requests in the window's own process, since starting one takes most of a test."""

    def __init__(self, owner, deliver):
        self.owner, self.waiting, self._deliver, self._count = owner, {}, deliver, 0
        self.timer = QTimer(interval=0, singleShot=True, timeout=self._serve)

    def start(self):
        library = self.owner.engine.library
        folders = tuple(map(str, library.user.folders()))
        self._deliver(LibraryState(library.index.files.counts()[0], folders=folders))

    def request(self, request):
        self._count += 1
        self.waiting[self._count] = request
        self.timer.start()
        return self._count

    def cancel(self, number):
        if self.waiting.pop(number, None):
            self._deliver(Finished(number, was_cancelled=True))

    def _serve(self):
        while self.waiting:
            ending = Finished(number := min(self.waiting))
            try:
                request = self.waiting.pop(number)
                request.serve(self.owner.app, lambda v, n=number: self._deliver(Reply(n, v)))
            except PhotoSeekerError as error:
                ending = Finished(number, str(error), remedy=error.remedy)
            self._deliver(ending)

    def close(self):
        self.timer.stop()


class Visitor:
    def __init__(self, qtbot, library):
        self.bot, self.window = qtbot, main_window(library)
        self.session, self.grid = self.window.session, self.window.results.grid
        self.bar, self.gallery = self.window.results.bar, self.session.gallery
        apply_theme("light")
        qtbot.addWidget(self.window)
        self.window.resize(1280, 800)
        self.window.show()
        self.focus(self.window.chat.input)

    def wait(self, condition):
        self.bot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def settle(self):
        """Until what was asked for has come, and so has whatever that led to."""

        def is_quiet():
            QApplication.processEvents()
            is_near = isinstance(self.window.bridge.client, NearbyWorker)
            pending = self.session.link._waiting
            # A set that is loaded again keeps its old photos meanwhile, and shows no waiting.
            is_grid_loading = self.gallery.exhibit.waiting or self.gallery._loading in pending
            is_loading = pending if is_near else is_grid_loading
            return not (self.session.chat.is_busy or is_loading)

        self.wait(is_quiet)

    def focus(self, widget):
        widget.window().activateWindow()
        self.wait(widget.window().isActiveWindow)
        widget.setFocus()

    def ask(self, text):
        self.focus(self.window.chat.input)
        self.bot.keyClicks(self.window.chat.input, text)
        self.bot.keyClick(self.window.chat.input, Key.Key_Return)
        self.settle()
        return self.window.chat.widgets[self.session.chat.turns[-1]]

    def click(self, widget, point=None, modifier=PLAIN):
        assert widget.isVisible()
        self.bot.mouseClick(widget, LEFT, modifier, point or widget.rect().center())
        self.settle()

    def press(self, key, modifier=PLAIN):
        """On whatever has the focus."""
        if not (QApplication.activePopupWidget() or self.window.isActiveWindow()):
            self.focus(self.window.focusWidget() or self.window)
        self.bot.keyClick(QApplication.focusWidget() or self.window, key, modifier)
        self.settle()

    def point_of(self, cell, grid=None):
        (grid := grid or self.grid).reveal(cell)
        return grid.box(cell).center() - QPoint(0, grid.top)

    def click_photo(self, cell, modifier=PLAIN, grid=None):
        self.focus(grid := grid or self.grid)
        self.click(grid.viewport(), self.point_of(cell, grid), modifier)

    def open_photo(self, cell):
        self.click_photo(cell)
        self.bot.mouseDClick(self.grid.viewport(), LEFT, pos=self.point_of(cell))
        self.wait(lambda: self.window.viewer.panel.details)
        return self.window.viewer

    def stroke(self, widget, *points, modifier=PLAIN):
        self.bot.mousePress(widget, LEFT, modifier, points[0])
        for point in points[1:]:
            self.bot.mouseMove(widget, point)
        self.bot.mouseRelease(widget, LEFT, modifier, points[-1])
        self.settle()

    def drop(self, data, widget, point):
        """Returns the action that was agreed on. There is no real dragging without a screen."""
        actions = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
        for kind in (QDragEnterEvent, QDragMoveEvent):
            QApplication.sendEvent(widget, kind(QPointF(point), actions, data, LEFT, PLAIN))
        QApplication.sendEvent(
            widget, event := QDropEvent(QPointF(point), actions, data, LEFT, PLAIN)
        )
        return event.dropAction()

    def drop_path(self, path):
        (data := QMimeData()).setUrls([QUrl.fromLocalFile(str(path))])
        assert self.drop(data, self.window, QPoint(9, 9)) == Qt.DropAction.CopyAction

    def drop_selection(self, widget, point):
        self.drop(photos_as_data(self.gallery.selected, ["/a/photo.jpg"]), widget, point)
        self.settle()

    @property
    def dialog(self):
        return [own for own in self.window.findChildren(QDialog) if own.isVisible()][-1]

    def button(self, text, parent=None):
        buttons = (parent or self.window).findChildren(QPushButton)
        return next(own for own in buttons if own.isVisible() and own.text().startswith(text))

    def answer_dialog(self, button, typed=None):
        if typed is not None:
            self.dialog.findChild(QLineEdit).setText(typed)
        self.click(self.button(button, self.dialog))

    def choose_in(self, menu, text):
        menu.aboutToShow.emit()
        next(action for action in menu.actions() if action.text().startswith(text)).trigger()
        self.settle()

    def photo_menu(self):
        self.window.actions_on_photos.fill(menu := QMenu(self.window))
        return menu

    def export(self, kind, folder):
        """From the open dialog. Returns what was made."""
        dialog = self.dialog
        self.click(dialog.kinds.buttons[kind])
        self.wait(lambda: dialog.preview.pictures)
        dialog.folder.setText(str(folder))
        target = dialog.target
        self.click(dialog.export)
        self.wait(lambda: self.window.toast.text.text().startswith("Exported"))
        return target

    def sidebar_row(self, text):
        """The years are opened out if need be."""
        sidebar, flags = (
            self.window.sidebar,
            Qt.MatchFlag.MatchStartsWith | Qt.MatchFlag.MatchRecursive,
        )
        if not sidebar.tree.findItems(text, flags):
            for number in range(sidebar.timeline.childCount()):
                sidebar.timeline.child(number).setExpanded(True)
            self.settle()
        return sidebar.tree.findItems(text, flags)[0]

    def sidebar_point(self, text):
        (tree := self.window.sidebar.tree).scrollToItem(row := self.sidebar_row(text))
        return tree.visualItemRect(row).center()

    def go_to(self, text):
        self.click(self.window.sidebar.tree.viewport(), self.sidebar_point(text))

    @property
    def highlighted(self):
        return [row.text(0).partition("\n")[0] for row in self.window.sidebar.tree.selectedItems()]

    def undo(self):
        self.focus(self.grid)
        self.press(Key.Key_Z, CTRL)
