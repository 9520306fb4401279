"""The photos from the day or place of something public."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

import numpy as np

from photoseeker.errors import Remedy
from photoseeker.library.catalog import Catalog
from photoseeker.search.context import Context, Sets
from photoseeker.search.plan import InvalidStep, Step
from photoseeker.search.plan.step import Caller, Editor, by_name
from photoseeker.search.sets import PhotoSet
from photoseeker.search.steps.anchor import Anchor
from photoseeker.search.where import photos_in
from photoseeker.web.lookup import Lookup
from photoseeker.wording import long_date, quoted

SWITCHED_OFF = "Outside knowledge is switched off."
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
WRITTEN_DATE = re.compile(
    rf"\b(?:\d{{4}}-\d\d-\d\d|{_DAY} (?:of )?{_MONTH},? \d{{4}}|{_MONTH} {_DAY},? \d{{4}})\b"
)


def dates_in(text: str) -> Iterator[date]:
    import dateparser

    for written in WRITTEN_DATE.findall(" ".join(text.split())):
        if parsed := dateparser.parse(written, languages=["en"]):
            yield parsed.date()


def _on_its_day(lookup: Lookup, catalog: Catalog) -> PhotoSet | None:
    """A model's date stands. Among dates only read, the library's years choose."""
    found = [] if lookup.is_passage else list(dates_in(lookup.answer))
    found = found or [day for text in (lookup.answer, *lookup.evidence) for day in dates_in(text)]
    if not found:
        return None
    years = range(catalog.time(0).year, catalog.time(-1).year + 1)
    day = next((day for day in found if day.year in years), found[0])
    told = next(text for text in (lookup.answer, *lookup.evidence) if day in dates_in(text))
    answer = f"{long_date(day)}" + (f": {told}" if len(told.split()) > 4 else ".")
    photos = PhotoSet.certain(np.flatnonzero(catalog.day == day.toordinal()))
    return replace(photos, days=(day.toordinal(),), lookup=replace(lookup, answer=answer))


def _at_its_place(lookup: Lookup, context: Context) -> PhotoSet | None:
    for name in re.findall(r"[A-ZÀ-Þ][\w'’\-]+(?: [A-ZÀ-Þ][\w'’\-]+)*", lookup.answer):
        found = photos_in(name, context)
        if found is not None and found.any():
            return replace(PhotoSet.certain(np.flatnonzero(found)), lookup=lookup)
    return PhotoSet(lookup=lookup) if lookup.answer else None


@dataclass(frozen=True)
class Web(Step):
    """Looks up a public event or fact; the set is the photos from its `date` or its `place`."""

    question: str
    use: Literal["date", "place", "fact"] = "date"

    required = ("question", "use")
    looks_up = True

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        if recalled := context.recalled.get(self.name):
            return replace(self._photos(recalled, sets, context), lookup=recalled)
        if not context.researcher:
            raise InvalidStep(SWITCHED_OFF, Remedy("web"))
        return self._photos(context.researcher.answer(self.question), sets, context)

    def _photos(self, lookup: Lookup, sets: Sets, context: Context) -> PhotoSet:
        if self.use == "fact":
            return PhotoSet(lookup=lookup)
        is_date = self.use == "date"
        found = _on_its_day(lookup, context.catalog) if is_date else _at_its_place(lookup, context)
        if found is not None:
            return found
        seen = Anchor(self.name, self.question).run(sets, context)
        why = "That was not looked up" if lookup.was_held_back else f"No {self.use} was found"
        note = f"{why}, so I looked for it in the photos instead."
        lookup = replace(lookup, notes=(*lookup.notes, note))
        return replace(seen, lookup=lookup)

    def which(self, call: Caller) -> str:
        return "" if self.finds_fact else f"from the {self.use} of {quoted(self.question)}"

    def phrase(self, call: Caller = by_name) -> str:
        if self.finds_fact:
            return f"What is known about {quoted(self.question)}"
        return super().phrase(call)

    def editors(self) -> Mapping[str, Editor]:
        return {"question": Editor("What to look up")}

    @property
    def title(self) -> str:
        """Its usual name says that it was looked up, which the user may not have allowed."""
        return "The event" if self.name.startswith("looked_up") else super().title

    @property
    def finds_fact(self) -> bool:
        return self.use == "fact"
