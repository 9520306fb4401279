"""The steps that answer in words: by counting, by comparing two occasions, or by looking."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import Literal

import numpy as np

from photoseeker.events.clock import Level, Rows
from photoseeker.search.aggregates import occasions, people_in
from photoseeker.search.context import Context, Sets
from photoseeker.search.dates import Each, level_of
from photoseeker.search.facts.examining import Examination, Sought
from photoseeker.search.facts.subjects import commonest_subjects, kinds_in
from photoseeker.search.findings import (
    UNITS,
    Aggregate,
    Breakdown,
    Comparison,
    Contest,
    Extreme,
    HeadCount,
    Identity,
    Occasion,
    Subjects,
    Summary,
    Unanswered,
    What,
)
from photoseeker.search.matching.clues import clue_strength
from photoseeker.search.plan import Caller, Editor, InvalidStep, Step, by_name, manual, set_name
from photoseeker.search.scoring.normalisation import leading
from photoseeker.search.sets import PhotoSet, combine
from photoseeker.wording import quoted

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
    "weekdays": "The days of the week of {}",
    "kinds": "What is seen in {}",
    "summary": "A summary of {}",
}
LOOKED_AT, NEARLY_AS_GOOD = 3, 0.5


@dataclass(frozen=True)
class Reckon(Step):
    """Answers in words: `what` of `source`, or with `extreme` the one with most or least."""

    source: str = set_name()
    what: What = "dates"
    extreme: Extreme | None = None
    # What the kinds are of. Else it is given when one occasion is asked about, so that faint
    # look-alikes do not blur the answer.
    subject: str = ""
    each: Each | None = manual(None)

    required = ("what",)
    tells = True

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        source = sets[self.source]
        if not len(source):
            none_found = Aggregate(self.what, source.rows) if self.what == "whether" else None
            return replace(source, finding=none_found)
        if self.what == "people":
            return self._who(source, context)
        if self.what in ("kinds", "summary"):
            return source if context.is_trying_out else self._shown(source, context)
        rows = source.convincing()
        if self.each:
            return replace(source.narrowed_to(rows), finding=Breakdown(rows, self.each))
        clear = self._on_clear_days(rows, context) if self.subject else rows
        fainter = len(np.setdiff1d(context.catalog.day[rows], context.catalog.day[clear]))
        finding = Aggregate(self.what, clear, self.extreme, fainter, len(source) - len(rows))
        return replace(source.narrowed_to(clear), finding=finding)

    def _shown(self, source: PhotoSet, context: Context) -> PhotoSet:
        rows = source.convincing()
        if self.what == "kinds" and self.subject:
            kinds = kinds_in(rows, self.subject, context)
            return replace(source.narrowed_to(rows), finding=kinds or Unanswered("no_kinds"))
        subjects = commonest_subjects(rows, context)
        if self.what == "summary":
            return replace(source.narrowed_to(rows), finding=Summary(rows, tuple(subjects)))
        if not subjects:
            return replace(source, finding=Unanswered("no_subjects"))
        counts = tuple((noun, len(photos)) for noun, photos in subjects.items())
        union = partial(combine, "union", size=len(context.catalog))
        return replace(reduce(union, subjects.values()), finding=Subjects(counts))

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
        head_count = HeadCount(counts, len(rows), self.extreme)
        return replace(source.narrowed_to(rows), finding=head_count, people=people)

    def _on_clear_days(self, rows: Rows, context: Context) -> Rows:
        scorer = context.get_scorer()
        days = context.catalog.day
        if not len(seen := scorer.embedded(rows)) or context.marks:
            return rows
        strength = clue_strength(scorer, self.subject, seen)
        return np.asarray(
            rows[np.isin(days[rows], days[seen[strength >= strength.max() - FAINTER]])]
        )

    def phrase(self, call: Caller = by_name) -> str:
        source = call(self.source)
        is_most = self.extreme == "most"
        if self.what == "kinds" and not self.subject:
            return f"What is seen most in {source}"
        if self.each:
            return f"The number of {source} for each {self.each}"
        if self.extreme and self.what == "duration":
            return f"The {'longest' if is_most else 'shortest'} trip of {source}"
        if self.extreme and self.what not in ("kinds", "summary"):
            return f"The {self.what} with the {'most' if is_most else 'fewest'} of {source}"
        return PHRASES.get(self.what, f"The {self.what} of {{}}").format(source)

    @property
    def rival_level(self) -> Level:
        return level_of(UNITS.get(self.what, "stop"))

    @property
    def uses_faces(self) -> bool:
        return self.what == "people"


@dataclass(frozen=True)
class Compare(Step):
    """Answers in words: the gap in time between `a` and `b`, their order, or which is larger."""

    a: str = set_name()
    b: str = set_name()
    by: Literal["gap", "order", "size"] = "gap"
    titles: tuple[str, ...] = manual(())  # What the reply calls the two.

    required = ("by",)
    tells = True

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        catalog = context.catalog
        a = sets[self.a]
        b = sets[self.b]
        titles = self.titles
        if len(titles) != 2:
            titles = tuple(quoted(name.replace("_", " ")) for name in (self.a, self.b))
        if self.by == "size":
            one, other = Occasion(titles[0], a.convincing()), Occasion(titles[1], b.convincing())
            both = combine("union", a, b, len(catalog))
            both = both.narrowed_to(np.union1d(one.rows, other.rows))
            return replace(both, finding=Contest(one, other) if len(both) else None)
        if not len(a) or not len(b):
            return PhotoSet()
        both = replace(combine("union", a, b, len(catalog)), evidence=min(a.evidence, b.evidence))
        visits = [occasions(catalog, side.convincing(), "trip") for side in (a, b)]
        if not all(visits):
            return replace(both, finding=Unanswered("undated"))
        ends = (Occasion(title, rows[0]) for title, rows in zip(titles, visits, strict=True))
        earlier, later = sorted(ends, key=lambda end: end.rows[0])
        if earlier.rows[0] == later.rows[0]:
            return replace(both, finding=Unanswered("one_photo"))
        was_repeated = max(map(len, visits)) > 1
        return replace(both, finding=Comparison(self.by, earlier, later, was_repeated))

    def phrase(self, call: Caller = by_name) -> str:
        if self.by == "size":
            return f"Which there are more of, {call(self.a)} or {call(self.b)}"
        if self.by == "order":
            return f"Which came first, {call(self.a)} or {call(self.b)}"
        return f"The time between {call(self.a)} and {call(self.b)}"


@dataclass(frozen=True)
class Examine(Step):
    """Answers `question` in words, from the photos of `source` that best show `subject`."""

    source: str = set_name()
    question: str = ""
    sought: Sought = "kind"
    subject: str = ""

    required = ("question", "sought")
    judges_content = tells = True

    def _best(self, source: PhotoSet, context: Context) -> Rows:
        scorer = context.get_scorer()
        if not len(rows := scorer.embedded(source.convincing())):
            return rows
        strength = clue_strength(scorer, self.subject or self.question, rows)
        strength += np.log(source.spread(len(context.catalog))[rows])
        best = leading(strength, LOOKED_AT)
        return np.asarray(rows[best[strength[best] >= strength.max() - NEARLY_AS_GOOD]])

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        if not self.question.strip():
            raise InvalidStep("examine needs a question.")
        source = sets[self.source]
        if source.outside and not len(source):
            return PhotoSet(finding=Unanswered("outside_library"))
        if not len(source) or context.is_trying_out:
            return source
        examination = Examination(context, self.question, self.subject, self.sought)
        best = self._best(source, context)
        return replace(source, finding=examination.of(best), examined=best)

    def phrase(self, call: Caller = by_name) -> str:
        return f"A close look at {call(self.source)} for {quoted(self.question)}"

    def editors(self) -> Mapping[str, Editor]:
        return {"question": Editor("The question"), "subject": Editor("About")}
