"""The plan for a question that leans on the last answer, or on an attached photo.

It may narrow that answer, point back to it, or run its plan again with a part changed.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from photoseeker.question.compiler import POSITIONS, REFERENTS, Compiler, search_for, widening
from photoseeker.question.context import Previous
from photoseeker.question.drafts import NotUnderstood
from photoseeker.question.fact_steps import fact_step
from photoseeker.question.meaning import Clue, Demand, InSet, Look, Meaning
from photoseeker.question.step_list import narrow, slug
from photoseeker.search.conditions.condition import Condition
from photoseeker.search.plan import Plan, Step
from photoseeker.search.steps import (
    Anchor,
    Best,
    Combine,
    Examine,
    Expand,
    Filter,
    Metadata,
    Pick,
    Sample,
    Search,
)

NOTHING_EARLIER = "I did not understand what that refers to: nothing has been found before it."
NEIGHBOUR = re.compile(r"\b(next|following|previous|preceding) (stop|day|week|month|year|trip)\b")
SHIFTS = ("after", "before", "following", "preceding")


def _is_changed_by(step: Step, demand: Demand) -> bool:
    if not (isinstance(step, Filter) and isinstance(demand, Condition)):
        return False
    earlier = step.get(type(demand))
    return any(getattr(earlier, name) for name in demand.replaces)


def _ruling_out(steps: Sequence[Step]) -> set[str]:
    """The filters for what was to be left out."""
    names = {s.b for s in steps if isinstance(s, Combine) and s.op == "difference"}
    for step in steps[::-1]:
        names |= set(step.inputs) if step.name in names else set()
    return names


class _ChangedPlan:
    def __init__(self, meaning: Meaning, previous: Previous, compiler: Compiler) -> None:
        self._meaning = meaning
        self._compiler = compiler
        old = previous.steps
        albums = compiler.albums
        sources = {step.source for step in old if isinstance(step, Expand)}
        self._target = next(
            (s.name for s in old[::-1] if isinstance(s, Search) and s.name not in sources), ""
        )
        self._link = next((s for s in old[::-1] if isinstance(s, Expand)), None)
        self._left_alone = _ruling_out(old)
        open_to_change = [step for step in old if step.name not in self._left_alone]
        self._added = [
            c for c in meaning.conditions if not any(_is_changed_by(s, c) for s in open_to_change)
        ]
        self._last = old[-1].name if old else ""
        self._clue = meaning.clues[0] if meaning.clues and self._link else None
        self._look = meaning.look
        if not (self._target or self._clue) and self._link and self._look.options:
            # With no subject to change, "I meant the ferry" is about the clue.
            self._clue = Clue(self._look.options[0], link="")
            self._look = Look()
        self._names: dict[str, str] = {}
        read = [name for step in open_to_change for name in step.inputs if name in albums]
        if read and (new := next((c for c in self._added if isinstance(c, InSet)), None)):
            self._names[read[0]] = new.name
            self._added.remove(new)
        self._narrowed: dict[object, str | None] = {}

    def _filter(self, step: Filter) -> str:
        changes = tuple(c for c in self._meaning.conditions if _is_changed_by(step, c))
        replaced = [name for c in changes if isinstance(c, Condition) for name in c.replaces]
        if (key := (step.within, changes)) not in self._narrowed:
            self._narrowed[key] = narrow(self._compiler, step.within, changes, self._meaning.has_or)
        rest = replace(step.without(replaced), within=self._narrowed[key])
        if changes and rest.within and not rest.conditions:
            return rest.within
        return self._compiler.add(rest)

    def _search(self, step: Search) -> str:
        compiler = self._compiler
        clues = self._meaning.clues[bool(self._clue) :]
        within = narrow(compiler, step.within, self._added, self._meaning.has_or)
        for clue in clues:
            within = compiler.both(within, compiler.occasion(clue, self._meaning.order))
        if self._look.options:
            return compiler.add(search_for(self._look, within, step.photos))
        without, unlike = self._look.without or step.without, self._look.unlike or step.unlike
        return compiler.add(replace(step, within=within, without=without, unlike=unlike))

    def again(self, step: Step) -> str:
        old_name, clue, compiler = step.name, self._clue, self._compiler
        is_link = self._link is not None and old_name == self._link.name
        step = step.reading(self._names)
        picks_anew = self._meaning.order != "none" or self._meaning.count
        if (
            clue
            and self._link
            and old_name == self._link.source
            and isinstance(step, Anchor)
            and not clue.points_back
        ):
            name = compiler.source(clue)
        elif clue and clue.link and is_link and isinstance(step, Expand):
            is_plain = (clue.link, clue.unit) == ("same", "day") and not clue.points_back
            name = compiler.add(step if is_plain else widening(clue, step.source))
        elif isinstance(step, Filter) and old_name not in self._left_alone:
            name = self._filter(step)
        elif isinstance(step, Search) and old_name == self._target:
            name = self._search(step)
        elif isinstance(step, Combine) and step.op == "union" and step.a == step.b:
            name = step.a
        elif isinstance(step, Pick | Best | Sample) and picks_anew:
            name = step.source
        elif isinstance(step, Pick | Best | Sample) and old_name == self._last and not self._target:
            source = narrow(compiler, step.source, self._added, self._meaning.has_or)
            name = compiler.add(replace(step, source=source or step.source))
            self._added = []
        else:
            name = compiler.add(replace(step, name=slug(step.name)))
        self._names[old_name] = name
        return name

    @property
    def rest(self) -> Meaning:
        """What took no old part's place."""
        if self._target:
            return replace(self._meaning, look=Look(), conditions=(), clues=())
        clues = self._meaning.clues[bool(self._clue) :]
        return replace(self._meaning, look=self._look, conditions=tuple(self._added), clues=clues)


def changed_plan(meaning: Meaning, previous: Previous, compiler: Compiler) -> Plan:
    """The last plan again, with a part changed: "no, I meant Iceland", "what about 2019?"."""
    change = _ChangedPlan(meaning, previous, compiler)
    made = [change.again(step) for step in previous.steps]
    plan = compiler.plan(change.rest, made[-1] if made else previous.answer)
    if previous.fact_step and meaning.asks == "photos":
        told = previous.fact_step.reading({previous.fact_step.inputs[0]: plan.answer_name})
        if isinstance(told, Examine) and told.subject and meaning.look.options:
            subject = meaning.look.options[0]
            question = told.question.lower().replace(told.subject, subject)
            told = replace(told, subject=subject, question=question)
        name = compiler.add(replace(told, name=slug(told.name)))
        return Plan(tuple(compiler.steps), name)
    return plan


def standing_alone(meaning: Meaning) -> Meaning:
    """With no earlier answer, "that day" can only mean one that the question itself names."""
    pointers = [clue for clue in meaning.clues if clue.points_back]
    clues = [replace(c, points_back=False) for c in meaning.clues if c.text or c.conditions]
    if pointers and clues and pointers[-1].link != "same" and clues[-1].link == "same":
        clues[-1] = replace(clues[-1], link=pointers[-1].link, unit=pointers[-1].unit)
    leans = meaning.intent in ("narrow", "switch")
    alone = replace(meaning, clues=tuple(clues), intent="search" if leans else meaning.intent)
    if (pointers or leans) and alone.names_nothing and meaning.order == "none":
        raise NotUnderstood(NOTHING_EARLIER)
    return replace(alone, is_dangling=bool(pointers and not clues and not meaning.conditions))


def moving_on(meaning: Meaning) -> Meaning:
    """A bare "the previous trip" counts from the last answer."""
    found = NEIGHBOUR.search(meaning.question.lower())
    if not found or not meaning.names_nothing:
        return meaning
    link = "after" if found[1] in ("next", "following") else "before"
    return replace(meaning, order="none", clues=(Clue(link=link, unit=found[2], points_back=True),))


def _with_pointer(meaning: Meaning, previous: Previous, compiler: Compiler) -> Plan:
    pointer = next(clue for clue in meaning.clues if clue.points_back)
    compiler.pointed_at = previous.answer
    if pointer.link in SHIFTS:
        compiler.pointed_at = previous.scope or previous.answer
        if meaning.look == Look() and meaning.asks == "photos":
            meaning = replace(meaning, look=previous.look)
    n = POSITIONS.get(meaning.order) or meaning.count
    if n and pointer.link not in ("nth", "dayof") and meaning.asks == "photos":
        if not previous.is_attached:
            compiler.pointed_at = compiler.add(Pick("example", previous.answer, n, "photo"))
        meaning = replace(meaning, order="none", count=0)
    return compiler.plan(meaning)


def plan_in_context(meaning: Meaning, previous: Previous | None, compiler: Compiler) -> Plan:
    if previous is None:
        return compiler.plan(meaning)
    is_bare = meaning.names_nothing and meaning.order == "none" and not meaning.count
    if meaning.asks in ("when", "where") and previous.is_attached:
        pointers = (clue.points_back and clue.link in REFERENTS for clue in meaning.clues)
        is_bare = meaning.look == Look() and not meaning.conditions and not any(pointers)
    if previous.is_attached and isinstance(told := fact_step(meaning, previous.answer), Examine):
        return Plan((replace(told, name=compiler.free_name(told.name)),))
    if is_bare and previous.is_attached and meaning.asks != "photos":
        return Plan((Metadata(compiler.free_name("details"), previous.answer),))
    if previous.is_attached and not any(clue.points_back for clue in meaning.clues):
        meaning = replace(meaning, clues=(*meaning.clues, Clue(link="like", points_back=True)))
    if any(clue.points_back for clue in meaning.clues):
        return _with_pointer(meaning, previous, compiler)
    if meaning.intent == "switch":
        return changed_plan(meaning, previous, compiler)
    is_of_last = meaning.intent == "album" and (meaning.names_nothing or meaning.says_those)
    keeps_last = meaning.intent == "narrow" or is_of_last
    return compiler.plan(meaning, previous.answer if keeps_last else None)
