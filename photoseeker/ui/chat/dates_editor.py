"""A step's dates, as a first and a last day."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QDate, Qt
from PySide6.QtWidgets import QCheckBox, QDateEdit, QWidget

from photoseeker.ui.common.widgets import choice, column, label, row

Ranges = tuple[Mapping[str, str], ...]
ANY_LEAP_YEAR = "2000-"


class DatesEditor(QWidget):
    """Dates that it cannot show, such as each year's Easter, stay unless others are chosen."""

    def __init__(self, ranges: Sequence[Mapping[str, str]]) -> None:
        super().__init__()
        self._given = tuple(ranges)
        first, last = (ranges[0]["start"], ranges[-1]["end"]) if ranges else ("", "")
        is_yearly = len(first) == len("MM-DD")
        modes = {"any": "Any date", "range": "From one day to another"}
        modes |= {"given": "As they are"} if len(ranges) > 1 else {}
        self.mode = choice(modes, ("any", "range", "given")[min(2, len(ranges))])
        self.mode.setAccessibleName("Dates")
        self.yearly = QCheckBox("In any year")
        self.yearly.setChecked(is_yearly)
        self.first, self.last = QDateEdit(), QDateEdit()
        for edit, name, text in ((self.first, "First day", first), (self.last, "Last day", last)):
            day = QDate.fromString(ANY_LEAP_YEAR * is_yearly + text, Qt.DateFormat.ISODate)
            edit.setCalendarPopup(True)
            edit.setDate(day if day.isValid() else QDate.currentDate())
            edit.setAccessibleName(name)
        self._untouched = self._state()
        ends = row(self.first, label("to", wraps=False), self.last, None)
        self.setLayout(column(self.mode, ends, self.yearly, spacing=4))
        self.setFocusProxy(self.mode)
        self.mode.currentIndexChanged.connect(self._redraw)
        self.yearly.toggled.connect(self._redraw)
        self._redraw()

    def _state(self) -> tuple[object, ...]:
        return self.mode.currentData(), self.yearly.isChecked(), self.first.date(), self.last.date()

    def _redraw(self) -> None:
        for part in (self.first, self.last, self.yearly):
            part.setEnabled(self.mode.currentData() == "range")
        for edit in (self.first, self.last):
            edit.setDisplayFormat("d MMM" if self.yearly.isChecked() else "d MMM yyyy")

    def value(self) -> Ranges:
        mode, is_yearly = self.mode.currentData(), self.yearly.isChecked()
        if mode == "given" or self._state() == self._untouched:
            return self._given
        days = [edit.date().toString(Qt.DateFormat.ISODate) for edit in (self.first, self.last)]
        start, end = (day[len(ANY_LEAP_YEAR) :] for day in days) if is_yearly else sorted(days)
        return ({"start": start, "end": end},) if mode == "range" else ()
