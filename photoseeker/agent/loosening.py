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
from photoseeker.search.steps import Best, Combine, Expand, Filter, Pick, Sample, Search

MOST_TRIED, MOST_OFFERED = 6, 2
# In a larger library, a search of it all would hold up the empty answer for many seconds.
LARGEST_LIBRARY = 250_000
DROPPED: dict[type, Dropped] = {Period: "time", InPlace: "place"}


def whole_set(plan: Plan) -> Plan:
    """Up to the photos that the plan then picks from, or tells about."""
    plan = plan.leading_to(plan.answer_name)
    last = plan.steps[-1]
    is_of_one_set = (last.tells or isinstance(last, Pick | Best | Sample)) and len(last.inputs) == 1
    if is_of_one_set and len(plan.steps) > 1:
        return whole_set(Plan(plan.steps[:-1], last.inputs[0]))
    return plan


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
    """A filter without its only condition lets the whole library through."""
    filters = [step for step in plan.steps if isinstance(step, Filter)]
    has_subject = any(step.judges_content for step in plan.steps)
    is_narrow = has_subject or any(step.clauses for step in filters)
    return is_narrow and all(step.conditions or step.within for step in filters)


def _with(looser: Step, plan: Plan) -> Plan:
    """A search looks past a filter that has no condition left."""
    steps = plan.with_step(looser.name, looser).steps
    if isinstance(looser, Filter) and not looser.conditions:
        steps = tuple(
            replace(step, within=looser.within)
            if isinstance(step, Search) and step.within == looser.name
            else step
            for step in steps
        )
    return Plan(steps).leading_to(plan.answer_name)


def _looser_plans(plan: Plan, inherited: tuple[Step, ...]) -> Iterator[tuple[Plan, Dropped]]:
    """One of two alternatives is no condition, and nor is a part of what is left out."""
    combined = (step for step in plan.steps if isinstance(step, Combine))
    spared = {name for step in combined for name in step.inputs if name not in step.bounds}
    for step in (step for step in plan.steps if step.name not in spared):
        for looser, dropped in _looser_steps(step, Plan((*inherited, *plan.steps))):
            if _asks_for_something(changed := _with(looser, plan)):
                yield changed, dropped


def _offers(answer: Answer, sets: Sets, context: Context) -> Iterator[Reading]:
    for plan, dropped in islice(
        _looser_plans(whole_set(answer.plan), answer.inherited), MOST_TRIED
    ):
        with suppress(InvalidStep):
            *_, result = Executor(context, sets).run(plan)
            if len(result.photos) and not result.photos.is_doubtful:
                found = context.catalog.ids_of(result.photos.rows)
                yield replace(as_reading(Draft(plan)), dropped=dropped, ids=found)


def with_loosenings(answer: Answer, sets: Sets, context: Context) -> Answer:
    """Offers them as its first other readings. Nothing is looked up or checked for them."""
    others = tuple(reading for reading in answer.other_readings if not reading.dropped)
    is_open = answer.final and not answer.ids and not answer.marks and answer.arranged is None
    is_quick = len(context.catalog) <= LARGEST_LIBRARY
    if is_open and is_quick and not any(report.lookup for report in answer.sets):
        quiet = replace(context.for_trying_out, researcher=None)
        others = (*islice(_offers(answer, sets, quiet), MOST_OFFERED), *others)
    return replace(answer, other_readings=others)
