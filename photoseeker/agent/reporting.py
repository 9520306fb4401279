"""From step results to reports, and the one sentence that sums an answer up."""

import numpy as np

from photoseeker.agent.answer import Answer, RivalReport, SetReport
from photoseeker.events.clock import NO_EVENT, Rows
from photoseeker.library.catalog import Catalog
from photoseeker.search import describe, steps
from photoseeker.search.context import StepResult
from photoseeker.wording import count, listed, quoted

STRIP_PHOTOS = 8
NOT_SEEN_YET = "I cannot tell yet: none of the photos has been looked at."


def days_of(catalog: Catalog, rows: Rows) -> tuple[int, ...]:
    days = np.unique(catalog.day[rows])
    return tuple(days[days != NO_EVENT].tolist())


def report(result: StepResult, catalog: Catalog) -> SetReport:
    photos = result.photos
    is_certain = bool((photos.probability == 1).all())
    if is_certain and len(photos) > STRIP_PHOTOS:
        best = photos.rows[np.linspace(0, len(photos) - 1, STRIP_PHOTOS).astype(int)]
    else:
        best = photos.ranked()[:STRIP_PHOTOS]
    detail = describe.when_and_where(catalog, photos.rows)
    if isinstance(result.step, steps.Anchor) and len(best) and not detail:
        detail = "No date is known"
    return SetReport(
        result.step,
        result.step.sentence,
        catalog.ids_of(photos.rows),
        () if is_certain else tuple(photos.probability.round(3).tolist()),
        catalog.ids_of(best),
        catalog.ids_of(photos.maybe),
        detail,
        tuple(
            RivalReport(
                catalog.ids[rival.row],
                describe.when_and_where(catalog, np.array([rival.row])),
                round(rival.chance, 3),
                rival.answer_size,
            )
            for rival in result.rivals
        ),
        photos.lookup if result.step.looks_up else None,
        days_of(catalog, photos.rows),
        photos.note,
    )


def _why_empty(answer: Answer) -> str:
    """Follows emptiness back from the answer to the step where it began."""
    cause = answer.final
    lineage = answer.lineage()
    for earlier in reversed(lineage[:-1]):
        if cause and not earlier.ids and earlier.name in cause.step.needs:
            cause = earlier
    if cause is None:
        return "No photos."
    if isinstance(cause.step, steps.Metadata) and answer.question.photo:
        return "That photo is not in the library; add its folder to see when and where it was."
    if isinstance(cause.step, steps.Anchor):
        return f"No photos: nothing shows the clue {quoted(cause.step.clue)} (@{cause.name})."
    source = answer.set_named(next(iter(cause.step.inputs), None))
    if isinstance(cause.step, steps.Expand) and source and source.ids and not source.days:
        return f"No photos: @{source.name} has no date, so @{cause.name} came up empty."
    what = cause.sentence[0].lower() + cause.sentence[1:-1]
    return f"No photos: @{cause.name} came up empty ({what})."


def summing_up(answer: Answer, catalog: Catalog) -> str:
    """What was found out comes first, then the photos, unless only the former was asked for."""
    told = [
        report
        for report in answer.sets
        if report.lookup and report.step.finds_fact and report.lookup.answer
    ]
    facts = [report.lookup.answer for report in told[-1:] if report.lookup]
    return " ".join(facts if answer.final in told else [*facts, _about_photos(answer, catalog)])


def _about_photos(answer: Answer, catalog: Catalog) -> str:
    rows = np.sort(catalog.rows(answer.ids))
    if not len(rows):
        return NOT_SEEN_YET if answer.total and not answer.searched else _why_empty(answer)
    photos, when, where = (
        count(len(rows)),
        describe.when(catalog, rows),
        describe.where(catalog, rows),
    )
    where = where if not where or where.startswith("near ") else f"in {where}"
    days = np.unique(catalog.day[rows][~catalog.is_guess[rows]])
    if answer.wish == "when":
        if not when:
            return f"No date is known for the {photos} that I found."
        each = [describe.when(catalog, rows[catalog.day[rows] == day][:1]) for day in days[:4]]
        return (
            f"On {listed(each)} ({photos})."
            if len(days) < 4
            else f"On {len(days)} days, from {when} ({photos})."
        )
    if answer.wish == "where":
        return (
            f"{where[0].upper()}{where[1:]} ({photos})."
            if where
            else f"No place is recorded for the {photos} that I found."
        )
    if answer.wish == "count":
        stops = len(np.unique(catalog.stop[rows][catalog.stop[rows] >= 0]))
        spread = f", from {count(stops, 'stop')} on {count(len(days), 'day')}"
        return f"{photos}{spread * bool(stops)}."
    return ", ".join(filter(None, [f"{photos} from {when}" if when else photos, where])) + "."
