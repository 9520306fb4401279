"""The steps that may use outside knowledge: about a public event, or about one photo."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

import numpy as np
from PIL import Image

from photoseeker.cooperation import unlocked
from photoseeker.errors import Remedy
from photoseeker.events.clock import Positions
from photoseeker.library.catalog import Catalog
from photoseeker.library.index.words import Line
from photoseeker.library.originals import load_picture
from photoseeker.models import ocr
from photoseeker.photos import pixels
from photoseeker.photos.metadata import read_facts
from photoseeker.search.context import Context, Sets
from photoseeker.search.facts.sentences import named_ones
from photoseeker.search.matching.likeness import DETAIL_SIDE
from photoseeker.search.people import present
from photoseeker.search.places import photos_in
from photoseeker.search.plan import Caller, Editor, InvalidStep, Step, by_name, manual, set_name
from photoseeker.search.sets import PhotoSet
from photoseeker.search.steps.anchor import Anchor
from photoseeker.web.assistant import Assistant, Hints
from photoseeker.web.consent import NotAgreed, Trail
from photoseeker.web.lookup import Lookup, LookupFailed
from photoseeker.web.passages import keywords
from photoseeker.wording import long_date, quoted

SWITCHED_OFF = "Outside knowledge is switched off."
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
WRITTEN_DATE = re.compile(
    rf"\b(?:\d{{4}}-\d\d-\d\d|{_DAY} (?:of )?{_MONTH},? \d{{4}}|{_MONTH} {_DAY},? \d{{4}})\b"
)
HINT_WORDS = 6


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


def _seen(source: PhotoSet, context: Context) -> tuple[Image.Image, Positions, list[Line]]:
    """The first photo's picture, its position, and the words already read in it."""
    picture = pixels.load(source.outside.path, DETAIL_SIDE) if source.outside else None
    if source.outside and picture and not len(source):
        facts = read_facts(source.outside.path)
        return picture, np.array([facts.lat, facts.lon], float), []
    photo_id = context.catalog.ids[row := int(source.ranked()[0])]
    if not (picture := picture or load_picture(context.library, photo_id, DETAIL_SIDE)):
        raise InvalidStep("That photo is offline, and has no thumbnail yet.")
    return picture, context.catalog.position[row], context.library.index.words.lines(photo_id)


def _largest_words(picture: Image.Image, lines: Sequence[Line]) -> str:
    with unlocked():
        lines = lines or ocr.read_lines(picture)
    tallest = sorted(lines, key=lambda line: line[1][1] - line[1][7])
    return " ".join(keywords(" ".join(text for text, _ in tallest if len(text) > 2))[:HINT_WORDS])


@dataclass(frozen=True)
class Identify(Step):
    """Answers `question` about what the first photo of `source` shows."""

    source: str = set_name()
    question: str = "What is this?"
    stays_here: bool = manual(False)  # It asks who someone is, which faces answer.

    required = ("question",)
    looks_up = True

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        source = sets[self.source]
        if not (source.outside or len(source)):
            return PhotoSet()
        region = source.outside.region if source.outside else ()
        if self.uses_faces:
            people = tuple(person.profile for person in present(source, region, context))
            return replace(source, evidence=1.0, lookup=Lookup(named_ones(people)), people=people)
        lookup = context.recalled.get(self.name) or self._look(source, region, context)
        return replace(source, evidence=1.0, lookup=lookup)

    def _look(self, source: PhotoSet, region: tuple[float, ...], context: Context) -> Lookup:
        researcher = None if self.stays_here else context.researcher
        picture, point, lines = _seen(source, context)
        hints = Hints(words=_largest_words(picture, lines))
        trail = Trail()
        notes = list[str]()
        if np.isfinite(point).all():
            place = replace(context.gazetteer.address(*point), is_near=False).label
            hints = replace(hints, place=place)
            try:
                lat, lon = point.tolist()
                hints = replace(
                    hints, nearby=researcher.nearby(lat, lon, trail) if researcher else ()
                )
            except NotAgreed:
                pass
            except LookupFailed as error:
                notes.append(str(error))
        pipeline = researcher.pipeline if researcher else None
        assistant = Assistant(self.question, picture, hints, pipeline)
        lookup = assistant.run(context.get_scorer().encoder, context.model, region)
        return trail.added_to(replace(lookup, notes=(*notes, *lookup.notes)))

    def phrase(self, call: Caller = by_name) -> str:
        return f"A close look at {call(self.source)} for {quoted(self.question)}"

    def editors(self) -> Mapping[str, Editor]:
        return {"question": Editor("What to look up")}

    @property
    def uses_faces(self) -> bool:
        return self.stays_here and self.question.lower().startswith("who")

    @property
    def finds_fact(self) -> bool:
        return True
