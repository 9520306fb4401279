"""The dates at which a person was a given age."""

from datetime import date, timedelta

from photoseeker.agent.reading.lexicon import first_of, number_in
from photoseeker.errors import PhotoSeekerError
from photoseeker.library.user.records import Profile
from photoseeker.search.when import DateRange

YEAR_DAYS, ROUGHLY_YEARS = 365.25, 0.5
LIFE_STAGES = {
    "newborn": (0, 0.25),
    "baby": (0, 1.5),
    "toddler": (1, 4),
    "child": (2, 13),
    "teenager": (13, 20),
}
OLDEST = 130


def _ages(text: str) -> tuple[float, float] | None:
    if (word := first_of("ages", text)) in LIFE_STAGES:
        return LIFE_STAGES[word]
    if (number := number_in(text)) is None or number > OLDEST:
        return None
    slack = ROUGHLY_YEARS * (word == "about")
    special = {"months": ((number - 1) / 12, (number + 2) / 12), "under": (0.0, number)}
    return special.get(word, (number - slack, number + 1 + slack))


def at_age(profile: Profile, text: str) -> DateRange | None:
    """None if the text is no age."""
    if not (ages := _ages(text)):
        return None
    if not profile.birthday:
        who = profile.name or "yourself"
        raise PhotoSeekerError(f"To search by age, first give a birthday for {who} under People.")
    born = date.fromisoformat(profile.birthday)
    start, end = (born + timedelta(days=round(age * YEAR_DAYS)) for age in ages)
    return DateRange(start.isoformat(), (end - timedelta(days=1)).isoformat())
