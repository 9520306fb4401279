"""From a question's meaning to its plan."""

import calendar
import math
import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from photoseeker.question.fact_steps import NAME, fact_step
from photoseeker.question.meaning import DAY_PARTS, Clue, Demand, InSet, Look, Meaning
from photoseeker.question.step_list import StepList, narrow, slug
from photoseeker.search.conditions.condition import Condition
from photoseeker.search.conditions.file import Medium
from photoseeker.search.conditions.period import Period
from photoseeker.search.conditions.picture import WithPeople
from photoseeker.search.conditions.place import InPlace
from photoseeker.search.dates import level_of
from photoseeker.search.plan import Plan
from photoseeker.search.steps import (
    Anchor,
    Best,
    Between,
    Combine,
    Compare,
    Expand,
    Filter,
    Level,
    Match,
    Pick,
    Same,
    Sample,
    Search,
)
from photoseeker.search.text.english import PEOPLE, thing_named
from photoseeker.wording import listed, quoted

MINUTES = {"minute": 1, "hour": 60}
USUAL_AMOUNT = {"minute": 10, "hour": 2, "day": 4}
BACKWARDS = ("before", "preceding", "earlier")
# Nobody remembers to the minute.
CLOCK_SLACK = 1.5
WHICH_WAS_BOTH = re.compile(r"(?i)\b(?:who|that|which|what)\b[^,.?]{0,30}\bboth\b")
POSITIONS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5} | {
    "last": -1,
    "second_last": -2,
}
SHIFTS = ("after", "before")
LENGTHS = {"shortest": 1, "longest": -1}
COMPARED_BY = {"sooner": "order", "versus": "size"}
REFERENTS, ENDS, RULED_OUT = ("person", "thing", "like"), ("between", "span"), ("except", "never")
# These links are about every sighting, and the others about one.
OF_ALL_SIGHTINGS = ("every", "never", "nth")
USUAL_HANDFUL = 10


def _named(step: Expand) -> Expand:
    if step.shift:
        way = "after" if step.shift > 0 else "before" if step.shift + step.span <= 0 else "around"
        return replace(
            step, name=f"{step.to}{'s' if abs(step.shift) > 1 or step.span > 1 else ''}_{way}"
        )
    prefix = {"before": "earlier_", "after": "later_", None: ""}[step.side]
    return replace(step, name=f"{prefix}that_{step.to}")


def _distances(clue: Clue, length: int) -> tuple[int, int]:
    """The nearest and the farthest unit that is meant."""
    if clue.link in ("following", "preceding", "around"):
        return 1, math.ceil((clue.amount or USUAL_AMOUNT.get(clue.unit, 1)) * length)
    if clue.amount is None:
        return 1, length
    distance = math.ceil(clue.amount * length)
    return (max(1, distance // 2), distance * 2) if clue.is_rough else (distance, distance)


def _widening(clue: Clue, source: str) -> Expand:
    is_back = clue.link in BACKWARDS
    unit = clue.unit
    side: Any = None if clue.link in ("same", "around") else "before" if is_back else "after"
    if unit in MINUTES:
        minutes = (clue.amount or USUAL_AMOUNT[unit]) * MINUTES[unit]
        return Expand("", source, side=side, minutes=round(minutes * (CLOCK_SLACK if side else 1)))
    to: Any = "day" if unit == "week" or (unit in DAY_PARTS and side) else unit
    length = 7 if unit == "week" else 1
    if clue.link == "same":
        return Expand("", source, "day" if to == "all" else to, -(length // 2), length)
    is_that_day = unit in (DAY_PARTS[:2] if is_back else DAY_PARTS[1:3]) and not clue.amount
    is_open = clue.link in ("later", "earlier") and not clue.amount and unit != "week"
    if is_open or is_that_day or to in ("place", "all"):
        return Expand("", source, "day" if to == "stop" else to, side=side)
    nearest, farthest = _distances(clue, length)
    if not side:
        return Expand("", source, to, -farthest, 2 * farthest + 1)
    return Expand("", source, to, -farthest if is_back else nearest, farthest - nearest + 1)


def widening(clue: Clue, source: str) -> Expand:
    """A clue's link and unit, as the step that widens its photos.

    A link that does not move in time counts as "same".
    """
    moves = clue.link in (*BACKWARDS, "after", "following", "later", "around")
    return _named(_widening(clue if moves else replace(clue, link="same"), source))


def with_pairs_joined(clues: list[Clue], meaning: Meaning) -> list[Clue]:
    """ "Who was both at the picnic and at the rink" has two clues to one person."""
    if len(clues) < 2 or not (clues[0].text and clues[1].text) or clues[1].conditions:
        return clues
    first, second, *rest = clues
    is_said = meaning.about == "person" or WHICH_WAS_BOTH.search(meaning.question)
    is_one = first.link == second.link != "like" and not re.search(PEOPLE, second.text)
    return [replace(first, also=second.text), *rest] if is_said and is_one else clues


def asks_who_it_is(meaning: Meaning) -> bool:
    """Rather than who was with them."""
    is_bare = meaning.look == Look() and meaning.extreme == "none"
    return is_bare and meaning.about == "person" and meaning.asks == "fact"


def search_for(look: Look, within: str | None, examples: str | None = None) -> Search:
    text, *alternatives = look.options or ("",)
    name = slug(text) if text else "similar" if examples else "remaining"
    return Search(
        name, text, within, tuple(alternatives), look.also, look.without, look.unlike, examples
    )


def _name_in(demand: Demand) -> str:
    match demand:
        case InPlace(name) | InSet(name) | WithPeople((name,)):
            return name
        case Period(dates=(), season=None, hours=()) if demand.weekdays:
            return listed([f"{calendar.day_name[day]}s" for day in demand.weekdays])
        case Condition():
            return demand.heading()
    return ""


class Compiler(StepList):
    """`pointed_at` is the set that "that" means. `seed` varies what is picked at random."""

    def __init__(self, taken: Collection[str], seed: int) -> None:
        super().__init__(taken)
        self.pointed_at = ""
        self._seed = seed

    def or_all(self, name: str | None) -> str:
        """That set, or for None one of every photo."""
        return name or self.add(Filter("all_photos"))

    def source(self, clue: Clue, scope: str | None = None) -> str:
        """The photos that show the clue."""
        pointed = self.pointed_at if clue.points_back else None
        within = narrow(self, pointed or scope, clue.conditions)
        if not clue.text or (pointed and not clue.conditions):
            return self.or_all(within)
        if clue.link in OF_ALL_SIGHTINGS:
            return self.add(Search(slug(clue.text), clue.text, within, unlike=clue.unlike))
        of: Any = clue.link if clue.link in ("person", "thing") else "moment"
        name = slug(clue.text if of == "moment" else thing_named(clue.text))
        return self.add(Anchor(name, clue.text, clue.unlike, within, of, clue.also))

    def _in_order(self, source: str, order: str, by: Level) -> str:
        name = f"{order if order in ('first', 'last') else 'that'}_{by}"
        return self.add(Pick(name, source, POSITIONS.get(order, 1), by))

    def occasion(self, clue: Clue, order: str = "none", scope: str | None = None) -> str:
        source = self.source(clue, scope)
        if clue.link == "dayof":
            if clue.text or clue.points_back:
                source = self.add(widening(replace(clue, unit="trip"), source))
            return self._in_order(source, order, "day")
        if clue.link == "nth":
            source = self._in_order(source, order, level_of(clue.unit))
        return self.add(widening(clue, source))

    def _between(self, first: Clue, second: Clue) -> str:
        by: Any = "day" if first.unit == "day" or first.link == "span" else "photo"
        ends = self.source(first), self.source(second)
        return self.add(Between("in_between", *ends, by, inclusive=first.link == "span"))

    def scope(self, meaning: Meaning, within: str | None) -> str | None:
        """The photos that its clues and conditions leave."""
        ends = [clue for clue in meaning.clues if clue.link in ENDS][:2]
        if len(ends) == 2:
            within = self.both(within, self._between(*ends))
        has_hours = any(isinstance(c, Period) and c.hours for c in meaning.conditions)
        # Of two clues to one occasion, the one that is counted from, or else the fuller, finds
        # it. The other must be seen there.
        found: dict[str, str] = {}
        for clue in sorted(
            meaning.clues,
            key=lambda other: (other.link not in SHIFTS, -len(other.text) * (other.link == "same")),
        ):
            if clue.link not in (*REFERENTS, *RULED_OUT) and not (len(ends) == 2 and clue in ends):
                unit = "day" if has_hours and clue.unit in DAY_PARTS else clue.unit
                is_plain = clue.link == "same" and clue.text and not clue.points_back
                scope = found.get(unit) if is_plain else None
                occasion = self.occasion(replace(clue, unit=unit), meaning.order, scope)
                within = self.both(within, occasion)
                found |= {unit: occasion} if is_plain or clue.link in SHIFTS else {}
        stills = [Medium("photo")] if meaning.wants_stills else []
        return narrow(self, within, [*meaning.conditions, *stills], meaning.has_or)

    def wanted(self, meaning: Meaning, scope: str | None) -> str | None:
        """Those of the scope that show what it asks for."""
        examples = None
        clues = [clue for clue in meaning.clues if clue.link in REFERENTS]
        clues = with_pairs_joined(clues, meaning)
        if (
            len(clues) == 1
            and clues[0].link == "person"
            and clues[0].text
            and not scope
            and asks_who_it_is(meaning)
        ):
            return self.source(clues[0])
        for clue in clues:
            if clue.link == "like":
                examples = self.source(clue)
            elif clue.text or clue.points_back:
                kind: Any = clue.link
                same = Same(f"same_{kind}", self.source(clue), scope, kind)
                scope = self.add(replace(same, with_source=not clue.points_back))
            else:
                scope = self.both(scope, self.source(clue))
        if examples or meaning.look != Look():
            return self.add(search_for(meaning.look.with_subject, scope, examples))
        return scope

    def remaining(self, meaning: Meaning, photos: str | None) -> str | None:
        """Those that it does not rule out."""
        unwanted = [self.occasion(clue) for clue in meaning.clues if clue.link in RULED_OUT]
        unwanted += filter(
            None, (narrow(self, None, demands, has_or=True) for demands in meaning.excluded)
        )
        for name in unwanted:
            photos = self.add(Combine("the_rest", "difference", self.or_all(photos), name))
        if meaning.recurs == "none":
            return photos
        across: Any = meaning.recurs
        last = self.steps[-1] if self.steps else None
        is_plain = meaning.look == Look(meaning.look.options[:1]) and not unwanted
        thing, scope = (
            (last.text, last.within) if is_plain and isinstance(last, Search) else ("", None)
        )
        photos = self.or_all(photos)
        return self.add(Match("seen_again", photos, photos, across, thing, scope))

    def picked(self, meaning: Meaning, photos: str | None) -> str | None:
        """By order, then by quality or chance: "the best 20 of my last trip" has both."""
        if not meaning.picks:
            return photos
        photos = self.or_all(photos)
        order, pick = meaning.order, meaning.pick
        each: Any = meaning.each if meaning.each != "none" and meaning.asks == "photos" else None
        by: Any = "length" if order in LENGTHS else meaning.by
        if pick == "none" and order == "none":
            pick = "best"
        if order != "none" and not any(clue.link in ("nth", "dayof") for clue in meaning.clues):
            name = f"the_{order}" if order in ("first", "last", *LENGTHS) else "picked"
            n = (POSITIONS | LENGTHS)[order]
            if pick == "none":
                return self.add(Pick(name, photos, n, by, meaning.count or 1, each))
            if by != "photo":
                photos = self.add(Pick(name, photos, n, by))
        if pick == "none":
            return photos
        if pick == "random":
            return self.add(Sample("at_random", photos, meaning.count or 1, self._seed, each))
        usual = 1 if each or pick == "best_one" else USUAL_HANDFUL
        return self.add(Best("the_best", photos, meaning.count or usual, each))

    def finished(self, meaning: Meaning, photos: str | None) -> Plan:
        """The plan, with the step that answers in words."""
        answer = self.or_all(photos)
        if told := fact_step(meaning, answer):
            answer = self.add(told)
        if all(step.name != answer for step in self.steps):  # The question only names a set.
            answer = self.add(Filter("photos", answer))
        return Plan(tuple(self.steps), answer)

    def _comparison(self, meaning: Meaning, within: str | None) -> Plan:
        scope = self.scope(meaning, within)
        by: Any = COMPARED_BY.get(meaning.about, "gap")
        if by == "size":
            scope = self.wanted(meaning, scope)
        names, titles = [], []
        for end in meaning.compared:
            narrowed = narrow(self, scope, end.conditions)
            kind = Search if by == "size" else Anchor
            found = kind(slug(end.text), end.text, within=narrowed)
            names.append(self.add(found) if end.text else self.or_all(narrowed))
            named = filter(None, map(_name_in, end.conditions))
            titles.append(quoted(end.text) or next(named, "that date"))
        answer = self.add(Compare(NAME, names[0], names[1], by, tuple(titles)))
        return Plan(tuple(self.steps), answer)

    def plan(self, meaning: Meaning, within: str | None = None) -> Plan:
        if meaning.compared:
            return self._comparison(meaning, within)
        photos = self.wanted(meaning, self.scope(meaning, within))
        return self.finished(meaning, self.picked(meaning, self.remaining(meaning, photos)))
