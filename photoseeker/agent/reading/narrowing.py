"""Typed conditions as steps."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import product
from typing import Any

from photoseeker.agent.reading.conditions import (
    Condition,
    FileFact,
    InSet,
    Named,
    Period,
    Person,
    Place,
    PublicEvent,
    Written,
)
from photoseeker.agent.reading.step_list import StepList, slug
from photoseeker.search.steps import Combine, Expand, Filter, Same, Web

Fields = dict[str, Any]


def _periods(periods: Sequence[Period]) -> list[Fields]:
    """Alternatives. A filter has room for many dates, but one season and one time of day."""
    hours = list(dict.fromkeys(period.hours for period in periods if period.hours))
    weekdays = tuple(day for period in periods for day in period.weekdays)
    days = [period for period in periods if period.dates or period.season]
    # "Summer" and "2019" tagged apart are one period.
    is_one = len(days) == 2 and not all(p.dates for p in days) and not all(p.season for p in days)
    if days and (is_one or not any(period.season for period in days)):
        days = [reduce(Period.with_, days)]
    return [
        vars(replace(period, weekdays=weekdays, hours=span))
        for period, span in product(days or [Period()], hours or [()])
    ]


def _choices(conditions: Sequence[Condition], has_or: bool) -> Iterator[list[Fields]]:
    """Of each list, one entry must hold."""
    people = tuple(c.name for c in conditions if isinstance(c, Person))
    written = [c.words for c in conditions if isinstance(c, Written)]
    facts = {c.field: c.value for c in conditions if isinstance(c, FileFact)}
    alone = {"nobody_else": True} if facts.pop("nobody_else", False) else {}
    if periods := [c for c in conditions if isinstance(c, Period)]:
        yield _periods(periods)
    if places := [c for c in conditions if isinstance(c, Place)]:
        yield [{"place": place.name, "near_km": place.near_km} for place in places]
    if people:
        yield [{"people": own} | alone for own in ([(p,) for p in people] if has_or else [people])]
    if written:
        yield [{"words": words} for words in (written if has_or else [" ".join(written)])]
    for name in facts:
        values = [c.value for c in conditions if isinstance(c, FileFact) and c.field == name]
        yield [
            {name: own}
            for own in ([" ".join(values)] if name == "keyword" and not has_or else values)
        ]


def _filter(within: str | None, fields: Fields) -> Filter:
    step = Filter("in_period" if "dates" in fields else "matching", within, **fields)
    if fields.keys() == {"medium"}:
        return replace(step, name=f"{step.medium}s")
    return replace(step, name=f"in_{slug(step.place)}") if step.place else step


def _sought(condition: Condition, steps: StepList) -> str | None:
    """A condition that no filter can test."""
    match condition:
        case InSet(name):
            return name
        case PublicEvent(question):
            return steps.add(Web("looked_up", question))
        case Named(name, is_place=True):
            return steps.add(Expand(f"at_{slug(name)}", name, "place"))
        case Named(name, region):
            others = steps.add(Same("seen_again", name, region=region))
            return steps.add(Combine(slug(f"all_{name}"), "union", name, others))
    return None


def narrow(
    steps: StepList, within: str | None, conditions: Sequence[Condition], has_or: bool = False
) -> str | None:
    """Different kinds must all hold; two dates, places or albums are alternatives."""
    albums = [condition.name for condition in conditions if isinstance(condition, InSet)]
    within = steps.both(within, steps.union(albums)) if albums else within
    for condition in conditions:
        if not isinstance(condition, InSet):
            within = steps.both(within, _sought(condition, steps))
    choices = list(_choices(conditions, has_or))
    if sure := {key: value for own in choices if len(own) == 1 for key, value in own[0].items()}:
        within = steps.add(_filter(within, sure))
    for options in (own for own in choices if len(own) > 1):
        within = steps.either([_filter(within, fields) for fields in options])
    return within
