"""The moment, person or thing that a clue means, and its rivals."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from photoseeker.events.clock import NO_EVENT, Level, Rows
from photoseeker.search import referents
from photoseeker.search.context import Context, Sets
from photoseeker.search.matching import clues
from photoseeker.search.matching.clues import Candidate
from photoseeker.search.matching.cut import DOUBTFUL_BELOW, Logits
from photoseeker.search.plan import (
    EXCLUSION,
    LOOK_IN,
    Caller,
    Editor,
    Guard,
    InvalidStep,
    Step,
    by_name,
    manual,
    set_name,
)
from photoseeker.search.scoring.normalisation import leading
from photoseeker.search.sets import PhotoSet
from photoseeker.wording import heading, quoted

LEADERS, SHOWN = 200, 4
LEAST_CHANCE = 0.003
SAME_EVENT_MARGIN = 0.5


def _moments(
    clue: str, rows: Rows, strength: Logits, context: Context, level: Level
) -> Iterator[Candidate]:
    """Each in a different event."""
    catalog = context.catalog
    presence = clues.presence_of_clue(clue, strength, context)
    leaders = leading(strength, LEADERS)
    rows, strength = rows[leaders], strength[leaders]
    # Undated photos lead nowhere, so a dated one that is nearly as good wins.
    events = np.where(catalog.events(level) == NO_EVENT, catalog.day, catalog.events(level))[rows]
    firsts = np.sort(np.unique(events, return_index=True)[1])[: clues.RIVALS]
    odds = clues.SHARPNESS * (strength[firsts] - (events[firsts] == NO_EVENT))
    chances, presence = clues.checked(clue, rows[firsts], odds, presence, context)
    for first, chance in zip(firsts, chances, strict=True):
        together = (catalog.stop[rows] == catalog.stop[rows[first]]) & (events == events[first])
        shown = np.flatnonzero(together & (strength >= strength[first] - SAME_EVENT_MARGIN))[:SHOWN]
        shown = shown[np.argsort(rows[shown])]
        probability = presence * np.exp(strength[shown] - strength[first])
        photos = PhotoSet(rows[shown], probability, evidence=presence, clues=rows[shown])
        photos = replace(photos, is_doubtful=presence < DOUBTFUL_BELOW)
        yield Candidate(photos, float(chance))


@dataclass(frozen=True)
class Anchor(Step):
    """The one moment that shows `clue`. Use it for what dates the answer but is not in it.

    `unlike` is a look to contrast with. With `of`, it picks out a person or thing for same; only
    then is `also` a second clue to that one, from another photo. If another photo that you saw fits
    the clue better, repeat the step under the same name with that photo's `number`.
    """

    clue: str
    unlike: str = ""
    within: str | None = set_name(default=None)
    of: Literal["moment", "person", "thing"] = "moment"
    also: str = ""
    number: int = 0
    # The user's own choice, or what the model's `number` stood for.
    photo_id: str = manual("")
    region: tuple[float, ...] = manual(())

    judges_content = True

    @property
    def subjects(self) -> list[tuple[str, ...]]:
        return [] if self.photo_id else [(self.clue,)]

    @property
    def uses_faces(self) -> bool:
        return self.of == "person"

    def _chosen(self, context: Context) -> PhotoSet:
        photos = PhotoSet.certain(context.catalog.rows([self.photo_id]))
        if self.of == "moment":
            return photos
        finder = referents.finder(self.of, self.clue, context)
        return replace(photos, referent=finder.referent(int(photos.rows[0]), self.region))

    def candidates(self, sets: Sets, context: Context, level: Level) -> list[Candidate]:
        """Likeliest first; none when nothing shows the clue."""
        if self.photo_id in context.catalog.row_of:
            return [Candidate(self._chosen(context), 1.0)]
        if not self.clue.strip():
            raise InvalidStep("anchor needs a clue.")
        if not len(rows := context.searchable(sets, self.within)):
            return []
        strength = clues.strength_with_labels(self.clue, self.unlike, rows, context)
        if clues.presence_of_clue(self.clue, strength, context) < 0.5:
            return []
        clues.try_out(self.clue, rows, strength, context)
        if self.of == "moment":
            found = _moments(self.clue, rows, strength, context, level)
        else:
            finder = referents.finder(self.of, self.clue, context)
            found = referents.candidates(finder, rows, strength, self.also)
        likely = (c for c in found if c.chance >= LEAST_CHANCE and c.photos.evidence >= 0.5)
        return sorted(likely, key=lambda c: -c.chance)

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        """On its own, with no later steps to choose between the rivals."""
        found = self.candidates(sets, context, "day")
        return found[0].photos if found else PhotoSet()

    def phrase(self, call: Caller = by_name) -> str:
        if self.photo_id:
            who = "the model" if self.number else "you"
            return f"The {self.of} that {who} chose for {quoted(self.clue)}"
        within = f" in {call(self.within)}" if self.within else ""
        unlike = f", rather than {quoted(self.unlike)}" if self.unlike else ""
        if self.of != "moment":
            both = quoted(self.clue, self.also, joint="and")
            return f"The {self.of}{within} that best fits {both}{unlike}"
        return f"The moment{within} that best shows {quoted(self.clue)}{unlike}"

    @property
    def title(self) -> str:
        return heading(self.clue)

    def editors(self) -> Mapping[str, Editor]:
        return {
            "clue": Editor("The clue"),
            "also": Editor("And also"),
            "unlike": Editor("Rather than"),
            "within": LOOK_IN,
        }

    def guards(self) -> Iterator[Guard]:
        yield Guard("clue", f"the clue {quoted(self.clue)}", self.clue)
        if self.unlike:
            yield EXCLUSION
