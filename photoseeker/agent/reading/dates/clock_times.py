"""Times on the clock, as a filter's hours."""

import re

from photoseeker.agent.reading.dates.date_reader import THROUGH, Conditions

CLOCK = r"(?:\d\d?(?:[:.]\d\d)? ?[ap]\.?m\b\.?|\d\d?:\d\d|\d\d? o'?clock|noon|midnight)"


def _hour(text: str, half: str = "") -> float:
    if text in ("noon", "midnight"):
        return 12.0 * (text == "noon")
    hour, minute = (*map(int, re.findall(r"\d+", text)), 0)[:2]
    if found := re.search(r"([ap])\.?m", text) or re.search(r"([ap])\.?m", half):
        hour = hour % 12 + 12 * (found[1] == "p")
    return hour + minute / 60


def _around(found: re.Match[str]) -> Conditions:
    hour = _hour(found[2])
    ends = {"before": (4.0, hour), "after": (hour, 4.0)}
    return {"hours": ends.get(found[1], ((hour - 1) % 24, (hour + 1) % 24))}


def _span(found: re.Match[str]) -> Conditions:
    start, end = _hour(found[1], found[2]), _hour(found[2])
    return {"hours": (_hour(found[1]) if start > end and found[1].isdigit() else start, end)}


CLOCK_RULES = (
    (rf"(?:between |from )?({CLOCK}|\d\d?)(?: and |{THROUGH})({CLOCK})", _span),
    (rf"(before|after|around|at about|about|at) ({CLOCK})", _around),
)
