"""Questions with their answers, written from a graph of the library's events, clues and people."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from photoseeker.cooperation import checkpoint
from photoseeker.events.clock import NO_EVENT, Mask, Rows
from photoseeker.library.catalog import Catalog
from photoseeker.models.clip.bank import bank_subjects
from photoseeker.search.context import Context
from photoseeker.search.recurring.pairs import confirmed_pairs

BLOCK, LEAST_STRENGTH = 4096, 3.5
# In deviations. A subject this close to a photo's best may be there too.
NEARLY = 0.6
LEAST_WANTED, MOST_OF_ONE_THING = 2, 30


@dataclass(frozen=True, eq=False)
class VisualClue:
    """An everyday subject: the photos that clearly show it, best first, and those that may."""

    name: str
    rows: Rows
    possible: Rows


@dataclass(frozen=True, eq=False)
class MemoryGraph:
    """The catalog has the events. Each of `recurring` is the photos of one thing or spot."""

    catalog: Catalog
    clues: list[VisualClue]
    recurring: list[Rows]
    people: dict[str, Rows]


def _clues(context: Context) -> Iterator[VisualClue]:
    catalog = context.catalog
    scorer = context.get_scorer()
    is_fit = ~catalog.lacks_day & (catalog.day != NO_EVENT) & ~catalog.is_archived
    rows = scorer.embedded(np.flatnonzero(is_fit))
    matrix = scorer.vectors.matrix
    slots = scorer.slots[rows]
    bank = scorer.encoder.bank()
    subject, strength = np.empty(len(rows), np.intp), np.empty(len(rows))
    is_possible = np.empty((len(rows), len(bank)), bool)
    for some in (slice(start, start + BLOCK) for start in range(0, len(rows), BLOCK)):
        checkpoint()
        scores = matrix[slots[some]] @ bank.T
        scores = (scores - scores.mean(axis=1, keepdims=True)) / scores.std(axis=1, keepdims=True)
        subject[some] = scores.argmax(axis=1)
        strength[some] = scores.max(axis=1)
        is_possible[some] = scores >= strength[some, None] - NEARLY
    clear = np.argsort(-strength)[: (strength > LEAST_STRENGTH).sum()]
    names = bank_subjects()
    for number in dict.fromkeys(subject[clear].tolist()):
        showing = clear[subject[clear] == number]
        yield VisualClue(names[number], rows[showing], rows[is_possible[:, number]])


def _groups(a: Rows, b: Rows) -> list[Rows]:
    group_of: dict[int, set[int]] = {}
    for ends in zip(a.tolist(), b.tolist(), strict=True):
        small, large = sorted((group_of.setdefault(row, {row}) for row in ends), key=len)
        if small is not large:
            large |= small
            group_of |= dict.fromkeys(small, large)
    return [
        np.array(sorted(group))
        for group in {id(members): members for members in group_of.values()}.values()
    ]


def memory_graph(context: Context) -> MemoryGraph:
    """Clues come clearest first, and never from archived photos. Its people all have names."""
    if not len(context.catalog) or context.library.index.vectors.is_empty():
        return MemoryGraph(context.catalog, [], [], {})
    people = context.get_people()
    named = (p for p in people.everyone if p.profile.name and not p.profile.is_hidden)
    return MemoryGraph(
        context.catalog,
        list(_clues(context)),
        _groups(*confirmed_pairs(context)),
        {person.profile.name: people.rows(person) for person in named},
    )


@dataclass(frozen=True, eq=False)
class MadeQuestion:
    """Questions of several steps, with their answers, written from small parts of the graph.

    The model is unsure about the `optional` photos. `anchor` has those of the clue.
    """

    kind: str
    text: str
    answer: Rows
    optional: Rows
    anchor: Rows


def _definite(clue: VisualClue) -> str:
    return "the " + re.sub(r"^an? ", "", clue.name)


def _seen_once(graph: MemoryGraph) -> Iterator[VisualClue]:
    """Only such a clue can say which day is meant."""
    return (clue for clue in graph.clues if np.ptp(graph.catalog.day[clue.possible]) == 0)


def _in_event(
    graph: MemoryGraph, kind: str, when: str, inside: Mask, anchor: Rows
) -> Iterator[MadeQuestion]:
    """What is wanted must also be seen elsewhere, or the event would add nothing."""
    checkpoint()
    fitting = (
        clue
        for clue in graph.clues
        if LEAST_WANTED <= inside[clue.rows].sum() < len(clue.rows) and anchor[0] not in clue.rows
    )
    if wanted := max(fitting, key=lambda clue: inside[clue.rows].sum(), default=None):
        answer = np.sort(wanted.rows[inside[wanted.rows]])
        optional = np.setdiff1d(wanted.possible[inside[wanted.possible]], answer)
        yield MadeQuestion(kind, f"photos of {wanted.name} from {when}", answer, optional, anchor)


def _by_days(graph: MemoryGraph, shift: int) -> Iterator[MadeQuestion]:
    day = graph.catalog.day
    kind = "inter-event" if shift else "intra-event"
    for clue in _seen_once(graph):
        when = f"the day {'after ' if shift else ''}we saw {_definite(clue)}"
        yield from _in_event(graph, kind, when, day == day[clue.rows[0]] + shift, clue.rows)


def _seen_again(graph: MemoryGraph) -> Iterator[MadeQuestion]:
    """Only where one thing of its kind recurs, so that the question has one answer."""
    group_of = np.full(len(graph.catalog), -1)
    for number, group in enumerate(graph.recurring):
        group_of[group] = number
    for clue in graph.clues:
        checkpoint()
        if len(numbers := set(group_of[clue.possible].tolist()) - {-1}) != 1:
            continue
        group = graph.recurring[numbers.pop()]
        if len(group) <= MOST_OF_ONE_THING and np.isin(group, clue.possible).all():
            trips = set(graph.catalog.trip[group].tolist()) - {NO_EVENT}
            unit = "trip" if len(trips) > 1 else "day"
            text = f"{_definite(clue)} that we photographed on more than one {unit}"
            yield MadeQuestion("recurring", text, group, group[:0], group)


def _with_people(graph: MemoryGraph) -> Iterator[MadeQuestion]:
    day = graph.catalog.day
    for clue in _seen_once(graph):
        for name, rows in graph.people.items():
            if LEAST_WANTED <= len(answer := rows[day[rows] == day[clue.rows[0]]]) < len(rows):
                text = f"photos of {name} from the day we saw {_definite(clue)}"
                yield MadeQuestion("person", text, answer, answer[:0], clue.rows)


def made_questions(graph: MemoryGraph) -> Iterator[MadeQuestion]:
    """The kinds take turns. No two have the same answer."""
    kinds = _by_days(graph, 0), _seen_again(graph), _with_people(graph), _by_days(graph, 1)
    answers = set()
    for question in (question for turn in zip_longest(*kinds) for question in turn if question):
        if (answer := question.answer.tobytes()) not in answers:
            answers.add(answer)
            yield question
