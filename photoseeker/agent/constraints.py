"""Whether a model's plan used everything that the question asked for."""

import re
from collections.abc import Sequence

from photoseeker.agent.reading.lexicon import table
from photoseeker.search.plan.sequence import Plan
from photoseeker.search.step_json import step_to_json
from photoseeker.search.steps import Anchor, Search, Step
from photoseeker.wording import quoted

SMALL_WORDS = ("little", "determiners", "stills", "joints")  # Sections of the lexicon.


def _content_words(text: str) -> set[str]:
    words = re.findall(r"[\w']+", text)
    small = {word for section in SMALL_WORDS for word in table(section)}
    return {word.removesuffix("s") for word in words if word not in small}


def _clue_and_target(steps: Sequence[Step]) -> tuple[set[str], set[str]]:
    clues = " ".join(step.clue for step in steps if isinstance(step, Anchor))
    targets = " ".join(step.text for step in steps if isinstance(step, Search))
    return _content_words(clues), _content_words(targets)


def _has_swapped_roles(draft: Sequence[Step], used: Sequence[Step]) -> bool:
    clue, target = _clue_and_target(draft)
    models_clue, models_target = _clue_and_target(used)
    kept = len(clue & models_clue) + len(target & models_target)
    return len(clue & models_target) + len(target & models_clue) > kept


def dropped(
    question: str, draft: Plan | None, made: Sequence[Step], used: Sequence[Step]
) -> list[str]:
    """The parts of the question that the model's answer leaves out, in words.

    `used` are those of the steps `made` that lead to the answer. The built-in planner's draft,
    where there is one, says what the question holds; the other checks work in any language.
    """
    kinds = [guard.kind for step in used for guard in step.guards()]
    written = " ".join(str(step_to_json(step)) for step in used)
    missing = []
    for step in draft.steps if draft else ():
        for guard in step.guards():
            is_elsewhere = guard.text and _content_words(guard.text) <= _content_words(written)
            if guard.kind in kinds:
                kinds.remove(guard.kind)
            elif not is_elsewhere:
                missing.append(guard.words)
    if draft and _has_swapped_roles(draft.steps, used):
        missing.append("the clue as the anchor and the subject as the search")
    anchors = [step for step in made if isinstance(step, Anchor)]
    if anchors and not any(isinstance(step, Anchor) for step in used):
        missing.append(f"the clue {quoted(anchors[-1].clue)}")
    if not draft:
        years = re.findall(r"(?<!\d)(?:19|20)\d\d(?!\d)", question)
        missing += [f"the year {year}" for year in years if year not in written]
    return list(dict.fromkeys(missing))
