"""The thumbnail grid. Only what is on screen is ever loaded or painted."""

from collections.abc import Collection, Mapping
from itertools import groupby

from PySide6.QtCore import (
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QSignalBlocker,
    QSize,
    QStringListModel,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from photoseeker.app.views import Shown
from photoseeker.ui.common.pixmap_cache import ThumbnailCache

Index = QModelIndex | QPersistentModelIndex
PADDING, PATIENCE_MILLISECONDS = 4, 500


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
    selection_changed = Signal()

    def __init__(self, thumbnails: ThumbnailCache, name: str, cell: int) -> None:
        super().__init__()
        self.ids: tuple[str, ...] = ()
        self._stacks: Mapping[str, int] = {}
        self._marks: Mapping[str, bool] = {}
        self._starts: list[int] = []  # Where each cell begins in `ids`, when there are stacks.
        self._cell, self._cells = cell, list[str]()
        self._wanted_place: int | None = None
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE_MILLISECONDS)
        self._patience.timeout.connect(self._stop_returning)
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
        bar.rangeChanged.connect(self._return_to_place)
        self.clicked.connect(self._on_click)
        thumbnails.loaded.connect(self.viewport().update)

    def show_photos(
        self,
        shown: Shown,
        marks: Mapping[str, bool] | None = None,
        selected: Collection[str] = (),
        keeps_place: bool = False,
    ) -> None:
        """With `keeps_place`, the photo that is at the top stays there."""
        self._marks = marks or {}
        if keeps_place and (shown.ids, shown.stacks) == (self.ids, self._stacks):
            self.viewport().update()
            return
        top, offset = self._top() if keeps_place else (None, 0)
        self.ids, self._stacks = shown.ids, shown.stacks
        visible, skip, self._starts = [], 0, []
        for position, photo_id in enumerate(shown.ids if shown.stacks else ()):
            if not skip:
                visible.append(photo_id)
                self._starts.append(position)
            skip = (skip or shown.stacks.get(photo_id, 1)) - 1
        self._cells = visible or list(shown.ids)
        with QSignalBlocker(self):
            self._model.setStringList(self._cells)
            self._select(set(selected))
        line = self._cells.index(top) // self._columns() if top in self._cells else 0
        self._wanted_place = line * self.gridSize().height() + offset
        self._return_to_place()

    def _columns(self) -> int:
        return max(1, (self.viewport().width() - 2) // self.gridSize().width())

    def _top(self) -> tuple[str | None, int]:
        """The first photo in view, and how far it is scrolled past. None at the very top."""
        place = self._wanted_place or self.verticalScrollBar().value()
        line, offset = divmod(place, self.gridSize().height())
        first = self._cells[line * self._columns() :][:1] if place else []
        return next(iter(first), None), offset

    def _return_to_place(self) -> None:
        """A long grid is laid out a part at a time, and is not painted until it gets there."""
        bar, place = self.verticalScrollBar(), self._wanted_place
        if place is None:
            return
        lines = -(-len(self._cells) // self._columns())
        place = min(place, max(0, lines * self.gridSize().height() - self.viewport().height()))
        bar.setValue(place)
        if bar.maximum() >= place:
            self._stop_returning()
        else:
            self.viewport().setUpdatesEnabled(False)
            self._patience.start()

    def _stop_returning(self) -> None:
        self._wanted_place = None
        self.viewport().setUpdatesEnabled(True)

    def _select(self, ids: set[str]) -> None:
        selection, start = QItemSelection(), 0
        for is_selected, run in groupby(self._cells if ids else (), ids.__contains__):
            end = start + len(list(run))
            if is_selected:
                selection.select(self._model.index(start), self._model.index(end - 1))
            start = end
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.Select)

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        self.selection_changed.emit()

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
