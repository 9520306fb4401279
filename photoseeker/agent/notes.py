"""The notes under an answer, and the remedies that go with them."""

from dataclasses import replace

import numpy as np

from photoseeker.agent.answer import Answer
from photoseeker.agent.knowledge import COULD_LOOK_UP, doubtful_places, hints, unfinished_videos
from photoseeker.errors import Remedy
from photoseeker.search.context import Context
from photoseeker.search.places import ways_to_teach
from photoseeker.wording import count, listed, quoted

FACES_OFF = "Faces are not being looked for, so people cannot be told apart well."
POOR_CHECKER = "The vision model has been wrong too often on these photos, so it does not check."
NAMED_ONLY = "Faces are not being looked for, so this goes by the names written in the files."
EXPORT_WORDS = frozenset({"pdf", "book", "zip", "slideshow", "mp4"})


def _advice(answer: Answer, context: Context) -> dict[str, Remedy | None]:
    """What is switched off, or unfinished, that would have helped."""
    advice = dict(hints(answer, context))
    if COULD_LOOK_UP in answer.caveats:
        advice[COULD_LOOK_UP] = Remedy("web")
    wants_faces = any(step.uses_faces for step in answer.plan.steps)
    if wants_faces and not context.library.user.is_on("faces"):
        advice[NAMED_ONLY if context.get_people().everyone else FACES_OFF] = Remedy("faces")
    return advice


def with_notes(answer: Answer, context: Context) -> Answer:
    """Also says how many photos were searched, and of how many."""
    searched = len(context.catalog)
    total = searched + context.library.index.state.unread
    if needs_vectors := any(step.judges_content for step in answer.plan.steps):
        searched = int(np.count_nonzero(context.get_scorer().slots >= 0))
    notes = list(answer.caveats)
    if searched < total:
        notes.append(f"Indexing is not finished: searched {searched:,} of {total:,}.")
    if answer.unused:
        is_in_words = answer.planner == "model"
        unused = listed(answer.unused) if is_in_words else quoted(*answer.unused, joint="and")
        notes.append(f"I could not use {unused}.")
        if not EXPORT_WORDS.isdisjoint(map(str.lower, answer.unused)):
            notes.append("Export makes a PDF book, a zip file or a slide show of these.")
    notes += (note for report in answer.sets if report.lookup for note in report.lookup.notes)
    notes += (report.note for report in answer.lineage() if report.note)
    if needs_vectors and (waiting := unfinished_videos(answer, context)):
        notes.append(f"I have yet to look through all of {count(waiting, 'video')}.")
    notes += (advice := _advice(answer, context))
    if answer.question.verify and context.verifier and context.verifier.reliability().is_poor:
        notes.append(POOR_CHECKER)
    if answer.marks:
        notes.append(f"This follows your word on {count(len(answer.marks))}.")
    if answer.lessons_used:
        notes.append(f"With {count(answer.lessons_used, 'mark')} that you made before.")
    if answer.is_partial:
        notes.append("The model ran out of rounds or time; this is its best set so far.")
    # Those of the reading stay; the others are worked out afresh.
    remedies = [remedy for remedy in answer.remedies if remedy.model]
    for place in doubtful_places(answer, context):
        remedies += ways_to_teach(place, context)
    remedies += filter(None, advice.values())
    return replace(
        answer,
        searched=searched,
        total=total,
        notes=tuple(dict.fromkeys(notes)),
        remedies=tuple(dict.fromkeys(remedies)),
    )
