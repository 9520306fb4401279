"""The conditions on what was found in the picture: blur, copies, words, faces and selfies."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from photoseeker.errors import Remedy
from photoseeker.events.clock import Mask
from photoseeker.search.conditions.condition import Condition, argument, mask_of, optional
from photoseeker.search.context import Context
from photoseeker.search.duplicates import copy_groups, identical_files
from photoseeker.search.matching.search_state import showing
from photoseeker.search.people import with_people
from photoseeker.search.plan import Guard, InvalidStep
from photoseeker.search.quality_score import blurred
from photoseeker.search.sets import PhotoSet, combine
from photoseeker.wording import listed, quoted

UNREAD = "The words in photos have not been read."


@dataclass(frozen=True)
class Blurry(Condition):
    blurry: bool = argument(False, optional("Blurred"), "the blur")
    is_costly = True
    adjective = "blurry"

    def narrow(self, photos: PhotoSet, context: Context) -> PhotoSet:
        """A video's cover says little of the rest, so no video counts as blurred."""
        is_blurred = blurred(photos.rows, context.catalog, context.library)
        return photos.keep(is_blurred & ~context.catalog.is_video)

    def phrase(self) -> str:
        return "that are blurred"


@dataclass(frozen=True)
class Duplicates(Condition):
    """It has a copy, anywhere in the library."""

    duplicates: bool = argument(False, optional("Has a copy"), "having a copy")
    is_costly = True
    adjective = "duplicate"

    def narrow(self, photos: PhotoSet, context: Context) -> PhotoSet:
        catalog = context.catalog
        groups = copy_groups(context.everything.rows, catalog, context.library)
        kept = photos.keep(mask_of(np.fromiter(chain.from_iterable(groups), np.intp), context))
        if not (same := sum(bool(identical_files(catalog, row)) for row in kept.rows.tolist())):
            return kept
        note = f"Identical files and smaller copies show as one ({same:,} here); see its details."
        return replace(kept, note=note)

    def phrase(self) -> str:
        return "that have a copy"


@dataclass(frozen=True)
class Selfies(Condition):
    """The front camera took it, or it looks like one, since most files name no lens."""

    selfies: bool = argument(False, optional("Selfies"), "being a selfie")
    is_costly = True

    def narrow(self, photos: PhotoSet, context: Context) -> PhotoSet:
        size = len(context.catalog)
        by_looks = showing("a selfie", context.get_scorer().embedded(photos.rows), context)
        by_looks = combine("intersection", photos, by_looks, size)
        return combine("union", photos.keep(context.catalog.is_front_camera), by_looks, size)

    def phrase(self) -> str:
        return "that are selfies"

    def heading(self) -> str:
        return "selfies"


@dataclass(frozen=True)
class Written(Condition):
    words: str = argument("", optional("Words written in it"), "the written words")

    def check(self, context: Context) -> None:
        if not context.library.index.work.has_scanned("text"):
            raise InvalidStep(UNREAD, Remedy("read_words"))

    def mask(self, context: Context) -> Mask:
        return mask_of(context.labels.saying(self.words), context)

    def phrase(self) -> str:
        return f"in which {quoted(self.words)} can be read"


@dataclass(frozen=True)
class WithPeople(Condition):
    """All of `people` are in it."""

    people: tuple[str, ...] = argument((), optional("People (comma-separated)"), "the people")
    nobody_else: bool = argument(False, optional("And nobody else"), "that nobody else is there")

    @property
    def is_in_force(self) -> bool:
        return bool(self.people)

    def mask(self, context: Context) -> Mask:
        return with_people(self.people, self.nobody_else, context)

    def phrase(self) -> str:
        return f"of {self.heading()}"

    def heading(self) -> str:
        return listed([*self.people, "nobody else"] if self.nobody_else else self.people)

    def guards(self) -> Iterator[Guard]:
        yield from super().guards()
        if len(self.people) > 1:
            yield from (Guard(f"person {n.lower()}", n, n, is_firm=True) for n in self.people)
