"""What every step has. A kind of step overrides only what sets it apart."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import MISSING, asdict, dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any, ClassVar, Self

from photoseeker.errors import PhotoSeekerError
from photoseeker.wording import heading

if TYPE_CHECKING:
    from photoseeker.events.clock import Level
    from photoseeker.search.context import Context, Sets
    from photoseeker.search.sets import PhotoSet

LONGEST_NAME = 24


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
    vital: ClassVar[tuple[str, ...]] = ()
    # It judges what photos show, so it needs their vectors and gains from a closer look.
    judges_content: ClassVar[bool] = False
    # It may use outside knowledge, and its card then shows what was sent and found.
    looks_up: ClassVar[bool] = False
    # It answers in words, and passes on the photos that bear them out.
    tells: ClassVar[bool] = False

    def run(self, sets: "Sets", context: "Context") -> "PhotoSet":
        raise NotImplementedError

    def phrase(self) -> str:
        """What the set holds, without a full stop."""
        raise NotImplementedError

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

    def constraints(self) -> Iterator[tuple[str, str]]:
        """Each part of a question that it honours: a kind that any wording shares, and words."""
        return iter(())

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
