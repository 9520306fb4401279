"""The years and months beside the grid, in place of its scroll bar."""

import calendar
from datetime import date

from PySide6.QtCore import QEvent, QPoint, QRect, Qt
from PySide6.QtGui import QFont, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QScrollBar, QWidget

from photoseeker.ui.common.widgets import label
from photoseeker.ui.results.rows_view import RowsView

WIDTH, INSET, LABEL_HEIGHT, SNAP = 52, 10, 16, 6
Key = Qt.Key


class Scrubber(QWidget):
    """`months` are a day of each month and where the month begins, in the order shown."""

    def __init__(self, grid: RowsView) -> None:
        super().__init__()
        self._grid = grid
        self.months: list[tuple[date, int]] = []
        self._bubble = label(role="bubble", wraps=False)
        self._bubble.setParent(grid)
        self._bubble.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._bubble.hide()
        self.setFixedWidth(WIDTH)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName("Years and months")
        self.setAccessibleDescription("Up and Down move by a month, the Page keys by a year")
        grid.laid_out.connect(self._read_months)
        self._bar.valueChanged.connect(lambda: self.update())

    @property
    def _bar(self) -> QScrollBar:
        return self._grid.verticalScrollBar()

    def _read_months(self) -> None:
        firsts: dict[tuple[int, int], tuple[date, int]] = {}
        for section, top in zip(
            self._grid.cells.shown.sections, self._grid.rows.section_tops, strict=True
        ):
            if section.day:
                day = date.fromordinal(section.day)
                firsts.setdefault((day.year, day.month), (day, top))
        self.months = list(firsts.values())
        self.update()

    def y_of(self, place: int) -> int:
        return INSET + (self.height() - 2 * INSET) * place // max(1, self._grid.rows.height)

    def labels(self) -> list[tuple[str, int, bool]]:
        """Each with its place and whether it is a year: the years that fit, then the months."""
        years = {day.year: top for day, top in reversed(self.months)}
        wanted = [(str(year), top, True) for year, top in reversed(years.items())]
        wanted += [
            (calendar.month_abbr[d.month], top, False) for d, top in self.months * (len(years) < 4)
        ]
        fitting: list[tuple[str, int, bool]] = []
        for own in wanted:
            if all(
                abs(self.y_of(own[1]) - self.y_of(top)) >= LABEL_HEIGHT for _, top, _ in fitting
            ):
                fitting.append(own)
        return fitting

    def _place_at(self, y: int) -> int:
        return (y - INSET) * self._grid.rows.height // max(1, self.height() - 2 * INSET)

    def _tell(self, place: int, y: int) -> None:
        sections = self._grid.cells.shown.sections
        if not sections:
            return
        day = sections[self._grid.rows.section_at(place)].day
        self._bubble.setText(f"{date.fromordinal(day):%B %Y}" if day else "No date")
        self._bubble.adjustSize()
        size, grid = self._bubble.size(), self._grid
        down = min(max(0, y - size.height() // 2), grid.height() - size.height())
        self._bubble.move(QPoint(grid.width() - size.width() - 4, down))
        self._bubble.show()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click on a label goes to where that begins."""
        y = event.position().toPoint().y()
        near = (top for _, top, _ in self.labels() if abs(self.y_of(top) - y) <= SNAP)
        self._bar.setValue(place := next(near, self._place_at(y)))
        self._tell(place, y)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        y = event.position().toPoint().y()
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._bar.setValue(self._place_at(y))
        self._tell(self._place_at(y), y)

    def leaveEvent(self, event: QEvent) -> None:
        self._bubble.hide()

    def focusOutEvent(self, event: QEvent) -> None:
        self._bubble.hide()
        self.update()

    def hideEvent(self, event: QEvent) -> None:
        self._bubble.hide()

    def wheelEvent(self, event: QWheelEvent) -> None:
        QApplication.sendEvent(self._bar, event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, here = event.key(), self._bar.value()
        years = {day.year: top for day, top in reversed(self.months)}
        is_by_year = key in (Key.Key_PageUp, Key.Key_PageDown)
        tops = list(years.values()) if is_by_year else [top for _, top in self.months]
        if key in (Key.Key_Down, Key.Key_PageDown):
            self._bar.setValue(min((top for top in tops if top > here), default=here))
        elif key in (Key.Key_Up, Key.Key_PageUp):
            self._bar.setValue(max((top for top in tops if top < here), default=0))
        else:
            event.ignore()
            return
        self._tell(self._bar.value(), self.y_of(self._bar.value()))

    def paintEvent(self, event: QPaintEvent) -> None:
        palette = self.palette()
        with QPainter(self) as painter:
            (font := QFont(self.font())).setPixelSize(11)
            for y in {self.y_of(top) // 3 * 3 for _, top in self.months}:
                painter.fillRect(WIDTH - 9, y, 3, 1, palette.placeholderText())
            for text, top, is_year in self.labels():
                font.setBold(is_year)
                painter.setFont(font)
                painter.setPen((palette.text() if is_year else palette.placeholderText()).color())
                line = QRect(0, self.y_of(top) - LABEL_HEIGHT // 2, WIDTH - 14, LABEL_HEIGHT)
                painter.drawText(
                    line, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, text
                )
            top, bottom = (self.y_of(self._bar.value() + n) for n in (0, self._bar.pageStep()))
            painter.fillRect(WIDTH - 12, top - 2, 9, max(5, bottom - top), palette.highlight())
            if self.hasFocus():
                painter.setPen(palette.highlight().color())
                painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
