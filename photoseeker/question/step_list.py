"""A plan under construction, and the filters that a question's demands add to it."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import product
from typing import Any

from photoseeker.question.meaning import Demand, InSet, Named, PublicEvent
from photoseeker.question.subjects import JOINING
from photoseeker.search.conditions.condition import Condition
from photoseeker.search.conditions.file import Keyword
from photoseeker.search.conditions.period import Period
from photoseeker.search.conditions.picture import WithPeople, Written
from photoseeker.search.conditions.place import InPlace
from photoseeker.search.plan import LONGEST_NAME, Step
from photoseeker.search.steps import Combine, Expand, Filter, Same, Web

SMALL_WORDS = frozenset("a an the my our some and or to".split())


def slug(text: str) -> str:
    """A set's name, from the words for what it holds."""
    main = re.split(JOINING, text)[0].strip() or text
    main = re.sub(r"['’]s\b|_\d+$", "", main.lower())
    parts = [word for word in re.findall(r"\w+", main) if word not in SMALL_WORDS]
    if len(parts) > 2 and parts[-1].endswith("ing"):
        parts.pop()
    return "_".join(parts[-2:])[: LONGEST_NAME - 6] or "photos"


class StepList:
    """`taken` are the conversation's set names, which new ones must not replace."""

    def __init__(self, taken: Collection[str]) -> None:
        self.steps: list[Step] = []
        self._taken = set(taken)

    def free_name(self, wanted: str) -> str:
        name = wanted
        number = 1
        while name in self._taken:
            number += 1
            name = f"{wanted}_{number}"
        self._taken.add(name)
        return name

    def add(self, step: Step) -> str:
        name = self.free_name(step.name)
        self.steps.append(replace(step, name=name))
        return name

    def both(self, a: str | None, b: str | None) -> str | None:
        return self.add(Combine("in_both", "intersection", a, b)) if a and b else a or b

    def union(self, names: Iterable[str]) -> str:
        return reduce(lambda a, b: self.add(Combine("either", "union", a, b)), names)

    def either(self, steps: Iterable[Step]) -> str:
        return self.union(map(self.add, steps))


def _periods(periods: Sequence[Period]) -> list[Period]:
    """Alternatives. A filter has room for many dates, but one season and one time of day."""
    hours = list(dict.fromkeys(period.hours for period in periods if period.hours))
    weekdays = tuple(day for period in periods for day in period.weekdays)
    days = [period for period in periods if period.dates or period.season]
    # "Summer" and "2019" tagged apart are one period.
    is_one = len(days) == 2 and not all(p.dates for p in days) and not all(p.season for p in days)
    if days and (is_one or not any(period.season for period in days)):
        days = [reduce(Period.with_, days)]
    return [
        replace(period, weekdays=weekdays, hours=span)
        for period, span in product(days or [Period()], hours or [()])
    ]


def _alternatives(of_one_kind: Sequence[Any], has_or: bool) -> Sequence[Condition]:
    """Of these, one must hold. Without an "or", people, words and tags must all hold."""
    match of_one_kind[0]:
        case Period():
            return _periods(of_one_kind)
        case WithPeople():
            names = tuple(name for condition in of_one_kind for name in condition.people)
            nobody_else = any(condition.nobody_else for condition in of_one_kind)
            groups = [(name,) for name in names] if has_or else [names]
            return [WithPeople(group, nobody_else) for group in groups if group]
        case Written() if not has_or:
            return [Written(" ".join(condition.words for condition in of_one_kind))]
        case Keyword() if not has_or:
            return [Keyword(" ".join(condition.keyword for condition in of_one_kind))]
    return of_one_kind


def _choices(demands: Sequence[Demand], has_or: bool) -> Iterator[Sequence[Condition]]:
    by_kind: dict[type, list[Condition]] = {Period: [], InPlace: [], WithPeople: [], Written: []}
    for demand in demands:
        if isinstance(demand, Condition):
            by_kind.setdefault(type(demand), []).append(demand)
    return (_alternatives(conditions, has_or) for conditions in by_kind.values() if conditions)


def _filter(within: str | None, conditions: Sequence[Condition]) -> Filter:
    step = Filter("matching", within, tuple(conditions))
    if place := step.get(InPlace).place:
        return replace(step, name=f"in_{slug(place)}")
    if step.get(Period).is_in_force:
        return replace(step, name="in_period")
    if step.medium and len(conditions) == 1:
        return replace(step, name=f"{step.medium}s")
    return step


def meeting(
    steps: StepList, within: str | None, choices: Iterable[Sequence[Condition]]
) -> str | None:
    """Adds the filters for the photos that meet one condition of each choice."""
    required: dict[type, Condition] = {}
    others = []
    for options in choices:
        if len(options) == 1 and type(options[0]) not in required:
            required[type(options[0])] = options[0]
        elif options:
            others.append(options)
    if required:
        within = steps.add(_filter(within, list(required.values())))
    for options in others:
        within = steps.either([_filter(within, [option]) for option in options])
    return within


def _sought(demand: Demand, steps: StepList) -> str | None:
    """The set for a demand that no filter can test."""
    match demand:
        case PublicEvent(question):
            return steps.add(Web("looked_up", question))
        case Named(name, is_place=True):
            return steps.add(Expand(f"at_{slug(name)}", name, "place"))
        case Named(name, region):
            others = steps.add(Same("seen_again", name, region=region))
            return steps.add(Combine(slug(f"all_{name}"), "union", name, others))
    return None


def narrow(
    steps: StepList, within: str | None, demands: Sequence[Demand], has_or: bool = False
) -> str | None:
    """What a question demands of its photos, as steps.

    Adds the steps that keep the photos of `within` that meet the demands, and names the last.

    Different kinds must all hold; two dates, places or albums are alternatives.
    """
    if albums := [demand.name for demand in demands if isinstance(demand, InSet)]:
        within = steps.both(within, steps.union(albums))
    for demand in demands:
        within = steps.both(within, _sought(demand, steps))
    return meeting(steps, within, _choices(demands, has_or))
