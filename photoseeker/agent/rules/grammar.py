"""The grammar's front door: a question in, rival plans out."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import replace

from photoseeker.agent.answer import Wish
from photoseeker.agent.reading.drafts import NOTHING_NAMED, Draft, NotUnderstood
from photoseeker.agent.reading.given import Knowledge, Previous
from photoseeker.agent.reading.outside import lift_public_event
from photoseeker.agent.reading.typos import RESPELLING_COST, respelled
from photoseeker.agent.rules import spelling
from photoseeker.agent.rules import vocabulary as v
from photoseeker.agent.rules.building import Builder
from photoseeker.agent.rules.followups import follow_up
from photoseeker.agent.rules.lifting import TOKEN, Lifter
from photoseeker.agent.rules.parser import parse
from photoseeker.agent.rules.phrases import PHOTO
from photoseeker.agent.rules.recurrence import take_recurrence
from photoseeker.agent.rules.written import lift_written
from photoseeker.errors import Remedy
from photoseeker.search.plan import Plan
from photoseeker.search.steps import Filter

WISHES: tuple[tuple[str, Wish], ...] = (
    (
        r"^(?:and |so )?(?:when|what (?:date|day|year|month|time)|on what (?:date|day)) (?:did|"
        r"was|were|have|is)\b",
        "when",
    ),
    (r"^(?:and |so )?where (?:did|was|were|have)\b", "where"),
    (r"\bhow many\b(?: times)?", "count"),
)


def normalise(question: str) -> str:
    text = unicodedata.normalize("NFKC", question).lower()
    text = text.translate(str.maketrans("‘’`´“”„", "''''\"\"\""))
    for pattern, replacement in v.CONTRACTIONS:
        text = re.sub(pattern, replacement, text)
    return re.sub(r" ?[&+] ?", " and ", text).replace(" / ", ", ")


def _lift_set_names(text: str, lifter: Lifter, sets: Collection[str]) -> str:
    by_lower = {name.lower(): name for name in sets}

    def replace_name(found: re.Match[str]) -> str:
        if found[1] not in by_lower:
            raise NotUnderstood(f"There is no set called @{found[1]} in this conversation.")
        return lifter.token(found[0], set=by_lower[found[1]])

    return re.sub(r"(?<!\w)@(\w+)", replace_name, text)


def _take_wish(text: str) -> tuple[str, Wish]:
    for pattern, wish in WISHES:
        if re.search(pattern, text):
            return re.sub(pattern, "show", text, count=1), wish
    return text, "photos"


def grammar_drafts(
    question: str,
    knowledge: Knowledge,
    sets: Collection[str] = (),
    previous: Previous | None = None,
) -> list[Draft]:
    """Likeliest first, and never empty."""
    lifter = Lifter(question, knowledge)
    text = re.sub(rf"(?i)\b{TOKEN}", lambda found: f"{found[0][:4]} {found[0][4:]}", question)
    if knowledge.has_read_text:
        text = lift_written(text, lambda phrase, words: lifter.token(phrase, words=words))
        text = re.sub(rf"{TOKEN}(?:[ ,]+(?:or +)?{TOKEN})* +or +{TOKEN}", lifter.any_words, text)
    if knowledge.may_use_web:
        text = lift_public_event(text, knowledge, lambda e: lifter.token(e, look_up=e))
    text = _lift_set_names(" ".join(normalise(text).split()), lifter, sets)
    plain, across = take_recurrence(spelling.mend_own_words(text, lifter.is_name))
    lifted = lifter.lift(plain)
    known = set(
        re.findall(r"\w+", " ".join([*lifter.conditions, *lifter.originals.values()]).lower())
    )
    if spelling.is_foreign(
        " ".join(
            word
            for word in re.findall(r"\w+", text)
            if word not in known and not lifter.is_name(word)
        )
    ):
        raise NotUnderstood(
            "Other languages than English need the question reader.", Remedy("install", "reader")
        )
    lifted, wish = _take_wish(lifted)

    def drafts(text: str, extra_cost: float) -> Iterator[Draft]:
        for reading in parse(text, across):
            builder = Builder(lifter.conditions, sets)
            plan = follow_up(text, reading, builder, previous) or builder.build(reading)
            if plan:
                yield Draft(
                    plan,
                    wish,
                    reading.cost + extra_cost,
                    reading.unused,
                    is_unsure=bool(reading.unused),
                )

    found = list(drafts(lifted, 0.0))
    if (mended := respelled(lifted, spelling.OWN_WORDS)) != lifted:
        found += drafts(mended, RESPELLING_COST)
    if found:
        unique = {draft.plan: draft for draft in sorted(found, key=lambda d: -d.cost)}
        return sorted(unique.values(), key=lambda draft: draft.cost)
    if re.search(rf"\b(?:{PHOTO}|everything)\b", lifted) and not re.search(
        r"\b(?:that|those|them|it)\b", lifted
    ):
        name = Builder({}, sets).add(Filter("all_photos"))
        return [replace(Draft(Plan((Filter(name),))), wish=wish)]
    raise NotUnderstood(NOTHING_NAMED)
