"""The user's marks and chosen anchors, which hold for the same subject in later questions."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace

from photoseeker.agent.retelling import retold
from photoseeker.library.user.records import ChosenAnchor, Lesson
from photoseeker.library.user.user_store import UserData
from photoseeker.search.context import Context
from photoseeker.search.plan import Plan, Step
from photoseeker.search.steps import Anchor, Combine, Filter, Search

# Begins the key of what was learned with faces, so that it can be erased with them.
WITH_FACES = "faces: "
PLURAL = re.compile(r"(?:(?<=[cs]h)|(?<=x))es$|(?<=\w\w[^s])s$")


def _plain(text: str) -> str:
    words = (w for w in re.findall(r"\w+", text.casefold()) if w not in ("a", "an", "the"))
    return " ".join(PLURAL.sub("", word) for word in words) or text


def _folded(*texts: str) -> str:
    """The same for "a castle" and "Castles", and for little else."""
    return ", ".join(sorted(map(_plain, texts)))


def _look_key(step: Step | None) -> str:
    if not isinstance(step, Search) or not step.text or step.photos:
        return ""
    parts = (step.text, *step.alternatives), step.also, step.without, (step.unlike,)
    return "|".join(_folded(*part) for part in parts)


def _anchor_key(step: Anchor) -> str:
    parts = (_folded(text) for text in (step.clue, step.also, step.unlike))
    return WITH_FACES * step.uses_faces + "|".join([step.of, *parts])


def _subject(plan: Plan) -> tuple[str, str]:
    """The set that the answer's marks are about, and its key: empty if it has no lasting one."""
    steps = {step.name: step for step in plan.steps}
    whole = steps[plan.answer_name]
    while (whole.picked_from or whole.tells) and (
        len(whole.inputs) == 1 and (source := steps.get(whole.inputs[0]))
    ):
        whole = source
    inner: Step | None = whole
    while isinstance(inner, Filter | Combine) and len(inner.bounds) == 1:
        inner = steps.get(inner.bounds[0])
    if inner and (key := _look_key(inner)):
        return inner.name, key
    stands_alone = all(name in steps for step in plan.steps for name in step.inputs)
    is_pointed_at = any(isinstance(step, Filter) and step.photo_ids for step in plan.steps)
    if not stands_alone or is_pointed_at or whole.tells or whole == Filter(whole.name):
        return whole.name, ""
    uses_faces = any(step.uses_faces for step in plan.steps)
    return whole.name, WITH_FACES * uses_faces + retold(Plan(plan.steps, whole.name)).lower()


def by_row(context: Context, marks: Mapping[str, bool]) -> dict[int, bool]:
    row_of = context.catalog.row_of
    return {row_of[key]: is_right for key, is_right in marks.items() if key in row_of}


def taught(context: Context, plan: Plan, marks: Mapping[str, bool]) -> Context:
    """For running that plan, whose answer has those `marks` of its own."""
    user = context.library.user
    keys = {step.name: _look_key(step) for step in plan.steps}
    keys |= [_subject(plan)] if user.lessons.all() else []
    lessons = {name: user.lessons.get(key) for name, key in keys.items()}
    anchors = {s.name: user.anchors.get(_anchor_key(s)) for s in plan.steps if type(s) is Anchor}
    return replace(
        context,
        marks=by_row(context, marks),
        lessons={name: by_row(context, own.marks) for name, own in lessons.items() if own},
        chosen_anchors={name: own for name, own in anchors.items() if own},
    )


def remember_marks(user: UserData, plan: Plan, marks: Mapping[str, bool]) -> None:
    if key := _subject(plan)[1]:
        user.lessons.save({key: Lesson({**(user.lessons.get(key) or Lesson({})).marks, **marks})})


def remember_anchor(user: UserData, step: Anchor) -> None:
    user.anchors.save({_anchor_key(step): ChosenAnchor(step.photo_id, step.region)})


def forgotten(user: UserData, plan: Plan) -> Plan:
    """Forgets all that the plan's subjects were taught, and gives it without chosen anchors."""
    anchors = [step for step in plan.steps if isinstance(step, Anchor)]
    with user.file.changing():
        user.lessons.save(dict.fromkeys([_subject(plan)[1], *map(_look_key, plan.steps)]))
        user.anchors.save(dict.fromkeys(map(_anchor_key, anchors)))
    for step in anchors:
        plan = plan.with_step(step.name, replace(step, photo_id="", region=()))
    return plan


def erase_with_faces(user: UserData, names: Collection[str]) -> None:
    """Also what was learned about "Mia's bike"."""
    words = {word for name in names for word in _plain(name).split()}
    for notes in (user.lessons, user.anchors):
        gone = (k for k in notes.all() if k.startswith(WITH_FACES) or words & {*_plain(k).split()})
        notes.save(dict.fromkeys(gone))
