"""An answer as plain data: what the window, the command line and the user's file all read."""

from dataclasses import dataclass, field
from typing import Literal

from photoseeker.errors import Remedy
from photoseeker.library.user.command import Command
from photoseeker.library.user.journal import Snapshot
from photoseeker.library.user.reference import Reference
from photoseeker.search.plan import AnswerType, Plan, Step
from photoseeker.web.lookup import Lookup, Query
from photoseeker.wording import photos_and_videos

ATTACHED = "attached"  # The name of the set that holds a question's photo.
TELLING = ("reckon", "examine", "metadata", "view")  # They tell of one set, and pass it on.
Dropped = Literal["", "time", "place", "other"]


@dataclass(frozen=True)
class Question:
    """What was asked. None leaves a choice to the settings.

    `region` is a box on `photo`, as fractions. One that `is_new_topic` takes nothing over from the
    turns before. One that is `dropping` a chip has that chip's words, and needs no reading.
    """

    text: str
    planner: Literal["rules", "model"] | None = None
    verify: bool | None = None
    photo: str = ""
    region: tuple[float, ...] = ()
    is_new_topic: bool = False
    dropping: str = ""

    @classmethod
    def without(cls, chip: str) -> "Question":
        return cls(f"Drop: {chip}", planner="rules", dropping=chip)


@dataclass(frozen=True)
class OnScreen:
    """The photos that the window shows, in their order there, and those that are selected."""

    ids: tuple[str, ...] = ()
    selected: tuple[str, ...] = ()


NO_SCREEN = OnScreen()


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
    box: tuple[float, ...] = ()


@dataclass(frozen=True)
class SetReport:
    """`ids` are in time order, or the user's, with their `probabilities`; `best` are a sample.

    `boxes` are in the first of those: what was picked out, and then what else could be.
    The `finding` was read in the photos that were `examined`, and names those `people`.
    """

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
    note: str = ""
    finding: str = ""
    boxes: tuple[tuple[float, ...], ...] = ()
    # Each of its videos, with the seconds at which it matches, best first.
    moments: dict[str, tuple[float, ...]] = field(default_factory=dict)
    examined: tuple[str, ...] = ()
    people: tuple[str, ...] = ()
    is_doubtful: bool = False

    @property
    def name(self) -> str:
        return self.step.name

    @property
    def size_in_words(self) -> str:
        return photos_and_videos(
            len(self.ids), sum(key in self.moments for key in self.ids) if self.moments else 0
        )


@dataclass(frozen=True)
class Reading:
    """Another way to take the question. `steps` is JSON, which the window can hold.

    One that loosens an empty answer has `dropped` a condition, and finds those `ids`.
    """

    words: str
    steps: str
    answer_name: str
    answer_type: AnswerType = "photos"
    counted: str = "photo"
    caveats: tuple[str, ...] = ()
    dropped: Dropped = ""
    ids: tuple[str, ...] = ()


@dataclass(frozen=True)
class Answer:
    """The reply to one question. Unless final, it is replaced once the photos are checked.

    `reading` says how the question was read. `caveats` are the notes that came with that reading.
    """

    question: Question
    sets: tuple[SetReport, ...] = ()
    answer_name: str = ""
    sentence: str = ""
    planner: str = "rules"
    answer_type: AnswerType = "photos"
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
    reading: str = ""
    is_unsure: bool = False
    other_readings: tuple[Reading, ...] = ()
    caveats: tuple[str, ...] = ()
    counted: str = "photo"
    # It was a command for the photos `acted_on`. The `outcome` tells what came of that.
    command: Command | None = None
    acted_on: tuple[str, ...] = ()
    outcome: str = ""
    is_done: bool = False
    remedies: tuple[Remedy, ...] = ()
    # Earlier questions' marks that changed it.
    lessons_used: int = 0
    # The photos that the latest mark could be given to as well, with that mark.
    offered_marks: dict[str, bool] = field(default_factory=dict)
    # Its picks, once the user has changed them by hand.
    arranged: tuple[str, ...] | None = None
    unknown_places: tuple[str, ...] = ()
    # What the names in its steps and its other readings stand for.
    references: tuple[Reference, ...] = ()
    # These two are worked out anew, and never stored: the steps of earlier turns that it reads,
    # and the words for each part of the thread that it leaves.
    inherited: tuple[Step, ...] = field(default=(), compare=False)
    in_force: tuple[str, ...] = field(default=(), compare=False)
    # What its command has just changed, or undone. It is not stored either.
    edit: Snapshot | None = field(default=None, compare=False)

    @property
    def awaits_agreement(self) -> bool:
        return bool(self.command and self.is_unsure and not self.is_done)

    @property
    def queries(self) -> list[Query]:
        """Those that the user has decided on, or has yet to."""
        lookups = (report.lookup for report in self.sets if report.lookup)
        return list(dict.fromkeys(query for lookup in lookups for query in lookup.queries))

    @property
    def waiting_queries(self) -> list[Query]:
        return [query for query in self.queries if query.state == "waiting"]

    @property
    def plan(self) -> Plan:
        return Plan(tuple(report.step for report in self.sets), self.answer_name)

    @property
    def whole_plan(self) -> Plan:
        return Plan((*self.inherited, *self.plan.steps), self.answer_name)

    @property
    def final_on_show(self) -> SetReport | None:
        """An answer in words is shown by the set that it tells of, if that has the same photos."""
        final = self.final
        if final and final.step.kind in TELLING:
            source = self.set_named(final.step.inputs[0])
            is_alike = source and source.ids == final.ids and source.step.kind != "anchor"
            return source if is_alike else final
        return final

    @property
    def sets_on_show(self) -> list[SetReport]:
        """Those that an answer is trusted by. One that only passes a set on is folded away."""
        final = self.final_on_show
        readers = {name: report for report in self.sets for name in report.step.inputs}

        def is_shown(report: SetReport) -> bool:
            if report is final or report.lookup or report.step.kind == "anchor":
                return True
            reader = readers.get(report.name)
            if report.step.kind in (*TELLING, "combine") or not reader:
                return False
            is_everything = len(report.ids) >= self.total and reader.step.picked_from == ""
            is_passed_on = report.step.kind == "filter" and reader.ids == report.ids != ()
            return not (is_everything or is_passed_on or reader.step.arguments.get("op") == "union")

        return list(filter(is_shown, self.sets))

    def set_named(self, name: str | None) -> SetReport | None:
        return next((report for report in reversed(self.sets) if report.name == name), None)

    @property
    def final(self) -> SetReport | None:
        return self.set_named(self.answer_name)

    @property
    def ids(self) -> tuple[str, ...]:
        return self.final.ids if self.final else ()

    def standalone_plan(self, name: str) -> Plan | None:
        """The steps up to that set, if they need no other turn and send nothing anywhere."""
        names = [report.name for report in self.sets]
        if name not in names or any(report.lookup for report in self.sets):
            return None
        steps = self.plan.steps[: names.index(name) + 1]
        return Plan(steps) if all(n in names for step in steps for n in step.inputs) else None

    def lineage(self, name: str = "") -> list[SetReport]:
        """The sets that the answer, or the set of that name, was made from, in the order made."""
        steps = self.plan.leading_to(name or self.answer_name).steps
        return [report for report in self.sets if any(report.step is step for step in steps)]


Event = Status | SetReport | Answer
