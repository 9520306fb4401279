"""A question about one photo."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from photoseeker.library.words import Words
from photoseeker.models.ocr import line_reader
from photoseeker.photos import pixels
from photoseeker.photos.metadata import read_facts
from photoseeker.search import who
from photoseeker.search.attachment import DETAIL_SIDE
from photoseeker.search.context import Context, Sets
from photoseeker.search.plan import Step, manual, set_name
from photoseeker.search.sets import PhotoSet
from photoseeker.web.assistant import Assistant, Hints
from photoseeker.web.lookup import Lookup, LookupFailed
from photoseeker.web.passages import keywords
from photoseeker.wording import quoted

HINT_WORDS = 6


@dataclass(frozen=True)
class Identify(Step):
    """Answers `question` about what the first photo of `source` shows.

    With `stays_here` the question is about someone, and nothing is looked up.
    """

    source: str = set_name()
    question: str = "What is this?"
    stays_here: bool = manual(False)

    vital = ("question",)
    looks_up = True

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        source, catalog = sets[self.source], context.catalog
        researcher = None if self.stays_here else context.researcher
        row = int(source.ranked()[0]) if len(source) else None
        if source.outside:
            path, facts = source.outside.path, read_facts(source.outside.path)
            point = np.array([facts.lat, facts.lon], float)
        elif row is None:
            return PhotoSet()
        else:
            path = catalog.reachable_path(row) or context.library.thumbnails.path(catalog.ids[row])
        point = point if row is None else catalog.position[row]
        region = source.outside.region if source.outside else ()
        if self.uses_faces:
            return replace(source, evidence=1.0, lookup=Lookup(who.who(source, region, context)))
        picture = pixels.load(path, DETAIL_SIDE)
        lines = [] if row is None else Words(context.library.index.db).lines(catalog.ids[row])
        tallest = sorted(
            lines or line_reader.read_lines(picture), key=lambda line: line[1][1] - line[1][7]
        )
        hints = Hints(
            words=" ".join(keywords(" ".join(t for t, _ in tallest if len(t) > 2))[:HINT_WORDS])
        )
        sent: tuple[str, ...] = ()
        if np.isfinite(point).all():
            hints = replace(
                hints, place=context.gazetteer.address(*point).label.removeprefix("near ")
            )
            if researcher and (query := researcher.nearby_query(*point)):
                sent = (query,)
                with suppress(LookupFailed):
                    hints = replace(hints, nearby=researcher.nearby(*point))
        assistant = Assistant(
            self.question, picture, hints, researcher.pipeline if researcher else None
        )
        lookup = assistant.run(context.get_scorer().encoder, context.model, region)
        return replace(source, evidence=1.0, lookup=replace(lookup, sent=(*sent, *lookup.sent)))

    def phrase(self) -> str:
        return f"A close look at @{self.source} for {quoted(self.question)}"

    @property
    def uses_faces(self) -> bool:
        return self.stays_here and self.question.lower().startswith("who")

    @property
    def finds_fact(self) -> bool:
        return True
