"""Questions that lean on the last answer: "only the outdoor ones", "and the day after?"."""

import re
from dataclasses import replace
from typing import Literal

from photoseeker.agent.reading.given import Look, Previous
from photoseeker.agent.rules import vocabulary as v
from photoseeker.agent.rules.building import Builder
from photoseeker.agent.rules.links import ORDINAL
from photoseeker.agent.rules.parsed import Reading
from photoseeker.agent.rules.persons import SOMEONE
from photoseeker.agent.rules.phrases import PHOTO, visual
from photoseeker.search.plan import Plan
from photoseeker.search.steps import Metadata, Pick, Same, Search

LIKE = re.compile(
    r"\b(?:more|others?|anything|something|photos|pics|pictures|ones) like\b|\bsimilar\b|"
    r"\blooks? like (?:this|that|it)"
)
SAME = re.compile(
    r"\bsame (?!(?:day|trip|stop|year|morning|afternoon|evening|night|walk|outing|time)\b)\w+|"
    r"\bagain\b|\b(?:other|more) \w+ of (?:this|that|him|her|it)\b|\b(?:this|that) "
    r"(?:one )?elsewhere"
)
NTH = re.compile(
    rf"\b(?P<word>{ORDINAL})\b|(?:number |no |#|photo )(?P<number>\d+)|\b(?P<digits>\d+)(?:st|"
    r"nd|rd|th)\b"
)
NARROWING = re.compile(
    r"^(?:(?:ok|now|and|but|please|show|me|keep) )*(?:only|just|without|not|no|except|excluding|"
    r"minus|leave out|remove|drop)\b"
    r"|\b(?:of|among|from) (?:those|these|them)\b|\bwhich ones\b|\bthe (?:\w+ )?ones\b"
)
# What is left of "when was this taken?".
ITS_OWN = re.compile(
    rf"^show (?:(?:i|we) take )?(?:this|that|it)(?: {PHOTO})?(?: taken| shot)?\W*$"
)
SWITCHING = re.compile(r"^(?:ok,? )?(?:and|what about|how about|now|also|same for)\b|\binstead\b")
PERSON = re.compile(rf"\b(?:him|her|face|{v.either(SOMEONE)})\b")
THIS_ONE = re.compile(r"(?<!like )\b(?:(?:this|that) (?!one\b|taken\b|in\b|cond)\w+|him|her)\b")
POINTING = re.compile(r"\b(?:that|this|it|those|these|them|they|there)\b")


def _example(text: str, builder: Builder, previous: Previous) -> str:
    if previous.is_attached or not (found := NTH.search(text)):
        return previous.answer
    n = v.ORDINALS[found["word"]] if found["word"] else int(found["number"] or found["digits"])
    return builder.add(Pick("example", previous.answer, n or 1, "photo"))


def follow_up(
    text: str, reading: Reading, builder: Builder, previous: Previous | None
) -> Plan | None:
    """None when the question stands on its own."""
    if previous is None:
        return None
    has_clue = any(link.clues for link in reading.links)
    says_nothing = reading == Reading(Look()) or visual(text) in ("many", "taken")
    dangling = [link for link in reading.links if not link.clues and not link.ordinal]
    is_same = SAME.search(text) and (
        previous.is_attached or (POINTING.search(text) and not has_clue)
    )
    is_same = is_same or (previous.is_attached and THIS_ONE.search(text) and not reading.links)
    is_like = LIKE.search(text) and (
        previous.is_attached or NTH.search(text) or POINTING.search(text)
    )
    if previous.is_attached and ITS_OWN.search(text):
        name = builder.add(Metadata("details", previous.answer))
        return Plan(tuple(builder.steps), name)
    if is_same or is_like or (previous.is_attached and not dangling and not reading.look.options):
        example = _example(text, builder, previous)
        scope = builder.narrow(None, reading.tokens)
        kind: Literal["person", "thing"] = "person" if PERSON.search(text) else "thing"
        step = (
            Same(f"same_{kind}", example, scope, kind)
            if is_same
            else Search("similar", within=scope, photos=example)
        )
        name = builder.add(step)
        return Plan(tuple(builder.steps), name)
    if dangling and not has_clue:
        if (
            dangling[0].shift
            and not reading.look.options
            and not re.search(rf"\b(?:{PHOTO}|everything|all)\b", text)
        ):
            reading = replace(reading, look=previous.look)
        referent = previous.scope if dangling[0].shift and previous.scope else previous.answer
        return builder.build(reading, referent=referent)
    if previous.is_attached:
        name = builder.add(
            Search(
                "similar",
                reading.look.options[0],
                builder.narrow(None, reading.tokens),
                photos=previous.answer,
            )
        )
        return Plan(tuple(builder.steps), name)
    if says_nothing and not re.search(r"\b(?:all|every\w*|library|in total)\b", text):
        name = builder.add(Metadata("details", previous.answer))
        return Plan(tuple(builder.steps), name)
    is_bare_order = reading.order and not reading.look.options and not reading.tokens
    if is_bare_order and reading.order:
        reading = replace(reading, order=replace(reading.order, by="photo"))
    if (NARROWING.search(text) and not has_clue) or is_bare_order:
        return builder.build(reading, within=previous.answer)
    if SWITCHING.search(text):
        if not reading.look.options:
            return builder.build(replace(reading, look=previous.look))
        if not reading.links and not reading.tokens:
            return builder.build(reading, within=previous.scope)
    return None
