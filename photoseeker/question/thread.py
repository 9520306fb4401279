"""The thread of a chat: what is in force after an answer, and what "it" and "that day" point at.

It is worked out from the answer's steps, so it follows a step that the user edited, another
reading that they chose, and a plan that a model wrote.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from photoseeker.search.conditions.condition import Condition
from photoseeker.search.conditions.period import Period
from photoseeker.search.conditions.place import InPlace
from photoseeker.search.plan import Plan, Step
from photoseeker.search.steps import (
    Best,
    Between,
    Choose,
    Combine,
    Examine,
    Expand,
    Filter,
    Match,
    Metadata,
    Pick,
    Reckon,
    Same,
    Sample,
    Search,
    View,
    Web,
)

# A "set" is an album or the like. What was "picked" is an earlier pick that was then narrowed.
Role = Literal[
    "subject", "date", "occasion", "place", "condition", "set", "picked", "left_out", "recurs",
    "pick", "fact",
]  # fmt: skip
ROLE_OF: dict[type, Role] = {Period: "date", InPlace: "place"}
TIMES: tuple[Role, ...] = ("date", "occasion")


@dataclass(frozen=True)
class Part:
    """One thing that is in force, and one chip in the window.

    It is conditions of which one must hold; or the set called `name`, which `step` made; or else
    a `step` that is run again on whatever the other parts leave.
    """

    role: Role
    options: tuple[Condition, ...] = ()
    name: str = ""
    step: Step | None = None

    @property
    def search(self) -> Search | None:
        return self.step if self.role == "subject" and isinstance(self.step, Search) else None


@dataclass(frozen=True)
class Thread:
    """`parts` are in the order that they were applied, and `plan` has every step behind them.

    `answer` names the last answer's set, which has `size` photos. `days` has each set's days.
    """

    answer: str
    parts: tuple[Part, ...] = ()
    plan: Plan = field(default_factory=lambda: Plan(()))
    size: int = 1
    days: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    answer_type: str = "photos"
    counted: str = "photo"
    is_attached: bool = False
    # The threads of the turns before, newest first.
    earlier: Callable[[], Iterator["Thread"]] = lambda: iter(())
    # For each photo in the order that the window shows them, its place in time, from 1.
    places_in_time: tuple[int, ...] = ()

    def in_time(self, n: int) -> int:
        """The place in time of the photo that the user sees as number `n`."""
        places = self.places_in_time
        return places[n - (n > 0)] if 0 < abs(n) <= len(places) else n

    def part(self, *roles: Role) -> Part | None:
        """The last that has one of those roles."""
        return next((part for part in reversed(self.parts) if part.role in roles), None)

    def step(self, role: Role) -> Step | None:
        return part.step if (part := self.part(role)) else None

    @property
    def in_force(self) -> set[str]:
        """What the reader is told."""
        roles = {"answer", *(part.role for part in self.parts)}
        return roles | {"attached"} if self.is_attached else roles

    @property
    def photos(self) -> str:
        """The set that an answer in words told about; else the answer."""
        fact = self.step("fact")
        left_out_look_alikes = isinstance(fact, Reckon) and fact.subject and not self.step("pick")
        return fact.inputs[0] if fact and not left_out_look_alikes else self.answer

    @property
    def whole(self) -> str:
        """The set that was picked from."""
        return pick.inputs[0] if (pick := self.step("pick")) else self.photos

    @property
    def scope(self) -> str | None:
        """The set in which the subject was looked for."""
        subject = next((part for part in self.parts if part.role == "subject"), None)
        return subject.step.set_fields.get("within") if subject and subject.step else None

    @property
    def pointed_at(self) -> str:
        """The set that "that day" is the day of. After an empty answer, it is where that looked."""
        if self.size:
            return self.answer
        occasion = self.step("occasion")
        names = self.scope, occasion and occasion.name, *(occasion.inputs if occasion else ())
        return next((name for name in names if name and self.days.get(name)), self.answer)


def _conditions(step: Filter) -> Iterator[Part]:
    return (Part(ROLE_OF.get(type(c), "condition"), (c,)) for c in step.conditions)


class _Walk:
    """Follows an answer's set back through the steps that narrowed it."""

    def __init__(self, plan: Plan) -> None:
        self._steps = {step.name: step for step in plan.steps}

    def _alternatives(self, name: str) -> list[Step | None]:
        step = self._steps.get(name)
        if isinstance(step, Combine) and step.op == "union":
            return self._alternatives(step.a) + self._alternatives(step.b)
        return [step]

    def _either(self, step: Combine) -> list[Part]:
        steps = self._alternatives(step.name)
        filters = [one for one in steps if isinstance(one, Filter) and len(one.conditions) == 1]
        if len(filters) == len(steps) and len({one.within for one in filters}) == 1:
            options = tuple(one.conditions[0] for one in filters)
            part = Part(ROLE_OF.get(type(options[0]), "condition"), options)
            return [*self.narrowing(filters[0].within), part]
        shows_something = any(isinstance(one, Same | Search) for one in steps)
        return [Part("subject" if shows_something else "set", name=step.name)]

    def narrowing(self, name: str | None) -> list[Part]:
        if not name:
            return []
        match step := self._steps.get(name):
            case Filter():
                return [*self.narrowing(step.within), *_conditions(step)]
            case Search() | Same():
                return [*self.narrowing(step.within), Part("subject", step=step)]
            case Combine(op="union"):
                return self._either(step)
            case Combine(op="intersection"):
                return self.narrowing(step.a) + self.narrowing(step.b)
            case Combine():
                return [
                    *self.narrowing(step.a),
                    Part("left_out", (), step.b, self._steps.get(step.b)),
                ]
            case Reckon() | Examine() | Metadata() | View():
                return self.narrowing(step.source)
            case Choose() if any(part.search for part in self.narrowing(step.source)):
                return self.narrowing(step.source)
            case Expand() | Between() | Web() | Pick():
                return [Part("occasion", (), name, step)]
            case Best() | Sample():
                return [*self.narrowing(step.source), Part("picked", (), name, step)]
            case Match() if step.a == step.b:
                return [*self.narrowing(step.a), Part("recurs", step=step)]
        return [Part("set" if step is None else "subject", (), name, step)]

    def parts(self, name: str) -> list[Part]:
        """Only the last pick and the last fact are in force; earlier ones just made sets."""
        last = []
        if isinstance(step := self._steps.get(name), Reckon | Examine):
            last.append(Part("fact", step=step))
            name = step.source
        while isinstance(step := self._steps.get(name), Reckon | Examine) or (
            isinstance(step, Filter) and step.within and not step.conditions
        ):
            name = step.inputs[0]  # It only passed the photos on.
        if isinstance(step, Pick | Best | Sample):
            last.insert(0, Part("pick", step=step))
            name = step.source
        return self.narrowing(name) + last


def with_dates_joined(parts: Sequence[Part]) -> tuple[Part, ...]:
    """A year and then a month are one date."""
    joined: list[Part] = []
    for part in dict.fromkeys(parts):
        for number, other in enumerate(joined):
            match other.options, part.options:
                case (Period() as a,), (Period() as b,) if both := a.and_(b):
                    joined[number] = replace(other, options=(both,))
                    break
        else:
            joined.append(part)
    return tuple(joined)


def parts_of(plan: Plan) -> tuple[Part, ...]:
    return with_dates_joined(_Walk(plan).parts(plan.answer_name))
