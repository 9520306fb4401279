"""Small parts. Every label made here is plain text, whatever a file name or caption holds."""

import html
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QIcon,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShortcut,
)
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.theme import icon
from photoseeker.ui.common.thumbnails import ThumbnailCache

Part = QWidget | QLayout | None
# The colour of the icon on a button of each role.
INKS = {"primary": "white", "over_photo": "white", "link": "accent_text"}
EMPTY_ICON = 56


def label(text: str = "", role: str = "", wraps: bool = True) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setProperty("role", role)
    made.setWordWrap(wraps)
    if wraps:
        made.setMinimumWidth(1)  # One long word must not widen the pane.
    return made


def without_arguments(action: Callable[[], object]) -> Callable[[], object]:
    """Qt would pass "checked" to anything that can take it."""
    return lambda: action()


def button(
    text: str, action: Callable[[], object], role: str = "", symbol: str = ""
) -> QPushButton:
    made = QPushButton(text.replace("&", "&&"))
    if symbol:
        made.setIcon(icon(symbol, INKS.get(role, "text")))
    made.setProperty("role", role)
    made.setAutoDefault(False)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # After a click, the keys go on where they were.
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.clicked.connect(without_arguments(action))
    return made


def icon_button(
    symbol: str, name: str, action: Callable[[], object], role: str = "icon"
) -> QPushButton:
    """It has no words, so its name is its tool tip."""
    made = button("", action, role, symbol)
    made.setIconSize(QSize(20, 20))
    made.setAccessibleName(name)
    made.setToolTip(name)
    return made


class Segments(QWidget):
    """Buttons in a row, of which one is down. `chosen` tells only of the user's own choice."""

    chosen = Signal(str)

    def __init__(
        self, name: str, titles: Mapping[Any, str], symbols: Mapping[str, str] | None = None
    ) -> None:
        super().__init__()
        self.buttons = {
            key: button(
                title, partial(self.chosen.emit, key), "segment", (symbols or {}).get(key, "")
            )
            for key, title in titles.items()
        }
        self._group = QButtonGroup(self)
        for segment in self.buttons.values():
            segment.setCheckable(True)
            self._group.addButton(segment)
        self.setAccessibleName(name)
        panel("segments", row(*self.buttons.values(), margin=2, spacing=2), self)

    @property
    def current(self) -> str:
        return next(str(key) for key, segment in self.buttons.items() if segment.isChecked())

    @current.setter
    def current(self, key: str) -> None:
        self.buttons[key].setChecked(True)


class EmptyState(QWidget):
    """Stands where there is nothing to show, and says what to do."""

    def __init__(self) -> None:
        super().__init__()
        self._act: Callable[[], object] = lambda: None
        self._icon = QIcon()
        self.title, self.advice = label(role="title"), label(role="quiet")
        self.action = button("", lambda: self._act())
        for text in (self.title, self.advice):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        parts = self.title, self.advice, row(None, self.action, None)
        self.setLayout(layout := column(None, *parts, None, margin=40, spacing=10))
        layout.insertSpacing(1, 2 * EMPTY_ICON)

    def tell(
        self, symbol: str, title: str, advice: str, offer: tuple[str, Callable[[], object]] | None
    ) -> None:
        self._icon = icon(symbol, "quiet")
        self.title.setText(title)
        self.advice.setText(advice)
        self.action.setVisible(offer is not None)
        if offer:
            self.action.setText(offer[0])
            self._act = offer[1]
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        corner = (self.width() - EMPTY_ICON) // 2, self.title.y() - EMPTY_ICON - 12
        with QPainter(self) as painter:
            self._icon.paint(painter, QRect(*corner, EMPTY_ICON, EMPTY_ICON))


class WrappingButton(QPushButton):
    """For a sentence, which a plain button would cut off."""

    def __init__(self, text: str, action: Callable[[], object]) -> None:
        super().__init__()
        self._layout = row(label(text, "offer"), margin=7)
        self.setLayout(self._layout)
        self.setAccessibleName(text)
        self.setAutoDefault(False)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.clicked.connect(without_arguments(action))

    def sizeHint(self) -> QSize:
        return self._layout.minimumSize()


def choice(options: dict[str, str], current: str) -> QComboBox:
    box = QComboBox()
    for key, text in options.items():
        box.addItem(text, key)
    box.setCurrentIndex(max(0, box.findData(current)))
    return box


def _fill(layout: QBoxLayout, parts: Sequence[Part], margin: int, spacing: int) -> None:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part)
        else:
            layout.addLayout(part)


def row(*parts: Part, margin: int = 0, spacing: int = 8) -> QHBoxLayout:
    """None is a stretch."""
    _fill(layout := QHBoxLayout(), parts, margin, spacing)
    return layout


def column(*parts: Part, margin: int = 0, spacing: int = 8) -> QVBoxLayout:
    _fill(layout := QVBoxLayout(), parts, margin, spacing)
    return layout


def panel(name: str, layout: QLayout, widget: QWidget | None = None) -> QWidget:
    widget = widget or QWidget()
    widget.setObjectName(name)
    widget.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
    widget.setLayout(layout)
    return widget


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)


def plain_tip(text: str) -> str:
    """A tool tip would take markup for what it says."""
    return f"<p style='white-space: pre'>{html.escape(text)}</p>"


def on_keys(widget: QWidget, keys: str, action: Callable[[], object]) -> None:
    """While the widget has the focus."""
    shortcut = QShortcut(widget)
    shortcut.setKeys(QKeySequence.listFromString(keys))
    shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
    shortcut.activated.connect(without_arguments(action))


def on_enter(widget: QWidget, action: Callable[[], object]) -> None:
    """Not a view's `activated`, which a click also sends on some desktops."""
    on_keys(widget, "Return; Enter", action)


def add_entry(menu: QMenu, text: str, action: Callable[[], object]) -> QAction:
    return menu.addAction(text.replace("&", "&&"), without_arguments(action))


def action_button(action: QAction, symbol: str = "") -> QPushButton:
    made = button(action.text(), action.trigger, symbol=symbol)
    action.changed.connect(lambda: made.setText(action.text()))
    return made


def menu_button(text: str, fill: Callable[[QMenu], object], symbol: str = "") -> QPushButton:
    """The menu is filled each time it opens."""
    made = button(f"{text} ▾", lambda: None, symbol=symbol)
    made.setAccessibleName(text)
    made.setMenu(menu := QMenu(made))
    menu.aboutToShow.connect(menu.clear)
    menu.aboutToShow.connect(lambda: fill(menu))
    return made


class ShortLabel(QLabel):
    """One line, cut short where it does not fit."""

    def __init__(self, role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.words = ""
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def set_words(self, words: str) -> None:
        self.words = words
        self.setAccessibleName(words)
        self.setText(
            self.fontMetrics().elidedText(words, Qt.TextElideMode.ElideRight, self.width())
        )
        self.setToolTip("" if self.text() == words else plain_tip(words))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.set_words(self.words)


class Strip(QWidget):
    """As many of the photos as fit on one line, each whole."""

    GAP = 4

    def __init__(self, thumbnails: ThumbnailCache, ids: Sequence[str], side: int) -> None:
        super().__init__()
        self.ids = ids
        self._thumbnails = thumbnails
        self._side = side
        self.setFixedHeight(side)
        self.setSizePolicy(
            QSizePolicy.Policy.Ignored if len(ids) > 1 else QSizePolicy.Policy.Fixed,
            QSizePolicy.Policy.Fixed,
        )
        thumbnails.loaded.connect(self.update)

    def sizeHint(self) -> QSize:
        return QSize(self._side * 4 // 3, self._side)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            left = 0
            for photo_id in self.ids:
                pixmap = self._thumbnails.pixmap(photo_id, is_small=True)
                aspect = pixmap.width() / pixmap.height() if pixmap else 4 / 3
                width = min(round(self._side * aspect), self.width())
                if left + width > self.width():
                    break
                box = QRect(left, 0, width if len(self.ids) > 1 else self.width(), self._side)
                self._thumbnails.paint(painter, box, photo_id, self.palette())
                left += width + self.GAP


class PageHeader(QWidget):
    """A page's title, with the way back."""

    def __init__(self, bridge: Bridge, *tools: QWidget) -> None:
        super().__init__()
        self._gallery = bridge.session.gallery
        self.back = icon_button("caret-left", "Back", self._gallery.go_back)
        self.title, self.subtitle = ShortLabel("heading"), label(role="quiet")
        top = row(self.back, self.title, *tools, spacing=4)
        top.setStretch(1, 1)
        self.setLayout(layout := column(top, self.subtitle, spacing=2))
        layout.setContentsMargins(12, 10, 8, 4)
        bridge.gallery_changed.connect(self._redraw)
        self._redraw()

    def _redraw(self) -> None:
        exhibit, earlier = self._gallery.exhibit, self._gallery.earlier_title
        self.title.set_words(exhibit.title)
        self.subtitle.setText(exhibit.waiting or exhibit.about)
        self.subtitle.setVisible(bool(self.subtitle.text()))
        self.back.setVisible(bool(earlier))
        self.back.setAccessibleName(f"Back to {earlier}")
