"""What helps a new user begin: how long indexing will take, and example questions to ask."""

import calendar
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from itertools import islice
from pathlib import Path

import numpy as np

from photoseeker.agent.knowledge import knowledge
from photoseeker.app.views import Outlook
from photoseeker.errors import PhotoSeekerError
from photoseeker.events.clock import date_of
from photoseeker.indexing.volumes import Volumes
from photoseeker.indexing.walk import Walker
from photoseeker.library.library import Library
from photoseeker.models.clip.specs import DEFAULT_CLIP, clip_spec
from photoseeker.models.reader.word_encoder import READER
from photoseeker.question.reader import draft_plans
from photoseeker.search.context import Context
from photoseeker.search.executor import Executor
from photoseeker.search.recurring.made_questions import (
    MadeQuestion,
    MemoryGraph,
    made_questions,
    memory_graph,
)
from photoseeker.setup.machine import this_machine

COUNTING_SECONDS, TRIALS = 5.0, 5
# The search model's sums for one photo. Lower precision and large files move the time either way.
OPERATIONS, SPREAD = 35e9, (0.4, 1.6)
MOST_TRIED, MOST_MADE, LEAST_AGREEMENT = 8, 3, 0.7


def _seconds_a_photo() -> float:
    """From one of the model's own products, since the model may not have arrived."""
    tokens, weights = np.ones((784, 768), np.float32), np.ones((768, 3072), np.float32)
    times = []
    for _ in range(TRIALS):
        started = time.perf_counter()
        tokens @ weights
        times.append(time.perf_counter() - started)
    return min(times) * OPERATIONS / (2 * tokens.size * weights.shape[1])


def _photos_in(folder: Path, library: Library) -> tuple[int, bool]:
    """Also whether that is all of them."""
    found, deadline = 0, time.monotonic() + COUNTING_SECONDS
    with suppress(OSError):
        for found in Walker([folder], library.folder, Volumes()).walk(folder):
            if time.monotonic() > deadline:
                return found, False
    return found, True


def outlook(library: Library, folder: Path | None) -> Outlook:
    needed = (clip_spec(library.chosen_model() or DEFAULT_CLIP), READER)
    download, seconds = (
        sum(model.size for model in needed if not model.is_installed),
        _seconds_a_photo(),
    )
    least, most = (seconds * factor for factor in SPREAD)
    counted = _photos_in(folder, library) if folder else (0, True)
    return Outlook(download, (least, most), bool(this_machine().nvidia), *counted)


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
    """Example questions drawn from the user's own library."""
    graph = memory_graph(context)
    good = (q.text for q in islice(made_questions(graph), MOST_TRIED) if _is_good(q, context))
    return [*islice(good, MOST_MADE), *_simple(graph)]
