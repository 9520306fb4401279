"""A fact about a set that the program can work out."""

from dataclasses import dataclass, replace

import numpy as np

from photoseeker.events.clock import Level, Rows
from photoseeker.search.context import Context, Sets
from photoseeker.search.facts.reckoning import UNITS, Extreme, What, reckoned
from photoseeker.search.plan import Step, manual, set_name
from photoseeker.search.scoring.clues import clue_strength
from photoseeker.search.sets import PhotoSet
from photoseeker.search.units import level_of
from photoseeker.wording import count

FAINTER = 0.8
NO_FACE_SEEN = "I cannot tell, since no face is seen there"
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

    vital = ("what",)
    tells = True

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        source = sets[self.source]
        if not len(source):
            return replace(source, finding="No, I found none." * (self.what == "whether"))
        if self.what == "people" and source.referent and context.get_people().has_faces:
            return replace(source, finding=f"{source.referent.name or NO_FACE_SEEN}.")
        rows = source.rows if self.what == "photos" else source.convincing()
        clear = self._on_clear_days(rows, context) if self.subject else rows
        finding = reckoned(context, clear, self.what, self.extreme)
        if fainter := len(np.setdiff1d(context.catalog.day[rows], context.catalog.day[clear])):
            finding += f" Something like it is also seen on {count(fainter, 'other day')}."
        return replace(source, finding=finding)

    def _on_clear_days(self, rows: Rows, context: Context) -> Rows:
        scorer, days = context.get_scorer(), context.catalog.day
        if not len(seen := scorer.embedded(rows)) or context.marks:
            return rows
        strength = clue_strength(scorer, self.subject, seen)
        return np.asarray(
            rows[np.isin(days[rows], days[seen[strength >= strength.max() - FAINTER]])]
        )

    def phrase(self) -> str:
        if self.extreme and self.what == "duration":
            return (
                f"The {'longest' if self.extreme == 'most' else 'shortest'} trip of @{self.source}"
            )
        if self.extreme:
            amount = "most" if self.extreme == "most" else "fewest"
            return f"The {self.what} with the {amount} of @{self.source}"
        return PHRASES.get(self.what, f"The {self.what} of {{}}").format(f"@{self.source}")

    @property
    def rival_level(self) -> Level:
        return level_of(UNITS.get(self.what, "stop"))

    @property
    def uses_faces(self) -> bool:
        return self.what == "people"
