"""A clue's link and unit, as the step that widens its photos."""

import math
from dataclasses import replace
from typing import Any

from photoseeker.agent.reading.meaning import Clue
from photoseeker.search.steps import Expand

DAY_PARTS = ("morning", "afternoon", "evening", "night")
MINUTES = {"minute": 1, "hour": 60}
USUAL_AMOUNT = {"minute": 10, "hour": 2, "day": 4}
BACKWARDS = ("before", "preceding", "earlier")
# Nobody remembers to the minute.
CLOCK_SLACK = 1.5


def _named(step: Expand) -> Expand:
    if step.shift:
        way = "after" if step.shift > 0 else "before" if step.shift + step.span <= 0 else "around"
        return replace(step, name=f"{step.to}{'s' * (abs(step.shift) > 1 or step.span > 1)}_{way}")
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
    is_back, unit = clue.link in BACKWARDS, clue.unit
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
    """A link that does not move in time counts as "same"."""
    moves = clue.link in (*BACKWARDS, "after", "following", "later", "around")
    return _named(_widening(clue if moves else replace(clue, link="same"), source))
