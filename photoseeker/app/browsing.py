"""What the window shows about photos and events, as plain data."""

import io
from itertools import pairwise

import numpy as np

from photoseeker.agent.answer import Answer
from photoseeker.app.views import EventEntry, MapData, PhotoDetails, Shown
from photoseeker.library.catalog import NO_EVENT, Catalog, Level, Rows
from photoseeker.search import describe
from photoseeker.search.context import Context
from photoseeker.search.scoring.verifier import load_image
from photoseeker.search.steps import Anchor, Search
from photoseeker.wording import count, long_date

BURST_SECONDS, VIEWER_SIDE = 2, 3200
LEVELS: tuple[Level, ...] = ("trip", "day", "stop")


def shown(catalog: Catalog, rows: Rows) -> Shown:
    ids = tuple(map(catalog.ids.__getitem__, rows.tolist()))
    timed = catalog.hour_is_known[rows] & ~catalog.is_guess[rows]
    follows = (np.abs(np.diff(catalog.taken[rows])) <= BURST_SECONDS) & timed[1:] & timed[:-1]
    starts = [0, *(np.flatnonzero(~follows) + 1).tolist(), len(rows)]
    return Shown(ids, {ids[a]: b - a for a, b in pairwise(starts) if b - a >= 3})


def details(catalog: Catalog, row: int) -> PhotoDetails:
    taken, original = catalog.time(row), catalog.reachable_path(row)
    clock = f", {taken:%H:%M}" if catalog.hour_is_known[row] else ""
    guess = " (a guess from the file's date)" if catalog.is_guess[row] else ""
    lines = (
        f"{long_date(taken.date())}{clock}{guess}",
        describe.where(catalog, np.array([row])),
        catalog.cameras[row],
        catalog.captions[row],
        ", ".join(catalog.keywords(row)),
        "★" * catalog.rating[row],
        "" if original else "The original is offline; this is its thumbnail.",
    )
    path = str(original or catalog.paths[row])
    return PhotoDetails(
        catalog.ids[row], path, path if original else None, taken, tuple(filter(None, lines))
    )


def large_picture(context: Context, row: int) -> bytes:
    encoded = io.BytesIO()
    if image := load_image(context.library, context.catalog, row, VIEWER_SIDE):
        image.save(encoded, "JPEG", quality=92)
    return encoded.getvalue()


def map_data(context: Context, rows: Rows) -> MapData:
    points = context.catalog.position[rows]
    points = np.unique(points[np.isfinite(points[:, 0])].round(3), axis=0)
    if not len(points):
        return MapData((), ())
    margin = max(0.5, float(np.ptp(points, axis=0).max()))
    (south, west), (north, east) = points.min(axis=0) - margin, points.max(axis=0) + margin
    towns = context.gazetteer.towns_within(south, north, west - margin, east + margin)
    return MapData(tuple((lon, lat) for lat, lon in points.tolist()), tuple(towns))


def event_rows(catalog: Catalog, key: str) -> Rows:
    name, _, photo_id = key.partition(":")
    events = catalog.events(next(level for level in LEVELS if level == name))
    row = catalog.row_of.get(photo_id)
    if row is None or events[row] == NO_EVENT:
        return catalog.rows([photo_id])
    return np.flatnonzero(events == events[row])


def events(context: Context, parent: str) -> list[EventEntry]:
    """Trips, newest first; or the days of a trip, or the stops of a day."""
    catalog = context.catalog
    level = (
        LEVELS[LEVELS.index(next(v for v in LEVELS if parent.startswith(v))) + 1]
        if parent
        else "trip"
    )
    numbers, rows = (
        catalog.events(level),
        event_rows(catalog, parent) if parent else context.everything.rows,
    )
    rows = rows[numbers[rows] != NO_EVENT]
    rows = rows[np.argsort(numbers[rows], kind="stable")]
    names = {
        numbers[catalog.row_of[key.partition(":")[2]]]: name
        for key, name in context.library.user.notes("event_name").items()
        if key.startswith(level) and key.partition(":")[2] in catalog.row_of
    }
    entries = []
    for group in np.split(rows, np.flatnonzero(np.diff(numbers[rows])) + 1) if len(rows) else ():
        first = int(group[0])
        when = f"{catalog.time(first):%H:%M}" if level == "stop" else describe.when(catalog, group)
        where, name = describe.where(catalog, group, most=2), names.get(numbers[first])
        detail = " · ".join(filter(None, [name and when, count(len(group)), where]))
        cover = catalog.ids[
            group[np.argmax(catalog.rating[group])]
            if catalog.rating[group].any()
            else group[len(group) // 2]
        ]
        entries.append(
            EventEntry(
                f"{level}:{catalog.ids[first]}",
                name or when,
                detail,
                cover,
                len(group),
                level != "stop",
            )
        )
    return entries if parent else entries[::-1]


def why(answer: Answer, photo_id: str) -> str:
    """Names the step that kept the photo, or the first one that dropped it."""
    if photo_id in answer.marks:
        return f"You marked this photo as {'right' if answer.marks[photo_id] else 'wrong'}."
    report = answer.final
    if report is None:
        return "There is no answer to compare it with."
    if photo_id in report.ids:
        chance = report.probabilities[report.ids.index(photo_id)] if report.probabilities else 1
        sureness = (
            "" if chance == 1 else f" Its chance of being right is about {min(chance, 0.99):.0%}."
        )
        return f"Kept by @{report.name}: {report.sentence}{sureness}"
    while True:
        sources = report.step.bounds
        lacking = [
            s
            for s in map(answer.set_named, sources)
            if s and s is not report and photo_id not in s.ids
        ]
        if not lacking or isinstance(lacking[0].step, Anchor):
            break
        report = lacking[0]
    if photo_id in report.maybe:
        return f"It fell just under the cut of @{report.name}: {report.sentence}"
    verb = "It scored too low for" if isinstance(report.step, Search) else "It is not in"
    return f"{verb} @{report.name}: {report.sentence}"
