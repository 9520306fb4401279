"""A step as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NoReturn

from photoseeker.search.plan.step import Caller, Editor, InvalidStep, Step, by_name


@dataclass(frozen=True)
class StepForm(Step):
    """Can be shown and edited, but not run.

    The window gets these, since a real step's module loads all that it needs to run. A saved
    step that this release cannot read also becomes one, so that its answer still opens.
    """

    of_kind: str
    values: dict[str, Any] = field(hash=False)
    reads: dict[str, str] = field(default_factory=dict, hash=False)
    words: str = ""
    whole_set: str = ""
    offered: Mapping[str, Editor] = field(default_factory=dict, hash=False)

    @classmethod
    def of(cls, step: Step) -> "StepForm":
        about = step.set_fields, step.title, step.picked_from, step.editors()
        return cls(step.name, step.kind, step.arguments, *about)

    @property
    def kind(self) -> str:
        return self.of_kind

    @property
    def arguments(self) -> dict[str, Any]:
        return self.values | {"name": self.name}

    @property
    def set_fields(self) -> dict[str, str]:
        return self.reads

    @property
    def title(self) -> str:
        return self.words or super().title

    @property
    def picked_from(self) -> str:
        return self.whole_set

    def editors(self) -> Mapping[str, Editor]:
        return self.offered

    def phrase(self, call: Caller = by_name) -> str:
        return f"A step of the kind {self.kind!r}"

    def run(self, sets: object, context: object) -> NoReturn:
        raise InvalidStep(f"This release cannot run the saved step @{self.name}; ask again.")
