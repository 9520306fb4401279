"""What every condition has: a mask, a phrase, and an editor and a guard for each argument."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar

import numpy as np

from photoseeker.events.clock import Mask, Rows
from photoseeker.search.context import Context
from photoseeker.search.plan import Editor, Guard
from photoseeker.search.sets import PhotoSet
from photoseeker.web.lookup import Lookup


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
                yield Guard(entry.metadata["counts_as"] or entry.name, entry.metadata["guard"])
