"""Steps in the order that they run."""

from dataclasses import dataclass

from photoseeker.search.plan.step import Step


@dataclass(frozen=True)
class Plan:
    """The answer is the set named `answer`, by default the last one made."""

    steps: tuple[Step, ...]
    answer: str = ""

    @property
    def answer_name(self) -> str:
        return self.answer or self.steps[-1].name

    @property
    def evidence_names(self) -> list[str]:
        """The answer, or the sets that it tells about."""
        final = next((step for step in self.steps if step.name == self.answer_name), None)
        return final.inputs if final and final.tells else [self.answer_name]

    @property
    def is_about_videos(self) -> bool:
        return any(step.medium == "video" for step in self.steps)

    def medium_of(self, name: str) -> str | None:
        """It is "photo" or "video" if the set of that name can hold nothing else."""
        step = next((step for step in reversed(self.steps) if step.name == name), None)
        if step is None:
            return None
        earlier = Plan(self.steps[: self.steps.index(step)])
        return step.medium or next(filter(None, map(earlier.medium_of, step.bounds)), None)

    def with_step(self, name: str, step: Step) -> "Plan":
        """`step` takes the place of the one called `name`, also in the steps that read it."""
        steps = (step if old.name == name else old.reading({name: step.name}) for old in self.steps)
        return Plan(tuple(steps), step.name if self.answer_name == name else self.answer_name)
