"""The names that plans use for the library's albums, things, events, people and drawn places.

A name lasts only for one run. A saved plan has a reference for each, with an id, by which it finds
the name that holds when it runs again.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from photoseeker.agent.conversation import to_set
from photoseeker.events.clock import NO_EVENT
from photoseeker.library.catalog import Catalog
from photoseeker.library.user.records import Thing, split_key
from photoseeker.library.user.reference import Reference
from photoseeker.library.user.store import unused_name
from photoseeker.search.conditions.picture import WithPeople
from photoseeker.search.conditions.place import InPlace
from photoseeker.search.context import Context
from photoseeker.search.places import drawn_place
from photoseeker.search.plan import InvalidStep, Step
from photoseeker.search.sets import PhotoSet
from photoseeker.search.steps import Filter
from photoseeker.wording import quoted

DELETED = " (deleted)"


@dataclass(frozen=True)
class NamedSet:
    """An album, a named event, or the example of a named `thing`. `name` is the user's own."""

    id: str
    name: str
    kind: str
    make: Callable[[], PhotoSet]
    thing: Thing | None = None


def _event_of(catalog: Catalog, key: str) -> PhotoSet:
    if (row := catalog.event_row(key)) is None:
        return PhotoSet()
    events = catalog.events(split_key(key)[0])
    return PhotoSet.certain(np.flatnonzero((events == events[row]) & (events != NO_EVENT)))


def _named_sets(context: Context) -> Iterator[NamedSet]:
    catalog, user = context.catalog, context.library.user
    for key, album in user.albums.all().items():
        if album.name:
            yield NamedSet(f"album:{key}", album.name, "album", partial(to_set, catalog, album.ids))
    for key, thing in user.things.all().items():
        example = partial(to_set, catalog, [thing.photo_id])
        kind = "place" if thing.is_place else "pet or thing"
        yield NamedSet(f"thing:{key}", thing.name, kind, example, thing)
    for key, named in reversed(list(user.event_names.all().items())):
        if catalog.event_row(key) is not None:
            event = partial(_event_of, catalog, key)
            yield NamedSet(f"event:{key}", named.name, split_key(key)[0], event)


def _names_used(steps: Iterable[Step]) -> Iterator[tuple[str, str]]:
    made = set[str]()
    for step in steps:
        yield from (("set", name) for name in step.inputs if name not in made)
        made.add(step.name)
        if isinstance(step, Filter):
            yield from (("person", name) for name in step.get(WithPeople).people)
            yield "area", step.get(InPlace).place


class Names:
    """The names as they are now. `taken` are those of a conversation's own sets."""

    def __init__(self, context: Context, taken: Collection[str] = ()) -> None:
        self._context = context
        self._taken = taken

    @cached_property
    def sets(self) -> dict[str, NamedSet]:
        """Where two share a name, the later has its kind added: "Rex (pet or thing)"."""
        sets = {}
        taken = set(self._taken)
        for named in _named_sets(self._context):
            name = (
                unused_name(f"{named.name} ({named.kind})", taken)
                if named.name in taken
                else named.name
            )
            taken.add(name)
            sets[name] = named
        return sets

    @property
    def set_makers(self) -> dict[str, Callable[[], PhotoSet]]:
        return {name: named.make for name, named in self.sets.items()}

    @cached_property
    def _set_names(self) -> dict[str, str]:
        return {named.id: name for name, named in self.sets.items()}

    def _id_of(self, kind: str, name: str) -> str | None:
        if kind == "set":
            return self.sets[name].id if name in self.sets else None
        if kind == "person":
            return person.key if (person := self._context.get_people().called(name)) else None
        return drawn_place(name, self._context.library.user) if name else None

    def _name_of(self, reference: Reference) -> str | None:
        if reference.kind == "set":
            return self._set_names.get(reference.id)
        if self._id_of(reference.kind, reference.name) == reference.id:
            return reference.name
        if reference.kind == "person":
            return self._context.get_people().name_of(reference.id)
        area = self._context.library.user.areas.get(reference.id)
        return area.name if area else None

    def references(self, steps: Iterable[Step]) -> tuple[Reference, ...]:
        found = ((kind, name, self._id_of(kind, name)) for kind, name in _names_used(steps))
        references = (Reference(kind, name, key) for kind, name, key in found if key)  # type: ignore[arg-type]
        return tuple(dict.fromkeys(references))

    def renaming(self, references: Iterable[Reference]) -> "Renaming":
        changes = {}
        for old in references:
            if name := self._name_of(old):
                changes[old] = replace(old, name=name, is_deleted=False)
            else:
                name = old.name if old.is_deleted else old.name + DELETED
                changes[old] = replace(old, name=name, is_deleted=True)
        return Renaming(changes)


@dataclass(frozen=True)
class Renaming:
    """From the references that a plan was saved with to those that hold now."""

    changes: Mapping[Reference, Reference]

    def __bool__(self) -> bool:
        return any(old != new for old, new in self.changes.items())

    @property
    def references(self) -> tuple[Reference, ...]:
        return tuple(self.changes.values())

    def _names(self, kind: str) -> dict[str, str]:
        return {old.name: new.name for old, new in self.changes.items() if old.kind == kind}

    def applied_to(self, step: Step) -> Step:
        step = step.reading(self._names("set"))
        if not isinstance(step, Filter):
            return step
        people = (self._names("person").get(name, name) for name in step.get(WithPeople).people)
        place = step.get(InPlace).place
        return step.changed(people=tuple(people), place=self._names("area").get(place, place))


def check_none_deleted(steps: Iterable[Step], references: Iterable[Reference]) -> None:
    """Another album of the same name must never take a deleted one's place."""
    used = set(_names_used(steps))
    for reference in references:
        if reference.is_deleted and (reference.kind, reference.name) in used:
            name = quoted(reference.name.removesuffix(DELETED))
            raise InvalidStep(f"{name} is no longer in the library, so this cannot run again.")
