"""The latest notice. It floats over the window, so that nothing moves under the pointer."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QPushButton, QWidget

from photoseeker.app.session.window_session import Notice
from photoseeker.errors import Remedy
from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.remedy_words import remedy_title
from photoseeker.ui.common.widgets import button, clear, label, panel, row

WIDEST, ABOVE_BOTTOM, MILLISECONDS = 700, 92, 9000


class Toast(QWidget):
    """A warning, or one with something to press, stays until it is dismissed."""

    remedy_wanted = Signal(Remedy)

    def __init__(self, bridge: Bridge, undo: Callable[[], object], over: QWidget) -> None:
        super().__init__(over)
        self._over, self._undo, self._notice = over, undo, Notice("")
        self._actions: list[Callable[[], object]] = []
        self.text, self.buttons, self._buttons = label(), list[QPushButton](), row(spacing=2)
        self.dismiss = button("✕", self.hide, "link")
        self.dismiss.setAccessibleName("Dismiss")
        line = row(self.text, self._buttons, self.dismiss, margin=10)
        line.setStretch(0, 1)
        panel("toast", line, self)
        self._timer = QTimer(self, singleShot=True, interval=MILLISECONDS)
        self._timer.timeout.connect(
            lambda: self._timer.start() if self.underMouse() else self.hide()
        )
        self.hide()
        over.installEventFilter(self)
        bridge.noticed.connect(self._show)
        bridge.edited.connect(self._give_way)

    def _give_way(self) -> None:
        """Its Undo must not take back a later edit than the one it tells of."""
        if self._notice.can_undo:
            self.hide()

    def _press(self, action: Callable[[], object]) -> None:
        self.hide()
        action()

    def _show(self, notice: Notice) -> None:
        offers = [*notice.offers, *[("Undo", self._undo)] * notice.can_undo]
        if notice.remedy:
            offers.append(
                (remedy_title(notice.remedy), partial(self.remedy_wanted.emit, notice.remedy))
            )
        self._actions = [action for _, action in offers]
        # A button that is rebuilt with each report of progress could never be pressed.
        if [own.text() for own in self.buttons] != [text for text, _ in offers]:
            clear(self._buttons)
            self.buttons = [
                button(text, partial(lambda n: self._press(self._actions[n]), n), "link")
                for n, (text, _) in enumerate(offers)
            ]
            for own in self.buttons:
                self._buttons.addWidget(own)
                own.show()
        self._notice = notice
        self.text.setProperty("role", "warning" if notice.is_warning else "")
        self.text.style().polish(self.text)
        self.text.setText(notice.text)
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, notice.text))
        self.show()
        self._place()
        self._timer.stop()
        if not (notice.is_warning or notice.offers) and len(notice.text) < 120:
            self._timer.start()

    def _place(self) -> None:
        buttons = sum(own.sizeHint().width() + 4 for own in (*self.buttons, self.dismiss))
        words = self.text.fontMetrics().horizontalAdvance(self.text.text())
        width = min(words + buttons + 50, WIDEST, self._over.width() - 40)
        self.resize(width, self.heightForWidth(width))
        self.move(
            self._over.width() - width - 20, self._over.height() - self.height() - ABOVE_BOTTOM
        )
        self.raise_()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self.isVisible():
            self._place()
        return False
