"""A form for changing one step."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFormLayout,
    QLineEdit,
    QSpinBox,
    QWidget,
)

from photoseeker.search.plan import Step
from photoseeker.ui.chat.dates_editor import DatesEditor
from photoseeker.ui.common.widgets import button, choice, column, label, row

LABELS = {
    "text": "Photos that show",
    "clue": "The clue",
    "alternatives": "Or (comma-separated)",
    "also": "And also",
    "without": "Without",
    "unlike": "Rather than",
    "within": "Look in",
    "to": "Take in the whole",
    "shift": "But this many later (−1: the one before)",
    "span": "How many in a row",
    "dates": "Dates",
    "place": "Place",
    "count": "How many",
    "folder": "Folder",
    "keyword": "Keyword",
    "n": "Which one (−1 is the last)",
    "by": "Counted by",
    "op": "Keep the photos",
    "inclusive": "Keep the two ends",
    "statement": "Statement",
    "words": "Words written in it",
    "people": "People (comma-separated)",
    "nobody_else": "And nobody else",
    "question": "What to look up",
    "name": "Name, for later questions",
}
# An empty one hides the field.
OWN_LABELS = {
    "compare": {"by": ""},
    "examine": {"question": "The question", "subject": "About"},
}
CHOICES = {
    "to": (
        "stop",
        "morning",
        "afternoon",
        "evening",
        "night",
        "day",
        "trip",
        "month",
        "year",
        "place",
    ),
    "by": ("photo", "stop", "day", "trip"),
    "op": ("union", "intersection", "difference"),
}
WORDS = {
    "stop": "part of the day",
    "union": "in either",
    "intersection": "in both",
    "difference": "in the first only",
}
PICKS_ANEW = "This picks afresh, without your changes by hand. Undo brings them back."
WHOLE_LIBRARY = "The whole library"


def _control(name: str, value: Any, sets: Mapping[str, str]) -> tuple[QWidget, Callable[[], Any]]:
    if name == "dates":
        return (dates := DatesEditor(value)), dates.value
    if name in CHOICES or name == "within":
        options = {own: WORDS.get(own, own) for own in CHOICES.get(name, ())} or {
            "": WHOLE_LIBRARY,
            **sets,
        }
        box = choice(
            {value or "": value} | options if (value or "") not in options else options, value or ""
        )
        return box, lambda: box.currentData() or None
    if isinstance(value, bool):
        check = QCheckBox()
        check.setChecked(value)
        return check, check.isChecked
    if isinstance(value, int):
        spin = QSpinBox(minimum=-9999, maximum=9999)
        spin.setValue(value)
        return spin, spin.value
    if isinstance(value, tuple | list):
        items = QLineEdit(", ".join(value))
        return items, lambda: tuple(filter(None, map(str.strip, items.text().split(","))))
    line = QLineEdit(value)
    return line, lambda: line.text().strip()


class StepEditor(QDialog):
    """`sets` has the titles of the earlier sets, by name."""

    def __init__(
        self, step: Step, sets: Mapping[str, str], parent: QWidget, is_arranged: bool
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Change This Step")
        self.setMinimumWidth(460)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.controls: dict[str, QWidget] = {}
        self._values, self._readers, form = step.arguments, {}, QFormLayout()
        for name, title in (LABELS | OWN_LABELS.get(step.kind, {})).items():
            if title and name in self._values:
                self.controls[name], self._readers[name] = _control(name, self._values[name], sets)
                form.addRow(title, self.controls[name])
        run = button("Run Again", self.accept, "primary")
        buttons = row(None, button("Cancel", self.reject), run)
        warning = [label(PICKS_ANEW, "warning")] * is_arranged
        self.setLayout(column(form, *warning, buttons, margin=16, spacing=14))
        run.setDefault(True)

    def changes(self) -> dict[str, Any]:
        """Other words for a clue also undo the choice of its photo."""
        values = {name: read() for name, read in self._readers.items()}
        changed = {name: value for name, value in values.items() if value != self._values[name]}
        return changed | {"photo_id": "", "region": ()} if "clue" in changed else changed
