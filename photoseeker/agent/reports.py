"""From a step's result to its report, which can be shown and stored."""

from dataclasses import replace

import numpy as np

from photoseeker.agent.answer import Answer, RivalReport, SetReport
from photoseeker.events.clock import NO_EVENT, Rows
from photoseeker.library.catalog import Catalog
from photoseeker.search import describe, steps
from photoseeker.search.context import Context
from photoseeker.search.executor import StepResult
from photoseeker.search.facts.sentences import in_words
from photoseeker.search.plan import Caller, Step, by_name

STRIP_PHOTOS = 8


def days_of(catalog: Catalog, rows: Rows) -> tuple[int, ...]:
    days = np.unique(catalog.day[rows])
    return tuple(days[days != NO_EVENT].tolist())


def library_days(catalog: Catalog) -> tuple[int, ...]:
    """The first and the last."""
    dated = catalog.day[catalog.day > 0]
    return (int(dated.min()), int(dated.max())) if len(dated) else ()


def report(result: StepResult, catalog: Catalog) -> SetReport:
    photos = result.photos
    is_certain = bool((photos.probability == 1).all())
    if is_certain and len(photos) > STRIP_PHOTOS:
        best = photos.rows[np.linspace(0, len(photos) - 1, STRIP_PHOTOS).astype(int)]
    else:
        best = photos.ranked()[:STRIP_PHOTOS]
    referent = photos.referent if isinstance(result.step, steps.Anchor) else None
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
                rival.box,
            )
            for rival in result.rivals
        ),
        photos.lookup if result.step.looks_up else None,
        days_of(catalog, photos.rows),
        photos.note,
        in_words(photos.finding, catalog) if photos.finding else "",
        (referent.box, *referent.others) if referent and referent.box else (),
        examined=catalog.ids_of(photos.examined) if isinstance(result.step, steps.Examine) else (),
        people=tuple(person.name for person in photos.people if person.name),
        is_doubtful=photos.is_doubtful,
    )


def with_moments(answer: Answer, context: Context) -> Answer:
    """A step that looks for nothing passes on the moments of the sets that it was made from."""
    catalog = context.catalog
    done = dict[str, SetReport]()
    if not catalog.is_video.any():
        return answer
    for report in answer.sets:
        rows = catalog.rows(
            [*report.ids, *report.maybe, *(rival.photo_id for rival in report.rivals)]
        )
        sources = [done[name].moments for name in report.step.inputs if name in done]
        moments = {}
        for row in rows[catalog.is_video[rows]].tolist():
            key = catalog.ids[row]
            wordings = next(iter(report.step.subjects), ())
            found = context.get_scorer().moments(wordings, row) if wordings else ()
            moments[key] = found or next(filter(None, (s.get(key) for s in sources)), ())
        done[report.name] = replace(report, moments=moments)
    return replace(
        answer, sets=tuple(replace(s, moments=done[s.name].moments) for s in answer.sets)
    )


def picked_by_hand(step: Step, call: Caller = by_name) -> str:
    return f"Picked from {call(step.picked_from)}, and changed by you."


def as_arranged(answer: Answer, catalog: Catalog) -> Answer:
    """With the user's own picks in place of those that its last step made."""
    if answer.arranged is None or not (final := answer.final):
        return answer
    rows = catalog.rows(key for key in answer.arranged if answer.marks.get(key, True))
    ids = catalog.ids_of(rows)
    in_time = np.sort(rows)
    changed = replace(
        final,
        sentence=picked_by_hand(final.step),
        ids=ids,
        probabilities=(),
        best=ids[:STRIP_PHOTOS],
        maybe=tuple(key for key in final.maybe if key not in ids),
        detail=describe.when_and_where(catalog, in_time),
        days=days_of(catalog, in_time),
    )
    return replace(
        answer, sets=tuple(changed if report is final else report for report in answer.sets)
    )
