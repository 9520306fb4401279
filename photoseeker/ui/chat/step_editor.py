"""A form for changing one step, with a control for each editor that the step declares."""

import calendar
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QDate, Qt, QTime
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDateEdit,
    QDialog,
    QFormLayout,
    QLineEdit,
    QMenu,
    QSpinBox,
    QTimeEdit,
    QWidget,
)

from photoseeker.search.plan import Editor, Step
from photoseeker.ui.common.widgets import (
    add_entry,
    button,
    choice,
    column,
    label,
    menu_button,
    panel,
    row,
)

Ranges = tuple[Mapping[str, str], ...]
# A widget, and a function that gives the value which it holds.
Control = tuple[QWidget, Callable[[], Any]]
ANY_LEAP_YEAR = "2000-"
WHOLE_LIBRARY = "The whole library"
FIRST_VALUES = {"hours": (6.0, 12.0), "seconds": (0, 60), "weekdays": (5, 6)}
LONGEST_SECONDS = 24 * 3600
PICKS_ANEW = "This picks afresh, without your changes by hand. Undo brings them back."
NAME = Editor("Name, for later questions")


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
            day = QDate.fromString(
                (ANY_LEAP_YEAR if is_yearly else "") + text, Qt.DateFormat.ISODate
            )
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


def _one_of(choices: Sequence[tuple[object, str]], value: object) -> Control:
    """A value that is not among the choices, as a model may write, stays on offer."""
    options = dict(choices)
    options.setdefault(value, str(value))
    values = list(options)
    box = QComboBox()
    box.addItems(list(options.values()))
    box.setCurrentIndex(values.index(value))
    return box, lambda: values[box.currentIndex()]


def _weekdays(days: Sequence[int]) -> Control:
    ticks = [QCheckBox(name[:2]) for name in calendar.day_name]
    for number, tick in enumerate(ticks):
        tick.setAccessibleName(calendar.day_name[number])
        tick.setChecked(number in days)
    return panel("weekdays", row(*ticks, None, spacing=4)), lambda: tuple(
        number for number, tick in enumerate(ticks) if tick.isChecked()
    )


def _hours(hours: Sequence[float]) -> Control:
    def read(edit: QTimeEdit, given: float) -> float:
        hour = edit.time().hour() + edit.time().minute() / 60
        return given if round((given % 24 - hour) * 60) == 0 else hour

    edits = [QTimeEdit(QTime(0, 0).addSecs(round(hour * 3600))) for hour in hours]
    for edit, name in zip(edits, ("From", "Until"), strict=False):
        edit.setDisplayFormat("HH:mm")
        edit.setAccessibleName(name)
    line = row(edits[0], label("to", wraps=False), edits[-1], None)
    return panel("hours", line), lambda: tuple(map(read, edits, hours))


def _seconds(ends: Sequence[float]) -> Control:
    """An end that is left alone keeps its value, which may be beyond what the box can show."""

    def read(spin: QSpinBox, given: float) -> float:
        return given if spin.value() == round(min(given, LONGEST_SECONDS)) else spin.value()

    spins = [QSpinBox(maximum=LONGEST_SECONDS, suffix=" s") for _ in ends]
    for spin, end, name in zip(spins, ends, ("At least", "At most"), strict=False):
        spin.setValue(round(min(end, LONGEST_SECONDS)))
        spin.setAccessibleName(name)
    line = row(spins[0], label("to", wraps=False), spins[-1], None)
    return panel("seconds", line), lambda: tuple(map(read, spins, ends))


def _by_type(value: object) -> Control:
    if isinstance(value, bool):
        tick = QCheckBox()
        tick.setChecked(value)
        return tick, tick.isChecked
    if isinstance(value, int):
        spin = QSpinBox(minimum=-9999, maximum=9999)
        spin.setValue(value)
        return spin, spin.value
    if isinstance(value, tuple | list):
        items = QLineEdit(", ".join(value))
        return items, lambda: tuple(filter(None, map(str.strip, items.text().split(","))))
    line = QLineEdit(str(value))
    return line, lambda: line.text().strip()


def control_for(editor: Editor, value: Any, sets: Mapping[str, str]) -> Control:
    """`sets` has the titles of the sets that may be chosen, by name."""
    match editor.control:
        case "dates":
            dates = DatesEditor(value)
            return dates, dates.value
        case "set":
            return _one_of([(None, WHOLE_LIBRARY), *sets.items()], value)
        case "weekdays":
            return _weekdays(value)
        case "hours":
            return _hours(value)
        case "seconds":
            return _seconds(value)
    return _one_of(editor.choices, value) if editor.choices else _by_type(value)


def first_value(editor: Editor) -> object:
    """What a condition asks for when it has just been added."""
    if editor.choices:
        return next(value for value, _ in editor.choices if value != editor.blank)
    return True if editor.blank is False else FIRST_VALUES.get(editor.control, editor.blank)


class StepEditor(QDialog):
    """`sets` has the titles of the earlier sets, by name."""

    def __init__(
        self, step: Step, sets: Mapping[str, str], parent: QWidget, is_arranged: bool
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Change This Step")
        self.setMinimumWidth(520)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.controls: dict[str, QWidget] = {}
        self._readers: dict[str, Callable[[], Any]] = {}
        self._values = step.arguments
        self._editors = {**step.editors(), "name": NAME}
        self._sets = sets
        self._form = QFormLayout()
        for name, editor in self._editors.items():
            if not editor.is_optional or self._values[name] != editor.blank:
                self._show(name, self._values[name], self._form.rowCount())
        run = button("Run Again", self.accept, "primary")
        buttons = row(None, button("Cancel", self.reject), run)
        if any(editor.is_optional for editor in self._editors.values()):
            buttons.insertWidget(0, menu_button("Add a Condition", self._offer_conditions))
        warning = [label(PICKS_ANEW, "warning")] if is_arranged else []
        self.setLayout(column(self._form, None, *warning, buttons, margin=16, spacing=14))
        run.setDefault(True)

    def _show(self, name: str, value: object, position: int) -> None:
        editor = self._editors[name]
        widget, self._readers[name] = control_for(editor, value, self._sets)
        widget.setAccessibleName(editor.label)
        self.controls[name] = widget
        line = row(widget)
        line.setStretch(0, 1)
        if editor.is_optional:
            remove = button("Remove", partial(self.remove, name), "link")
            remove.setAccessibleName(f"Remove {editor.label}")
            line.addWidget(remove)
        self._form.insertRow(position, editor.label, panel(name, line))

    def _offer_conditions(self, menu: QMenu) -> None:
        for name, editor in self._editors.items():
            if name not in self.controls:
                add_entry(menu, editor.label, partial(self.add, name))

    def add(self, name: str) -> None:
        """Shows that condition above the name, ready to be filled in."""
        self._show(name, first_value(self._editors[name]), self._form.rowCount() - 1)
        self.controls[name].setFocus()

    def remove(self, name: str) -> None:
        del self._readers[name]
        line = self.controls.pop(name).parentWidget()
        assert line
        self._form.setRowVisible(line, False)  # Its button is still handling the click.
        self.adjustSize()

    def changes(self) -> dict[str, Any]:
        """The arguments that differ. Other words for a clue also undo the choice of its photo."""
        values = {name: editor.blank for name, editor in self._editors.items()}
        values |= {name: read() for name, read in self._readers.items()}
        changed = {name: value for name, value in values.items() if value != self._values[name]}
        return changed | {"photo_id": "", "region": ()} if "clue" in changed else changed
