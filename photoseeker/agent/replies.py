"""The one sentence that sums an answer up, or says why it has no photos."""

import numpy as np

from photoseeker.agent.answer import Answer, SetReport
from photoseeker.agent.reading.telling import usual_reckoning
from photoseeker.agent.reporting import picked_by_hand
from photoseeker.library.catalog import Catalog
from photoseeker.search import describe, steps
from photoseeker.search.facts.findings import Aggregate
from photoseeker.search.facts.sentences import in_words
from photoseeker.search.plan.step import Caller, by_name
from photoseeker.wording import quoted, running_time, uncapitalised

NOT_SEEN_YET = "I cannot tell yet: none of the photos has been looked at."


def _first_empty(answer: Answer) -> SetReport | None:
    """Follows emptiness back from the answer to the step where it began."""
    cause = answer.final
    for earlier in reversed(answer.lineage()[:-1]):
        if cause and not earlier.ids and earlier.name in cause.step.needs:
            cause = earlier
    return cause


def _why_empty(answer: Answer, call: Caller) -> str:
    if not (cause := _first_empty(answer)):
        return "No photos."
    step, name = cause.step, call(cause.name)
    if cause.lookup and cause.lookup.was_held_back:
        return "No photos: I cannot tell which those are without looking it up."
    if isinstance(step, steps.Web) and not (cause.lookup and cause.lookup.answer):
        return f"No photos: I could not find the {step.use} of {quoted(step.question)}."
    if isinstance(step, steps.Metadata) and answer.question.photo:
        return "That photo is not in the library; add its folder to see when and where it was."
    if isinstance(step, steps.Anchor):
        # Its title is its clue, which would be said twice.
        aside = f" ({name})" if call is by_name else ""
        return f"No photos: nothing shows the clue {quoted(step.clue)}{aside}."
    source = answer.set_named(next(iter(step.inputs), None))
    if isinstance(step, steps.Expand) and source and source.ids and not source.days:
        return f"No photos: {call(source.name)} has no date, so {name} came up empty."
    if which := step.which(call):
        noun = "videos" if answer.plan.is_about_videos else "photos"
        return f"No {noun}: there are none {which}."
    if step.medium == "video":
        return "No videos: the library has none."
    is_by_hand = cause is answer.final and answer.arranged is not None
    what = picked_by_hand(step, call)[:-1] if is_by_hand else step.phrase(call)
    return f"No photos: {name} came up empty ({uncapitalised(what)})."


def _about_photos(answer: Answer, catalog: Catalog, call: Caller) -> str:
    rows = np.sort(catalog.rows(answer.ids))
    if not len(rows) and answer.total and not answer.searched:
        return NOT_SEEN_YET
    if answer.final and answer.final.finding:
        return answer.final.finding
    if not len(rows):
        why = _why_empty(answer, call)
        wants_words = answer.answer_type in ("when", "where", "fact") and not answer.question.photo
        return f"I cannot tell. {why}" if wants_words else why
    if what := usual_reckoning(answer.answer_type, answer.counted):
        return in_words(Aggregate(what, rows), catalog)
    found = describe.how_many(catalog, rows)
    if when := describe.when(catalog, rows):
        found += f" from {when}"
    if where := describe.whereabouts(catalog, rows).located():
        found += f", {where}"
    if answer.answer_type == "fact":
        return f"I cannot tell that, but these may remind you: {found}."
    return f"{found}."


def summing_up(answer: Answer, catalog: Catalog, call: Caller = by_name) -> str:
    """What was looked up comes first, then the photos, unless only the former was asked for."""
    told = [r for r in answer.sets if r.step.finds_fact and r.lookup and r.lookup.answer]
    sentences = [report.lookup.answer for report in told[-1:] if report.lookup]
    if answer.wants_album and not answer.ids:
        sentences.insert(0, "No album was made.")
    if answer.final not in told:
        sentences.append(_about_photos(answer, catalog, call))
        if answer.final and len(answer.ids) == 1:
            moments = answer.final.moments.get(answer.ids[0])
            if moments and moments[0] >= 1:
                sentences.append(f"It is at {running_time(moments[0])}.")
    return " ".join(sentences)
