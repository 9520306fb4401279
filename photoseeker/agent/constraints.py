"""Whether a model's plan used everything that the question asked for."""

import re
from collections.abc import Iterator, Sequence

from photoseeker.agent.rules.phrases import content_words
from photoseeker.search.plan import Plan
from photoseeker.search.step_json import step_to_json
from photoseeker.search.steps import Anchor, Search, Step
from photoseeker.wording import quoted


def _kinds(steps: Sequence[Step]) -> Iterator[tuple[str, str]]:
    return (constraint for step in steps for constraint in step.constraints())


def _has_swapped_roles(draft: Sequence[Step], used: Sequence[Step]) -> bool:
    (clue, target), (own_clue, own_target) = (
        (
            content_words(" ".join(step.clue for step in steps if isinstance(step, Anchor))),
            content_words(" ".join(step.text for step in steps if isinstance(step, Search))),
        )
        for steps in (draft, used)
    )
    kept = len(clue & own_clue) + len(target & own_target)
    return len(clue & own_target) + len(target & own_clue) > kept


def unused_constraints(
    question: str, draft: Plan | None, made: Sequence[Step], used: Sequence[Step]
) -> list[str]:
    """`used` are the steps that lead to the answer. The built-in planner's draft, where there is
    one, says what the question holds; the other checks work in any language."""
    have = [kind for kind, _ in _kinds(used)]
    written = " ".join(str(step_to_json(step)) for step in used)
    missing = []
    for kind, words in _kinds(draft.steps if draft else ()):
        is_reworded = kind in ("clue", "target") and content_words(words) - {
            "clue",
            "subject",
        } <= content_words(written)
        if kind in have:
            have.remove(kind)
        elif not is_reworded:
            missing.append(words)
    if draft and _has_swapped_roles(draft.steps, used):
        missing.append("the clue as the anchor and the subject as the search")
    anchors = [step for step in made if isinstance(step, Anchor)]
    if anchors and not any(isinstance(step, Anchor) for step in used):
        missing.append(f"the clue {quoted(anchors[-1].clue)}")
    if "the date" not in missing:
        years = re.findall(r"(?<!\d)(?:19|20)\d\d(?!\d)", question)
        missing += [f"the year {year}" for year in years if year not in written and not draft]
    return list(dict.fromkeys(missing))
