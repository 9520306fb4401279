"""The step that keeps the photos which meet some conditions."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import asdict, dataclass, field, fields, make_dataclass, replace
from functools import cache
from typing import Any, TypeVar

import numpy as np

from photoseeker.search.conditions import CONDITIONS
from photoseeker.search.conditions.condition import Condition
from photoseeker.search.conditions.curation import Selection
from photoseeker.search.conditions.file import Medium
from photoseeker.search.conditions.period import Period
from photoseeker.search.conditions.picture import WithPeople
from photoseeker.search.context import Context, Sets
from photoseeker.search.plan import LOOK_IN, Caller, Editor, Guard, Step, by_name, inside, set_name
from photoseeker.search.sets import PhotoSet
from photoseeker.wording import heading

Kind = TypeVar("Kind", bound=Condition)


@dataclass(frozen=True)
class Filter(Step):
    """Photos of `within` (or all) that meet every condition given; dates are YYYY-MM-DD.

    `hours` is [from, until) and may pass midnight. Monday is weekday 0. `words` are written in
    the photo, and all of `people` are in it. `seconds` is [least, most] of a video's length.
    """

    within: str | None = set_name(default=None)
    # At most one of each kind. In JSON, their arguments stand flat beside `within`.
    conditions: tuple[Condition, ...] = ()
    looks_up = True

    def __post_init__(self) -> None:
        in_force = (condition for condition in self.conditions if condition.is_in_force)
        ordered = sorted(in_force, key=lambda condition: CONDITIONS.index(type(condition)))
        object.__setattr__(self, "conditions", tuple(ordered))

    @classmethod
    def of(cls, name: str, within: str | None = None, **arguments: Any) -> "Filter":
        """The filter with those arguments, whichever conditions they belong to."""
        conditions = [
            kind(**{f.name: arguments.pop(f.name) for f in fields(kind) if f.name in arguments})
            for kind in CONDITIONS
        ]
        if arguments:
            raise TypeError(f"No condition has the argument {min(arguments)!r}.")
        return cls(name, within, tuple(conditions))

    @classmethod
    @cache
    def flat_type(cls) -> type:
        keys = [f for f in fields(cls) if f.name != "conditions"]
        keys += [f for kind in CONDITIONS for f in fields(kind)]
        specs = [(f.name, f.type, field(default=f.default, metadata=f.metadata)) for f in keys]
        return make_dataclass("FlatFilter", specs)

    @classmethod
    def from_flat(cls, flat: Any) -> "Filter":
        return cls.of(**vars(flat))

    @property
    def arguments(self) -> dict[str, Any]:
        flat = {"name": self.name, "within": self.within}
        for kind in CONDITIONS:
            flat |= asdict(self.get(kind))
        return flat

    @property
    def _given(self) -> dict[str, Any]:
        return {name: getattr(c, name) for c in self.conditions for name in c.given}

    def get(self, kind: type[Kind]) -> Kind:
        """Its condition of that kind, or a blank one."""
        return next((c for c in self.conditions if isinstance(c, kind)), kind())

    def changed(self, **arguments: Any) -> "Filter":
        return Filter.of(self.name, self.within, **self._given | arguments)

    def without(self, arguments: Collection[str]) -> "Filter":
        kept = {name: value for name, value in self._given.items() if name not in arguments}
        return Filter.of(self.name, self.within, **kept)

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        size = len(context.catalog)
        for condition in self.conditions:
            condition.check(context)
        photos = context.scope(sets, self.within).keep(np.ones(size, bool))
        notes = []
        lookup = None
        for condition in sorted(self.conditions, key=lambda condition: condition.is_costly):
            looked_up = condition.look_up(context, context.recalled.get(self.name))
            if looked_up is None:
                photos = condition.narrow(photos, context)
            else:
                photos = photos.keep(looked_up.mask(size))
                lookup = looked_up.lookup
            notes.append(photos.note)
        if not len(photos):
            notes += (condition.missing(context) for condition in self.conditions)
        for condition in self.conditions:
            photos = condition.set_aside(photos, context)
            notes.append(photos.note)
        is_only_dates = all(isinstance(c, Period | Medium) for c in self.conditions)
        days = self.get(Period).named_days if is_only_dates and not self.within else ()
        return replace(photos, note=" ".join(filter(None, notes)), lookup=lookup, days=days)

    @property
    def medium(self) -> str | None:
        return self.get(Medium).medium

    @property
    def clauses(self) -> str:
        return ", ".join(filter(None, (condition.phrase() for condition in self.conditions)))

    def which(self, call: Caller) -> str:
        return " ".join(filter(None, [inside(self.within, call), self.clauses]))

    def phrase(self, call: Caller = by_name) -> str:
        if which := self.which(call):
            whole = f"Videos {which}" if self.medium == "video" else f"Photos {which}"
        else:
            whole = f"Every {self.medium or 'photo'}"
        return f"{whole}, leaving out videos" if self.medium == "photo" else whole

    @property
    def title(self) -> str:
        adjectives = [condition.adjective for condition in self.conditions if condition.adjective]
        others = [c for c in self.conditions if not c.adjective and c.phrase()]
        if called := self.get(Selection).called:
            return heading(called)
        if adjectives or self.medium == "video":
            noun = "videos" if self.medium == "video" else "photos"
            clauses = ", ".join(condition.phrase() for condition in others)
            return heading(" ".join([*adjectives, noun, clauses]).strip())
        if others:
            return heading(", ".join([others[0].heading(), *(c.phrase() for c in others[1:])]))
        return "Photos" if self.within else "All photos"

    @property
    def uses_faces(self) -> bool:
        return self.get(WithPeople).is_in_force or self.get(Selection).is_called_after_person

    def editors(self) -> Mapping[str, Editor]:
        editors = {"within": LOOK_IN}
        for kind in CONDITIONS:
            editors |= kind.editors()
        return editors

    def guards(self) -> Iterator[Guard]:
        return (guard for condition in self.conditions for guard in condition.guards())
