"""Going to a date in the grid: by the scrubber beside it, or by picking a month and a day."""

import calendar
from collections.abc import Callable, Sequence
from datetime import date

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QFont, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QHeaderView,
    QScrollBar,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from photoseeker.app.views import Section
from photoseeker.ui.common.widgets import column, label, panel
from photoseeker.ui.results.rows_view import RowsView

ROW_HEIGHT, COLUMN_WIDTH, MOST_YEARS_SEEN, WEEKS = 24, 36, 11, 6
VALUE = Qt.ItemDataRole.UserRole
WIDTH, INSET, LABEL_HEIGHT, SNAP = 52, 10, 16, 6
Key = Qt.Key


def month_of(section: Section, form: str = "%b %Y") -> str:
    """With no more of it than is known."""
    return section.title if section.is_rough else date.fromordinal(section.day).strftime(form)


def _table(name: str, rows: int, columns: int, seen: int) -> QTableWidget:
    table = QTableWidget(rows, columns)
    table.setAccessibleName(name)
    table.setShowGrid(False)
    table.setTabKeyNavigation(False)
    table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
    table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
    table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
    table.horizontalHeader().setMinimumSectionSize(20)
    table.horizontalHeader().setFixedHeight(ROW_HEIGHT)
    table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    table.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
    table.setFixedHeight(ROW_HEIGHT * seen + 2)
    return table


def _cell(text: str, value: date | None) -> QTableWidgetItem:
    """One without a value is greyed out."""
    item = QTableWidgetItem(text)
    item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
    item.setData(VALUE, value and value.toordinal())
    if not value:
        item.setFlags(Qt.ItemFlag.NoItemFlags)
    return item


class DatePicker(QFrame):
    """Any day that has photos, in two clicks: its month, then itself."""

    chosen = Signal(int)  # An ordinal.

    def __init__(self, days: Sequence[int], here: int, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self._days = set(map(date.fromordinal, days))
        months = {day.replace(day=1) for day in self._days}
        years = sorted({month.year for month in months}, reverse=True)
        self.months = _table("Months", len(years), 12, min(len(years), MOST_YEARS_SEEN))
        self.months.horizontalHeader().hide()
        self.months.setVerticalHeaderLabels(list(map(str, years)))
        self.months.setFixedWidth(12 * COLUMN_WIDTH + 60)
        for line, year in enumerate(years):
            for month in (date(year, number, 1) for number in range(1, 13)):
                item = _cell(f"{month:%b}", month if month in months else None)
                item.setData(Qt.ItemDataRole.AccessibleTextRole, f"{month:%B %Y}")
                self.months.setItem(line, month.month - 1, item)
        self.days, self._title = _table("Days", WEEKS, 7, WEEKS + 1), label(role="strong")
        self.days.verticalHeader().hide()
        self.days.setHorizontalHeaderLabels(list(calendar.day_abbr))
        self.months.currentItemChanged.connect(self._show_month)
        self.days.itemClicked.connect(self._choose)
        self._on_enter: dict[QObject, Callable[[], object]] = {
            self.months: self.days.setFocus,
            self.days: lambda: self._choose(self.days.currentItem()),
        }
        for table in self._on_enter:
            table.installEventFilter(self)
        panel("popup", column(self.months, self._title, self.days, margin=10), self)
        self.setAccessibleName("Go to a day")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        start = date.fromordinal(here or days[0])
        self.months.setCurrentCell(years.index(start.year), start.month - 1)
        for item in self.days.findItems(str(start.day), Qt.MatchFlag.MatchExactly):
            self.days.setCurrentItem(item)
        self.months.setFocus()

    def _show_month(self, item: QTableWidgetItem | None) -> None:
        if not (item and item.data(VALUE)):
            return
        first = date.fromordinal(item.data(VALUE))
        self._title.setText(f"{first:%B %Y}")
        numbers = list(calendar.Calendar().itermonthdays(first.year, first.month))
        for at, number in reversed(list(enumerate(numbers + [0] * (7 * WEEKS - len(numbers))))):
            day = first.replace(day=number) if number else None
            self.days.setItem(
                *divmod(at, 7), _cell(str(number or ""), day if day in self._days else None)
            )
            if day in self._days:
                self.days.setCurrentCell(*divmod(at, 7))

    def _choose(self, item: QTableWidgetItem | None) -> None:
        if item and item.data(VALUE):
            self.chosen.emit(item.data(VALUE))
            self.close()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        key = event.key() if isinstance(event, QKeyEvent) else None
        if event.type() == QEvent.Type.KeyPress and key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._on_enter[watched]()
            return True
        return False


class Scrubber(QWidget):
    """The years and months beside the grid, in place of its scroll bar.

    `months` are a day of each month and where the month begins, in the order shown.
    """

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
            (calendar.month_abbr[d.month], top, False)
            for d, top in (self.months if len(years) < 4 else [])
        ]
        fitting: list[tuple[str, int, bool]] = []
        for entry in wanted:
            if all(
                abs(self.y_of(entry[1]) - self.y_of(top)) >= LABEL_HEIGHT for _, top, _ in fitting
            ):
                fitting.append(entry)
        return fitting

    def _place_at(self, y: int) -> int:
        return (y - INSET) * self._grid.rows.height // max(1, self.height() - 2 * INSET)

    def _tell(self, place: int, y: int) -> None:
        sections = self._grid.cells.shown.sections
        if not sections:
            return
        section = sections[self._grid.rows.section_at(place)]
        self._bubble.setText(month_of(section, "%B %Y") if section.day else "No date")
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
