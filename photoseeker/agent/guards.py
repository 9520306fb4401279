"""Whether a model's plan uses everything that the question asked for."""

import re
from collections.abc import Sequence

from photoseeker.question.lexicon import table
from photoseeker.search.plan import Guard, Plan, Step
from photoseeker.search.step_json import step_to_json
from photoseeker.search.steps import Anchor, Search
from photoseeker.wording import quoted

SMALL_WORDS = ("little", "determiners", "stills", "joints")  # Sections of the lexicon.


def _content_words(text: str) -> set[str]:
    words = re.findall(r"\w+", text.lower())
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


def _taken_over(steps: Sequence[Step]) -> set[str]:
    """The albums and earlier sets that they read."""
    made, read = set[str](), set[str]()
    for step in steps:
        read |= set(step.inputs) - made
        made.add(step.name)
    return read


def lost(question: str, draft: Plan | None, made: Plan) -> list[Guard]:
    """The parts of the question that do not lead to the answer of the plan that was `made`.

    The built-in planner's draft, where there is one, says what the question holds; the other
    checks work in any language.
    """
    used = made.leading_to(made.answer).steps
    kinds = [guard.kind for step in used for guard in step.guards()]
    # A set's name says nothing of what it holds.
    labels = [{"step", "name", *step.set_fields} for step in used]
    written = " ".join(
        str(value)
        for step, skipped in zip(used, labels, strict=True)
        for key, value in step_to_json(step).items()
        if key not in skipped
    )
    missing, has_clue = [], "clue" in kinds
    for step in draft.steps if draft else ():
        for guard in step.guards():
            is_elsewhere = guard.text and _content_words(guard.text) <= _content_words(written)
            # The model writes English, so two clues in another script may have become one.
            is_merged = guard.kind == "clue" and has_clue and not guard.text.isascii()
            if guard.kind in kinds:
                kinds.remove(guard.kind)
            elif not (is_elsewhere or is_merged):
                missing.append(guard)
    for name in _taken_over(draft.steps if draft else ()) - _taken_over(used):
        missing.append(Guard("set", f"the set {quoted(name)}", is_firm=True))
    if draft and _has_swapped_roles(draft.steps, used):
        missing.append(Guard("roles", "the clue as the anchor and the subject as the search"))
    if not draft:
        anchors = [step for step in made.steps if isinstance(step, Anchor)]
        if anchors and not any(isinstance(step, Anchor) for step in used):
            missing.append(Guard("clue", f"the clue {quoted(anchors[-1].clue)}"))
        years = re.findall(r"(?<!\d)(?:19|20)\d\d(?!\d)", question)
        missing += [Guard("dates", f"the year {year}") for year in years if year not in written]
    return list({guard.words: guard for guard in missing}.values())
