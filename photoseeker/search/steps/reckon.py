"""A fact about a set that the program can work out."""

from dataclasses import dataclass, replace

import numpy as np

from photoseeker.events.clock import Level, Rows
from photoseeker.search.context import Context, Sets
from photoseeker.search.facts.aggregates import people_in
from photoseeker.search.facts.findings import (
    UNITS,
    Aggregate,
    Extreme,
    HeadCount,
    Identity,
    Unanswered,
    What,
)
from photoseeker.search.plan import Step, manual, set_name
from photoseeker.search.plan.step import Caller, by_name
from photoseeker.search.scoring.clues import clue_strength
from photoseeker.search.sets import PhotoSet
from photoseeker.search.units import level_of

FAINTER = 0.8
PHRASES = {
    "photos": "The number of {}",
    "times": "The number of occasions with {}",
    "days": "The number of days with {}",
    "trips": "The number of trips with {}",
    "hours": "The time of day of {}",
    "duration": "The time from the first to the last of {}",
    "ago": "The time since {}",
    "people": "The people in {}",
    "whether": "Whether there are {}",
}


@dataclass(frozen=True)
class Reckon(Step):
    """Answers in words: `what` of `source`, or with `extreme` the one with most or least."""

    source: str = set_name()
    what: What = "dates"
    extreme: Extreme | None = None
    # Given when one occasion is asked about, so that faint look-alikes do not blur the answer.
    subject: str = manual("")

    required = ("what",)
    tells = True

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        source = sets[self.source]
        if not len(source):
            none_found = Aggregate(self.what, source.rows) if self.what == "whether" else None
            return replace(source, finding=none_found)
        if self.what == "people":
            return self._who(source, context)
        rows = source.rows if self.what == "photos" else source.convincing()
        clear = self._on_clear_days(rows, context) if self.subject else rows
        fainter = len(np.setdiff1d(context.catalog.day[rows], context.catalog.day[clear]))
        return replace(source, finding=Aggregate(self.what, clear, self.extreme, fainter))

    def _who(self, source: PhotoSet, context: Context) -> PhotoSet:
        if source.referent and context.get_people().has_faces:
            people = source.referent.people
            finding = Identity(people) if people else Unanswered("no_face_seen")
            return replace(source, finding=finding, people=people)
        if not context.get_people().everyone:
            return replace(source, finding=Unanswered("faces_off"))
        rows = source.convincing()
        counts = tuple((person.profile, n) for person, n in people_in(context, rows).most_common())
        people = tuple(profile for profile, _ in counts)
        return replace(source, finding=HeadCount(counts, len(rows), self.extreme), people=people)

    def _on_clear_days(self, rows: Rows, context: Context) -> Rows:
        scorer, days = context.get_scorer(), context.catalog.day
        if not len(seen := scorer.embedded(rows)) or context.marks:
            return rows
        strength = clue_strength(scorer, self.subject, seen)
        return np.asarray(
            rows[np.isin(days[rows], days[seen[strength >= strength.max() - FAINTER]])]
        )

    def phrase(self, call: Caller = by_name) -> str:
        source, is_most = call(self.source), self.extreme == "most"
        if self.extreme and self.what == "duration":
            return f"The {'longest' if is_most else 'shortest'} trip of {source}"
        if self.extreme:
            return f"The {self.what} with the {'most' if is_most else 'fewest'} of {source}"
        return PHRASES.get(self.what, f"The {self.what} of {{}}").format(source)

    @property
    def rival_level(self) -> Level:
        return level_of(UNITS.get(self.what, "stop"))

    @property
    def uses_faces(self) -> bool:
        return self.what == "people"
