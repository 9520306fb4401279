import pytest
from PySide6.QtWidgets import QWidget

from photoseeker.search.plan import StepForm
from photoseeker.search.step_json import step_from_json, step_to_json
from photoseeker.search.steps import Filter
from photoseeker.ui.chat.step_editor import StepEditor
from tests.search.conditions.test_conditions import VALUES, a_filter


@pytest.fixture
def edit(qtbot):
    parent = QWidget()
    qtbot.addWidget(parent)
    return lambda step: StepEditor(StepForm.of(step), {}, parent, is_arranged=False)


def after(step, editor):
    return step_from_json(step_to_json(step) | editor.changes())


def test_every_condition_is_shown_and_none_changes_by_itself(edit):
    step = a_filter(**VALUES | {"hours": [17, 24], "seconds": [11.25, 1e9]})
    editor = edit(step)
    assert editor.controls.keys() == {*VALUES, "within", "name"}
    assert editor.changes() == {}


def test_conditions_can_be_added_and_removed(edit):
    step = a_filter(place="Lisbon", camera="Canon")
    editor = edit(step)
    assert list(editor.controls) == ["within", "dates", "place", "camera", "name"]
    editor.remove("camera")
    for name in ("orientation", "in_no_album", "weekdays", "hours", "keyword"):
        editor.add(name)
    editor.controls["orientation"].setCurrentText("Portrait")
    editor.controls["keyword"].setText(" work ")
    assert after(step, editor) == Filter.of(
        "kept",
        place="Lisbon",
        orientation="portrait",
        in_no_album=True,
        weekdays=(5, 6),
        hours=(6, 12),
        keyword="work",
    )
