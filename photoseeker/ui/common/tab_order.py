"""Tab follows the order on screen. Qt's own is that of creation, which cards would upset."""

from collections.abc import Iterator
from functools import cmp_to_key
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget


def _reading_order(a: QWidget, b: QWidget) -> int:
    own, other = a.geometry(), b.geometry()
    is_level = own.top() <= other.bottom() and other.top() <= own.bottom()
    return own.left() - other.left() if is_level else own.top() - other.top()


def _parts(widget: QWidget) -> list[QWidget]:
    direct = widget.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    return sorted((own for own in direct if own.isVisible()), key=cmp_to_key(_reading_order))


def tab_stops(widget: QWidget) -> Iterator[QWidget]:
    if widget.isVisible() and not widget.isWindow():
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy():
            yield widget
        for part in _parts(widget):
            yield from tab_stops(part)


def order_tabs(*widgets: QWidget) -> None:
    for earlier, later in pairwise(stop for widget in widgets for stop in tab_stops(widget)):
        QWidget.setTabOrder(earlier, later)
