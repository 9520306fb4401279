"""Why a photo is in an answer, or is not."""

from photoseeker.agent.answer import Answer
from photoseeker.search.steps import Anchor, Search


def why(answer: Answer, photo_id: str) -> str:
    """Names the step that kept the photo, or the first one that dropped it."""
    if photo_id in answer.marks:
        return f"You marked this photo as {'right' if answer.marks[photo_id] else 'wrong'}."
    report = answer.final
    if report is None:
        return "There is no answer to compare it with."
    if photo_id in report.ids:
        chance = report.probabilities[report.ids.index(photo_id)] if report.probabilities else 1
        sureness = (
            "" if chance == 1 else f" Its chance of being right is about {min(chance, 0.99):.0%}."
        )
        return f"Kept by @{report.name}: {report.sentence}{sureness}"
    while True:
        sources = map(answer.set_named, report.step.bounds)
        lacking = [s for s in sources if s and s is not report and photo_id not in s.ids]
        if not lacking or isinstance(lacking[0].step, Anchor):
            break
        report = lacking[0]
    if photo_id in report.maybe:
        return f"It fell just under the cut of @{report.name}: {report.sentence}"
    verb = "It scored too low for" if isinstance(report.step, Search) else "It is not in"
    return f"{verb} @{report.name}: {report.sentence}"
