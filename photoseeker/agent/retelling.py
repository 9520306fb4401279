"""How a question was read, in plain words, worked out from its plan."""

import re

from photoseeker.search.plan import Plan, Step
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
from photoseeker.wording import quoted

OPENINGS = {
    "photos": "{}",
    "when": "the dates of {}",
    "where": "the places of {}",
    "count": "the number of {}",
    "fact": "a question about {}",
}
COUNTED = {"stop": "occasions", "day": "days", "trip": "trips"}
LONGEST = 600


class _Teller:
    def __init__(self, plan: Plan) -> None:
        self._steps = {step.name: step for step in plan.steps}

    def noun(self, name: str) -> str:
        match self._steps.get(name):
            case None:
                return f"@{name}" if re.fullmatch(r"[^A-Z\s\d][^A-Z\s]*", name) else quoted(name)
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
                pool = re.sub("^(?=photos|videos)", "the ", self.noun(source))
                return f"the best {count:,} of {pool}"
            case Examine(source=source):
                return f"a question about {self.noun(source)}"
            case Search() | Filter() | Expand() | Combine() | Same() | Match():
                kind = "videos" if self._medium(name) == "video" else "photos"
                return f"{kind} {which}" if (which := self._which(name)) else f"all {kind}"
            case step:
                return self._own_words(step)

    def _medium(self, name: str) -> str | None:
        if not (step := self._steps.get(name)):
            return None
        own = step.medium if isinstance(step, Filter) else None
        return own or next(filter(None, map(self._medium, step.bounds)), None)

    def _own_words(self, step: Step) -> str:
        """Its card's phrase, with each set spelled out."""
        phrase = step.phrase()
        names = "|".join(map(re.escape, sorted(step.inputs, key=len, reverse=True))) or "$^"
        return re.sub(f"@({names})", lambda m: self.noun(m[1]), phrase[0].lower() + phrase[1:])

    def _which(self, name: str | None) -> str:
        """What follows "photos"."""
        parts: list[str]
        match step := self._steps.get(name or ""):
            case Search():
                parts = [
                    step.text and f"of {quoted(step.text, *step.alternatives)}",
                    f"with {quoted(*step.also, joint='and')}" * bool(step.also),
                    f"like {self.noun(step.photos)}" if step.photos else "",
                    f"without {quoted(*step.without)}" * bool(step.without),
                    step.unlike and f"rather than {quoted(step.unlike)}",
                    self._which(step.within),
                ]
            case Filter():
                parts = [step.conditions, self._which(step.within)]
            case Same():
                parts = [
                    f"of the same {step.of} as {self.noun(step.source)}",
                    self._which(step.within),
                ]
            case Combine(op=op, a=a, b=b):
                own, other = self._which(a), self._which(b)
                joints = {"union": "or", "intersection": "and", "difference": "except those"}
                parts = [own, joints[op], other]
            case Match():
                when = (
                    "by day and by night"
                    if step.differing == "light"
                    else f"on more than one {step.differing}"
                )
                parts = [self._which(step.a), f"seen {when}"]
            case Expand():
                parts = [self._own_words(step).removeprefix("everything ")]
            case _:
                parts = [f"in {self.noun(name)}" if name else ""]
        return " ".join(filter(None, parts))[:LONGEST]


def retold(plan: Plan, wish: str = "photos", counted: str = "photo") -> str:
    photos = _Teller(plan).noun(plan.answer_name)
    if any(step.tells and step.name == plan.answer_name for step in plan.steps):
        return photos
    if wish == "count" and counted in COUNTED:
        photos = f"{COUNTED[counted]} with {photos}"
    return OPENINGS[wish].format(photos)


def opening(reading: str, is_unsure: bool) -> str:
    lead = "I am not sure that I understood. My best guess" if is_unsure else "Read as"
    return f"{lead}: {reading}."
