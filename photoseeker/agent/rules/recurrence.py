"""Questions about one thing seen more than once: "on two different trips", "by day and night"."""

import re
from typing import Literal

from photoseeker.agent.rules import vocabulary as v
from photoseeker.agent.rules.links import UNIT
from photoseeker.search.steps import Level

Across = Literal[Level, "light"]
_UNITS = rf"(?P<unit>{UNIT})(?:e?s)?"
_DARK = r"(?:(?:at|by|in the) )?(?:night(?: ?time)?|after dark|once it (?:was|got) dark|dark)"
PATTERNS: tuple[tuple[str, Across | None], ...] = (
    (
        r"(?:both )?(?:(?:by|in|during) (?:the )?)?day(?:light| ?time)?(?: and|/|,| vs)"
        rf"(?: (?:{v.either(v.FUNCTION_WORDS | v.TELLING_VERBS)}|returned)){{0,6}}? ?{_DARK}",
        "light",
    ),
    (
        r"(?:on |from |in |across |during )?(?:(?:two|2|three|several|multiple) "
        r"(?:different|separate|distinct)|different|separate|more than one|"
        rf"(?:two|2)(?= (?:trips|outings|holidays|vacations|visits|occasions))) {_UNITS}",
        None,
    ),
    (
        rf"on (?:one|an?) {_UNITS},? and (?:\w+ ){{0,5}}?(?:another|a (?:different|later))"
        rf"(?: {UNIT})?",
        None,
    ),
    (r"twice|two times|more than once|(?:\w+ )?(?P<unit>year|month|week|day)s? apart", None),
)
ECHOES = r"\b(?:same(?! (?:day|trip|stop)))\b"


def take_recurrence(text: str) -> tuple[str, Across | None]:
    across: Across | None = None
    for pattern, kind in PATTERNS:
        if found := re.search(rf"\b(?:{pattern})\b", text):
            unit = v.UNITS.get(found.groupdict().get("unit") or "day", "day")
            across = across or kind or ("trip" if unit in ("trip", "year", "month") else "day")
            text = re.sub(rf"\b(?:{pattern})\b", " ", text)
    return " ".join((re.sub(ECHOES, " ", text) if across else text).split()), across
