"""The thumbnail grid. Only what is on screen is ever loaded or painted."""

from collections.abc import Mapping

from PySide6.QtCore import (
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QSize,
    QStringListModel,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from photoseeker.app.views import Shown
from photoseeker.ui.common.pixmap_cache import ThumbnailCache

Index = QModelIndex | QPersistentModelIndex
PADDING = 4


class _Delegate(QStyledItemDelegate):
    def __init__(self, grid: "PhotoGrid", thumbnails: ThumbnailCache) -> None:
        super().__init__(grid)
        self._grid, self._thumbnails = grid, thumbnails

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._grid.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        photo_id, box = index.data(), option.rect.adjusted(PADDING, PADDING, -PADDING, -PADDING)
        self._thumbnails.paint(painter, box, photo_id, option.palette)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_HasFocus):
            painter.setPen(
                QPen(
                    option.palette.highlight(),
                    3 if option.state & QStyle.StateFlag.State_Selected else 1,
                )
            )
            painter.drawRoundedRect(box, 6, 6)
        if badge := self._grid.badge(photo_id):
            plate = QRect(
                box.left() + 6, box.top() + 6, option.fontMetrics.horizontalAdvance(badge) + 14, 22
            )
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(0, 0, 0, 170))
            painter.drawRoundedRect(plate, 11, 11)
            painter.setPen(QColor("white"))
            painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, badge)
        painter.restore()


class PhotoGrid(QListView):
    opened = Signal(str)
    dragged = Signal()

    def __init__(self, thumbnails: ThumbnailCache, name: str, cell: int) -> None:
        super().__init__()
        self.ids: tuple[str, ...] = ()
        self._stacks: Mapping[str, int] = {}
        self._marks: Mapping[str, bool] = {}
        self._starts: list[int] = []  # Where each cell begins in `ids`, when there are stacks.
        self._cell = cell
        # Qt's own model: one written in Python would be called for each of 100,000 photos.
        self._model = QStringListModel(self)
        self.setObjectName("grid")
        self.setAccessibleName(name)
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self, thumbnails))
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setUniformItemSizes(True)
        self.setLayoutMode(QListView.LayoutMode.Batched)
        self.setBatchSize(1000)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setGridSize(QSize(cell, cell))
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setDragDropMode(QListView.DragDropMode.DragOnly)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        bar = self.verticalScrollBar()  # It keeps its room, so that cells do not jump in size.
        bar.setEnabled(False)
        bar.rangeChanged.connect(lambda start, end: bar.setEnabled(end > start))
        self.clicked.connect(self._on_click)
        thumbnails.loaded.connect(self.viewport().update)

    def show_photos(self, shown: Shown, marks: Mapping[str, bool] | None = None) -> None:
        self.ids, self._stacks, self._marks = shown.ids, shown.stacks, marks or {}
        visible, skip, self._starts = [], 0, []
        for position, photo_id in enumerate(shown.ids if shown.stacks else ()):
            if not skip:
                visible.append(photo_id)
                self._starts.append(position)
            skip = (skip or shown.stacks.get(photo_id, 1)) - 1
        self._model.setStringList(visible or list(shown.ids))

    def badge(self, photo_id: str) -> str:
        if photo_id in self._stacks:
            return f"{self._stacks[photo_id]} shots"
        return "✓ right" if self._marks.get(photo_id) else ""

    def selected_ids(self) -> list[str]:
        chosen: list[str] = []
        starts = [*(self._starts or range(len(self.ids))), len(self.ids)]
        selection = self.selectionModel().selection()
        ranges = map(selection.at, range(selection.size()))
        for top, bottom in sorted((part.top(), part.bottom()) for part in ranges):
            chosen += self.ids[starts[top] : starts[bottom + 1]]
        return chosen

    def _on_click(self, index: QModelIndex) -> None:
        if QGuiApplication.keyboardModifiers() == Qt.KeyboardModifier.NoModifier:
            self.opened.emit(index.data())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (
            event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)
            and self.currentIndex().isValid()
        ):
            self.opened.emit(self.currentIndex().data())
        else:
            super().keyPressEvent(event)

    def startDrag(self, actions: Qt.DropAction) -> None:
        self.dragged.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        width = self.viewport().width() - 2
        side = max(40, width // max(1, round(width / self._cell)))
        self.setGridSize(QSize(side, side))
        super().resizeEvent(event)
