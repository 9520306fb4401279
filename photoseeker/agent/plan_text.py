"""How a question was read, in plain words, worked out from its plan."""

import re

from photoseeker.search.plan import Caller, Plan, by_name
from photoseeker.search.steps import (
    Anchor,
    Best,
    Combine,
    Examine,
    Expand,
    Filter,
    Identify,
    Match,
    Metadata,
    Same,
    Search,
    Web,
)
from photoseeker.wording import quoted, uncapitalised

OPENINGS = {
    "photos": "{}",
    "when": "the dates of {}",
    "where": "the places of {}",
    "count": "the number of {}",
    "fact": "a question about {}",
}
COUNTED = {"stop": "occasions", "day": "days", "trip": "trips"}
LONGEST = 600
# These are told as "photos" and what narrows them.
NARROWING = (Search, Filter, Expand, Combine, Same, Match)


def _as_typed(name: str) -> str:
    """An earlier turn's set goes by its @name, and an album by its title."""
    return by_name(name) if re.fullmatch(r"[^A-Z\s\d][^A-Z\s]*", name) else quoted(name)


class _PlanText:
    """`call` names the sets that the plan does not make itself."""

    def __init__(self, plan: Plan, call: Caller) -> None:
        self._plan = plan
        self._call = call
        self._steps = {step.name: step for step in plan.steps}

    def noun(self, name: str) -> str:
        match self._steps.get(name):
            case None:
                return self._call(name)
            case Anchor(clue=clue, unlike=unlike, within=within, also=also):
                parts = [
                    quoted(clue, also, joint="and"),
                    unlike and f"rather than {quoted(unlike)}",
                ]
                return " ".join(filter(None, [*parts, self._which(within)]))
            case Web(question=question) | Identify(question=question):
                return quoted(question)
            case Metadata(source=source):
                return self.noun(source)
            case Best(source=source, count=count):
                is_narrowed = isinstance(self._steps.get(source), NARROWING) and self._which(source)
                return f"the best {count:,} of {'the ' if is_narrowed else ''}{self.noun(source)}"
            case Examine(source=source):
                return f"a question about {self.noun(source)}"
            case step if isinstance(step, NARROWING):
                kind = "videos" if self._plan.medium_of(name) == "video" else "photos"
                return f"{kind} {which}" if (which := self._which(name)) else f"all {kind}"
            case step:
                return uncapitalised(step.phrase(self.noun))

    def _which(self, name: str | None) -> str:
        """What follows "photos"."""
        parts: list[str]
        match step := self._steps.get(name or ""):
            case Search():
                parts = [
                    step.text and f"of {quoted(step.text, *step.alternatives)}",
                    f"with {quoted(*step.also, joint='and')}" if step.also else "",
                    f"like {self.noun(step.photos)}" if step.photos else "",
                    f"without {quoted(*step.without)}" if step.without else "",
                    step.unlike and f"rather than {quoted(step.unlike)}",
                    self._which(step.within),
                ]
            case Filter():
                parts = [step.clauses, self._which(step.within)]
            case Same():
                parts = [
                    f"of the same {step.of} as {self.noun(step.source)}",
                    self._which(step.within),
                ]
            case Combine(op=op, a=a, b=b):
                one, other = self._which(a), self._which(b)
                joints = {"union": "or", "intersection": "and", "difference": "except those"}
                parts = [one, joints[op], other]
            case Match():
                parts = [self._which(step.a), f"seen {step.occasions}"]
            case Expand():
                parts = [step.reach(self.noun(step.source))]
            case _:
                parts = [f"in {self.noun(name)}" if name else ""]
        return " ".join(filter(None, parts))[:LONGEST]


def plan_in_words(
    plan: Plan, answer_type: str = "photos", counted: str = "photo", call: Caller = _as_typed
) -> str:
    photos = _PlanText(plan, call).noun(plan.answer_name)
    if any(step.tells and step.name == plan.answer_name for step in plan.steps):
        return photos
    if answer_type == "count" and counted in COUNTED:
        photos = f"{COUNTED[counted]} with {photos}"
    return OPENINGS[answer_type].format(photos)


def opening(reading: str, is_unsure: bool) -> str:
    lead = "I am not sure that I understood. My best guess" if is_unsure else "Read as"
    return f"{lead}: {reading}."
