"""Why a photo is in an answer, or is not."""

from collections.abc import Iterator

from photoseeker.agent.answer import Answer, SetReport
from photoseeker.search.context import Context
from photoseeker.search.plan.step import Caller, by_name
from photoseeker.search.steps import Anchor, Search


def _asked_about(answer: Answer, photo_id: str, set_name: str) -> SetReport | None:
    """The set that is being looked at, if it holds the photo; else the answer's."""
    shown = answer.set_named(set_name)
    return shown if shown and photo_id in shown.ids else answer.final


def matching_boxes(
    answer: Answer, photo_id: str, set_name: str, context: Context
) -> Iterator[tuple[float, ...]]:
    """The part of the photo that shows each subject that it was kept for."""
    report, row = _asked_about(answer, photo_id, set_name), context.catalog.row_of.get(photo_id)
    if report is None or row is None or photo_id not in report.ids:
        return
    for source in answer.lineage(report.name):
        is_clue = isinstance(source.step, Anchor) and source is not report
        for wordings in source.step.subjects * (photo_id in source.ids and not is_clue):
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
