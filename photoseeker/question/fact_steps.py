"""The step that answers a question in words."""

import re
from typing import Any, get_args

from photoseeker.question.meaning import Meaning
from photoseeker.search.facts.examining import Sought
from photoseeker.search.steps import Examine, Reckon

AGGREGATES = {
    "country": "countries",
    "region": "regions",
    "town": "towns",
    "person": "people",
    "company": "people",
    "camera": "cameras",
    "weekday": "weekdays",
    "kinds": "kinds",
    "summary": "summary",
    "versus": "photos",
    "month": "months",
    "year": "years",
    "time": "hours",
    "duration": "duration",
    "gap": "ago",
    "sooner": "dates",
    "whether": "whether",
    "trip": "trips",
}
COUNTED = {"photo": "photos", "stop": "times", "day": "days", "trip": "trips"}
NAME = "answer"


def usual_aggregate(answer_type: str, counted: str) -> Any:
    return {"when": "dates", "where": "places", "count": COUNTED.get(counted, "photos")}.get(
        answer_type
    )


def _definite(meaning: Meaning) -> str:
    """ "The geyser" is one thing, and "a geyser" or "geysers" any number."""
    if len(meaning.look.options) != 1 or meaning.order != "none":
        return ""
    subject = meaning.look.options[0]
    is_one = re.search(rf"(?i)\b(?:the|that) {re.escape(subject)}", meaning.question)
    return subject if is_one else ""


def fact_step(meaning: Meaning, source: str) -> Reckon | Examine | None:
    """None when photos are wanted, or when no photo can tell."""
    about: Any = meaning.about
    extreme: Any = meaning.extreme if meaning.extreme != "none" else None
    subject = next(iter(meaning.look.options), "")
    each: Any = meaning.each
    if meaning.asks == "photos" or about in ("beyond", "identify"):
        return None
    if about == "kinds":
        return Reckon(NAME, source, "kinds", subject=subject)
    if meaning.asks == "count" and each != "none":
        return Reckon(NAME, source, "photos", each=each)
    what: Any = ("days" if extreme else "dates") if about == "day" else AGGREGATES.get(about)
    if about not in get_args(Sought):
        what = what or usual_aggregate(meaning.asks, meaning.by)
    if what:
        the_one = _definite(meaning) if what in ("dates", "places", "hours") else ""
        return Reckon(NAME, source, what, extreme if about != "none" else None, the_one)
    return Examine(NAME, source, meaning.question, "kind" if about == "none" else about, subject)
