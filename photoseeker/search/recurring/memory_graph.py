"""A library as a graph: photos, joined to their events, visual clues, people and each other."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from photoseeker.cooperation import checkpoint
from photoseeker.events.clock import NO_EVENT, Rows
from photoseeker.library.catalog import Catalog
from photoseeker.models.clip.bank import bank_subjects
from photoseeker.search.context import Context
from photoseeker.search.recurring.linking import confirmed_pairs

BLOCK, LEAST_STRENGTH = 4096, 3.5
# In deviations. A subject this close to a photo's best may be there too.
NEARLY = 0.6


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
    catalog, scorer = context.catalog, context.get_scorer()
    is_fit = ~catalog.lacks_day & (catalog.day != NO_EVENT) & ~catalog.is_archived
    rows = scorer.embedded(np.flatnonzero(is_fit))
    matrix, slots, bank = scorer.vectors.matrix, scorer.slots[rows], scorer.encoder.bank()
    subject, strength = np.empty(len(rows), np.intp), np.empty(len(rows))
    is_possible = np.empty((len(rows), len(bank)), bool)
    for some in (slice(start, start + BLOCK) for start in range(0, len(rows), BLOCK)):
        checkpoint()
        scores = matrix[slots[some]] @ bank.T
        scores = (scores - scores.mean(axis=1, keepdims=True)) / scores.std(axis=1, keepdims=True)
        subject[some], strength[some] = scores.argmax(axis=1), scores.max(axis=1)
        is_possible[some] = scores >= strength[some, None] - NEARLY
    clear, names = np.argsort(-strength)[: (strength > LEAST_STRENGTH).sum()], bank_subjects()
    for number in dict.fromkeys(subject[clear].tolist()):
        own = clear[subject[clear] == number]
        yield VisualClue(names[number], rows[own], rows[is_possible[:, number]])


def _groups(a: Rows, b: Rows) -> list[Rows]:
    group_of: dict[int, set[int]] = {}
    for ends in zip(a.tolist(), b.tolist(), strict=True):
        small, large = sorted((group_of.setdefault(row, {row}) for row in ends), key=len)
        if small is not large:
            large |= small
            group_of |= dict.fromkeys(small, large)
    return [np.array(sorted(own)) for own in {id(own): own for own in group_of.values()}.values()]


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
