"""What a plan is. Importing this loads nothing heavy, so the window may."""

from photoseeker.search.plan.sequence import Plan
from photoseeker.search.plan.step import (
    EXCLUSION,
    LONGEST_NAME,
    LOOK_IN,
    AnswerType,
    Caller,
    Editor,
    Guard,
    InvalidStep,
    Step,
    by_name,
    inside,
    manual,
    manual_set_name,
    set_name,
)
from photoseeker.search.plan.step_form import StepForm

__all__ = [
    "EXCLUSION",
    "LONGEST_NAME",
    "LOOK_IN",
    "AnswerType",
    "Caller",
    "Editor",
    "Guard",
    "InvalidStep",
    "Plan",
    "Step",
    "StepForm",
    "by_name",
    "inside",
    "manual",
    "manual_set_name",
    "set_name",
]
