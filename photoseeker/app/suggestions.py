"""Example questions drawn from the user's own library."""

import calendar
from collections.abc import Iterator
from datetime import date
from itertools import islice

import numpy as np

from photoseeker.agent.knowledge import knowledge
from photoseeker.agent.planner import draft_plans
from photoseeker.errors import PhotoSeekerError
from photoseeker.events.clock import date_of
from photoseeker.search.context import Context
from photoseeker.search.executor import Executor
from photoseeker.search.recurring.made_questions import MadeQuestion, made_questions
from photoseeker.search.recurring.memory_graph import MemoryGraph, memory_graph

MOST_TRIED, MOST_MADE, LEAST_AGREEMENT = 8, 3, 0.7


def _is_good(question: MadeQuestion, context: Context) -> bool:
    """The planner reads it without doubt, and finds about what the graph has."""
    try:
        draft = draft_plans(question.text, knowledge(context, date.today()))[0]
        if draft.is_unsure or not draft.is_search:
            return False
        *_, answer = Executor(context).run(draft.plan)
    except PhotoSeekerError:
        return False
    found = np.setdiff1d(answer.photos.rows, question.optional)
    both = len(np.intersect1d(found, question.answer))
    return 2 * both >= LEAST_AGREEMENT * (len(found) + len(question.answer))


def _simple(graph: MemoryGraph) -> Iterator[str]:
    commonest = sorted(graph.clues, key=lambda clue: -len(clue.rows))
    yield from (f"every photo with {clue.name}" for clue in commonest[:1])
    for clue in commonest[1:2]:
        day = date_of(graph.catalog.day[clue.rows[0]])
        yield f"{clue.name} in {calendar.month_name[day.month]} {day.year}"
        if town := graph.catalog.address(clue.rows[0]).town:
            yield f"when was I last in {town}?"


def suggestions(context: Context) -> list[str]:
    graph = memory_graph(context)
    good = (q.text for q in islice(made_questions(graph), MOST_TRIED) if _is_good(q, context))
    return [*islice(good, MOST_MADE), *_simple(graph)]
