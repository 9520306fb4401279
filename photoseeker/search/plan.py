"""What a plan is, and what each of its steps has. It loads nothing heavy, so the window may."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import MISSING, asdict, dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NoReturn, Self, cast

from photoseeker.errors import PhotoSeekerError
from photoseeker.wording import heading

if TYPE_CHECKING:
    from photoseeker.events.clock import Level
    from photoseeker.search.context import Context, Sets
    from photoseeker.search.sets import PhotoSet

LONGEST_NAME = 24
AnswerType = Literal["photos", "when", "where", "count", "fact"]
# What a sentence calls the set of a name.
Caller = Callable[[str], str]


def by_name(name: str) -> str:
    return f"@{name}"


def inside(within: str | None, call: Caller) -> str:
    """The words for a step's scope; none for the whole library."""
    return f"in {call(within)}" if within else ""


@dataclass(frozen=True)
class Editor:
    """How the window lets the user change one argument of a step.

    Without `choices` or a `control`, the value's type chooses: a line, a list, a number or a tick.
    One that `is_optional` is shown only while its value is not `blank`, or when the user adds it.
    """

    label: str
    control: Literal["", "set", "dates", "hours", "seconds", "weekdays"] = ""
    choices: tuple[tuple[object, str], ...] = ()
    is_optional: bool = False
    blank: object = None


LOOK_IN = Editor("Look in", "set")


@dataclass(frozen=True)
class Guard:
    """A part of the question that a step honours, and a planning model's steps must honour too.

    Any step with a guard of the same `kind` will do, or any that holds the same `text`.
    `words` tell the model, and then the user, what was left out. One that `is_firm` holds even if
    the question may have been misread.
    """

    kind: str
    words: str
    text: str = ""
    is_firm: bool = False


EXCLUSION = Guard("exclusion", "what to leave out")


class InvalidStep(PhotoSeekerError):
    """The message says what to change."""


def set_name(**options: Any) -> Any:
    """A field that holds the name of a set."""
    return field(metadata={"is_set": True}, **options)


def manual(default: object) -> Any:
    """A field that the language model is not offered."""
    return field(default=default, metadata={"is_manual": True})


def manual_set_name() -> Any:
    return field(default=None, metadata={"is_set": True, "is_manual": True})


@dataclass(frozen=True)
class Step:
    """Reads named sets and writes the one called `name`.

    A kind's docstring is also what the language model is told about it.
    """

    name: str

    # Fields with a default for convenience, which a writer of plans should still always give.
    required: ClassVar[tuple[str, ...]] = ()
    # It judges what photos show, so it needs their vectors and gains from a closer look.
    judges_content: ClassVar[bool] = False
    # It may use outside knowledge, and its card then shows what was sent and found.
    looks_up: ClassVar[bool] = False
    # It answers in words, and passes on the photos that bear them out.
    tells: ClassVar[bool] = False

    def run(self, sets: "Sets", context: "Context") -> "PhotoSet":
        raise NotImplementedError

    @classmethod
    def flat_type(cls) -> type:
        """The dataclass whose fields are the keys of its JSON."""
        return cls

    @classmethod
    def from_flat(cls, flat: Any) -> "Step":
        return cast(Step, flat)

    def which(self, call: Caller) -> str:
        """What follows the word "photos", for a step whose phrase begins with it."""
        return ""

    def phrase(self, call: Caller = by_name) -> str:
        """What the set holds, without a full stop."""
        return f"Photos {self.which(call)}"

    @property
    def sentence(self) -> str:
        return f"{self.phrase()}."

    @property
    def title(self) -> str:
        """A few words for a heading."""
        return heading(re.sub(r"_\d+$", "", self.name).replace("_", " "))

    @property
    def picked_from(self) -> str:
        """The set of which it is a handful, which the user may then change by hand."""
        return ""

    @property
    def medium(self) -> str | None:
        """It is "photo" or "video" for a step that lets only those through."""
        return None

    @property
    def kind(self) -> str:
        return type(self).__name__.lower()

    @property
    def arguments(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def set_fields(self) -> dict[str, str]:
        names = (entry.name for entry in fields(self) if entry.metadata.get("is_set"))
        return {name: getattr(self, name) for name in names if getattr(self, name)}

    @property
    def inputs(self) -> list[str]:
        return list(self.set_fields.values())

    @property
    def bounds(self) -> list[str]:
        """The inputs that a photo must be in to be in the result."""
        return [within] if (within := self.set_fields.get("within")) else []

    @property
    def needs(self) -> list[str]:
        """The inputs whose being empty can explain an empty result."""
        return self.inputs

    @property
    def rival_level(self) -> "Level":
        """Two anchors lead this step to other photos only if they differ in this."""
        return "stop"

    @property
    def subjects(self) -> list[tuple[str, ...]]:
        """What each of its photos shows. Each entry has the wordings of which one must fit."""
        return []

    @property
    def uses_faces(self) -> bool:
        return False

    @property
    def finds_fact(self) -> bool:
        """What it looks up is part of the reply, not only a way to the photos."""
        return False

    def editors(self) -> Mapping[str, Editor]:
        """By argument, in the order that the window shows them."""
        return {}

    def guards(self) -> Iterator[Guard]:
        if self.tells:
            yield Guard("in words", "the answer in words")
        if self.picked_from:
            yield Guard("handful", "the number of photos that is wanted")

    def reading(self, names: Mapping[str, str]) -> Self:
        """The same step after those sets were renamed."""
        renamed: dict[str, Any] = {f: names[n] for f, n in self.set_fields.items() if n in names}
        return replace(self, **renamed)

    def check(self, known: Collection[str]) -> None:
        if not self.name.strip():
            raise InvalidStep("A step needs a name for its set.")
        for entry in fields(self):
            if entry.metadata.get("is_set"):
                name = getattr(self, entry.name)
                if name not in known and (name or entry.default is MISSING):
                    there_are = ", ".join(known) or "none yet"
                    raise InvalidStep(
                        f"There is no set called {name!r}. The sets are: {there_are}."
                    )


@dataclass(frozen=True)
class Plan:
    """Steps in the order that they run.

    The answer is the set named `answer`, by default the last one made.
    """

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

    def leading_to(self, name: str) -> "Plan":
        """Only the steps that the set of that name is made from."""
        wanted = {name}
        kept = []
        for step in reversed(self.steps):
            if step.name in wanted:
                wanted = wanted - {step.name} | set(step.inputs)
                kept.append(step)
        return Plan(tuple(reversed(kept)), name)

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


@dataclass(frozen=True)
class StepForm(Step):
    """A step as plain data.

    Can be shown and edited, but not run.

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
