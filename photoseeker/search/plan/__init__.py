"""What a plan is. Importing this loads nothing heavy, so the window may."""

from photoseeker.search.plan.sequence import Plan
from photoseeker.search.plan.step import (
    LONGEST_NAME,
    InvalidStep,
    Step,
    manual,
    manual_set_name,
    set_name,
)
from photoseeker.search.plan.step_form import StepForm

__all__ = [
    "LONGEST_NAME",
    "InvalidStep",
    "Plan",
    "Step",
    "StepForm",
    "manual",
    "manual_set_name",
    "set_name",
]
