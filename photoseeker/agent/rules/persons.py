"""People in a question: by name, "me", by age, with nobody else, or by a clue."""

import re
from collections.abc import Callable, Iterator, Mapping
from datetime import date, timedelta

from photoseeker.agent.rules import vocabulary as v
from photoseeker.agent.rules.dates import COUNT, Conditions
from photoseeker.errors import PhotoSeekerError
from photoseeker.library.user.records import Profile
from photoseeker.search.steps import DateRange

Rule = tuple[str, Callable[[re.Match[str]], Conditions]]
YEAR_DAYS, ROUGHLY_YEARS = 365.25, 0.5
LIFE_STAGES = {"newborn": (0, 0.25), "baby": (0, 1.5), "toddler": (1, 4), "teenager": (13, 20)}
AGE = (
    r",? (?:(?:at(?: the age of| age)?|aged?|when (?:he|she|they|i) (?:was|were)|as an?) "
    rf"(?P<rough>about |around |roughly )?(?P<years>{COUNT})(?<! a)(?<! an)(?<! the)"
    r"(?:[ \-]years?[ \-]old)?(?![ :.]?(?:[ap]\.?m|o'?clock|\d|of\b))(?= ?(?:$|[,.?!]|"
    rf"{v.either(v.FUNCTION_WORDS)}\b|\w+ing\b))|as an? (?P<stage>{v.either(LIFE_STAGES)}))"
)
ME = (
    r"(?:(?<=\bof )|(?<=\bwith )|(?<=\band )|(?<=\bwithout )|(?<=\bjust )|(?<=\bonly )|"
    r"(?<=\bnot )|^)(?:me|myself)|(?<=\band )i(?= (?:together|at|in|on)\b|$)|me(?= and )"
)
ALONE = (
    r"(?:and |with |but )?(?:nobody|no[ \-]?one) else|(?<=\d )(?:alone|only(?=$|,)|"
    r"on (?:his|her|their|my) own|by (?:him|her|my)self)|(?<=of )(?:only|just)(?= "
    r"cond\d+(?: and |$))"
)
SOMEONE = v.words("woman man girl boy lady guy person child kid baby friend bride groom")
BY_CLUE = (
    rf"the (?:same )?(?P<who>{v.either(SOMEONE)}) (?:who|that) (?:once |earlier |later )?"
    r"(?P<verb>wore|had|held|carried|rode|played|(?:was|is) \w+ing) (?P<clue>[^,.;?!]+?)"
    r"(?: once| in another \w+)?(?=$|[,.;?!]| (?:from|during|holding|sitting|standing|at the)\b)"
)
PARTICIPLES = {"wore": "wearing", "had": "with", "held": "holding", "carried": "carrying"} | {
    "rode": "riding",
    "played": "playing",
}


def _at_age(profile: Profile, found: re.Match[str]) -> Conditions:
    if not profile.birthday:
        who = profile.name or "yourself"
        raise PhotoSeekerError(f"To search by age, first give a birthday for {who} under People.")
    if found["stage"]:
        ages: tuple[float, float] = LIFE_STAGES[found["stage"]]
    else:
        years = int(found["years"]) if found["years"].isdigit() else v.NUMBERS[found["years"]]
        slack = ROUGHLY_YEARS * bool(found["rough"])
        ages = (years - slack, years + 1 + slack)
    born = date.fromisoformat(profile.birthday)
    start, end = (born + timedelta(days=round(age * YEAR_DAYS)) for age in ages)
    return {"dates": (DateRange(start.isoformat(), (end - timedelta(days=1)).isoformat()),)}


def person_rules(
    known: Mapping[str, Profile] | None, is_meant: Callable[[str], bool]
) -> Iterator[Rule]:
    """`known` goes by lower-case name. `is_meant` tells Will from "will"."""
    people = known or {}

    def unknown_me(found: re.Match[str]) -> Conditions:
        raise PhotoSeekerError("I do not know which face is yours; mark it under People first.")

    def named(found: re.Match[str]) -> Conditions:
        profile = people[found["name"] if found["name"] in people else "me"]
        age = _at_age(profile, found) if found["years"] or found["stage"] else {}
        return {"people": (profile.name or "me",), **age}

    def either(found: re.Match[str]) -> Conditions:
        names = re.split(", or | or |, ", found[0])
        return {"any_of": tuple(people[name].name or name for name in names)}

    def described(found: re.Match[str]) -> Conditions:
        doing = PARTICIPLES.get(found["verb"]) or found["verb"].split()[-1]
        return {"person_in": f"a {found['who']} {doing} {found['clue']}"}

    if names := [name for name in people if name != "me" and is_meant(name)]:
        name = v.either(names)
        anyone = v.either([*names, *["me"] * ("me" in people)])
        yield rf"{anyone}(?:, {anyone})*,? or {anyone}", either
        yield rf"(?<!\ba )(?<!\bthe )(?P<name>{name})(?!'s)(?:{AGE})?", named
    if "me" in people:
        yield rf"(?P<name>{ME})(?:{AGE})?", named
    else:
        yield rf"{v.either(v.PHOTO_WORDS)} (?:of|with) (?:me|myself)(?= ?[.?!]?$)", unknown_me
    if people:
        yield ALONE, lambda found: {"nobody_else": True} if "cond" in found.string else {}
    if known is not None:
        yield BY_CLUE, described
