"""Questions of several steps, with their answers, written from small parts of the graph."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from photoseeker.cooperation import checkpoint
from photoseeker.events.clock import NO_EVENT, Mask, Rows
from photoseeker.search.recurring.memory_graph import MemoryGraph, VisualClue

LEAST_WANTED, MOST_OF_ONE_THING = 2, 30


@dataclass(frozen=True, eq=False)
class MadeQuestion:
    """The model is unsure about the `optional` photos. `anchor` has those of the clue."""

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
    day, kind = graph.catalog.day, "inter-event" if shift else "intra-event"
    for clue in _seen_once(graph):
        when = f"the day {'after ' * shift}we saw {_definite(clue)}"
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
    for question in (own for turn in zip_longest(*kinds) for own in turn if own):
        if (answer := question.answer.tobytes()) not in answers:
            answers.add(answer)
            yield question
