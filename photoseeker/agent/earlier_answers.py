"""An earlier answer as it stands now: with today's names, and without what has been hidden."""

import json
from dataclasses import replace

import numpy as np

from photoseeker.agent import reporting
from photoseeker.agent.answer import Answer, Reading, SetReport
from photoseeker.agent.choosing import plan_of
from photoseeker.agent.names import Names, Renaming
from photoseeker.agent.retelling import opening, retold
from photoseeker.library.catalog import Catalog
from photoseeker.search import describe
from photoseeker.search.context import Context
from photoseeker.search.step_json import step_to_json

WITHHELD = "This answer rested on a photo that is now hidden; ask again for one without it."


def _renamed_report(report: SetReport, renaming: Renaming) -> SetReport:
    step = renaming.applied_to(report.step)
    return report if step == report.step else replace(report, step=step, sentence=step.sentence)


def _renamed_reading(reading: Reading, renaming: Renaming) -> Reading:
    steps = map(renaming.applied_to, plan_of(reading).steps)
    return replace(reading, steps=json.dumps(list(map(step_to_json, steps))))


def with_current_names(answer: Answer, names: Names) -> Answer:
    if not (renaming := names.renaming(answer.references)):
        return answer
    answer = replace(
        answer,
        sets=tuple(_renamed_report(report, renaming) for report in answer.sets),
        other_readings=tuple(_renamed_reading(own, renaming) for own in answer.other_readings),
        references=renaming.references,
    )
    if not answer.final:
        return answer
    words = retold(answer.plan, answer.wish, answer.counted)
    return replace(answer, reading=opening(words, answer.is_unsure))


def report_without_hidden(
    report: SetReport, catalog: Catalog, rests_on_one: bool = False
) -> SetReport:
    """What was found out from a hidden photo goes with it, as it does if the set `rests_on_one`."""
    hidden = catalog.hidden_ids
    rivals = tuple(rival for rival in report.rivals if rival.photo_id not in hidden)
    maybe = tuple(key for key in report.maybe if key not in hidden)
    report = replace(report, rivals=rivals, maybe=maybe)
    if not rests_on_one and hidden.isdisjoint(report.ids):
        return report
    kept = [number for number, key in enumerate(report.ids) if key not in hidden]
    ids = tuple(report.ids[number] for number in kept)
    rows = np.sort(catalog.rows(ids))
    still_holds = report.examined and hidden.isdisjoint(report.examined)
    return replace(
        report,
        ids=ids,
        probabilities=report.probabilities and tuple(report.probabilities[n] for n in kept),
        best=tuple(key for key in report.best if key not in hidden),
        detail=describe.when_and_where(catalog, rows),
        days=reporting.days_of(catalog, rows),
        finding=report.finding if still_holds else report.finding and WITHHELD,
        examined=report.examined if still_holds else (),
        boxes=() if not hidden.isdisjoint(report.best[:1]) else report.boxes,
        lookup=None if report.step.finds_fact else report.lookup,
    )


def holds_hidden(answer: Answer, catalog: Catalog) -> bool:
    return any(not catalog.hidden_ids.isdisjoint(report.ids) for report in answer.sets)


def without_hidden(answer: Answer, context: Context) -> Answer:
    """For showing. The stored answer keeps them, for when they are shown again."""
    catalog = context.catalog
    if not catalog.hidden_ids:
        return answer
    is_touched, marks = holds_hidden(answer, catalog), answer.offered_marks.items()
    sets = tuple(report_without_hidden(own, catalog, is_touched) for own in answer.sets)
    shown = replace(
        answer,
        sets=sets,
        offered_marks={key: mark for key, mark in marks if key not in catalog.hidden_ids},
        library_days=answer.library_days and reporting.library_days(catalog),
    )
    if not is_touched:
        return shown
    was_told = any(own.step.finds_fact or own.finding == WITHHELD for own in shown.sets)
    if was_told or (answer.ids and not shown.ids):
        return replace(shown, sentence=WITHHELD)
    is_emptied = any(old.ids and not new.ids for old, new in zip(answer.sets, sets, strict=True))
    notes = (*shown.notes, WITHHELD) if is_emptied else shown.notes
    return replace(shown, sentence=reporting.summing_up(shown, context), notes=notes)
