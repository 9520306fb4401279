"""The phrases that hold a number: an age, a rating, and a video's length."""

from datetime import date, timedelta
from itertools import pairwise

from photoseeker.errors import PhotoSeekerError
from photoseeker.library.user.records import Profile
from photoseeker.question.lexicon import first_of, number_in, spans_of
from photoseeker.search.conditions.condition import Condition
from photoseeker.search.conditions.curation import Favourites, Rating
from photoseeker.search.conditions.file import ENDLESS, Length
from photoseeker.search.dates import DateRange

YEAR_DAYS, ROUGHLY_YEARS = 365.25, 0.5
LIFE_STAGES = {
    "newborn": (0, 0.25),
    "baby": (0, 1.5),
    "toddler": (1, 4),
    "child": (2, 13),
    "teenager": (13, 20),
}
OLDEST = 130
LIKED_RATING, BEST_RATING = 4, 5
SIZES = {"short": (0.0, 15.0), "long": (60.0, ENDLESS)}
ROUGHLY = 0.25


def _ages(text: str) -> tuple[float, float] | None:
    if (word := first_of("ages", text)) in LIFE_STAGES:
        return LIFE_STAGES[word]
    if (number := number_in(text)) is None or number > OLDEST:
        return None
    slack = ROUGHLY_YEARS if word == "about" else 0
    special = {"months": ((number - 1) / 12, (number + 2) / 12), "under": (0.0, number)}
    return special.get(word, (number - slack, number + 1 + slack))


def at_age(profile: Profile, text: str) -> DateRange | None:
    """The dates at which a person was a given age. None if the text is no age."""
    if not (ages := _ages(text)):
        return None
    if not profile.birthday:
        who = profile.name or "yourself"
        raise PhotoSeekerError(f"To search by age, first give a birthday for {who} under People.")
    born = date.fromisoformat(profile.birthday)
    start, end = (born + timedelta(days=round(age * YEAR_DAYS)) for age in ages)
    return DateRange(start.isoformat(), (end - timedelta(days=1)).isoformat())


def read_stars(text: str, around: str) -> tuple[Condition | None, Rating | None]:
    """What must hold, and what must not, since a filter knows only a least rating.

    `around` is the phrase with its neighbours, which may hold its bound.
    """
    stated = number_in(text)
    if first_of("rated", text) == "unrated":
        return None, Rating(1)
    if not stated and not first_of("rated", text):
        return Favourites(True), None
    stars = min(round(stated or LIKED_RATING), BEST_RATING)
    bound = first_of("bounds", around)
    least = Rating(max(1, stars + (bound in ("over", "at most"))))
    if bound in ("under", "at most"):
        return None, least
    is_exact = stated and not bound and stars < BEST_RATING
    return least, Rating(stars + 1) if is_exact else None


def _amounts(text: str) -> list[float]:
    """In seconds, one for each unit. Two numbers may share one: "10 to 20 seconds"."""
    found, start = list[float](), 0
    for unit_start, unit_end in spans_of("seconds", text):
        before = text[start:unit_start].replace(",", ".")
        unit = float(first_of("seconds", text[unit_start:unit_end]))
        cuts = [0, *(at for at, _ in spans_of("through", before)), len(before)]
        numbers = (number_in(before[a:b]) for a, b in pairwise(cuts))
        found += [number * unit for number in numbers if number]
        start = unit_end
    return found


def read_length(text: str) -> Length | None:
    """None unless it says how long."""
    minutes, _, rest = text.partition(":")
    clock = [60 * (number_in(minutes) or 0) + (number_in(rest[:2]) or 0)] if rest else []
    if not (amounts := clock or _amounts(text)):
        return Length(SIZES[size]) if (size := first_of("sizes", text)) else None
    if len(amounts) == 2 and amounts[0] < amounts[1]:
        return Length(tuple(amounts))
    seconds = sum(amounts)
    bound = first_of("bounds", text)
    if bound in ("over", "at least"):
        return Length((seconds, ENDLESS))
    return Length((0, seconds) if bound else (seconds * (1 - ROUGHLY), seconds * (1 + ROUGHLY)))
