"""What steps run against, and what they give back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from photoseeker.events.clock import Rows
from photoseeker.library.catalog import Catalog
from photoseeker.library.library import Library
from photoseeker.library.neighbours import Graph
from photoseeker.library.people import People
from photoseeker.library.places.gazetteer import Gazetteer
from photoseeker.library.user.records import ChosenAnchor
from photoseeker.models.vlm.vision import VisionModel
from photoseeker.search.scoring.scorer import Scorer
from photoseeker.search.scoring.verifier import Verifier
from photoseeker.search.sets import PhotoSet
from photoseeker.search.text.labels import Labels
from photoseeker.web.lookup import Lookup
from photoseeker.web.researcher import Researcher

Sets = Mapping[str, PhotoSet]


@dataclass(frozen=True, eq=False)
class Context:
    """`get_scorer` is called only by steps that need CLIP, so a date needs no model.

    `marks` are the user's right and wrong photos in the answer, by row. `lessons` are such marks
    from earlier questions; they and `chosen_anchors` are by step.
    `recalled` has what the steps of those names looked up before, so that nothing is sent twice.
    """

    library: Library
    catalog: Catalog
    gazetteer: Gazetteer
    labels: Labels
    get_scorer: Callable[[], Scorer]
    get_people: Callable[[], People]
    get_graph: Callable[[], Graph | None] = lambda: None
    # The hidden photos' own catalog, which only hiding and unhiding may look at.
    get_hidden: Callable[[], Catalog] = field(kw_only=True)
    verifier: Verifier | None = None
    model: VisionModel | None = None
    researcher: Researcher | None = None
    marks: Mapping[int, bool] = field(default_factory=dict)
    lessons: Mapping[str, Mapping[int, bool]] = field(default_factory=dict)
    chosen_anchors: Mapping[str, ChosenAnchor] = field(default_factory=dict)
    recalled: Mapping[str, Lookup] = field(default_factory=dict)
    is_trying_out: bool = False

    @cached_property
    def everything(self) -> PhotoSet:
        return PhotoSet.certain(np.arange(len(self.catalog)))

    @cached_property
    def for_trying_out(self) -> "Context":
        """For rival branches, where only the photos count, and no time goes on a closer look."""
        return replace(self, verifier=None, is_trying_out=True)

    def scope(self, sets: Sets, name: str | None) -> PhotoSet:
        return sets[name] if name else self.everything

    def searchable(self, sets: Sets, name: str | None) -> Rows:
        """The scope's photos that have been embedded so far."""
        rows = self.scope(sets, name).rows
        return self.get_scorer().embedded(rows) if len(rows) else rows
