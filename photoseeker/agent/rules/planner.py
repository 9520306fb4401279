"""The rule planner's front door: a question in, rival plans out."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from photoseeker.agent.answer import Wish
from photoseeker.agent.rules import spelling
from photoseeker.agent.rules import vocabulary as v
from photoseeker.agent.rules.compile import Builder
from photoseeker.agent.rules.conditions import TOKEN, Knowledge, Lifter
from photoseeker.agent.rules.followups import Previous, follow_up
from photoseeker.agent.rules.outside import lift_public_event, plan_about_photo
from photoseeker.agent.rules.parser import parse
from photoseeker.agent.rules.phrases import PHOTO
from photoseeker.agent.rules.recurrence import take_recurrence
from photoseeker.agent.rules.written import lift_written
from photoseeker.errors import PhotoSeekerError
from photoseeker.search.plan import Plan
from photoseeker.search.steps import Filter

LONGEST_QUESTION = 1000
RESPELLING_COST = 0.2
WISHES: tuple[tuple[str, Wish], ...] = (
    (
        r"^(?:and |so )?(?:when|what (?:date|day|year|month|time)|on what (?:date|day)) (?:did|"
        r"was|were|have|is)\b",
        "when",
    ),
    (r"^(?:and |so )?where (?:did|was|were|have)\b", "where"),
    (r"\bhow many\b(?: times)?", "count"),
)


class NotUnderstood(PhotoSeekerError):
    """The rule planner has no plan, and says why."""


@dataclass(frozen=True)
class Draft:
    """`cost` is how unlikely this reading is; `unused` are the words that it leaves out."""

    plan: Plan
    wish: Wish = "photos"
    cost: float = 0.0
    unused: tuple[str, ...] = ()


def check_question(question: str) -> str:
    question = " ".join(question.replace("\0", " ").replace("\ufeff", " ").split())
    if not question:
        raise PhotoSeekerError("The question is empty; say which photos you are looking for.")
    if len(question) > LONGEST_QUESTION:
        raise PhotoSeekerError(
            f"The question is too long; keep it under {LONGEST_QUESTION} characters."
        )
    return question.encode(errors="replace").decode()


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


def draft_plans(
    question: str,
    knowledge: Knowledge,
    sets: Collection[str] = (),
    previous: Previous | None = None,
) -> list[Draft]:
    """Likeliest first, and never empty."""
    attached = previous.answer if previous and previous.is_attached else ""
    if attached and (
        about := plan_about_photo(question, attached, Builder({}, sets).free_name, knowledge)
    ):
        return [Draft(about)]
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
            "The built-in planner reads English only; for other languages install the 'medium' "
            "vision model (photoseeker models install medium) or connect a model server."
        )
    lifted, wish = _take_wish(lifted)

    def drafts(text: str, extra_cost: float) -> Iterator[Draft]:
        for reading in parse(text, across):
            builder = Builder(lifter.conditions, sets)
            plan = follow_up(text, reading, builder, previous) or builder.build(reading)
            if plan:
                yield Draft(plan, wish, reading.cost + extra_cost, reading.unused)

    found = list(drafts(lifted, 0.0))
    if (respelled := spelling.mend_other_words(lifted)) != lifted:
        found += drafts(respelled, RESPELLING_COST)
    if found:
        unique = {draft.plan: draft for draft in sorted(found, key=lambda d: -d.cost)}
        return sorted(unique.values(), key=lambda draft: draft.cost)
    if re.search(rf"\b(?:{PHOTO}|everything)\b", lifted) and not re.search(
        r"\b(?:that|those|them|it)\b", lifted
    ):
        name = Builder({}, sets).add(Filter("all_photos"))
        return [replace(Draft(Plan((Filter(name),))), wish=wish)]
    raise NotUnderstood(
        "I could not tell what to look for; name something in the photos, a date or a place."
    )
