"""What every condition has: a mask, a phrase, and an editor and a guard for each argument."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar

import numpy as np
from rapidfuzz import process

from photoseeker.events.clock import Mask, Rows
from photoseeker.search.context import Context
from photoseeker.search.plan import Editor, Guard
from photoseeker.search.sets import PhotoSet
from photoseeker.web.lookup import Lookup
from photoseeker.wording import quoted

MOST_OFFERED = 3


def argument(blank: object, editor: Editor, guard: str, counts_as: str = "") -> Any:
    """A field of a condition, and a key of the filter's JSON. While `blank`, it asks nothing.

    `guard` names it when a planning model has left it out. The model may give the argument that
    it `counts_as` instead.
    """
    metadata = {"editor": replace(editor, blank=blank), "guard": guard, "counts_as": counts_as}
    return field(default=blank, metadata=metadata)


def optional(label: str, control: Any = "", choices: tuple[tuple[object, str], ...] = ()) -> Editor:
    """An editor that the window lists under "Add a Condition" until it is in force."""
    return Editor(label, control, choices, is_optional=True)


def none_called(what: str, name: str, known: Collection[str]) -> str:
    """Says that there is no such tag, album or the like, and names the nearest of those `known`."""
    if not known:
        return f"There is no {what} called {quoted(name)}; this library has no {what}s."
    ranked = process.extract(name, sorted(known), processor=str.lower, limit=MOST_OFFERED)
    nearest = quoted(*(other for other, _, _ in ranked), joint="and")
    verb = "are" if len(ranked) > 1 else "is"
    return f"There is no {what} called {quoted(name)}. The nearest {verb} {nearest}."


def mask_of(rows: Rows, context: Context) -> Mask:
    return np.isin(np.arange(len(context.catalog)), rows)


@dataclass(frozen=True)
class Condition:
    """One thing that a filter asks of each photo. Most kinds need only `mask` and `phrase`."""

    # It takes work for each photo, so it sees only those that the other conditions have left.
    is_costly: ClassVar[bool] = False
    # Stands before "photos" in a heading, in place of its phrase.
    adjective: ClassVar[str] = ""

    def mask(self, context: Context) -> Mask:
        """Whether it holds, for every photo of the catalog."""
        raise NotImplementedError

    def phrase(self) -> str:
        """What follows the word "photos"."""
        raise NotImplementedError

    def heading(self) -> str:
        """Its phrase as it would stand alone."""
        return self.phrase()

    def check(self, context: Context) -> None:
        """Raises InvalidStep if it cannot be tested. No query has been sent by then."""

    def missing(self, context: Context) -> str:
        """A sentence, if it names a tag, camera or the like that the library does not have."""
        return ""

    def look_up(self, context: Context, recalled: Lookup | None) -> PhotoSet | None:
        """Its photos by outside knowledge, where that is allowed and the library cannot tell."""
        return None

    def narrow(self, photos: PhotoSet, context: Context) -> PhotoSet:
        """Those for which it holds, perhaps with a note for the user."""
        return photos.keep(self.mask(context))

    def set_aside(self, photos: PhotoSet, context: Context) -> PhotoSet:
        """Takes out those that the user is told about, once all conditions have narrowed."""
        return replace(photos, note="")

    @property
    def given(self) -> tuple[str, ...]:
        """The names of the arguments that are not blank."""
        return tuple(f.name for f in fields(self) if getattr(self, f.name) != f.default)

    @property
    def is_in_force(self) -> bool:
        return bool(self.given)

    @property
    def replaces(self) -> tuple[str, ...]:
        """The arguments of an earlier filter that give way to it in a follow-up."""
        return self.given

    @classmethod
    def editors(cls) -> dict[str, Editor]:
        return {f.name: f.metadata["editor"] for f in fields(cls) if "editor" in f.metadata}

    def guards(self) -> Iterator[Guard]:
        for entry in fields(self):
            if "guard" in entry.metadata and entry.name in self.given:
                kind = entry.metadata["counts_as"] or entry.name
                yield Guard(kind, entry.metadata["guard"], is_firm=True)
