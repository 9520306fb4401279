"""The steps that use outside knowledge: `web`, `identify`, and a place that only a map knows."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date

import numpy as np

from photoseeker.library.catalog import Catalog
from photoseeker.library.words import Words
from photoseeker.models.ocr import line_reader
from photoseeker.photos import pixels
from photoseeker.photos.metadata import read_facts
from photoseeker.search import anchors, describe, who
from photoseeker.search.attachment import DETAIL_SIDE
from photoseeker.search.context import Context, Sets
from photoseeker.search.plan import InvalidStep
from photoseeker.search.sets import PhotoSet
from photoseeker.search.steps import Anchor, Identify, Web
from photoseeker.search.where import photos_in
from photoseeker.web import geocoding
from photoseeker.web.assistant import Assistant, Hints
from photoseeker.web.lookup import Lookup, LookupFailed, Source
from photoseeker.web.mmsearch import WITHOUT_MODEL
from photoseeker.web.passages import keywords

SWITCHED_OFF = "Outside knowledge is switched off; see Privacy in Settings, or 'photoseeker web'."
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
WRITTEN_DATE = re.compile(
    rf"\b(?:\d{{4}}-\d\d-\d\d|{_DAY} (?:of )?{_MONTH},? \d{{4}}|{_MONTH} {_DAY},? \d{{4}})\b"
)
HINT_WORDS, SPOT_DEGREES = 6, 0.005


def dates_in(text: str) -> Iterator[date]:
    import dateparser

    for written in WRITTEN_DATE.findall(" ".join(text.split())):
        if parsed := dateparser.parse(written, languages=["en"]):
            yield parsed.date()


def _on_its_day(lookup: Lookup, catalog: Catalog) -> PhotoSet | None:
    """A model's date stands. Among dates only read, the library's years choose."""
    found = [] if WITHOUT_MODEL in lookup.notes else list(dates_in(lookup.answer))
    found = found or [day for text in (lookup.answer, *lookup.evidence) for day in dates_in(text)]
    if not found:
        return None
    years = range(catalog.time(0).year, catalog.time(-1).year + 1)
    day = next((day for day in found if day.year in years), found[0])
    told = next(text for text in (lookup.answer, *lookup.evidence) if day in dates_in(text))
    answer = f"{describe.long_date(day)}" + (f": {told}" if len(told.split()) > 4 else ".")
    photos = PhotoSet.certain(np.flatnonzero(catalog.day == day.toordinal()))
    return replace(photos, days=(day.toordinal(),), lookup=replace(lookup, answer=answer))


def _at_its_place(lookup: Lookup, context: Context) -> PhotoSet | None:
    for name in re.findall(r"[A-ZÀ-Þ][\w'’\-]+(?: [A-ZÀ-Þ][\w'’\-]+)*", lookup.answer):
        found = photos_in(context.catalog, context.gazetteer, name)
        if found is not None and found.any():
            return replace(PhotoSet.certain(np.flatnonzero(found)), lookup=lookup)
    return PhotoSet(lookup=lookup) if lookup.answer else None


def web(step: Web, sets: Sets, context: Context) -> PhotoSet:
    if not context.researcher:
        raise InvalidStep(SWITCHED_OFF)
    lookup = context.researcher.answer(step.question)
    if step.use == "fact":
        return PhotoSet(lookup=lookup)
    is_date = step.use == "date"
    found = _on_its_day(lookup, context.catalog) if is_date else _at_its_place(lookup, context)
    if found is not None:
        return found
    rivals = anchors.candidates(Anchor(step.name, step.question), sets, context, "day")
    note = f"No {step.use} was found, so I looked for it in the photos instead."
    lookup = replace(lookup, notes=(*lookup.notes, note))
    return replace(rivals[0].photos if rivals else PhotoSet(), lookup=lookup)


def mapped_place(name: str, context: Context) -> PhotoSet:
    assert context.researcher
    lookup, bounds = Lookup(), list[float]()
    if not context.researcher.geocoder.knows(name):
        context.researcher.announce(f"Nominatim: {name}")
    if f"Nominatim: {name}" in context.researcher.sent:
        lookup = Lookup(sent=(f"Nominatim: {name}",))
    try:
        bounds = context.researcher.geocoder.bounds(name)
    except LookupFailed as error:
        return PhotoSet(lookup=replace(lookup, notes=(str(error),)))
    if not bounds:
        return PhotoSet(lookup=replace(lookup, notes=(f"No map has a place called {name}.",)))
    (lat, lon), (south, north, west, east) = context.catalog.position.T, bounds
    inside = np.abs(lat - (south + north) / 2) <= (north - south) / 2 + SPOT_DEGREES
    inside &= np.abs(lon - (west + east) / 2) <= (east - west) / 2 + SPOT_DEGREES
    credit = Source(
        "OpenStreetMap", "https://www.openstreetmap.org/copyright", "", geocoding.CREDIT
    )
    photos = PhotoSet.certain(np.flatnonzero(inside))
    return replace(photos, lookup=replace(lookup, sources=(credit,)))


def identify(step: Identify, sets: Sets, context: Context) -> PhotoSet:
    source, catalog = sets[step.source], context.catalog
    researcher = None if step.stays_here else context.researcher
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
    if step.stays_here and step.question.lower().startswith("who"):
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
        hints = replace(hints, place=context.gazetteer.address(*point).label.removeprefix("near "))
        if researcher and (query := researcher.nearby_query(*point)):
            sent = (query,)
            with suppress(LookupFailed):
                hints = replace(hints, nearby=researcher.nearby(*point))
    assistant = Assistant(
        step.question, picture, hints, researcher.pipeline if researcher else None
    )
    lookup = assistant.run(context.get_scorer().encoder, context.model, region)
    return replace(source, evidence=1.0, lookup=replace(lookup, sent=(*sent, *lookup.sent)))
