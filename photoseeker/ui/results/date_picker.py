"""Any day that has photos, in two clicks: its month, then itself."""

import calendar
from collections.abc import Callable, Sequence
from datetime import date

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from photoseeker.ui.common.widgets import column, label, panel

ROW_HEIGHT, COLUMN_WIDTH, MOST_YEARS_SEEN, WEEKS = 24, 36, 11, 6
VALUE = Qt.ItemDataRole.UserRole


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
