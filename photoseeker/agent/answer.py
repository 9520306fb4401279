"""An answer as plain data: what the window, the command line and the user's file all read."""

from dataclasses import asdict, dataclass, field, fields
from typing import Any, Literal

from photoseeker.search.plan import Plan
from photoseeker.search.step_json import step_from_json, step_to_json
from photoseeker.search.steps import Step
from photoseeker.web.lookup import Lookup, Region, Source

Wish = Literal["photos", "when", "where", "count"]


@dataclass(frozen=True)
class Question:
    """None leaves a choice to the settings. `region` is a box on `photo`, as fractions."""

    text: str
    planner: Literal["rules", "model"] | None = None
    verify: bool | None = None
    photo: str = ""
    region: tuple[float, ...] = ()


@dataclass(frozen=True)
class Status:
    """One that `is_kept` tells of a query that left the app, and must not be written over."""

    text: str
    is_kept: bool = False


@dataclass(frozen=True)
class RivalReport:
    photo_id: str
    detail: str
    chance: float
    answer_size: int


@dataclass(frozen=True)
class SetReport:
    """`ids` are in time order, with their `probabilities`; `best` are the few to show."""

    step: Step
    sentence: str
    ids: tuple[str, ...] = ()
    probabilities: tuple[float, ...] = ()
    best: tuple[str, ...] = ()
    maybe: tuple[str, ...] = ()
    detail: str = ""
    rivals: tuple[RivalReport, ...] = ()
    lookup: Lookup | None = None
    days: tuple[int, ...] = ()

    @property
    def name(self) -> str:
        return self.step.name


@dataclass(frozen=True)
class Answer:
    """One that is not `is_final` is shown at once, and replaced after a closer look."""

    question: Question
    sets: tuple[SetReport, ...] = ()
    answer_name: str = ""
    sentence: str = ""
    planner: str = "rules"
    wish: Wish = "photos"
    notes: tuple[str, ...] = ()
    unused: tuple[str, ...] = ()
    searched: int = 0
    total: int = 0
    checked: int = 0
    can_look_harder: bool = False
    is_partial: bool = False
    is_final: bool = True
    marks: dict[str, bool] = field(default_factory=dict)
    turn: int | None = None
    library_days: tuple[int, ...] = ()  # The first and the last, as ordinals.

    @property
    def plan(self) -> Plan:
        return Plan(tuple(report.step for report in self.sets), self.answer_name)

    def set_named(self, name: str | None) -> SetReport | None:
        return next((report for report in reversed(self.sets) if report.name == name), None)

    @property
    def final(self) -> SetReport | None:
        return self.set_named(self.answer_name)

    @property
    def ids(self) -> tuple[str, ...]:
        return self.final.ids if self.final else ()

    def lineage(self) -> list[SetReport]:
        """The sets that the answer was made from, in the order made."""
        wanted, found = {self.answer_name}, []
        for report in reversed(self.sets):
            if report.name in wanted:
                wanted = wanted - {report.name} | set(report.step.inputs)
                found.append(report)
        return found[::-1]


Event = Status | SetReport | Answer


def _tuples(kind: Any, record: dict[str, Any], **replaced: Any) -> Any:
    known = {entry.name for entry in fields(kind)}
    values = {k: tuple(v) if isinstance(v, list) else v for k, v in record.items() if k in known}
    return kind(**values | replaced)


def answer_to_json(answer: Answer) -> dict[str, Any]:
    sets = [
        vars(report)
        | {"step": step_to_json(report.step), "rivals": list(map(asdict, report.rivals))}
        | {"lookup": report.lookup and asdict(report.lookup)}
        for report in answer.sets
    ]
    return vars(answer) | {"question": asdict(answer.question), "sets": sets}


def _lookup_from_json(record: dict[str, Any]) -> Any:
    sources = tuple(_tuples(Source, source) for source in record["sources"])
    regions = tuple(_tuples(Region, region) for region in record["regions"])
    return _tuples(Lookup, record, sources=sources, regions=regions)


def answer_from_json(record: dict[str, Any], turn: int) -> Answer:
    sets = tuple(
        _tuples(
            SetReport,
            entry,
            step=step_from_json(entry["step"]),
            rivals=tuple(RivalReport(**rival) for rival in entry["rivals"]),
            lookup=entry["lookup"] and _lookup_from_json(entry["lookup"]),
        )
        for entry in record["sets"]
    )
    question = _tuples(Question, record["question"])
    answer: Answer = _tuples(Answer, record, sets=sets, question=question, turn=turn)
    return answer
