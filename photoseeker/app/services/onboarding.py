"""What helps a new user begin: how long indexing will take, and example questions to ask."""

import calendar
import random
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date
from itertools import islice, zip_longest
from pathlib import Path

import numpy as np

from photoseeker.agent.knowledge import knowledge
from photoseeker.app.services.explore.subjects import SURE
from photoseeker.app.services.explore.tiles import unwanted
from photoseeker.app.views import Outlook
from photoseeker.cooperation import checkpoint
from photoseeker.errors import PhotoSeekerError
from photoseeker.events.clock import Rows, date_of
from photoseeker.indexing.volumes import Volumes
from photoseeker.indexing.walk import Walker
from photoseeker.library.library import Library
from photoseeker.models.clip.bank import bank_subjects_like, kinds_of_nouns
from photoseeker.models.clip.specs import DEFAULT_CLIP, clip_spec
from photoseeker.models.reader.word_encoder import READER
from photoseeker.question.reader import draft_plans
from photoseeker.search.context import Context
from photoseeker.search.executor import Executor
from photoseeker.search.matching.search_state import showing
from photoseeker.search.recurring.made_questions import (
    MadeQuestion,
    MemoryGraph,
    VisualClue,
    made_questions,
    memory_graph,
)
from photoseeker.search.text.english import canonical
from photoseeker.setup.machine import this_machine

COUNTING_SECONDS, TRIALS = 5.0, 5
# The search model's sums for one photo. Lower precision and large files move the time either way.
OPERATIONS, SPREAD = 35e9, (0.4, 1.6)
MOST_TRIED, MOST_MADE, MOST_SUBJECTS, LEAST_AGREEMENT = 8, 3, 9, 0.7
MOST_CLUES = 40
# One of each kind of subject that is not worth suggesting, and the kinds that date a day.
DULL = ("a man", "a kitchen", "a table", "a computer", "a receipt")
MEMORABLE = ["bird", "wild animal", "farm animal", "sea creature", "insect", "body of water"]
MEMORABLE += ["building", "place of worship", "aircraft", "event", "celebration", "sky phenomenon"]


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


def _found(text: str, context: Context) -> Rows:
    """Nothing, unless the planner reads it without doubt."""
    with suppress(PhotoSeekerError):
        draft = draft_plans(text, knowledge(context, date.today()))[0]
        if draft.is_search and not draft.is_unsure:
            *_, answer = Executor(context).run(draft.plan)
            return answer.photos.rows
    return np.empty(0, np.intp)


def _is_good(question: MadeQuestion, context: Context) -> bool:
    """It finds about what the graph has."""
    found = np.setdiff1d(_found(question.text, context), question.optional)
    both = len(np.intersect1d(found, question.answer))
    return 2 * both >= LEAST_AGREEMENT * (len(found) + len(question.answer))


def _is_sure(clue: VisualClue, context: Context) -> bool:
    """A search for it is sure of its best photo."""
    checkpoint()
    found = showing(clue.name, context.searchable({}, None), context)
    return bool(found.evidence * found.spread(len(context.catalog))[clue.rows[0]] >= SURE)


def _simple(graph: MemoryGraph, shuffler: random.Random) -> Iterator[str]:
    """Each is of another kind, and about another of the commoner subjects."""
    catalog = graph.catalog
    commonest = sorted(graph.clues, key=lambda clue: -len(clue.rows))[:MOST_SUBJECTS]
    shuffler.shuffle(commonest)
    for number, clue in enumerate(commonest):
        day, town = date_of(catalog.day[clue.rows[0]]), catalog.address(clue.rows[0]).town
        kinds = (
            f"every photo with {clue.name}",
            f"{clue.name} in {calendar.month_name[day.month]} {day.year}",
            f"when did I last photograph {clue.name}?",
            f"when was I last in {town}?" if town else f"the best 5 photos of {clue.name}",
        )
        yield kinds[number % len(kinds)]


def suggestions(context: Context) -> list[str]:
    """Example questions drawn from the user's own library, and other ones each time.

    They are about what is worth remembering: nobody dates a day by its receipt.
    """
    graph, shuffler = memory_graph(context), random.Random()
    is_unwanted = unwanted(context)
    dull = {name for example in DULL for name in bank_subjects_like(example)}
    fit = (
        clue
        for clue in shuffler.sample(graph.clues, len(graph.clues))
        if clue.name not in dull and not is_unwanted[clue.rows].any()
    )
    clues = [clue for clue in islice(fit, MOST_CLUES) if _is_sure(clue, context)]
    people = {name: rows for name, rows in graph.people.items() if not is_unwanted[rows].any()}
    graph = replace(graph, clues=clues, people=people)
    memorable = {noun for family in MEMORABLE for noun in kinds_of_nouns()[family]}
    anchors = {clue.rows[0] for clue in clues if canonical(clue.name) in memorable}
    made = (q for q in made_questions(graph) if q.kind == "recurring" or q.anchor[0] in anchors)
    good = (q.text for q in islice(made, MOST_TRIED) if _is_good(q, context))
    simple = (text for text in _simple(graph, shuffler) if len(_found(text, context)))
    kinds = zip_longest(simple, islice(good, MOST_MADE))
    return list(dict.fromkeys(question for pair in kinds for question in pair if question))
