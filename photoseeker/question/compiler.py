"""From a question's meaning to its plan."""

import math
import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from photoseeker.question.fact_steps import NAME, fact_step
from photoseeker.question.meaning import DAY_PARTS, Clue, Demand, InSet, Look, Meaning
from photoseeker.question.step_list import StepList, narrow, slug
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
from photoseeker.wording import quoted

MINUTES = {"minute": 1, "hour": 60}
USUAL_AMOUNT = {"minute": 10, "hour": 2, "day": 4}
BACKWARDS = ("before", "preceding", "earlier")
# Nobody remembers to the minute.
CLOCK_SLACK = 1.5
WHICH_WAS_BOTH = re.compile(r"(?i)\b(?:who|that|which|what)\b[^,.?]{0,30}\bboth\b")
COMPANY = re.compile(r"(?i)\bwho(?:'s| \w+){0,4}? (?:with|else|next to|beside|together)\b")
POSITIONS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5} | {
    "last": -1,
    "second_last": -2,
}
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
    is_who = meaning.about == "person" and meaning.asks == "fact"
    return is_bare and is_who and not COMPANY.match(meaning.question)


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
    return ""


class Compiler(StepList):
    """`pointed_at` is the set that "that" means. `seed` varies what is picked at random."""

    def __init__(self, taken: Collection[str], albums: Collection[str], seed: int) -> None:
        super().__init__(taken)
        self.pointed_at = ""
        self.albums = albums
        self._seed = seed

    def everything(self) -> str:
        return self.add(Filter("all_photos"))

    def source(self, clue: Clue, scope: str | None = None) -> str:
        """The photos that show the clue."""
        pointed = self.pointed_at if clue.points_back else None
        within = narrow(self, pointed or scope, clue.conditions)
        if not clue.text or (pointed and not clue.conditions):
            return within or self.everything()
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

    def _scope(self, meaning: Meaning, within: str | None) -> str | None:
        ends = [clue for clue in meaning.clues if clue.link in ENDS][:2]
        if len(ends) == 2:
            within = self.both(within, self._between(*ends))
        has_hours = any(isinstance(c, Period) and c.hours for c in meaning.conditions)
        # Of two clues to one occasion, the fuller finds it, and the other must be seen there.
        found: dict[str, str] = {}
        for clue in sorted(
            meaning.clues, key=lambda other: -len(other.text) * (other.link == "same")
        ):
            if clue.link not in (*REFERENTS, *RULED_OUT) and not (len(ends) == 2 and clue in ends):
                unit = "day" if has_hours and clue.unit in DAY_PARTS else clue.unit
                is_plain = clue.link == "same" and clue.text and not clue.points_back
                scope = found.get(unit) if is_plain else None
                occasion = self.occasion(replace(clue, unit=unit), meaning.order, scope)
                within = self.both(within, occasion)
                found |= {unit: occasion} if is_plain else {}
        stills = [Medium("photo")] if meaning.wants_stills else []
        return narrow(self, within, [*meaning.conditions, *stills], meaning.has_or)

    def _wanted(self, meaning: Meaning, scope: str | None) -> str | None:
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
            return self.add(search_for(meaning.look, scope, examples))
        return scope

    def _picked(self, meaning: Meaning, answer: str) -> str:
        order, count = meaning.order, meaning.count
        if meaning.handful:
            answer = self._picked(replace(meaning, handful="", count=0), answer)
            order = meaning.handful
        if order == "random":
            return self.add(Sample("at_random", answer, count or 1, self._seed))
        if order == "best" or (count and order == "none"):
            return self.add(Best("the_best", answer, count or USUAL_HANDFUL))
        if order == "none" or any(clue.link in ("nth", "dayof") for clue in meaning.clues):
            return answer
        by: Any = meaning.by
        name = f"the_{order}" if order in ("first", "last") else "picked"
        return self.add(Pick(name, answer, POSITIONS[order], by, count or 1))

    def _comparison(self, meaning: Meaning, within: str | None) -> Plan:
        scope = self._scope(meaning, within)
        names, titles = [], []
        for end in meaning.compared:
            narrowed = narrow(self, scope, end.conditions)
            anchor = Anchor(slug(end.text), end.text, within=narrowed)
            names.append(self.add(anchor) if end.text else narrowed or self.everything())
            named = filter(None, map(_name_in, end.conditions))
            titles.append(quoted(end.text) or next(named, "that date"))
        by: Any = "order" if meaning.about == "sooner" else "gap"
        answer = self.add(Compare(NAME, names[0], names[1], by, tuple(titles)))
        return Plan(tuple(self.steps), answer)

    def plan(self, meaning: Meaning, within: str | None = None) -> Plan:
        if meaning.compared:
            return self._comparison(meaning, within)
        scope = self._scope(meaning, within)
        answer = self._wanted(meaning, scope) or self.everything()
        unwanted = [self.occasion(clue) for clue in meaning.clues if clue.link in RULED_OUT]
        unwanted += filter(
            None, (narrow(self, None, demands, has_or=True) for demands in meaning.excluded)
        )
        for name in unwanted:
            answer = self.add(Combine("the_rest", "difference", answer, name))
        if meaning.recurs != "none":
            across: Any = meaning.recurs
            is_plain = meaning.look == Look(meaning.look.options[:1]) and not unwanted
            thing = "".join(meaning.look.options) if is_plain else ""
            answer = self.add(
                Match("seen_again", answer, answer, across, thing, scope if thing else None)
            )
        answer = self._picked(meaning, answer)
        if told := fact_step(meaning, answer):
            answer = self.add(told)
        if all(step.name != answer for step in self.steps):  # The question only names a set.
            answer = self.add(Filter("photos", answer))
        return Plan(tuple(self.steps), answer)
