"""Photos as the grid needs them: with their shapes, under headings, and with bursts folded."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np

from photoseeker.app.engine import Engine
from photoseeker.app.services.titles import Titles
from photoseeker.app.views import Section, Shown
from photoseeker.events.clock import NO_EVENT, Numbers, Rows, date_of
from photoseeker.library.catalog import Catalog
from photoseeker.search import describe
from photoseeker.search.bursts import best_shots
from photoseeker.search.dates import calendar_days
from photoseeker.search.duplicates import copy_groups, identical_files
from photoseeker.wording import heading, long_date

# A panorama gets a box no wider than this, and is shown whole inside it.
ASPECTS = 0.4, 3.5
UNDATED, ROUGH = "No date is known", "The day is not known"


def _trip_title(catalog: Catalog, trip: int, titles: Titles) -> str:
    """Without a place or a name, some busy days are not known to be a trip."""
    return titles.of_trip(np.flatnonzero(catalog.trip == trip))


def _days_filed_under(catalog: Catalog) -> Numbers:
    """A rough date goes under its first day."""
    return np.where(catalog.is_rough, calendar_days(catalog), catalog.day)


def _roughness(catalog: Catalog) -> Numbers:
    return np.where(catalog.is_rough, catalog.precision, 0)


def _days(catalog: Catalog, rows: Rows, titles: Titles) -> Iterator[Section]:
    """A day's subjects are told only over the whole of it, since a part may show none of them."""
    sizes = Counter(catalog.day.tolist())
    days, last_trip = _days_filed_under(catalog)[rows], NO_EVENT
    changes = (np.diff(days) != 0) | (np.diff(_roughness(catalog)[rows]) != 0)
    for start, end in pairwise([0, *(np.flatnonzero(changes) + 1).tolist(), len(rows)]):
        first, trip = int(rows[start]), int(catalog.trip[rows[start]])
        if days[start] == NO_EVENT:
            yield Section(start, UNDATED)
            continue
        if catalog.is_rough[first]:
            title = heading(describe.own_date(catalog, first))
            yield Section(start, title, ROUGH, day=int(days[start]), is_rough=True)
            continue
        day, towns = date_of(days[start]), titles.towns(rows[start:end])
        subjects = titles.subjects(first) if sizes[day.toordinal()] == end - start else ""
        detail = " · ".join(filter(None, [titles.given("day", first) or subjects, towns]))
        chapter = _trip_title(catalog, trip, titles) if trip not in (last_trip, NO_EVENT) else ""
        yield Section(start, f"{day:%A} {long_date(day)}", detail, chapter, day.toordinal())
        last_trip = trip


def as_given(catalog: Catalog, rows: Rows) -> Shown:
    videos, aspects = rows[catalog.is_video[rows]], catalog.aspect[rows].clip(*ASPECTS)
    lengths = dict(zip(catalog.ids_of(videos), catalog.duration[videos].tolist(), strict=True))
    return Shown(catalog.ids_of(rows), aspects.tobytes(), lengths=lengths)


def packed(engine: Engine, catalog: Catalog, rows: Rows) -> Shown:
    """In that order, with no headings. In time order, bursts are folded."""
    is_in_time = bool((np.diff(rows) > 0).all())
    stacks = best_shots(rows, catalog, engine.library) if is_in_time else {}
    return replace(as_given(catalog, rows), stacks=stacks)


def by_day(engine: Engine, catalog: Catalog, rows: Rows, newest_first: bool = False) -> Shown:
    """Each day runs from its morning, and the undated come last."""
    if not len(rows):
        return Shown()
    sign = -1 if newest_first else 1
    keys = (
        catalog.taken,
        -sign * _roughness(catalog),
        sign * _days_filed_under(catalog),
        catalog.is_guess,
    )
    rows = rows[np.lexsort([key[rows] for key in keys])]
    sections = tuple(_days(catalog, rows, Titles(catalog, engine.library)))
    stacks = best_shots(rows, catalog, engine.library)
    return replace(as_given(catalog, rows), sections=sections, stacks=stacks)


def _copies_heading(catalog: Catalog, group: Sequence[int]) -> str:
    files = sum(1 + len(identical_files(catalog, row)) for row in group)
    if len(group) > 1 or (files > 1 and catalog.ids[group[0]] in catalog.aliases.values()):
        return f"{files} files of one picture"
    return f"{files} identical files" if files > 1 else "Its copy is elsewhere in the library"


def by_copies(engine: Engine, catalog: Catalog, rows: Rows) -> Shown:
    groups = list(copy_groups(rows, catalog, engine.library))
    grouped = [row for group in groups for row in group]
    groups += [[row] for row in np.setdiff1d(rows, grouped).tolist()]
    starts = accumulate(map(len, groups), initial=0)
    sections = (
        Section(n, _copies_heading(catalog, g)) for n, g in zip(starts, groups, strict=False)
    )
    ordered = np.array([row for group in groups for row in group], np.intp)
    files = {catalog.ids[row]: Path(catalog.paths[row]) for row in ordered.tolist()}
    captions = {key: f"{path.parent.name}/{path.name}" for key, path in files.items()}
    return replace(as_given(catalog, ordered), sections=tuple(sections), captions=captions)
