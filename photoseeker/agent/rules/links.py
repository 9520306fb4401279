"""The phrases that tie photos to an event: "the day after…", "same stop as…", "…, that trip"."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from photoseeker.agent.rules import vocabulary as v
from photoseeker.agent.rules.lifting import TOKEN
from photoseeker.agent.rules.phrases import FILLER, PHOTO, tokens_in, visual
from photoseeker.search.steps import Extent

Side = Literal["before", "after"]
UNIT, ORDINAL = v.either(v.UNITS), v.either(v.ORDINALS)
MEASURE = v.either({*v.UNITS, *v.DAYS_IN} - {"time", "date", "place"})
# Units that are rarely the subject of a photo, unlike "the city" or "a building site".
EVENT = v.either(word for word, unit in v.UNITS.items() if unit != "place" and word != "site")
COUNT = rf"(?:\d{{1,3}}|{v.either({*v.NUMBERS, *v.VAGUE_NUMBERS})})"
DIRECTION = v.either((v.EARLIER | v.LATER) - {"next", "previous", "subsequent"})
ROUGHLY = (
    r"(?:(?:exactly|precisely|just|right|about|around|roughly|only|immediately|straight|"
    r"shortly|soon) )?"
)
LEAD = r"(?:(?:from|on|at|during|in|of|for) )?"
CONNECTOR = (
    r"(?:as when|as where|as|of|with|when|where|on which|in which|during which|that|which|"
    r"featuring|including|containing|we|i|he|she|they|there|an?|the|my|our|it)\b"
)
VENUE, OCCASION = v.either(v.VENUES), v.either(v.OCCASIONS)
DESCRIBING = rf"(?:(?!{v.either(FILLER - v.ALSO_NOUNS)} )[\w'’\-]+ )"
NOT_OF_PHOTOS = "".join(f"(?<!{word} )" for word in sorted({*v.PHOTO_WORDS, "ones", "anything"}))
SECOND_SUBJECT = re.compile(
    r"(?<=\w) (?=(?:i|we) \w|there (?:was|were) |(?:what|which|show|find|can you|do i) )"
)


@dataclass(frozen=True)
class Link:
    """With no `clues`, it points back at something said elsewhere."""

    unit: Extent = "day"
    clues: tuple[str, ...] = ()
    unlike: str = ""
    shift: int = 0
    span: int = 1
    side: Side | None = None
    is_between: bool = False
    ordinal: int = 0
    may_point_back: bool = False
    # The words might only describe the picture, as in "a boat near the pier".
    may_be_literal: bool = False
    is_vague: bool = False
    # "One day we saw…" opens a story; a later link says which event counts.
    sets_scene: bool = False
    # "the first trip that I saw it on" is about the wanted photos themselves.
    has_pronoun: bool = False


@dataclass(frozen=True)
class Found:
    before: str
    link: Link
    after: str = ""


def says_something(text: str) -> bool:
    return bool(visual(text) or tokens_in(text))


def _side(word: str) -> Side:
    return "before" if word in v.EARLIER else "after"


def _offset(found: re.Match[str]) -> Link:
    count, word = found["count"] or "the", found["unit"]
    sign = -1 if _side(found["way"]) == "before" else 1
    unit: Extent = "day" if word in v.DAYS_IN else v.UNITS[word]
    length = v.DAYS_IN.get(word, 1)
    if unit in (("afternoon", "evening") if sign > 0 else ("morning", "afternoon")):
        return Link("day", side=_side(found["way"]), may_point_back=True)
    unit = "day" if unit in ("morning", "afternoon", "evening", "night") else unit
    is_stretch = count in v.VAGUE_NUMBERS or (count == "the" and (found["plural"] or length > 1))
    number = 1 if count in v.VAGUE_NUMBERS else v.NUMBERS.get(count) or int(count)
    if is_stretch or found["within"]:
        span = number * length if length > 1 or (found["within"] and not is_stretch) else 4
        return Link(unit, shift=1 if sign > 0 else -span, span=span, may_point_back=True)
    slack = int(bool(re.search("about|around|roughly|couple", found[0])))
    shift = sign * number * length
    return Link(unit, shift=shift - slack, span=1 + 2 * slack, may_point_back=True)


def _next(found: re.Match[str]) -> Link:
    unit = v.UNITS[found["unit"]]
    unit = "day" if unit in ("morning", "afternoon", "evening", "night") else unit
    unit = "trip" if found["unit"] == "time" else unit
    is_back = found["way"] in v.EARLIER | {"last"}
    if found["unit"] == "week":
        return Link("day", shift=-7 if is_back else 1, span=7)
    return Link(unit, shift=-1 if is_back else 1)


def _same(found: re.Match[str]) -> Link:
    points_back = bool(re.search(r"\b(?:that|same|this)\b", found[0]))
    if found["unit"] == "week":
        return Link("day", shift=-3, span=7, may_point_back=points_back)
    return Link(
        v.UNITS[found["unit"]], may_point_back=points_back, is_vague=found["unit"] == "time"
    )


def _within(found: re.Match[str]) -> Link:
    days = (
        v.NUMBERS.get(found["count"]) or int(re.sub(r"\D", "", found["count"]) or 3)
    ) * v.DAYS_IN.get(found["unit"], 1)
    return Link("day", shift=-days, span=2 * days + 1)


def _that_day_side(found: re.Match[str]) -> Link:
    unit = v.UNITS[found["unit"]]
    return Link(unit if unit in ("stop", "trip", "year") else "day", side=_side(found["way"]))


# What follows each pattern: its clue ("clue"), the clue only after the named group `to`
# ("maybe"), or more of the sentence ("rest"). The earliest match wins, then the first listed.
Rule = tuple[str, Callable[[re.Match[str]], Link], Literal["clue", "maybe", "rest"]]
RULES: tuple[Rule, ...] = (
    (
        rf"{LEAD}(?:(?:the|any of the|all the) )?(?P<days>days? )?(?:in )?between(?=.* and )",
        lambda m: Link("day" if m["days"] else "stop", is_between=True),
        "clue",
    ),
    (
        r"(?:(?:on |from )?(?:the )?(?P<days>days?) )?in[ \-]between|between (?:them|"
        r"those|the two)",
        lambda m: Link("day" if m["days"] else "stop", is_between=True),
        "rest",
    ),
    (
        rf"within (?P<count>{COUNT}) (?P<unit>day|week)s? of",
        _within,
        "clue",
    ),
    (
        r"(?P<way>earlier|later)(?: on)? (?:on |in |during )?(?:that|the|this)(?: very)?(?: "
        rf"same)? (?P<unit>{UNIT})"
        r"(?P<to>,? (?:than|as|after|before|of)\b)?",
        _that_day_side,
        "maybe",
    ),
    (
        rf"{LEAD}(?:the |our |my )?(?:very )?(?P<way>next|following|previous|preceding|prior|"
        r"subsequent|"
        rf"(?:first|last)(?= {UNIT} (?:\w+ \w+ )?(?:after|before|following|since)))"
        rf" (?P<unit>{UNIT})(?P<to>(?: (?:i|we) \w+(?: on| out)?)? (?:after|before|following|"
        r"since)\b| (?:to|from)\b)?",
        _next,
        "maybe",
    ),
    (
        rf"{LEAD}(?P<within>within |in the )?{ROUGHLY}(?:(?P<count>{COUNT}) )?(?:full |whole |"
        rf"very )?(?P<unit>{MEASURE})(?P<plural>s)? "
        r"(?:to the day |(?:that|which) (?:came|was) |(?:i|we) (?:took|went on|did|made) "
        rf")?{ROUGHLY}(?P<way>{DIRECTION})(?P<to> than)?",
        _offset,
        "clue",
    ),
    (
        rf"{LEAD}(?:the |our |my )?(?P<n>{ORDINAL}) (?:ever )?(?P<unit>{UNIT})",
        lambda m: Link(v.UNITS[m["unit"]], ordinal=v.ORDINALS[m["n"]]),
        "clue",
    ),
    (
        rf"{LEAD}(?:(?:the|that|this) )?(?:very |exact )?same (?P<unit>{UNIT})(?:'s)?",
        _same,
        "clue",
    ),
    (
        rf"(?:on |during )?one (?:of (?:the|our|my) )?(?P<unit>{EVENT})s?",
        lambda m: Link(
            "day"
            if m["unit"] in ("night", "morning", "evening", "afternoon")
            else v.UNITS[m["unit"]],
            sets_scene=True,
        ),
        "clue",
    ),
    (
        rf"{LEAD}(?:the|that) (?:{DESCRIBING}{{1,2}}(?=(?:{EVENT}) (?:when|where|with|that|which) )"
        rf"|(?=(?:{UNIT}) (?:when|where|with) ))(?P<unit>{UNIT})",
        _same,
        "clue",
    ),
    (
        rf"{LEAD}(?:(?:the|our|my|whichever|whatever|any)(?= (?:very |particular |whole "
        rf")?{EVENT})|that|this) "
        rf"(?:very |particular |whole )?(?P<unit>{UNIT})"
        rf"(?='s|$| (?:{CONNECTOR}|{TOKEN}|to|at|by|along|around|up|"
        rf"in|{v.either(FILLER)}\b))(?:'s)?",
        _same,
        "clue",
    ),
    (
        (
            r"(?:from|on|during) the (?P<unit>day|morning|afternoon|evening|trip|outing|"
            r"holiday)(?= \w)"
        ),
        _same,
        "clue",
    ),
    (
        rf"(?:^|(?:from|on|during) )(?P<unit>{EVENT})(?= (?:of|with|when|where|that|we|"
        r"i|he|she)\b)",
        _same,
        "clue",
    ),
    (
        r"(?:near|close to|not far from|around|by) (?:where|the (?:spot|place))|nearby|close by",
        lambda m: Link("place"),
        "clue",
    ),
    (r"(?:near|close to)(?= (?:the|that) )", lambda m: Link("place", may_be_literal=True), "clue"),
    (
        rf"(?:(?:from|at) |{NOT_OF_PHOTOS})where(?:ver)?(?= (?:i|we|he|she|the|there|that) )",
        lambda m: Link("stop"),
        "clue",
    ),
    (
        r"(?:(?:from|around) )?(?:when|while)(?= (?:i|we|he|she|the|there|that|it) )",
        lambda m: Link("day", is_vague=True),
        "clue",
    ),
    (
        rf"{ROUGHLY}(?<!am )(?<!are )(?P<way>before|after|prior to)(?! (?:dark|sunset|sunrise|"
        r"rain|the rain|and after))",
        lambda m: Link("day", side=_side(m["way"]), is_vague=m[0] == m["way"]),
        "clue",
    ),
    (
        r"(?P<way>afterwards?|later(?: on)?|earlier(?: on)?)",
        lambda m: Link("day", side=_side(m["way"].split()[0])),
        "rest",
    ),
    (
        (
            r"(?<!is )(?<!are )(?<!were )(?<!was )(?<!hi )there(?! (?:is|are|was|were|any|should|"
            r"must|might)\b)"
        ),
        lambda m: Link("stop"),
        "rest",
    ),
)

# Here the clue is part of the match: "the shrine with the rabbits", "the cream puff day".
ENCLOSING: tuple[tuple[str, Callable[[re.Match[str]], Link]], ...] = (
    (
        r"(?:^|(?:at|from|in|inside|around|on|of) )(?:the|that|this) "
        rf"(?P<clue>{DESCRIBING}{{0,3}}(?:{VENUE}|{OCCASION}) "
        r"(?:with|where|that|which|whose|featuring) (?P<detail>.+))",
        lambda m: Link("stop", may_be_literal=not re.match("at|from", m[0])),
    ),
    (
        r"(?:^|(?:from|on|during|at|of|in|for) )(?:(?:the|that|our|my) "
        rf")?(?P<clue>{DESCRIBING}{{1,6}}?(?:and {DESCRIBING}{{1,4}}?)?)(?P<unit>{EVENT})"
        rf"(?<!time)(?<!bus stop)(?<!rainy day)(?<!sunny day)(?<!birthday)(?=$| {PHOTO}\b| "
        rf"{v.either(FILLER - {'with', 'of', 'in', 'at', 'on'})}\b| {TOKEN}|(?<=day) |(?<=trip) )",
        lambda m: Link(
            v.UNITS[m["unit"]],
            may_be_literal=not re.search(rf"\b(?:the|that|our|my) |{TOKEN}", m[0])
            and m["unit"] not in ("day", "trip", "stop"),
        ),
    ),
    (
        r"(?:(?:from|during) (?:the|that|our|my|\w+'s) "
        rf"(?P<clue>{DESCRIBING}{{0,4}}(?:{OCCASION}|{VENUE}))"
        rf"|at (?:the|that) (?P<other>{DESCRIBING}{{1,4}}(?:{VENUE}|{OCCASION})))(?=$| "
        rf"{v.either(FILLER)}\b| {TOKEN})",
        lambda m: Link("stop", may_be_literal=True),
    ),
)


def split_clue(text: str) -> tuple[str, str]:
    """The clue ends where a new subject begins: "…we saw the piper | we visited a ship"."""
    for found in SECOND_SUBJECT.finditer(text):
        clue, rest = text[: found.start()], text[found.end() :]
        is_relative = re.search(r"\b(?:where|when|that|which|as|while)$", clue)
        if says_something(clue) and not is_relative and (visual(rest) or rest.startswith("what")):
            return clue, rest
    return text, ""


def _pair(text: str) -> tuple[str, ...]:
    """Two clues divide at the "and" that begins a new noun phrase."""
    text = re.sub(r"\b(?:as well as|plus|and also|but also|and then)\b", "and", text)
    joints = [
        found for found in re.finditer(" and ", text) if says_something(text[: found.start()])
    ]
    strong = [
        j for j in joints if re.match(r"(?:the|an?|that|when|we|i|my|our)\b", text[j.end() :])
    ]
    if not (joints := strong or joints) or not says_something(text[joints[0].end() :]):
        return (text,)
    return text[: joints[0].start()], text[joints[0].end() :]


def _bare(clue: str) -> str:
    """Drops a repeated unit: "the outing after | the one with the lantern"."""
    repeated = (
        rf"^\W*(?:\w+ )?(?:the|that|our|my) (?:one|{UNIT}) (?={CONNECTOR}|{TOKEN})| (?:day|trip|"
        r"outing)\W*$"
    )
    return re.sub(repeated, "", clue).strip()


def with_clue(link: Link, text: str) -> Link:
    is_wide = link.unit in ("trip", "year") and not link.shift
    has_two = link.is_between or is_wide or re.search(r"\bboth\b", text)
    if link.is_between and re.search(r"\bdays?\b", text):
        link = replace(link, unit="day")
    clues = _pair(text) if has_two else (text,)
    link = replace(link, has_pronoun=bool(re.search(r"\b(?:it|one|them|any)\b", text)))
    return replace(link, clues=tuple(_bare(clue) for clue in clues if says_something(clue)))


def _from_rule(text: str, found: re.Match[str], rule: Rule) -> Found | None:
    link, before, after = rule[1](found), text[: found.start()], text[found.end() :]
    is_closed = found.groupdict().get("way") in (
        "later",
        "earlier",
        "afterwards",
        "after that",
        "prior",
    )
    has_to = found.groupdict().get("to")
    if rule[2] == "rest" or ((rule[2] == "maybe" or is_closed) and not has_to):
        if rule[2] == "maybe" and re.match(r" (?:we|i) ", after) and " the day" in found[0]:
            return Found(before, with_clue(link, after))
        return Found(before, link, after)
    if found[0].endswith("'s") and visual(after):  # "that day's waterfalls"
        return Found(before, link, after)
    if link.may_point_back and re.match(r" ?(?:that|this|it)(?:$| (?:we|i|there) )", after):
        return Found(before, link, after)
    if link.may_point_back and re.match(r" (?:as|of|with|when|where|that|which|the)\b", after):
        link = replace(link, may_point_back=False)
    clue, rest = split_clue(after)
    link = with_clue(link, clue)
    if link.is_between and (
        len(link.clues) < 2 or (re.match(r" (?:an?|two) ", after) and "day" not in found[0])
    ):
        return None
    return Found(before, link, rest)


def _from_enclosing(text: str, found: re.Match[str], link: Link) -> Found | None:
    clue, rest = split_clue(found["clue"] or found["other"])
    before, after = text[: found.start()], rest + text[found.end() :]
    is_subject = not says_something(before + after) and not re.search(
        r"\b(?:from|during|at|on) ", found[0][:7]
    )
    if (detail := found.groupdict().get("detail")) and not visual(split_clue(detail)[0]):
        return None
    if not says_something(clue) or (is_subject and not found.groupdict().get("unit")):
        return None
    is_occasion = re.search(rf"\b{OCCASION}$", clue) and not says_something(before)
    return Found(
        before,
        with_clue(replace(link, may_be_literal=link.may_be_literal and not is_occasion), clue),
        after,
    )


def find_link(text: str) -> Found | None:
    candidates: list[tuple[int, int, Found]] = []
    for rank, rule in enumerate(RULES):
        for found in re.finditer(rf"(?<![\w'\-])(?:{rule[0]})(?![\w\-])", text):
            if result := _from_rule(text, found, rule):
                candidates.append((found.start(), rank, result))
                break
    # "…at the beach | on the day we saw X" has its link in the second half.
    first = min(
        (
            start
            for start, _, found in candidates
            if found.link.clues and not found.link.is_vague and found.link.unit != "stop"
        ),
        default=None,
    )
    for rank, (pattern, read) in enumerate(ENCLOSING, len(RULES)):
        for found in re.finditer(rf"(?<![\w'\-])(?:{pattern})", text):
            has_direction = re.match(rf" {DIRECTION}\b", text[found.end() :]) or re.search(
                rf"\b(?:{ORDINAL}|next|previous|following|{COUNT}) $", found["clue"] or ""
            )
            if (
                first is None
                and not has_direction
                and (result := _from_enclosing(text, found, read(found)))
            ):
                candidates.append((found.start(), rank, result))
                break
    return min(candidates, key=lambda entry: entry[:2])[2] if candidates else None
