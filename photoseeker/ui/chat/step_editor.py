"""A form for changing one step."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QSpinBox,
    QWidget,
)

from photoseeker.search.plan import Step
from photoseeker.ui.common.widgets import column

LABELS = {
    "name": "Name of the set",
    "text": "Photos that show",
    "clue": "The clue",
    "alternatives": "Or (comma-separated)",
    "also": "And also",
    "without": "Without",
    "unlike": "Rather than",
    "within": "Look in",
    "to": "Widen to the",
    "shift": "Move by (−1 is the one before)",
    "span": "How many in a row",
    "place": "Place",
    "folder": "Folder",
    "keyword": "Keyword",
    "n": "Which one (−1 is the last)",
    "by": "Counted by",
    "op": "Operation",
    "inclusive": "Keep the two ends",
    "statement": "Statement",
    "words": "Words written in it",
    "people": "People (comma-separated)",
    "nobody_else": "And nobody else",
    "question": "What to look up",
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
WHOLE_LIBRARY = "The whole library"


def _control(name: str, value: Any, sets: Sequence[str]) -> tuple[QWidget, Callable[[], Any]]:
    if name in CHOICES or name == "within":
        box = QComboBox()
        box.addItems(
            list(
                dict.fromkeys([*CHOICES.get(name, (WHOLE_LIBRARY, *sets)), value or WHOLE_LIBRARY])
            )
        )
        box.setCurrentText(value or WHOLE_LIBRARY)
        return box, lambda: None if box.currentText() == WHOLE_LIBRARY else box.currentText()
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
    def __init__(self, step: Step, sets: Sequence[str], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Change This Step")
        self.setMinimumWidth(460)
        self.controls: dict[str, QWidget] = {}
        self._values, self._readers, form = step.arguments, {}, QFormLayout()
        for name, title in (LABELS | OWN_LABELS.get(step.kind, {})).items():
            if title and name in self._values:
                self.controls[name], self._readers[name] = _control(name, self._values[name], sets)
                form.addRow(title, self.controls[name])
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton("Run Again", QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(form, buttons, margin=16, spacing=14))

    def changes(self) -> dict[str, Any]:
        """Other words for a clue also undo the choice of its photo."""
        values = {name: read() for name, read in self._readers.items()}
        changed = {name: value for name, value in values.items() if value != self._values[name]}
        return changed | {"photo_id": "", "region": ()} if "clue" in changed else changed
