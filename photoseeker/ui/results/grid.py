"""Selecting, opening and dragging photos in their rows, by mouse and by keyboard."""

from collections.abc import Iterable

from PySide6.QtCore import QPoint, QRect, Qt, QTimer, Signal
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QContextMenuEvent,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QFocusEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication

from photoseeker.ui.common import badges
from photoseeker.ui.common.dragging import dragged_ids
from photoseeker.ui.common.thumbnails import ThumbnailCache
from photoseeker.ui.results.layout import CHAPTER, GAP, HEADING
from photoseeker.ui.results.rows_view import RowsView

Key = Qt.Key
Modifier = Qt.KeyboardModifier
EDGE, EDGE_MILLISECONDS = 30, 25


class PhotoGrid(RowsView):
    """It only asks for a `selection`; whoever owns that sets it.

    While it `is_ticking`, a plain click adds or drops a photo, as one with Ctrl does.
    """

    selected = Signal(object)
    opened = Signal(str)
    trip_opened = Signal(str)
    heading_opened = Signal(int)  # With its day.
    menu_wanted = Signal(QPoint)
    dragged = Signal()
    # Photos, and the one that they go before: "" for the end.
    dropped = Signal(object, str)
    zoomed = Signal(int)

    def __init__(self, thumbnails: ThumbnailCache, name: str, side: int) -> None:
        super().__init__(thumbnails, name, side)
        self._range_start, self.is_ticking = "", False
        self._pressed: QPoint | None = None
        self._band: QRect | None = None
        self._before_band, self._pointer = frozenset[str](), QPoint()
        # The cell that a drop would be beside, and whether after it.
        self._gap: tuple[int, bool] | None = None
        self._at_edge = QTimer(self, interval=EDGE_MILLISECONDS)
        self._at_edge.timeout.connect(self._scroll_at_edge)
        self.setAcceptDrops(True)

    def _select(
        self, cells: Iterable[int], kept: frozenset[str] = frozenset(), whole: bool = True
    ) -> None:
        """A stretch takes in the shots that are folded away in it; one cell, only its best."""
        cells, before = list(cells), self.cells
        folded = (before.folded_at(cell) for cell in cells if whole and cell in before.bursts)
        self.selected.emit(kept.union(map(before.ids.__getitem__, cells), *folded))

    def go_to(self, cell: int, modifiers: Modifier = Modifier.NoModifier) -> None:
        """Shift selects from where a range starts; Ctrl alone leaves the selection as it is."""
        self.current, start = cell, self.cells.cell_of(self._range_start)
        is_adding = bool(modifiers & Modifier.ControlModifier)
        if modifiers & Modifier.ShiftModifier and start is not None:
            span = range(min(start, cell), max(start, cell) + 1)
            self._select(span, self.selection if is_adding else frozenset())
        elif not is_adding:
            self._range_start = self.cells.ids[cell]
            self._select([cell], whole=False)
        section = self.cells.section_of(cell)
        words = f"Photo {cell + 1:,} of {len(self.cells):,}. {section.title if section else ''}"
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, words))
        self.viewport().update()

    def _toggle(self, cell: int) -> None:
        self.current, self._range_start = cell, self.cells.ids[cell]
        self.selected.emit(self.selection ^ {self._range_start})

    def _on_sheet(self, event: QMouseEvent | QDropEvent) -> QPoint:
        self._pointer = event.position().toPoint()
        return self._pointer + QPoint(0, self.top)

    def _modifiers(self, event: QMouseEvent) -> Modifier:
        return (
            event.modifiers() | Modifier.ControlModifier if self.is_ticking else event.modifiers()
        )

    def _badge_at(self, point: QPoint) -> range | None:
        if (cell := self.cell_at(point)) is None or not (text := self.burst_badge(cell)):
            return None
        plate = badges.badge_box(self.box(cell), text, badges.TOP_LEFT, self.fontMetrics())
        return self.cells.bursts[cell] if plate.adjusted(-4, -4, 4, 4).contains(point) else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, modifiers = self._on_sheet(event), self._modifiers(event)
        cell, is_left = self.cell_at(point), event.button() == Qt.MouseButton.LeftButton
        self._shows_focus, self._pressed = False, point if is_left else None
        self._before_band = self.selection if modifiers else frozenset()
        if is_left and (burst := self._badge_at(point)):
            self._pressed = None
            self.toggle_burst(burst)
        elif cell is None:
            return
        elif is_left and modifiers & Modifier.ShiftModifier:
            self.go_to(cell, modifiers)
        elif is_left and modifiers & Modifier.ControlModifier:
            self._toggle(cell)
        elif self.cells.ids[cell] not in self.selection:
            self.go_to(cell)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = self._on_sheet(event)
        if self._pressed is None:
            return
        if self._band is None:
            if (point - self._pressed).manhattanLength() < QApplication.startDragDistance():
                return
            if self.cell_at(self._pressed) is not None and not self._modifiers(event):
                self._pressed = None
                self.dragged.emit()
                return
            self._at_edge.start()
        self._stretch_band()

    def _stretch_band(self) -> None:
        if self._pressed is not None:
            band = self._band = QRect.span(self._pressed, self._pointer + QPoint(0, self.top))
            places = self.rows.between(band.top(), band.bottom())
            self._select((n for n, at in places if band.intersects(QRect(*at))), self._before_band)
            self.viewport().update()

    def _scroll_at_edge(self) -> None:
        y, bar = self._pointer.y(), self.verticalScrollBar()
        if step := min(0, y - EDGE) + max(0, y + EDGE - self.viewport().height()):
            bar.setValue(bar.value() + step)
            self._stretch_band()

    def _click_beside_photos(self, point: QPoint) -> None:
        """A day's heading selects that day, and a trip's opens the trip."""
        cells: Iterable[int] = ()
        if sections := self.cells.shown.sections:
            number = self.rows.section_at(point.y())
            down, section = point.y() - self.rows.section_tops[number], sections[number]
            is_on_words = point.x() < self.fontMetrics().horizontalAdvance(section.title) * 1.5
            if section.chapter and down < CHAPTER:
                self.trip_opened.emit(self.ids[section.start])
                return
            if self.has_open_headings and down < HEADING:
                self.heading_opened.emit(section.day)
                return
            if is_on_words and down < HEADING + (CHAPTER if section.chapter else 0):
                cells = self.cells.of_section(number)
        self._select(cells, self._before_band)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed = self._pressed
        was_band = self._band
        self._pressed = None
        self._band = None
        self._at_edge.stop()
        self.viewport().update()
        if pressed is None or was_band is not None:
            return
        if (cell := self.cell_at(pressed)) is None:
            self._click_beside_photos(pressed)
        elif not self._modifiers(event):
            self.go_to(cell)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        cell = self.cell_at(point := self._on_sheet(event))
        if event.modifiers() or event.button() != Qt.MouseButton.LeftButton:
            self.mousePressEvent(event)
        elif cell is not None and not self._badge_at(point):
            self.opened.emit(self.cells.ids[cell])

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        point = event.pos()
        if event.reason() == QContextMenuEvent.Reason.Keyboard and self.current is not None:
            point = self.box(self.current).center() - QPoint(0, self.top)
        self.menu_wanted.emit(self.viewport().mapToGlobal(point))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Modifier.ControlModifier:
            self.zoomed.emit(event.angleDelta().y() // 8)
        else:
            super().wheelEvent(event)

    def _cell_for(self, key: int) -> int | None:
        rows = self.rows
        last = len(self.cells) - 1
        page = self.viewport().height()
        here = rows.nearest(rows.row_at(self.top), 0) if self.current is None else self.current
        centre, row = self.box(here).center(), rows.row_of(here)
        steps: dict[int, int] = {
            Key.Key_Left: max(0, here - 1),
            Key.Key_Right: min(last, here + 1),
            Key.Key_Up: rows.nearest(row - 1, centre.x()),
            Key.Key_Down: rows.nearest(row + 1, centre.x()),
        }
        leaps: dict[int, int] = {
            Key.Key_PageUp: rows.nearest(rows.row_at(centre.y() - page), centre.x()),
            Key.Key_PageDown: rows.nearest(rows.row_at(centre.y() + page), centre.x()),
            Key.Key_Home: 0,
            Key.Key_End: last,
        }
        return here if self.current is None and key in steps else (steps | leaps).get(key)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, modifiers = event.key(), event.modifiers()
        if not len(self.cells):
            event.ignore()
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self.selected.emit(frozenset(self.ids))
        elif key == Key.Key_Escape and self.selection:
            self._select(())
        elif (cell := self._cell_for(key)) is not None:
            self._shows_focus = True
            self.go_to(cell, modifiers)
            self.reveal(cell)
        elif self.current is None or key not in (Key.Key_Return, Key.Key_Enter, Key.Key_Space):
            event.ignore()
        elif modifiers & Modifier.ControlModifier:
            self._toggle(self.current)
        else:
            self.opened.emit(self.cells.ids[self.current])

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._shows_focus = True
            if self.current is None and len(self.cells):
                self.current = self._cell_for(Key.Key_Right)
        super().focusInEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(self.is_numbered and bool(dragged_ids(event.mimeData())))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        point = self._on_sheet(event)
        self._at_edge.start()
        if len(self.cells):
            cell = self.rows.nearest(self.rows.row_at(point.y()), point.x())
            box = self.box(cell)
            self._gap = cell, point.x() > box.center().x() or point.y() > box.bottom() + GAP
        event.accept()
        self.viewport().update()

    def dragLeaveEvent(self, event: QDragLeaveEvent | QDropEvent) -> None:
        self._gap = None
        self._at_edge.stop()
        self.viewport().update()

    def dropEvent(self, event: QDropEvent) -> None:
        before = self.cells.ids[sum(self._gap) :][:1] if self._gap else []
        self.dropped.emit(dragged_ids(event.mimeData()), "".join(before))
        self.dragLeaveEvent(event)
        event.accept()

    def paint_on_top(self, painter: QPainter) -> None:
        colour = self.palette().highlight().color()
        if self._gap and self._gap[0] < len(self.cells):
            box = self.box(self._gap[0])
            left = box.right() if self._gap[1] else box.left() - GAP - 1
            painter.fillRect(left, box.top() - 2, GAP + 2, box.height() + 4, colour)
        if self._band is not None:
            painter.setPen(colour)
            colour.setAlpha(50)
            painter.setBrush(colour)
            painter.drawRect(self._band)
