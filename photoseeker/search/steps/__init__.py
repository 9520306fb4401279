"""The kinds of step. A new kind is listed in STEP_TYPES."""

from photoseeker.events.clock import Level
from photoseeker.search.plan import Step
from photoseeker.search.steps.anchor import Anchor
from photoseeker.search.steps.combine import Combine, Metadata
from photoseeker.search.steps.expand import Between, DayPart, Expand, Extent
from photoseeker.search.steps.facts import Compare, Examine, Reckon
from photoseeker.search.steps.filter import Filter
from photoseeker.search.steps.lookups import Identify, Web
from photoseeker.search.steps.match import Match
from photoseeker.search.steps.picks import Best, Pick, Sample
from photoseeker.search.steps.same import Same
from photoseeker.search.steps.search import Search, Verify
from photoseeker.search.steps.viewing import Choose, View

STEP_TYPES: dict[str, type[Step]] = {
    kind.__name__.lower(): kind
    for kind in (
        Search, Anchor, Filter, Expand, Between, Pick, Combine, Metadata, View, Choose, Verify,
        Same, Match, Web, Identify, Best, Sample, Reckon, Compare, Examine,
    )
}  # fmt: skip

__all__ = [
    "STEP_TYPES", "Anchor", "Best", "Between", "Choose", "Combine", "Compare", "DayPart",
    "Examine", "Expand", "Extent", "Filter", "Identify", "Level", "Match", "Metadata", "Pick",
    "Reckon", "Same", "Sample", "Search", "Step", "Verify", "View", "Web",
]  # fmt: skip
