"""Which of the rival readings the library bears out, and which are offered beside it."""

import json
import math
from collections.abc import Sequence
from dataclasses import replace

from photoseeker.agent.answer import Reading
from photoseeker.agent.conversation import saved_step
from photoseeker.agent.plan_text import as_typed, plan_in_words
from photoseeker.question.drafts import Draft
from photoseeker.search.executor import EMPTY_EVIDENCE, Executor
from photoseeker.search.plan import Caller, Plan, Step
from photoseeker.search.step_json import step_to_json

MOST_SUPPORT = math.log(1 + EMPTY_EVIDENCE)
MOST_OFFERED = 3


def best_draft(drafts: Sequence[Draft], executor: Executor) -> Draft:
    """What is no search, or sends a query, cannot be tried out, so it never overtakes."""
    rivals = [d for d in drafts[1:] if d.is_search and not d.is_offered and not d.sends_query]
    if not rivals or not drafts[0].is_search or drafts[0].sends_query:
        return drafts[0]
    best = drafts[0]
    score = executor.support(drafts[0].plan) - drafts[0].cost
    for draft in rivals:
        if MOST_SUPPORT - draft.cost > score:
            support = executor.support(draft.plan) - draft.cost
            best, score = (draft, support) if support > score else (best, score)
    return best


def as_reading(draft: Draft) -> Reading:
    plan = draft.plan
    steps = json.dumps(list(map(step_to_json, plan.steps)))
    words = plan_in_words(plan, draft.answer_type, draft.counted)
    return Reading(words, steps, plan.answer_name, draft.answer_type, draft.counted, draft.notes)


def plan_of(reading: Reading) -> Plan:
    return Plan(tuple(map(saved_step, json.loads(reading.steps))), reading.answer_name)


def with_words(reading: Reading, inherited: Sequence[Step], call: Caller = as_typed) -> Reading:
    """Worded anew, with what it takes over from earlier turns."""
    plan = Plan((*inherited, *plan_of(reading).steps), reading.answer_name)
    return replace(reading, words=plan_in_words(plan, reading.answer_type, reading.counted, call))


def others(drafts: Sequence[Draft], chosen: Draft) -> tuple[Reading, ...]:
    shown = (d for d in drafts if d.is_search and (chosen.is_unsure or d.is_offered))
    by_words = {(reading := as_reading(d)).words: reading for d in shown}
    by_words.pop(
        plan_in_words(chosen.plan, chosen.answer_type, chosen.counted) if chosen.plan.steps else "",
        None,
    )
    return tuple(by_words.values())[:MOST_OFFERED]
