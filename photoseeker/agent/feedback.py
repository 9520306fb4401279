"""The user's marks and chosen anchors, which hold for the same subject in later questions.

Each is kept under a digest of what its subject means: people, albums and places count by their
identity and not their name, and none of the question's words is stored.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product
from typing import Any

from photoseeker.agent.plan_text import PlanText
from photoseeker.library.database import Unwritable
from photoseeker.library.places.name_keys import bare_key
from photoseeker.library.user.records import ChosenAnchor, FormerName, Lesson
from photoseeker.library.user.reference import Reference
from photoseeker.library.user.store import UserData
from photoseeker.photos.identity import digest
from photoseeker.search.conditions.curation import Selection
from photoseeker.search.conditions.picture import WithPeople
from photoseeker.search.conditions.place import InPlace
from photoseeker.search.context import Context
from photoseeker.search.places import locate
from photoseeker.search.plan import Plan, Step
from photoseeker.search.step_json import step_to_json
from photoseeker.search.steps import Anchor, Choose, Combine, Filter, Pick, Search

# Begins the key of what was learned with faces, so that it can be erased with them.
WITH_FACES = "faces: "
PLURAL = re.compile(r"(?:(?<=[cs]h)|(?<=x))es$|(?<=\w\w[^s])s$")
# A step's fields that do not change what a mark is about.
INCIDENTAL = frozenset({"name", "medium", "occasion", "photo_id", "number", "region", "seed"})
MOST_KEYS = 16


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
    return digest("|".join(_folded(*part) for part in parts))


def _anchor_key(step: Anchor) -> str:
    parts = (_folded(text) for text in (step.clue, step.also, step.unlike))
    return (WITH_FACES if step.uses_faces else "") + digest("|".join([step.of, *parts]))


def by_row(context: Context, marks: Mapping[str, bool]) -> dict[int, bool]:
    row_of = context.catalog.row_of
    return {row_of[key]: is_right for key, is_right in marks.items() if key in row_of}


class _Format2Text(PlanText):
    """A plan as format 2 worded it, for the keys that its marks are stored under."""

    def picked(self, pick: Pick) -> str:
        return f"{pick.title.lower().replace('occasion', 'stop')} of {self.noun(pick.source)}"


class Subject:
    """What the marks on a plan's answer are about. `references` are those of its names."""

    def __init__(self, context: Context, plan: Plan, references: Sequence[Reference]) -> None:
        self._context = context
        self._plan = plan
        self._steps = {step.name: step for step in plan.steps}
        self._ids = {(reference.kind, reference.name): reference.id for reference in references}
        whole = self._steps[plan.answer_name]
        while (whole.picked_from or whole.tells) and (
            len(whole.inputs) == 1 and (source := self._steps.get(whole.inputs[0]))
        ):
            whole = source
        inner: Step | None = whole
        while isinstance(inner, Filter | Combine | Choose) and len(inner.bounds) == 1:
            inner = self._steps.get(inner.bounds[0])
        self._whole = whole
        self._look = _look_key(inner)
        self.set_name = inner.name if inner and self._look else whole.name

    def _place(self, name: str) -> object:
        """The same for Lisbon and Lisboa."""
        if area := self._ids.get(("area", name)):
            return area
        if not ((located := locate(name, self._context)) and located.meant):
            return bare_key(name)
        place = max(located.meant, key=lambda meant: (meant.is_main_name, meant.population))
        return place.kind, place.country, place.region, place.name

    def _meaning(self, name: str, people: Mapping[str, str]) -> Any:
        """None is every photo. Raises KeyError for a set that only its conversation knows."""
        if not (step := self._steps.get(name)):
            return self._ids["set", name]
        parts = {k: v for k, v in step_to_json(step).items() if k not in INCIDENTAL}
        parts |= {k: _plain(v) for k, v in parts.items() if isinstance(v, str)}
        parts |= {field: self._meaning(source, people) for field, source in step.set_fields.items()}
        if isinstance(step, Filter):
            if parts.keys() <= {"step", "within"}:
                return parts.get("within")
            place = step.get(InPlace).place
            parts["people"] = sorted(
                people.get(called, called) for called in step.get(WithPeople).people
            )
            parts["place"] = place and self._place(place)
        return {field: value for field, value in parts.items() if value or value is False}

    def _people(self) -> Iterator[dict[str, str]]:
        """Each one's id by name: first as it is, then as it was before people were merged."""
        now = {name: key for (kind, name), key in self._ids.items() if kind == "person"}
        keys = (self._context.get_people().keys_of(key) for key in now.values())
        return (dict(zip(now, ids, strict=True)) for ids in islice(product(*keys), MOST_KEYS))

    def _format_2_key(self, people: Mapping[str, str]) -> str:
        """Format 2 kept only the plan's retelling, with the names of that time."""
        user = self._context.library.user

        def person(name: str) -> str:
            key = name if name.lower() == "me" else people.get(name, name)
            return (user.former_people.get(key) or FormerName(key.removeprefix("named:"))).name

        def as_it_was(step: Step) -> Step:
            if not isinstance(step, Filter):
                return step
            place = step.get(InPlace).place
            area = user.former_areas.get(self._ids.get(("area", place), ""))
            names = tuple(map(person, step.get(WithPeople).people))
            return step.changed(people=names, place=area.name if area else place)

        steps = tuple(map(as_it_was, self._plan.steps))
        return digest(_Format2Text(Plan(steps)).noun(self._whole.name).lower())

    def _keyed_by(self, key_for: Callable[[Mapping[str, str]], str]) -> list[str]:
        steps, whole = self._plan.steps, self._whole
        is_pointed_at = any(
            isinstance(step, Filter) and step.get(Selection).photo_ids for step in steps
        )
        if is_pointed_at or whole.tells or whole == Filter(whole.name):
            return []
        start = WITH_FACES if any(step.uses_faces for step in steps) else ""
        try:
            return [start + key_for(people) for people in self._people()]
        except KeyError:
            return []

    def keys(self) -> list[str]:
        """Those that its lessons may be under, today's first. None if it has no lasting meaning."""
        if self._look:
            return [self._look]
        return self._keyed_by(lambda people: digest(self._meaning(self._whole.name, people)))

    def _from_format_2(self) -> dict[str, bool]:
        """Such marks move to today's key, now that their meaning is known."""
        user = self._context.library.user
        marks = dict[str, bool]()
        keys = [] if self._look else self._keyed_by(self._format_2_key)
        if found := [key for key in keys if key in user.lessons.all()]:
            for key in reversed(found):
                marks |= user.lessons.all()[key].marks
            with suppress(Unwritable), user.file.changing():
                self.remember(marks | self._marks_under(self.keys()[:1]))
                user.lessons.save(dict.fromkeys(found))
        return marks

    def _marks_under(self, keys: Sequence[str]) -> dict[str, bool]:
        lessons = self._context.library.user.lessons.all()
        found = (lessons[key].marks for key in reversed(keys) if key in lessons)
        return {photo_id: mark for marks in found for photo_id, mark in marks.items()}

    def marks(self) -> dict[int, bool]:
        """A video that was marked right is still no answer to a question about photos."""
        if not (self._context.library.user.lessons.all() and (keys := self.keys())):
            return {}
        marks = self._from_format_2() | self._marks_under(keys)
        rows = by_row(self._context, marks)
        is_video = self._context.catalog.is_video
        if self._look or not (medium := self._plan.medium_of(self._whole.name)):
            return rows
        return {row: mark for row, mark in rows.items() if is_video[row] == (medium == "video")}

    def remember(self, marks: Mapping[str, bool]) -> None:
        lessons = self._context.library.user.lessons
        for key in self.keys()[:1]:
            lessons.save({key: Lesson({**(lessons.get(key) or Lesson({})).marks, **marks})})

    def forget(self) -> Plan:
        """Forgets all feedback on the plan's subjects, and gives it without chosen anchors."""
        user, plan = self._context.library.user, self._plan
        anchors = [step for step in plan.steps if isinstance(step, Anchor)]
        keys = [*self.keys(), *map(_look_key, plan.steps)]
        with user.file.changing():
            user.lessons.save(dict.fromkeys(keys))
            user.anchors.save(dict.fromkeys(map(_anchor_key, anchors)))
        for step in anchors:
            plan = plan.with_step(step.name, replace(step, photo_id="", region=(), number=0))
        return plan


def with_feedback(
    context: Context, plan: Plan, marks: Mapping[str, bool], references: Sequence[Reference]
) -> Context:
    """For running that plan, whose answer has those `marks` of its own."""
    user = context.library.user
    subject = Subject(context, plan, references)
    by_look = {step.name: user.lessons.get(_look_key(step)) for step in plan.steps}
    lessons = {name: by_row(context, lesson.marks) for name, lesson in by_look.items() if lesson}
    if on_answer := subject.marks():
        lessons[subject.set_name] = on_answer
    anchors = {s.name: user.anchors.get(_anchor_key(s)) for s in plan.steps if type(s) is Anchor}
    return replace(
        context,
        marks=by_row(context, marks),
        lessons=lessons,
        chosen_anchors={name: chosen for name, chosen in anchors.items() if chosen},
    )


def remember_anchor(user: UserData, step: Anchor) -> None:
    user.anchors.save({_anchor_key(step): ChosenAnchor(step.photo_id, step.region)})


def erase_with_faces(user: UserData) -> None:
    user.former_people.clear()
    for notes in (user.lessons, user.anchors):
        notes.save(dict.fromkeys(key for key in notes.all() if key.startswith(WITH_FACES)))
