"""The whole product, and the product with one part taken out."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from photoseeker.app.engine import Engine
from photoseeker.events.clock import EPOCH_ORDINAL, NO_EVENT
from photoseeker.library.catalog import Catalog
from photoseeker.search.plan import Plan
from photoseeker.search.steps import Search

FULL, BASELINE = "photoseeker", "one search"


def _without_gps(engine: Engine, catalog: Catalog) -> Catalog:
    unknown = np.full_like(catalog.recorded, np.nan)
    bare = replace(catalog, recorded=unknown, offset_minutes=unknown[:, 0])
    return engine.cataloguer.with_events(bare, {})[0]


def _without_events(engine: Engine, catalog: Catalog) -> Catalog:
    """Only the calendar is left: every stop and trip is a date."""
    dates = np.where(catalog.lacks_day, NO_EVENT, catalog.taken // 86400 + EPOCH_ORDINAL)
    return replace(catalog, stop=dates, day=dates, trip=dates, outing=dates)


def _without_named_sets(plan: Plan) -> Plan:
    """No step can read another's result, which leaves the search for the target."""
    searches = [step for step in plan.steps if isinstance(step, Search) and not step.photos]
    return Plan((replace(searches[-1], within=None),)) if searches else plan


@dataclass(frozen=True)
class Method:
    name: str
    catalog: Callable[[Engine, Catalog], Catalog] | None = None
    rewrite: Callable[[Plan], Plan] | None = None
    verifies: bool = True
    keeps_summary: bool = True


ABLATIONS = (
    Method("no GPS", catalog=_without_gps),
    Method("no events", catalog=_without_events),
    Method("no verification", verifies=False),
    Method("no named sets", rewrite=_without_named_sets),
    Method("no summary", keeps_summary=False),
)
