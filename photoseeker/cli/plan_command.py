"""`plan`: how questions are read, with no library."""

from argparse import Namespace
from contextlib import closing
from datetime import date
from functools import cache
from typing import Any

from photoseeker.agent.planner import check_question, draft_plans
from photoseeker.agent.reading.drafts import Draft
from photoseeker.agent.reading.given import Knowledge
from photoseeker.agent.retelling import opening, retold
from photoseeker.cli.output import emit, say, with_bars
from photoseeker.cli.question_input import each_question
from photoseeker.library.places.gazetteer import Gazetteer
from photoseeker.library.user.records import Profile
from photoseeker.models.reader.word_encoder import READER
from photoseeker.paths import models_folder
from photoseeker.search.step_json import step_to_json

YEARS_BACK = 25


def _any_library(today: date, gazetteer: Gazetteer) -> Knowledge:
    @cache
    def has_photos_in(name: str) -> bool | None:
        inner, _, outer = name.partition(",")
        return (gazetteer.lies_in(inner, outer) if outer else bool(gazetteer.places(name))) or None

    return Knowledge(
        today,
        range(max(1, today.year - YEARS_BACK), today.year + 1),
        has_photos_in,
        place_like=gazetteer.name_like,
        lies_in=gazetteer.lies_in,
        people={"me": Profile(is_me=True)},
        has_read_text=True,
    )


def _record(question: str, draft: Draft) -> dict[str, Any]:
    return {
        "question": question,
        "reading": draft.reply or retold(draft.plan, draft.answer_type, draft.counted),
        "steps": list(map(step_to_json, draft.plan.steps)),
        "answer": draft.plan.answer_name if draft.plan.steps else "",
        "asks": draft.answer_type,
        "unsure": draft.is_unsure,
        "unused": list(draft.unused),
        "notes": list(draft.notes),
    }


def plan(args: Namespace) -> int:
    with_bars(READER.install())
    with closing(Gazetteer(models_folder())) as gazetteer:
        knowledge = _any_library(args.today or date.today(), gazetteer)

        def tell(question: str) -> None:
            draft = draft_plans(check_question(question), knowledge)[0]
            record = _record(question, draft)
            if args.json:
                emit(record)
            else:
                say(draft.reply or opening(record["reading"], draft.is_unsure))
                for step in draft.plan.steps:
                    say(f"  @{step.name}: {step.sentence}")

        each_question(" ".join(args.question), tell, args.json)
    return 0
