"""Which tries at a question mean the same, give or take a word at a phrase's edge."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from photoseeker.question.fact_steps import AGGREGATES
from photoseeker.question.meaning import Clue, Look, Meaning
from photoseeker.search.conditions.period import Period
from photoseeker.search.conditions.picture import Written

LEAST_OVERLAP = 0.5
# These differ in how far they reach, which the answer's cards show.
NEAR_LINKS = {"every": "same", "never": "except", "span": "between", "thing": "person"}
NEAR_UNITS = dict.fromkeys(("morning", "afternoon", "evening", "night", "stop"), "day")


def _words(texts: Iterable[str]) -> set[str]:
    return set(re.findall(r"[\u2e80-\u9fff]|[^\W\u2e80-\u9fff]{3,}|\d+", " ".join(texts)))


def _overlap(a: Iterable[str], b: Iterable[str]) -> bool:
    one, other = _words(a), _words(b)
    return len(one & other) >= LEAST_OVERLAP * len(one | other)


def _link(clue: Clue) -> tuple[object, ...]:
    link = NEAR_LINKS.get(clue.link, clue.link)
    unit = "" if link in ("person", "like") else NEAR_UNITS.get(clue.unit, clue.unit)
    return link, unit, clue.points_back


def _edit(meaning: Meaning) -> str:
    """A date narrows the last answer where it can, and else replaces its date."""
    is_of_dates = all(isinstance(condition, Period) for condition in meaning.conditions)
    is_alike = meaning.intent == "narrow" and is_of_dates and not meaning.look.options
    return "switch" if is_alike else meaning.intent


def _outline(meaning: Meaning) -> tuple[object, ...]:
    conditions = {*meaning.conditions, *(c for clue in meaning.clues for c in clue.conditions)}
    about = meaning.about if meaning.about in AGGREGATES and meaning.asks != "photos" else ""
    labels = meaning.asks, about, _edit(meaning), meaning.does, meaning.recurs, meaning.picks
    picks = meaning.order, meaning.count, meaning.each, {drop.kind for drop in meaning.dropped}
    return (
        labels,
        picks,
        meaning.values,
        meaning.positions,
        conditions,
        set(meaning.excluded),
        set(map(_link, meaning.clues)),
    )


def _pooled(meaning: Meaning) -> Meaning:
    """For a fact, a clue to the same stop leads to the same photos as what is asked about."""
    if meaning.asks != "fact" or any(c.link != "same" or c.points_back for c in meaning.clues):
        return meaning
    texts = (*meaning.look.options, *(clue.text for clue in meaning.clues))
    conditions = (*meaning.conditions, *(c for clue in meaning.clues for c in clue.conditions))
    return replace(
        meaning, look=replace(meaning.look, options=texts), conditions=conditions, clues=()
    )


def agree(a: Meaning, b: Meaning) -> bool:
    a, b = _pooled(a), _pooled(b)
    if any(isinstance(c, Written) for c in a.conditions) and Look() in (a.look, b.look):
        # The words find the photo, whether or not the sign that bears them is looked for too.
        a, b = replace(a, look=Look()), replace(b, look=Look())
    sides = (
        [
            (*m.look.options, *m.look.also),
            (*m.look.without, m.look.unlike, *m.fewer),
            [c.text for c in (*m.clues, *m.compared)],
        ]
        for m in (a, b)
    )
    return _outline(a) == _outline(b) and all(map(_overlap, *sides))


def votes(meanings: Sequence[Meaning]) -> list[tuple[int, int]]:
    """For each group that agrees: its earliest meaning's number, and its size. Largest first."""
    left = list(range(len(meanings)))
    found = []
    while left:
        firsts = {meanings[n]: n for n in reversed(left)}.values()
        backers = {n: [m for m in left if agree(meanings[n], meanings[m])] for n in sorted(firsts)}
        # The first try drops nothing, so it speaks for its group unless it is clearly outvoted.
        leader = max(backers, key=lambda n: len(backers[n]) + 3 * (n == 0))
        found.append((leader, len(backers[leader])))
        left = [n for n in left if n not in backers[leader]]
    return found
