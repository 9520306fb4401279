"""The kinds of step, a module each. A new kind is listed in STEP_TYPES."""

from photoseeker.events.clock import Level
from photoseeker.search.plan import Step
from photoseeker.search.steps.anchor import Anchor
from photoseeker.search.steps.best import Best
from photoseeker.search.steps.between import Between
from photoseeker.search.steps.combine import Combine
from photoseeker.search.steps.compare import Compare
from photoseeker.search.steps.examine import Examine
from photoseeker.search.steps.expand import DayPart, Expand, Extent
from photoseeker.search.steps.filter import Filter
from photoseeker.search.steps.identify import Identify
from photoseeker.search.steps.match import Match
from photoseeker.search.steps.pick import Pick
from photoseeker.search.steps.reckon import Reckon
from photoseeker.search.steps.same import Same
from photoseeker.search.steps.sample import Sample
from photoseeker.search.steps.search import Search
from photoseeker.search.steps.verify import Verify
from photoseeker.search.steps.view import Metadata, View
from photoseeker.search.steps.web import Web

STEP_TYPES: dict[str, type[Step]] = {
    kind.__name__.lower(): kind
    for kind in (
        Search, Anchor, Filter, Expand, Between, Pick, Combine, Metadata, View, Verify, Same, Match,
        Web, Identify, Best, Sample, Reckon, Compare, Examine,
    )
}  # fmt: skip

__all__ = [
    "STEP_TYPES", "Anchor", "Best", "Between", "Combine", "Compare", "DayPart",
    "Examine", "Expand", "Extent", "Filter", "Identify", "Level", "Match", "Metadata", "Pick",
    "Reckon", "Same", "Sample", "Search", "Step", "Verify", "View", "Web",
]  # fmt: skip
