"""People in a question: by name, "me", by age, with nobody else, or by a clue."""

import re
from collections.abc import Callable, Iterator, Mapping

from photoseeker.agent.reading.ages import LIFE_STAGES, at_age
from photoseeker.agent.reading.dates.date_reader import COUNT, Conditions
from photoseeker.agent.reading.stand_ins import UNKNOWN_ME
from photoseeker.agent.rules import vocabulary as v
from photoseeker.errors import PhotoSeekerError
from photoseeker.library.user.records import Profile

Rule = tuple[str, Callable[[re.Match[str]], Conditions]]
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


def person_rules(
    known: Mapping[str, Profile] | None, is_meant: Callable[[str], bool]
) -> Iterator[Rule]:
    """`known` goes by lower-case name. `is_meant` tells Will from "will"."""
    people = known or {}

    def unknown_me(found: re.Match[str]) -> Conditions:
        raise PhotoSeekerError(UNKNOWN_ME)

    def named(found: re.Match[str]) -> Conditions:
        profile = people[found["name"] if found["name"] in people else "me"]
        told = f"{found['rough'] or ''}{found['years'] or found['stage'] or ''}"
        age = {"dates": (span,)} if (span := at_age(profile, told)) else {}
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
