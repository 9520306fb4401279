"""The built-in planner's front door: a question in, rival plans out."""

import unicodedata
from collections.abc import Collection

from photoseeker.agent.reading.drafts import Draft
from photoseeker.agent.reading.given import Knowledge, Previous
from photoseeker.agent.reading.outside import plan_about_photo
from photoseeker.agent.reading.reader_drafts import reader_drafts
from photoseeker.agent.reading.step_list import StepList
from photoseeker.errors import PhotoSeekerError
from photoseeker.text import well_formed

LONGEST_QUESTION = 1000


def check_question(question: str) -> str:
    question = " ".join(question.replace("\0", " ").replace("\ufeff", " ").split())
    if not question:
        raise PhotoSeekerError("The question is empty; say which photos you are looking for.")
    # The reader spells out ligatures, and one of those stands for 18 letters.
    if max(len(question), len(unicodedata.normalize("NFKC", question))) > LONGEST_QUESTION:
        raise PhotoSeekerError(
            f"The question is too long; keep it under {LONGEST_QUESTION} characters."
        )
    return well_formed(question)


def draft_plans(
    question: str,
    knowledge: Knowledge,
    sets: Collection[str] = (),
    previous: Previous | None = None,
) -> list[Draft]:
    """The readings of a question, likeliest first. There is at least one."""
    if previous and previous.is_attached:
        name = StepList(sets).free_name
        if plan := plan_about_photo(question, previous.answer, name):
            return [Draft(plan)]
    return reader_drafts(question, knowledge, sets, previous)
