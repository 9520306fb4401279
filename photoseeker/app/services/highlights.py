"""The library zoomed out: each year, month or day by its best photos."""

import calendar
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from photoseeker.app.engine import Engine
from photoseeker.app.services.explore.tiles import unwanted
from photoseeker.app.services.grid import as_given
from photoseeker.app.services.titles import Titles
from photoseeker.app.views import Section, Shown, Zoom
from photoseeker.events.clock import NO_EVENT, Numbers, Rows, date_of
from photoseeker.library.catalog import Catalog
from photoseeker.library.likings import likings
from photoseeker.search import describe
from photoseeker.search.bursts import bursts
from photoseeker.search.dates import numbers
from photoseeker.search.quality_score import quality_score
from photoseeker.wording import long_date

SHOWN: dict[Zoom, int] = {"year": 8, "month": 5, "day": 4}
APPEAL_WORTH, LEAST_APPEAL = 0.6, -2.0


def _best(rows: Rows, wanted: int, score: NDArray[np.float64], liking: Numbers) -> list[int]:
    """The liked ones first, and then the best of each stretch of the rest."""
    order = rows[np.lexsort([-score[rows], -liking[rows]])]
    liked = order[liking[order] > 0][:wanted]
    rest = rows[liking[rows] <= 0]
    parts = min(wanted - len(liked), len(rest))
    stretches = np.array_split(rest, parts) if parts else []
    return [*liked.tolist(), *(int(part[score[part].argmax()]) for part in stretches)]


def _section(catalog: Catalog, zoom: Zoom, rows: Rows, start: int, titles: Titles) -> Section:
    """It is filed under its last day."""
    last = int(rows[-1])
    day = catalog.time(last).date() if catalog.lacks_day[last] else date_of(catalog.day[last])
    size = describe.how_many(catalog, rows)
    if zoom == "day":
        title, about = titles.of_day(rows), f"{day:%A} {long_date(day)}"
        parts = [title, about, size] if title else [about, size, titles.towns(rows)]
        title, detail = parts[0], " · ".join(filter(None, parts[1:]))
    else:
        title = f"{calendar.month_name[day.month] if zoom == 'month' else ''} {day.year}".strip()
        detail = " · ".join(filter(None, [size, titles.towns(rows, 3)]))
    return Section(start, title, detail, day=day.toordinal(), is_rough=zoom == "year")


def highlights(engine: Engine, zoom: Zoom) -> Shown:
    """Newest first. A burst has one shot at most."""
    context = engine.context()
    catalog, library, everything = context.catalog, context.library, context.everything.rows
    appeal = library.cache.explored("subjects").get("appeal", {})
    score = quality_score(everything, catalog, library, most_new=0)
    score += APPEAL_WORTH * np.array([appeal.get(key, LEAST_APPEAL) for key in catalog.ids])
    liking = likings(catalog, library.user).weight
    is_fit = ~(catalog.is_archived if zoom == "day" else unwanted(context))
    for burst in bursts(catalog, everything, shortest=2):
        best = burst[int(score[burst.start : burst.stop].argmax())]
        is_fit[[row for row in burst if row != best and liking[row] <= 0]] = False
    periods = numbers(catalog, zoom)
    dated = everything[periods != NO_EVENT]
    dated = dated[np.argsort(-periods[dated], kind="stable")]
    titles, shown, sections = Titles(catalog, library), list[int](), []
    for rows in np.split(dated, np.flatnonzero(np.diff(periods[dated])) + 1):
        if best_ones := _best(rows[is_fit[rows]], SHOWN[zoom], score, liking):
            sections.append(_section(catalog, zoom, rows, len(shown), titles))
            shown += best_ones
    return replace(as_given(catalog, np.array(shown, np.intp)), sections=tuple(sections))
