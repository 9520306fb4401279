"""The sidebar's list, which takes photos that are dropped on an album."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import (
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from photoseeker.ui.common.dragging import dragged_ids

MEANING = Qt.ItemDataRole.UserRole
Act = Callable[[], object]


@dataclass(frozen=True)
class Item:
    """It is highlighted while the gallery shows `subject`."""

    text: str
    choose: Act
    subject: object = None
    take: Callable[[tuple[str, ...]], object] | None = None
    rename: Act | None = None
    delete: Act | None = None
    merge: Act | None = None
    merges_with: str = ""


def item_of(row: QTreeWidgetItem | None) -> Item | None:
    meaning = row.data(0, MEANING) if row else None
    return meaning if isinstance(meaning, Item) else None


class SidebarTree(QTreeWidget):
    def __init__(self) -> None:
        super().__init__()
        self._target = QRect()
        self.setHeaderHidden(True)
        self.setIndentation(10)
        self.setAccessibleName("Library")
        self.setIconSize(QSize(34, 34))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAcceptDrops(True)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dragged_ids(event.mimeData())))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        item = item_of(row := self.itemAt(event.position().toPoint()))
        self._target = self.visualItemRect(row) if row and item and item.take else QRect()
        event.setAccepted(self._target.isValid())
        self.viewport().update()

    def dragLeaveEvent(self, event: QDragLeaveEvent | QDropEvent) -> None:
        self._target = QRect()
        self.viewport().update()

    def dropEvent(self, event: QDropEvent) -> None:
        self.dragLeaveEvent(event)
        if (item := item_of(self.itemAt(event.position().toPoint()))) and item.take:
            item.take(dragged_ids(event.mimeData()))
            event.accept()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._target.isValid():
            with QPainter(self.viewport()) as painter:
                painter.setPen(QPen(self.palette().highlight(), 2))
                painter.drawRoundedRect(self._target.adjusted(1, 1, -2, -1), 4, 4)
