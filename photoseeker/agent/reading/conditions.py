"""What a question can demand of a photo, apart from its looks."""

import calendar
from dataclasses import dataclass
from datetime import date
from typing import Any, Literal

from photoseeker.search.steps import DateRange, Season


def _both(own: tuple[DateRange, ...], other: tuple[DateRange, ...]) -> tuple[DateRange, ...]:
    """Where two dates can only be meant together: a since and an until, or a year and a month."""
    if len(own) != 1 or len(other) != 1:
        return ()
    for a, b in ((own[0], other[0]), (other[0], own[0])):
        is_open = a.end == date.max.isoformat() and b.start == date.min.isoformat()
        if is_open and a.start <= b.end:
            return (DateRange(a.start, b.end),)
        year = a.start[:4]
        is_year = (a.start, a.end) == (f"{year}-01-01", f"{year}-12-31")
        if is_year and len(b.start) == len("MM-DD") and b.start <= b.end:
            end = "02-28" if b.end == "02-29" and not calendar.isleap(int(year)) else b.end
            return (DateRange(f"{year}-{min(b.start, end)}", f"{year}-{end}"),)
    return ()


@dataclass(frozen=True)
class Period:
    dates: tuple[DateRange, ...] = ()
    season: Season | None = None
    weekdays: tuple[int, ...] = ()
    hours: tuple[float, ...] = ()
    # As it was typed, where some folder or file is called that.
    occasion: str = ""

    def with_(self, other: "Period") -> "Period":
        """Two dates or weekdays are alternatives; a date and a time of day must both hold."""
        return Period(
            _both(self.dates, other.dates) or self.dates + other.dates,
            self.season or other.season,
            self.weekdays + other.weekdays,
            self.hours or other.hours,
            self.occasion or other.occasion,
        )


@dataclass(frozen=True)
class Place:
    name: str
    near_km: int = 0


@dataclass(frozen=True)
class Person:
    name: str


@dataclass(frozen=True)
class Written:
    words: str


@dataclass(frozen=True)
class FileFact:
    """One field of a filter."""

    field: Literal[
        "folder", "keyword", "camera", "file", "min_rating", "favourites", "screenshots", "blurry",
        "duplicates", "nobody_else", "medium", "seconds",
    ]  # fmt: skip
    value: Any


@dataclass(frozen=True)
class InSet:
    """An album, a named event, or a set of the conversation."""

    name: str


@dataclass(frozen=True)
class Named:
    """A pet, thing or spot that the user named, from its example."""

    name: str
    region: tuple[float, ...] = ()
    is_place: bool = False


@dataclass(frozen=True)
class PublicEvent:
    question: str


Condition = Period | Place | Person | Written | FileFact | InSet | Named | PublicEvent
