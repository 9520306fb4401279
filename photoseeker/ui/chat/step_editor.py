"""A form for changing one step, made from the editors that the step declares."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QMenu, QWidget

from photoseeker.search.plan.step import Editor, Step
from photoseeker.ui.chat.dates_editor import control_for, first_value
from photoseeker.ui.common.widgets import add_entry, button, column, label, menu_button, panel, row

PICKS_ANEW = "This picks afresh, without your changes by hand. Undo brings them back."
NAME = Editor("Name, for later questions")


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
