"""What is said about an answer: its summing up, why it is empty, and why a photo is in it."""

from collections.abc import Iterator

import numpy as np

from photoseeker.agent.answer import Answer, SetReport
from photoseeker.agent.loosening import whole_set
from photoseeker.agent.plan_text import by_title, plan_in_words
from photoseeker.agent.reports import picked_by_hand
from photoseeker.events.clock import NO_EVENT, Rows, date_of
from photoseeker.library.catalog import Catalog
from photoseeker.question.fact_steps import usual_aggregate
from photoseeker.search import describe, steps
from photoseeker.search.conditions.place import InPlace
from photoseeker.search.context import Context
from photoseeker.search.facts.sentences import in_words
from photoseeker.search.findings import Aggregate
from photoseeker.search.plan import Caller, by_name
from photoseeker.search.steps import Anchor, Search
from photoseeker.wording import quoted, running_time, uncapitalised

NOT_SEEN_YET = "I cannot tell yet: none of the photos has been looked at."
NOTHING_PLACED = "I cannot tell which photos are from {}: none of them records where it was taken."
DOUBTFUL = "I am not sure that these show what you asked for."
IF_SO = "I am not sure that these are the right photos. {}"


def _first_empty(answer: Answer) -> SetReport | None:
    """Follows emptiness back from the answer to the step where it began."""
    cause = answer.final
    for earlier in reversed(answer.lineage()[:-1]):
        if cause and not earlier.ids and earlier.name in cause.step.needs:
            cause = earlier
    return cause


def _unplaceable(answer: Answer, catalog: Catalog) -> str:
    """The place that emptied the answer, in a library where no photo has one."""
    cause = _first_empty(answer)
    if not cause or not isinstance(cause.step, steps.Filter) or catalog.address_number.any():
        return ""
    # A folder or a keyword can tell a place too, and then a looser question finds photos there.
    is_told = any(other.dropped in ("time", "other") for other in answer.other_readings)
    return cause.step.get(InPlace).place if np.isnan(catalog.position).all() and not is_told else ""


def _why_empty(answer: Answer, call: Caller) -> str:
    if not (cause := _first_empty(answer)):
        return "No photos."
    step = cause.step
    name = call(cause.name)
    if cause.lookup and cause.lookup.was_held_back:
        return "No photos: I cannot tell which those are without looking it up."
    if isinstance(step, steps.Web) and not (cause.lookup and cause.lookup.answer):
        return f"No photos: I could not find the {step.use} of {quoted(step.question)}."
    if isinstance(step, steps.Metadata) and answer.question.photo:
        return "That photo is not in the library; add its folder to see when and where it was."
    if isinstance(step, steps.Anchor):
        return f"No photos: nothing shows the clue {quoted(step.clue)}."
    if isinstance(step, steps.Choose):
        return f"No photos: the model looked at {call(step.source)}, and kept none."
    source = answer.set_named(next(iter(step.inputs), None))
    if isinstance(step, steps.Expand) and source and source.ids and not source.days:
        return f"No photos: {call(source.name)} has no date, so {name} came up empty."
    whole = whole_set(answer.whole_plan)
    if whole.steps[-1].tells:  # A comparison, of which one side has nothing.
        whole = answer.whole_plan.leading_to(cause.name)
    is_inherited = whole.answer_name not in {report.name for report in answer.sets}
    if (step.which(call) or is_inherited) and whole.steps[-1].which(call):
        sought = plan_in_words(whole, call=call)
        return f"No {sought} for sure." if _near_misses(answer) else f"No {sought}."
    if step.medium == "video":
        return "No videos: the library has none."
    is_by_hand = cause is answer.final and answer.arranged is not None
    what = picked_by_hand(step, call)[:-1] if is_by_hand else step.phrase(call)
    return f"No photos: {name} came up empty ({uncapitalised(what)})."


def _near_misses(answer: Answer) -> int:
    """How many photos an empty answer shows apart, since they may show its subject."""
    is_search = any(isinstance(report.step, Search) for report in answer.lineage())
    return len(answer.final.maybe) if answer.final and is_search else 0


def _in_time(catalog: Catalog, rows: Rows) -> str:
    """As "in 2024", or more exactly where the photos are of one day."""
    days = catalog.day[rows[~catalog.lacks_day[rows]]]
    if len(days) < len(rows) or (days == NO_EVENT).any():
        return "in all"
    first, last = date_of(days.min()), date_of(days.max())
    if first.year == last.year and first != last:
        return f"in {first.year}"
    return f"from {describe.when(catalog, rows)}"


def _what_there_is(answer: Answer, catalog: Catalog) -> Iterator[str]:
    """What an empty answer offers instead."""
    if near := _near_misses(answer):
        yield (
            f"The nearest {near:,} are under Maybe." if near > 1 else "The nearest is under Maybe."
        )
    for looser in answer.other_readings[:1]:
        if len(rows := np.sort(catalog.rows(looser.ids))):
            there_are = f"There are {len(rows):,}" if len(rows) > 1 else "There is one"
            if looser.dropped == "time":
                yield f"{there_are} {_in_time(catalog, rows)}."
            elif looser.dropped == "place" and not _unplaceable(answer, catalog):
                yield f"{there_are} {describe.whereabouts(catalog, rows).located() or 'elsewhere'}."
            else:
                yield f"Asking for less finds {len(rows):,}: {looser.words}."


def _about_none(answer: Answer, catalog: Catalog, call: Caller) -> str:
    if answer.total and not answer.searched:
        return NOT_SEEN_YET
    if place := _unplaceable(answer, catalog):
        why = NOTHING_PLACED.format(place)
    elif answer.final and answer.final.finding:
        why = "I found none for sure." if _near_misses(answer) else answer.final.finding
    else:
        why = _why_empty(answer, call)
        if answer.answer_type in ("when", "where", "fact") and not answer.question.photo:
            why = f"I cannot tell. {why}"
    return " ".join([why, *_what_there_is(answer, catalog)])


def _about_photos(answer: Answer, catalog: Catalog, call: Caller) -> str:
    if not len(rows := np.sort(catalog.rows(answer.ids))):
        return _about_none(answer, catalog, call)
    told = _about_found(answer, rows, catalog)
    if answer.marks or not any(report.is_doubtful for report in answer.lineage()):
        return told
    return f"{told} {DOUBTFUL}" if answer.answer_type == "photos" else IF_SO.format(told)


def _about_found(answer: Answer, rows: Rows, catalog: Catalog) -> str:
    if answer.final and answer.final.finding:
        return answer.final.finding
    if what := usual_aggregate(answer.answer_type, answer.counted):
        return in_words(Aggregate(what, rows), catalog)
    found = describe.how_many(catalog, rows)
    if when := describe.when(catalog, rows):
        found += f" from {when}"
    if where := describe.whereabouts(catalog, rows).located():
        found += f", {where}"
    if answer.answer_type == "fact":
        return f"I cannot tell that, but these may remind you: {found}."
    return f"{found}."


def summing_up(answer: Answer, catalog: Catalog, call: Caller | None = None) -> str:
    """The one sentence that sums an answer up, or says why it has no photos.

    What was looked up comes first, then the photos, unless only the former was asked for.
    """
    if answer.outcome:
        return answer.outcome
    call = call or by_title(answer.whole_plan)
    told = [r for r in answer.sets if r.step.finds_fact and r.lookup and r.lookup.answer]
    sentences = [report.lookup.answer for report in told[-1:] if report.lookup]
    if answer.final not in told:
        sentences.append(_about_photos(answer, catalog, call))
        if answer.final and len(answer.ids) == 1:
            moments = answer.final.moments.get(answer.ids[0])
            if moments and moments[0] >= 1:
                sentences.append(f"It is at {running_time(moments[0])}.")
    return " ".join(sentences)


def _asked_about(answer: Answer, photo_id: str, set_name: str) -> SetReport | None:
    """The set that is being looked at, if it holds the photo; else the answer's."""
    shown = answer.set_named(set_name)
    return shown if shown and photo_id in shown.ids else answer.final


def matching_boxes(
    answer: Answer, photo_id: str, set_name: str, context: Context
) -> Iterator[tuple[float, ...]]:
    """The part of the photo that shows each subject that it was kept for."""
    report = _asked_about(answer, photo_id, set_name)
    row = context.catalog.row_of.get(photo_id)
    if report is None or row is None or photo_id not in report.ids:
        return
    for source in answer.lineage(report.name):
        is_clue = isinstance(source.step, Anchor) and source is not report
        if is_clue or photo_id not in source.ids:
            continue
        for wordings in source.step.subjects:
            if box := context.get_scorer().box(wordings, row):
                yield box


def why(answer: Answer, photo_id: str, set_name: str = "", call: Caller = by_name) -> str:
    """Names the step that kept the photo, or the first one that dropped it."""
    report = _asked_about(answer, photo_id, set_name)
    if photo_id in answer.marks and report is answer.final:
        return f"You marked this photo as {'right' if answer.marks[photo_id] else 'wrong'}."
    if report is None:
        return "There is no answer to compare it with."
    if photo_id in report.ids:
        chance = report.probabilities[report.ids.index(photo_id)] if report.probabilities else 1
        sureness = (
            "" if chance == 1 else f" Its chance of being right is about {min(chance, 0.99):.0%}."
        )
        return f"Kept by {call(report.name)}: {report.sentence}{sureness}"
    while True:
        sources = map(answer.set_named, report.step.bounds)
        lacking = [s for s in sources if s and s is not report and photo_id not in s.ids]
        if not lacking or isinstance(lacking[0].step, Anchor):
            break
        report = lacking[0]
    if photo_id in report.maybe:
        return f"It fell just under the cut of {call(report.name)}: {report.sentence}"
    verb = "It scored too low for" if isinstance(report.step, Search) else "It is not in"
    return f"{verb} {call(report.name)}: {report.sentence}"
