"""What an empty answer would hold if one of the question's conditions were dropped."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from photoseeker.agent.answer import Answer, Dropped, Reading
from photoseeker.agent.draft_ranking import as_reading
from photoseeker.question.drafts import Draft
from photoseeker.search.conditions.file import Medium
from photoseeker.search.conditions.period import Period
from photoseeker.search.conditions.place import InPlace
from photoseeker.search.context import Context, Sets
from photoseeker.search.executor import Executor
from photoseeker.search.plan import InvalidStep, Plan, Step
from photoseeker.search.steps import Combine, Expand, Filter, Search

MOST_TRIED, MOST_OFFERED = 6, 2
DROPPED: dict[type, Dropped] = {Period: "time", InPlace: "place"}


def _needed(plan: Plan) -> Plan:
    """Without the steps that its answer does not read."""
    wanted = {plan.answer_name}
    kept = []
    for step in reversed(plan.steps):
        if step.name in wanted:
            wanted |= set(step.inputs)
            kept.append(step)
    return Plan(tuple(reversed(kept)), plan.answer_name)


def _looser_steps(step: Step, plan: Plan) -> Iterator[tuple[Step, Dropped]]:
    match step:
        case Filter():
            for condition in step.conditions:
                if not isinstance(condition, Medium):
                    rest = tuple(other for other in step.conditions if other is not condition)
                    yield replace(step, conditions=rest), DROPPED.get(type(condition), "other")
        case Search():
            scope = next((other for other in plan.steps if other.name == step.within), None)
            if step.text and isinstance(scope, Expand | Combine):
                yield replace(step, within=None), "time" if isinstance(scope, Expand) else "other"
            if step.text and (step.also or step.without or step.unlike):
                yield replace(step, also=(), without=(), unlike=""), "other"


def _asks_for_something(plan: Plan) -> bool:
    """Without its only condition, a question would be answered with the whole library."""
    return any(
        step.judges_content or (isinstance(step, Filter) and step.clauses) for step in plan.steps
    )


def _looser_plans(plan: Plan) -> Iterator[tuple[Plan, Dropped]]:
    for step in plan.steps:
        for looser, dropped in _looser_steps(step, plan):
            if _asks_for_something(changed := _needed(plan.with_step(step.name, looser))):
                yield changed, dropped


def _offers(answer: Answer, sets: Sets, context: Context) -> Iterator[Reading]:
    for plan, dropped in islice(_looser_plans(_needed(answer.plan)), MOST_TRIED):
        with suppress(InvalidStep):
            *_, result = Executor(context, sets).run(plan)
            if len(result.photos) and not result.photos.is_doubtful:
                reading = as_reading(Draft(plan, answer.answer_type, counted=answer.counted))
                found = context.catalog.ids_of(result.photos.rows)
                yield replace(reading, dropped=dropped, ids=found)


def with_loosenings(answer: Answer, sets: Sets, context: Context) -> Answer:
    """Offers them as its first other readings. Nothing is looked up or checked for them."""
    others = tuple(reading for reading in answer.other_readings if not reading.dropped)
    is_open = answer.final and not answer.ids and not answer.marks and answer.arranged is None
    if is_open and not any(report.lookup for report in answer.sets):
        quiet = replace(context.for_trying_out, researcher=None)
        others = (*islice(_offers(answer, sets, quiet), MOST_OFFERED), *others)
    return replace(answer, other_readings=others)
