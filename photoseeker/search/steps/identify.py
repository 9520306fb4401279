"""A question about one photo."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from photoseeker.cooperation import aside
from photoseeker.events.clock import Positions
from photoseeker.library.index.words import Line
from photoseeker.library.originals import load_picture
from photoseeker.models.ocr import line_reader
from photoseeker.photos import pixels
from photoseeker.photos.metadata import read_facts
from photoseeker.search import who
from photoseeker.search.attachment import DETAIL_SIDE
from photoseeker.search.context import Context, Sets
from photoseeker.search.facts.sentences import named_ones
from photoseeker.search.plan import InvalidStep, Step, manual, set_name
from photoseeker.search.plan.step import Caller, Editor, by_name
from photoseeker.search.sets import PhotoSet
from photoseeker.web.assistant import Assistant, Hints
from photoseeker.web.consent import NotAgreed, Trail
from photoseeker.web.lookup import Lookup, LookupFailed
from photoseeker.web.passages import keywords
from photoseeker.wording import quoted

HINT_WORDS = 6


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
    with aside():
        lines = lines or line_reader.read_lines(picture)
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
            people = tuple(person.profile for person in who.present(source, region, context))
            return replace(source, evidence=1.0, lookup=Lookup(named_ones(people)), people=people)
        lookup = context.recalled.get(self.name) or self._look(source, region, context)
        return replace(source, evidence=1.0, lookup=lookup)

    def _look(self, source: PhotoSet, region: tuple[float, ...], context: Context) -> Lookup:
        researcher = None if self.stays_here else context.researcher
        picture, point, lines = _seen(source, context)
        hints, trail, notes = Hints(words=_largest_words(picture, lines)), Trail(), list[str]()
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
