"""The built-in planner's front door: a question in, rival plans out."""

import unicodedata
from collections.abc import Collection
from dataclasses import replace

from photoseeker.agent.reading.drafts import Draft
from photoseeker.agent.reading.given import Knowledge, Previous
from photoseeker.agent.reading.outside import plan_about_photo
from photoseeker.agent.reading.reader_drafts import reader_drafts
from photoseeker.agent.reading.step_list import StepList
from photoseeker.agent.rules.grammar import grammar_drafts
from photoseeker.errors import PhotoSeekerError, Remedy
from photoseeker.models.reader.word_encoder import READER, ReaderDamaged

LONGEST_QUESTION = 1000
NO_READER = "The question reader has not been downloaded yet."
BY_GRAMMAR = "This was read by a simpler grammar, which cannot tell when it is wrong."


def check_question(question: str) -> str:
    question = " ".join(question.replace("\0", " ").replace("\ufeff", " ").split())
    if not question:
        raise PhotoSeekerError("The question is empty; say which photos you are looking for.")
    # The reader spells out ligatures, and one of those stands for 18 letters.
    if max(len(question), len(unicodedata.normalize("NFKC", question))) > LONGEST_QUESTION:
        raise PhotoSeekerError(
            f"The question is too long; keep it under {LONGEST_QUESTION} characters."
        )
    return question.encode(errors="replace").decode()


def draft_plans(
    question: str,
    knowledge: Knowledge,
    sets: Collection[str] = (),
    previous: Previous | None = None,
) -> list[Draft]:
    """Likeliest first, and never empty. The grammar stands in for a missing or damaged reader."""
    if previous and previous.is_attached:
        name = StepList(sets).free_name
        if plan := plan_about_photo(question, previous.answer, name):
            return [Draft(plan)]
    try:
        if READER.is_installed:
            return reader_drafts(question, knowledge, sets, previous)
        why, remedy = NO_READER, Remedy("install", READER.name)
    except ReaderDamaged as error:
        why, remedy = str(error), Remedy("reinstall", READER.name)
    return [
        replace(draft, notes=(*draft.notes, f"{why} {BY_GRAMMAR}"), remedies=(remedy,))
        for draft in grammar_drafts(question, knowledge, sets, previous)
    ]
