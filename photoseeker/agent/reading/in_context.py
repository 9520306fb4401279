"""A meaning's plan, given the last answer or an attached photo."""

import re
from dataclasses import replace

from photoseeker.agent.reading.compiler import POSITIONS, REFERENTS, Compiler
from photoseeker.agent.reading.drafts import NotUnderstood
from photoseeker.agent.reading.given import Previous
from photoseeker.agent.reading.meaning import Clue, Look, Meaning
from photoseeker.agent.reading.repairs import repaired
from photoseeker.agent.reading.telling import telling
from photoseeker.search.plan import Plan
from photoseeker.search.steps import Examine, Metadata, Pick

NOTHING_EARLIER = "I did not understand what that refers to: nothing has been found before it."
NEIGHBOUR = re.compile(r"\b(next|following|previous|preceding) (stop|day|week|month|year|trip)\b")
SHIFTS = ("after", "before", "following", "preceding")


def standing_alone(meaning: Meaning) -> Meaning:
    """With no earlier answer, "that day" can only mean one that the question itself names."""
    pointers = [clue for clue in meaning.clues if clue.points_back]
    clues = [replace(c, points_back=False) for c in meaning.clues if c.text or c.conditions]
    if pointers and clues and pointers[-1].link != "same" and clues[-1].link == "same":
        clues[-1] = replace(clues[-1], link=pointers[-1].link, unit=pointers[-1].unit)
    leans = meaning.intent in ("narrow", "switch")
    alone = replace(meaning, clues=tuple(clues), intent="search" if leans else meaning.intent)
    if (pointers or leans) and alone.names_nothing and meaning.order == "none":
        raise NotUnderstood(NOTHING_EARLIER)
    return replace(alone, is_dangling=bool(pointers and not clues and not meaning.conditions))


def moving_on(meaning: Meaning) -> Meaning:
    """A bare "the previous trip" counts from the last answer."""
    found = NEIGHBOUR.search(meaning.question.lower())
    if not found or not meaning.names_nothing:
        return meaning
    link = "after" if found[1] in ("next", "following") else "before"
    return replace(meaning, order="none", clues=(Clue(link=link, unit=found[2], points_back=True),))


def _with_pointer(meaning: Meaning, previous: Previous, compiler: Compiler) -> Plan:
    pointer = next(clue for clue in meaning.clues if clue.points_back)
    compiler.pointed_at = previous.answer
    if pointer.link in SHIFTS:
        compiler.pointed_at = previous.scope or previous.answer
        if meaning.look == Look() and meaning.asks == "photos":
            meaning = replace(meaning, look=previous.look)
    n = POSITIONS.get(meaning.order) or meaning.count
    if n and pointer.link not in ("nth", "dayof") and meaning.asks == "photos":
        if not previous.is_attached:
            compiler.pointed_at = compiler.add(Pick("example", previous.answer, n, "photo"))
        meaning = replace(meaning, order="none", count=0)
    return compiler.plan(meaning)


def plan_in_context(meaning: Meaning, previous: Previous | None, compiler: Compiler) -> Plan:
    if previous is None:
        return compiler.plan(meaning)
    is_bare = meaning.names_nothing and meaning.order == "none" and not meaning.count
    if meaning.asks in ("when", "where") and previous.is_attached:
        pointers = (clue.points_back and clue.link in REFERENTS for clue in meaning.clues)
        is_bare = meaning.look == Look() and not meaning.conditions and not any(pointers)
    if previous.is_attached and isinstance(told := telling(meaning, previous.answer), Examine):
        return Plan((replace(told, name=compiler.free_name(told.name)),))
    if is_bare and previous.is_attached and meaning.asks != "photos":
        return Plan((Metadata(compiler.free_name("details"), previous.answer),))
    if previous.is_attached and not any(clue.points_back for clue in meaning.clues):
        meaning = replace(meaning, clues=(*meaning.clues, Clue(link="like", points_back=True)))
    if any(clue.points_back for clue in meaning.clues):
        return _with_pointer(meaning, previous, compiler)
    if meaning.intent == "switch":
        return repaired(meaning, previous, compiler)
    is_of_last = meaning.intent == "album" and (meaning.names_nothing or meaning.says_those)
    keeps_last = meaning.intent == "narrow" or is_of_last
    return compiler.plan(meaning, previous.answer if keeps_last else None)
