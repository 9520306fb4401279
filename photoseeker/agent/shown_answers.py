"""An answer as it is shown: with today's names and its sets' titles, and without hidden photos."""

import json
from dataclasses import replace

import numpy as np

from photoseeker.agent import reports
from photoseeker.agent.answer import ATTACHED, Answer, Reading, SetReport
from photoseeker.agent.draft_ranking import plan_of, with_words
from photoseeker.agent.names import Names, Renaming
from photoseeker.agent.plan_text import opening, plan_in_words
from photoseeker.agent.replies import summing_up
from photoseeker.agent.reports import picked_by_hand
from photoseeker.library.catalog import Catalog
from photoseeker.search import describe
from photoseeker.search.plan import Caller, StepForm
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
        other_readings=tuple(
            _renamed_reading(reading, renaming) for reading in answer.other_readings
        ),
        references=renaming.references,
    )
    if not answer.final:
        return answer
    words = plan_in_words(answer.whole_plan, answer.answer_type, answer.counted)
    return replace(answer, reading=opening(words, answer.is_unsure))


def report_with_titles(report: SetReport, call: Caller) -> SetReport:
    if isinstance(report.step, StepForm):  # This release does not know its kind.
        return report
    return replace(report, sentence=f"{report.step.phrase(call)}.")


def with_titles(answer: Answer, catalog: Catalog, call: Caller) -> Answer:
    """Words it again, with what `call` gives in place of each set's @name."""
    sets = []
    for report in answer.sets:
        if report is answer.final and answer.arranged is not None:
            sets.append(replace(report, sentence=picked_by_hand(report.step, call)))
        else:
            sets.append(report_with_titles(report, call))
    readings = (with_words(other, answer.inherited, call) for other in answer.other_readings)
    answer = replace(answer, sets=tuple(sets), other_readings=tuple(readings))
    if not answer.final:
        return answer
    if answer.reading:
        words = plan_in_words(answer.whole_plan, answer.answer_type, answer.counted, call)
        answer = replace(answer, reading=opening(words, answer.is_unsure))
    # Only the reason for an empty answer names sets. One about an attached photo may be erased.
    if answer.ids or any(ATTACHED in report.step.inputs for report in answer.sets):
        return answer
    return replace(answer, sentence=summing_up(answer, catalog, call))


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
        days=reports.days_of(catalog, rows),
        finding=report.finding if still_holds else report.finding and WITHHELD,
        examined=report.examined if still_holds else (),
        people=(),
        boxes=() if not hidden.isdisjoint(report.best[:1]) else report.boxes,
        lookup=None if report.step.finds_fact else report.lookup,
    )


def _readings_without_hidden(answer: Answer, catalog: Catalog) -> tuple[Reading, ...]:
    readings = (
        replace(other, ids=tuple(key for key in other.ids if key not in catalog.hidden_ids))
        for other in answer.other_readings
    )
    return tuple(other for other in readings if other.ids or not other.dropped)


def holds_hidden(answer: Answer, catalog: Catalog) -> bool:
    return any(not catalog.hidden_ids.isdisjoint(report.ids) for report in answer.sets)


def without_hidden(answer: Answer, catalog: Catalog, call: Caller) -> Answer:
    """The answer for showing. The stored one keeps hidden photos, for when they are shown again."""
    if not catalog.hidden_ids:
        return answer
    is_touched = holds_hidden(answer, catalog)
    marks = answer.offered_marks.items()
    readings = _readings_without_hidden(answer, catalog)
    sets = tuple(report_without_hidden(report, catalog, is_touched) for report in answer.sets)
    shown = replace(
        answer,
        sets=sets,
        offered_marks={key: mark for key, mark in marks if key not in catalog.hidden_ids},
        library_days=answer.library_days and reports.library_days(catalog),
        other_readings=readings,
    )
    acted_on = tuple(key for key in answer.acted_on if key not in catalog.hidden_ids)
    if answer.outcome or (not is_touched and (answer.ids or not answer.final)):
        return replace(shown, acted_on=acted_on)
    if not is_touched:  # An empty answer tells of near misses, and of photos elsewhere.
        return replace(shown, sentence=summing_up(shown, catalog, call))
    was_told = any(
        report.step.finds_fact or (report.finding and not report.examined) for report in shown.sets
    )
    if was_told or (answer.ids and not shown.ids):
        return replace(shown, sentence=WITHHELD)
    is_emptied = any(old.ids and not new.ids for old, new in zip(answer.sets, sets, strict=True))
    notes = (*shown.notes, WITHHELD) if is_emptied else shown.notes
    return replace(shown, sentence=summing_up(shown, catalog, call), notes=notes)
