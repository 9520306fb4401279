"""Photos in justified rows. Only what is on screen is ever loaded or painted."""

from collections.abc import Callable, Iterator, Mapping

from PySide6.QtCore import QPoint, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QPalette, QPen, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea

from photoseeker.app.views import Liked, Section, Shown
from photoseeker.library.thumbnails import matching_frame
from photoseeker.ui.common import badges
from photoseeker.ui.common.badges import TOP_RIGHT, paint_badge
from photoseeker.ui.common.thumbnails import ThumbnailCache
from photoseeker.ui.results.layout import (
    CHAPTER,
    GAP,
    HEADING,
    MARGIN,
    MOST_FILLED,
    Cells,
    Rows,
    side_that_fills,
)
from photoseeker.wording import running_time

# A photo near the top, and how far below the top it is.
Spot = tuple[str, int]


def paint_frame(
    painter: QPainter, box: QRect, is_selected: bool, has_focus: bool, palette: QPalette
) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if is_selected:
        for brush, width, inset in ((palette.base(), 2, 4), (palette.highlight(), 4, 1)):
            painter.setPen(QPen(brush, width))
            painter.drawRoundedRect(box.adjusted(inset, inset, -inset, -inset), 3, 3)
        paint_badge(painter, box, "✓", TOP_RIGHT, palette.highlight().color())
    if has_focus:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(palette.text(), 2, Qt.PenStyle.DotLine))
        painter.drawRoundedRect(box.adjusted(-1, -1, 1, 1), 4, 4)


def _write(painter: QPainter, line: QRect, text: str, font: QFont, colour: QColor) -> int:
    """Returns where it ends."""
    painter.setFont(font)
    painter.setPen(colour)
    short = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, line.width())
    painter.drawText(line, Qt.AlignmentFlag.AlignBottom, short)
    return line.left() + painter.fontMetrics().horizontalAdvance(short)


def paint_heading(
    painter: QPainter, top: int, width: int, section: Section, palette: QPalette, opens: bool
) -> None:
    painter.save()
    plain, strong, large = (QFont(painter.font()) for _ in range(3))
    for font in (strong, large):
        font.setWeight(QFont.Weight.DemiBold)
    large.setPixelSize(19)
    if section.chapter:
        line = QRect(MARGIN, top, width - 2 * MARGIN, CHAPTER + 4)
        _write(painter, line, f"{section.chapter}  ›", large, palette.text().color())
    line = QRect(MARGIN, top + (CHAPTER if section.chapter else 0), width - 2 * MARGIN, HEADING - 6)
    title, font = (f"{section.title}  ›", large) if opens else (section.title, strong)
    line.setLeft(_write(painter, line, title, font, palette.text().color()) + 12)
    _write(painter, line, section.detail, plain, palette.placeholderText().color())
    painter.restore()


class RowsView(QAbstractScrollArea):
    """Points and boxes are those of the whole sheet, not of the part in view.

    `current` is the cell that the keyboard is at. While it `fills`, a few photos grow to fill the
    view, and `shown_side` is then larger than `side`.
    """

    laid_out = Signal()

    def __init__(self, thumbnails: ThumbnailCache, name: str, side: int) -> None:
        super().__init__()
        self.cells, self.side = Cells(Shown()), side
        self.rows = self._next_rows = Rows(self.cells)
        self._filling: Iterator[None] = iter(())
        self._next_cells = self.cells
        self._find_spot: Callable[[], Spot | None] = self.spot
        self._later = QTimer(self, singleShot=True, interval=1)
        self._later.timeout.connect(self._go_on)
        self.selection = frozenset[str]()
        self.liked = Liked()
        self.empty_text = ""
        self.remarks: Mapping[str, str] = {}
        self.moments: Mapping[str, tuple[float, ...]] = {}
        self.is_numbered = self.fills = self.has_open_headings = self._shows_focus = False
        self.shown_side = side
        self.current: int | None = None
        self._thumbnails = thumbnails
        self._opened = set[str]()
        self._width = 0
        self.setObjectName("grid")
        self.setAccessibleName(name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(40)
        thumbnails.loaded.connect(self.viewport().update)

    @property
    def ids(self) -> tuple[str, ...]:
        return self.cells.shown.ids

    @property
    def top(self) -> int:
        return self.verticalScrollBar().value()

    @property
    def section_in_view(self) -> Section | None:
        sections = self.cells.shown.sections
        return sections[self.rows.section_at(self.top)] if sections else None

    def box(self, cell: int) -> QRect:
        return QRect(*self.rows.place(cell))

    def cell_at(self, point: QPoint) -> int | None:
        places = self.rows.between(point.y(), point.y())
        return next((cell for cell, place in places if QRect(*place).contains(point)), None)

    def spot(self) -> Spot | None:
        """None at the very top, which stays the top when photos arrive."""
        if not (self.top and len(self.cells)):
            return None
        cell = self.rows.nearest(self.rows.row_at(self.top), 0)
        return self.cells.ids[cell], self.box(cell).top() - self.top

    def _lay_out(self) -> None:
        """A long one takes several turns of the event loop, and the old rows stay meanwhile."""
        self._width = self.viewport().width()
        self._next_rows = Rows(self._next_cells, are_even=self.has_open_headings)
        self.shown_side = self.side
        if self.fills:
            height = self.viewport().height()
            self.shown_side = side_that_fills(self._next_cells, self._width, height, self.side)
        self._filling = self._next_rows.filling(self._width, self.shown_side)
        self._go_on()

    def _go_on(self) -> None:
        for _ in self._filling:
            self._later.start()
            return
        self._later.stop()
        spot = self._find_spot()
        old = self.cells
        was = self.current
        self.rows = self._next_rows
        self.cells = self._next_cells
        self._find_spot = self.spot
        if was is not None and self.cells is not old:
            now = self.cells.cell_of(old.ids[was])
            self.current = (
                (min(was, len(self.cells) - 1) if now is None else now) if self.ids else None
            )
        self._set_range()
        if spot and (cell := self.cells.cell_of(spot[0])) is not None:
            self.verticalScrollBar().setValue(self.box(cell).top() - spot[1])
        self.viewport().update()
        self.laid_out.emit()

    def _set_range(self) -> None:
        bar, height = self.verticalScrollBar(), self.viewport().height()
        bar.setRange(0, max(0, self.rows.height - height))
        bar.setPageStep(height)
        bar.setEnabled(bar.maximum() > 0)  # It keeps its room, so that rows do not jump.

    def show_photos(self, shown: Shown, is_same_subject: bool, spot: Spot | None = None) -> None:
        """The same subject keeps its place; another starts at `spot`, or at the top."""
        if not is_same_subject:
            self.current = None
            self._opened = set()
            self._next_cells = Cells(Shown())
            self._lay_out()
            self._find_spot = lambda: spot
        elif shown is self._next_cells.shown:
            return
        elif self.is_numbered:  # While photos are moved about, it is the sheet that stays still.
            self._find_spot = lambda: None
        self._next_cells = Cells(shown, self._opened)
        self._lay_out()

    def set_side(self, side: int) -> None:
        spot, self.side = self.spot(), side
        self._find_spot = lambda: spot and (spot[0], max(0, spot[1]))
        self._lay_out()

    def toggle_burst(self, burst: range) -> None:
        self._opened ^= {self.ids[burst.start]}
        self._next_cells = Cells(self._next_cells.shown, self._opened)
        self._find_spot = lambda: None
        self._lay_out()

    def reveal(self, cell: int) -> None:
        box, height = self.box(cell), self.viewport().height()
        headroom = HEADING + CHAPTER if self.cells.shown.sections else GAP
        least, most = box.bottom() + 1 + MARGIN - height, box.top() - headroom
        self.verticalScrollBar().setValue(max(least, min(self.top, most)))

    def point_out(self, cell: int) -> None:
        self.current, self._shows_focus = cell, True
        self.reveal(cell)

    def burst_badge(self, cell: int) -> str:
        if not (burst := self.cells.bursts.get(cell)):
            return ""
        return "‹ Fold" if self.ids[burst.start] in self._opened else f"{len(burst)} shots ›"

    def length_badge(self, key: str, room: int) -> str:
        """With the moment that matched, if there is room."""
        if (length := self.cells.shown.lengths.get(key)) is None:
            return ""
        second, whole = next(iter(self.moments.get(key, ())), 0), running_time(max(1, length))
        both = f"▶ {running_time(second)} / {whole}"
        fits = self.fontMetrics().horizontalAdvance(both) <= room - badges.AROUND_WORDS
        return both if second >= 1 and fits else f"▶ {whole}"

    def _paint_cell(self, painter: QPainter, cell: int, box: QRect) -> None:
        key, liked = self.cells.ids[cell], self.liked
        self._thumbnails.paint(painter, box, matching_frame(key, self.moments), self.palette())
        if cell in self.cells.opened_out:
            painter.fillRect(
                box.left(), box.bottom() - 3, box.width() + GAP, 4, self.palette().link()
            )
        corner = str(cell + 1) if self.is_numbered else self.burst_badge(cell)
        badges.paint_badge(painter, box, corner, badges.TOP_LEFT)
        stars = f"{liked.stars[key]}★" if key in liked.stars else ""
        liking = f"{'♥' if key in liked.favourites else ''} {stars}".strip()
        badges.paint_badge(painter, box, liking, badges.BOTTOM_LEFT)
        remark = " · ".join(
            filter(None, [self.remarks.get(key), self.length_badge(key, box.width())])
        )
        badges.paint_badge(painter, box, remark, badges.BOTTOM_RIGHT)
        has_focus = cell == self.current and self._shows_focus and self.hasFocus()
        paint_frame(painter, box, key in self.selection, has_focus, self.palette())

    def paint_on_top(self, painter: QPainter) -> None:
        """For what a gesture draws."""

    def paintEvent(self, event: QPaintEvent) -> None:
        view = self.viewport().rect()
        with QPainter(self.viewport()) as painter:
            if not len(self.cells):
                painter.setPen(self.palette().placeholderText().color())
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(
                    view.adjusted(40, 0, -40, 0),
                    flags,
                    "Loading…" if self._later.isActive() else self.empty_text,
                )
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(0, -(top := self.top))
            for number in self.rows.sections_between(top, top + view.height()):
                at, section = self.rows.section_tops[number], self.cells.shown.sections[number]
                paint_heading(
                    painter, at, view.width(), section, self.palette(), self.has_open_headings
                )
            # The last to be asked for is the first to load.
            for cell, place in reversed(list(self.rows.between(top, top + view.height()))):
                self._paint_cell(painter, cell, QRect(*place))
            self.paint_on_top(painter)

    def resizeEvent(self, event: QResizeEvent) -> None:
        may_grow = self.fills and len(self.cells) <= MOST_FILLED
        if self.viewport().width() == self._width and not may_grow:
            self._set_range()
        else:
            self._lay_out()
