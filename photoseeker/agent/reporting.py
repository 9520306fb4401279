"""From step results to reports, and the one sentence that sums an answer up."""

from dataclasses import replace

import numpy as np

from photoseeker.agent.answer import Answer, RivalReport, SetReport
from photoseeker.agent.reading.telling import usual_reckoning
from photoseeker.events.clock import NO_EVENT, Rows
from photoseeker.library.catalog import Catalog
from photoseeker.search import describe, steps
from photoseeker.search.context import Context, StepResult
from photoseeker.search.facts.reckoning import reckoned
from photoseeker.search.steps.filter import is_about_videos
from photoseeker.wording import quoted, running_time

STRIP_PHOTOS = 8
NOT_SEEN_YET = "I cannot tell yet: none of the photos has been looked at."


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
        photos.finding,
        (referent.box, *referent.others) if referent and referent.box else (),
        examined=catalog.ids_of(photos.examined) if isinstance(result.step, steps.Examine) else (),
    )


def with_moments(answer: Answer, context: Context) -> Answer:
    """A step that looks for nothing passes on the moments of the sets that it was made from."""
    catalog, done = context.catalog, dict[str, SetReport]()
    if not catalog.is_video.any():
        return answer
    for own in answer.sets:
        rows = catalog.rows([*own.ids, *own.maybe, *(rival.photo_id for rival in own.rivals)])
        sources = [done[name].moments for name in own.step.inputs if name in done]
        moments = {}
        for row in rows[catalog.is_video[rows]].tolist():
            key, wordings = catalog.ids[row], next(iter(own.step.subjects), ())
            found = context.get_scorer().moments(wordings, row) if wordings else ()
            moments[key] = found or next(filter(None, (s.get(key) for s in sources)), ())
        done[own.name] = replace(own, moments=moments)
    return replace(
        answer, sets=tuple(replace(s, moments=done[s.name].moments) for s in answer.sets)
    )


def as_arranged(answer: Answer, catalog: Catalog) -> Answer:
    """With the user's own picks in place of those that its last step made."""
    if answer.arranged is None or not (final := answer.final):
        return answer
    rows = catalog.rows(key for key in answer.arranged if answer.marks.get(key, True))
    ids, in_time = catalog.ids_of(rows), np.sort(rows)
    changed = replace(
        final,
        sentence=f"Picked from @{final.step.picked_from}, and changed by you.",
        ids=ids,
        probabilities=(),
        best=ids[:STRIP_PHOTOS],
        maybe=tuple(key for key in final.maybe if key not in ids),
        detail=describe.when_and_where(catalog, in_time),
        days=days_of(catalog, in_time),
    )
    return replace(answer, sets=tuple(changed if own is final else own for own in answer.sets))


def _why_empty(answer: Answer) -> str:
    """Follows emptiness back from the answer to the step where it began."""
    cause = answer.final
    lineage = answer.lineage()
    for earlier in reversed(lineage[:-1]):
        if cause and not earlier.ids and earlier.name in cause.step.needs:
            cause = earlier
    if cause is None:
        return "No photos."
    if cause.lookup and cause.lookup.was_held_back:
        return "No photos: I cannot tell which those are without looking it up."
    if isinstance(cause.step, steps.Web) and not (cause.lookup and cause.lookup.answer):
        return f"No photos: I could not find the {cause.step.use} of {quoted(cause.step.question)}."
    if isinstance(cause.step, steps.Metadata) and answer.question.photo:
        return "That photo is not in the library; add its folder to see when and where it was."
    if isinstance(cause.step, steps.Anchor):
        return f"No photos: nothing shows the clue {quoted(cause.step.clue)} (@{cause.name})."
    source = answer.set_named(next(iter(cause.step.inputs), None))
    if isinstance(cause.step, steps.Expand) and source and source.ids and not source.days:
        return f"No photos: @{source.name} has no date, so @{cause.name} came up empty."
    what = cause.sentence[0].lower() + cause.sentence[1:-1]
    noun, _, rest = what.removesuffix(", leaving out videos").partition(" ")
    if what == "every video":
        return "No videos: the library has none."
    if noun in ("photos", "videos"):
        return f"No {'videos' if is_about_videos(answer.plan) else noun}: there are none {rest}."
    return f"No photos: @{cause.name} came up empty ({what})."


def summing_up(answer: Answer, context: Context) -> str:
    """What was found out comes first, then the photos, unless only the former was asked for."""
    told = [
        report
        for report in answer.sets
        if report.lookup and report.step.finds_fact and report.lookup.answer
    ]
    facts = [report.lookup.answer for report in told[-1:] if report.lookup]
    if answer.final in told:
        return " ".join(facts)
    return " ".join([*facts, _about_photos(answer, context), *_at_which_second(answer)])


def _at_which_second(answer: Answer) -> list[str]:
    """Where the answer is one video."""
    moments = (
        answer.final.moments.get(answer.ids[0]) if answer.final and len(answer.ids) == 1 else ()
    )
    return [f"It is at {running_time(moments[0])}."] if moments and moments[0] >= 1 else []


def _about_photos(answer: Answer, context: Context) -> str:
    catalog, rows = context.catalog, np.sort(context.catalog.rows(answer.ids))
    if not len(rows) and answer.total and not answer.searched:
        return NOT_SEEN_YET
    if answer.final and answer.final.finding:
        return answer.final.finding
    if not len(rows):
        wants_words = answer.wish in ("when", "where", "fact") and not answer.question.photo
        return "I cannot tell. " * wants_words + _why_empty(answer)
    if what := usual_reckoning(answer.wish, answer.counted):
        return reckoned(context, rows, what)
    photos, when = describe.how_many(catalog, rows), describe.when(catalog, rows)
    where = describe.where(catalog, rows)
    where = where if not where or where.startswith("near ") else f"in {where}"
    found = ", ".join(filter(None, [f"{photos} from {when}" if when else photos, where]))
    return (
        f"I cannot tell that, but these may remind you: {found}."
        if answer.wish == "fact"
        else f"{found}."
    )
