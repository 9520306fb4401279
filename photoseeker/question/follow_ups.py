"""The plan for a turn that leans on the thread, or on an attached photo.

A turn narrows the last answer, points back at it, or builds the thread again with a part changed.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from photoseeker.question import thread_edits as edits
from photoseeker.question.compiler import POSITIONS, REFERENTS, Compiler, search_for
from photoseeker.question.drafts import Draft, NotUnderstood
from photoseeker.question.fact_steps import fact_step
from photoseeker.question.lexicon import first_of, spans_of
from photoseeker.question.meaning import Clue, Look, Meaning
from photoseeker.question.step_list import narrow, slug
from photoseeker.question.thread import TIMES, Part, Thread
from photoseeker.search.conditions.period import Period
from photoseeker.search.plan import Plan, Step
from photoseeker.search.steps import (
    Anchor,
    Best,
    Combine,
    Examine,
    Expand,
    Identify,
    Metadata,
    Pick,
    Reckon,
    Same,
    Sample,
)
from photoseeker.search.text.english import canonical
from photoseeker.wording import count

NOTHING_EARLIER = "I did not understand what that refers to: nothing has been found before it."
EDITS = ("narrow", "switch", "add", "resume")
A_FEW = 3


def standing_alone(meaning: Meaning) -> Meaning:
    """With no earlier answer, "that day" can only mean one that the question itself names."""
    pointers = [clue for clue in meaning.clues if clue.points_back]
    clues = [replace(c, points_back=False) for c in meaning.clues if c.text or c.conditions]
    if pointers and clues and pointers[-1].link != "same" and clues[-1].link == "same":
        clues[-1] = replace(clues[-1], link=pointers[-1].link, unit=pointers[-1].unit)
    leans = meaning.intent in EDITS
    alone = replace(
        meaning,
        look=meaning.look.with_subject,
        clues=tuple(clues),
        intent="search" if leans else meaning.intent,
        dropped=(),
        leaves_out_last=False,
    )
    if (pointers or leans) and alone.names_nothing and not meaning.picks:
        raise NotUnderstood(NOTHING_EARLIER)
    return replace(alone, is_dangling=bool(pointers and not clues and not meaning.conditions))


def _as_meant(meaning: Meaning, thread: Thread) -> Meaning:
    """The edit that its parts allow, where the reader's label does not fit them."""
    intent, pointer = meaning.intent, meaning.pointer
    is_bare = meaning.names_nothing and not meaning.picks
    dates = [c for c in meaning.conditions if isinstance(c, Period)]
    in_force = [c for part in thread.parts for c in part.options if isinstance(c, Period)]
    if intent == "search" and meaning.names_nothing:
        # A turn that names nothing new keeps what was there.
        is_open = meaning.asks in ("when", "where") and meaning.about == "none"
        intent = "switch" if meaning.dropped else "narrow" if is_open or meaning.fewer else intent
    elif intent == "narrow" and pointer and pointer.link not in REFERENTS:
        intent = "search" if meaning.look.options or meaning.asks != "photos" else "switch"
    elif intent in ("narrow", "add") and meaning.dropped:
        intent = "switch"
    elif intent == "narrow" and dates:
        is_apart = in_force and not any(edits.overlaps(a, b) for a in in_force for b in dates)
        intent = "switch" if is_apart or (not thread.size and thread.part(*TIMES)) else intent
    elif intent == "switch" and (meaning.fewer or (is_bare and not meaning.dropped)):
        intent = "narrow"
    look = meaning.look if intent == "switch" else meaning.look.with_subject
    return replace(meaning, intent=intent, look=look)


def _applied(part: Part, photos: str | None, compiler: Compiler) -> str | None:
    if part.role == "left_out":
        return compiler.add(Combine("the_rest", "difference", compiler.or_all(photos), part.name))
    if part.options:
        return narrow(compiler, photos, part.options, has_or=True)
    if part.name or not part.step:
        return compiler.both(photos, part.name)
    step: Any = replace(part.step, name=slug(part.step.name))
    if part.role == "subject":
        return compiler.add(replace(step, within=photos))
    if isinstance(step, Best):
        step = Best(step.name, "", step.count, step.each)
    return compiler.add(replace(step, source=compiler.or_all(photos)))


def rebuilt(parts: Sequence[Part], meaning: Meaning, compiler: Compiler) -> Plan:
    """The plan for those parts, with what the turn adds to each stage."""

    def kept(photos: str | None, *roles: str) -> str | None:
        for part in parts:
            if part.role in roles:
                photos = _applied(part, photos, compiler)
        return photos

    photos = kept(kept(None, "occasion"), "condition", "date", "place")
    if meaning.compared:
        return compiler.plan(meaning, kept(photos, "subject"))
    photos = compiler.wanted(meaning, kept(compiler.scope(meaning, photos), "subject"))
    photos = compiler.remaining(meaning, kept(photos, "left_out"))
    photos = kept(compiler.picked(meaning, photos), "pick")
    return compiler.finished(meaning, kept(photos, "fact"))


def _asked_again(fact: Part, meaning: Meaning) -> Part:
    """The same question in words, about the new subject."""
    step, subject = fact.step, next(iter(meaning.look.options), "")
    if isinstance(step, Examine) and step.subject and subject:
        question = step.question.lower().replace(step.subject, subject)
        return replace(fact, step=replace(step, subject=subject, question=question))
    if isinstance(step, Reckon) and step.subject:
        is_kept = step.what == "kinds"
        return replace(fact, step=replace(step, subject=(subject or step.subject) * is_kept))
    return fact


class FollowUp:
    """Plans one turn of a chat."""

    def __init__(self, thread: Thread, compiler: Compiler) -> None:
        self._thread = thread
        self._compiler = compiler
        self._notes: list[str] = []
        self._unused: tuple[str, ...] = ()

    def _draft(self, plan: Plan, meaning: Meaning, parts: Sequence[Part] = ()) -> Draft:
        """The kind of answer stays for as long as its step does."""
        is_kept = meaning.asks == "photos" and any(part.role == "fact" for part in parts)
        answer_type: Any = self._thread.answer_type if is_kept else meaning.asks
        counted = self._thread.counted if is_kept else meaning.by
        return Draft(
            plan, answer_type, unused=self._unused, notes=tuple(self._notes), counted=counted
        )

    def _built(self, parts: Sequence[Part], meaning: Meaning) -> Draft:
        if meaning.leaves_out_last:
            parts = [*parts, Part("left_out", name=self._thread.answer)]
        return self._draft(rebuilt(parts, meaning, self._compiler), meaning, parts)

    def _pointing(self, meaning: Meaning) -> tuple[list[Part], Meaning]:
        """Says which set "that" is. Gives the occasion in force, if that is the one meant."""
        thread, compiler = self._thread, self._compiler
        if not (pointer := meaning.pointer):
            return [], meaning
        compiler.pointed_at = thread.pointed_at
        others = tuple(clue for clue in meaning.clues if clue is not pointer)
        is_referent = pointer.link in REFERENTS
        n = POSITIONS.get(meaning.order) or (meaning.count if meaning.pick == "none" else 0)
        is_numbered = is_referent or (pointer.link not in ("nth", "dayof") and n > 1)
        if n and is_numbered and meaning.asks == "photos" and (is_referent or not meaning.count):
            if not thread.is_attached:
                compiler.pointed_at = compiler.add(Pick("example", thread.answer, n, "photo"))
            return [], replace(meaning, order="none", count=0)
        if pointer.link != "same":
            return [], meaning
        has_date = any(isinstance(c, Period) and c.dates for c in meaning.conditions)
        if has_date and (period := edits.in_another_year(thread, pointer.unit)):
            return [], replace(meaning, clues=others, conditions=(*meaning.conditions, period))
        days = thread.days.get(thread.pointed_at, ())
        occasion = thread.part("occasion")
        is_that_day = occasion and len(days) == 1 and thread.days.get(occasion.name) == days
        if occasion and is_that_day and pointer.unit == "day" and _is_whole_day(occasion.step):
            return [occasion], replace(meaning, clues=others)
        if len(days) > 1 and pointer.unit == "day":
            self._notes.append(
                f"Those photos are from {count(len(days), 'day')}, so I took them all."
            )
        return [], meaning

    def _afresh(self, meaning: Meaning) -> Draft:
        return self._built(*self._pointing(meaning))

    def _picks_again(self, pick: Best, meaning: Meaning) -> Draft:
        """Earlier picks stay where they may, and the gaps are filled from the same set."""
        thread, compiler = self._thread, self._compiler
        step = Best(
            "the_best", thread.whole, thread.size, None, thread.photos, None, None, pick.avoiding
        )
        if meaning.intent == "add" and meaning.names_nothing:
            step = replace(step, count=thread.size + (meaning.count or A_FEW))
        elif meaning.intent == "add":
            scope = None if meaning.conditions or meaning.clues else thread.scope
            scope = (
                thread.whole
                if not (scope or thread.part("subject") or meaning.conditions)
                else scope
            )
            found = compiler.wanted(meaning, compiler.scope(meaning, scope))
            new = compiler.add(
                Combine("not_picked", "difference", compiler.or_all(found), thread.photos)
            )
            is_one = all(
                canonical(text).split()[-1:] == text.split()[-1:] for text in meaning.look.options
            )
            wanted = meaning.count or (1 if is_one else A_FEW)
            step = replace(step, adding=compiler.add(Best("to_add", new, wanted)))
        else:
            step = replace(step, count=meaning.count or thread.size)
            if not meaning.names_nothing:
                rest = compiler.wanted(meaning, compiler.scope(meaning, thread.whole))
                rest = compiler.or_all(compiler.remaining(meaning, rest))
                gone = compiler.add(Combine("left_out", "difference", thread.whole, rest))
                kept = compiler.add(Combine("still_picked", "difference", thread.photos, gone))
                step = replace(step, source=rest, keeping=kept)
            if meaning.fewer:
                fewer = compiler.add(search_for(Look(meaning.fewer), thread.whole))
                avoiding = compiler.union(filter(None, [pick.avoiding, fewer]))
                step = replace(step, fewer=fewer, avoiding=avoiding)
        answer = compiler.add(step)
        return self._draft(Plan(tuple(compiler.steps), answer), meaning)

    def _editable_pick(self, meaning: Meaning) -> Best | None:
        pick = self._thread.step("pick")
        is_edit = meaning.asks == "photos" and meaning.does == "nothing" and self._thread.size
        is_new_pick = meaning.order != "none" or meaning.pick == "random" or meaning.each != "none"
        says_how = (
            meaning.intent == "add" or meaning.fewer or meaning.count or not meaning.names_nothing
        )
        if isinstance(pick, Best) and not pick.each and is_edit and says_how and not is_new_pick:
            return pick
        return None

    def _to_narrow(self, meaning: Meaning) -> list[Part]:
        """The set that the turn is about, and the pick or the fact that is then taken anew."""
        thread = self._thread
        pick, fact = thread.part("pick"), thread.part("fact")
        wants_photos = meaning.asks == "photos"
        if wants_photos and meaning.names_nothing and not meaning.picks:
            return [Part("occasion", name=thread.answer)]
        photos, whole = (Part("occasion", name=name) for name in (thread.photos, thread.whole))
        adds_condition = wants_photos and not meaning.picks
        if pick and isinstance(pick.step, Pick) and meaning.does == "nothing":
            is_event = pick.step.by in ("day", "trip")
            if meaning.order != "none" and (not is_event or meaning.by == pick.step.by):
                return [whole, fact] if fact and wants_photos else [whole]  # "And the first?"
            if meaning.asks == "count" and not is_event:
                return [whole]
            if is_event:
                pick = None
        kept = [fact] if fact and adds_condition and thread.answer_type == "count" else []
        if pick and adds_condition and meaning.does == "nothing":
            return [whole, pick, *kept]
        return [photos, *kept]

    def _narrowed(self, meaning: Meaning) -> Draft:
        if best := self._editable_pick(meaning):
            return self._picks_again(best, meaning)
        if meaning.fewer:  # Nothing was picked, so there is no number to keep to.
            look = replace(meaning.look, without=(*meaning.look.without, *meaning.fewer))
            meaning = replace(meaning, look=look)
        parts = self._to_narrow(meaning)
        _, meaning = self._pointing(meaning)
        return self._built(parts, replace(meaning, leaves_out_last=False))

    def _with_clue_replaced(
        self, parts: edits.Parts, meaning: Meaning
    ) -> tuple[edits.Parts, Meaning]:
        occasion = self._thread.step("occasion")
        clue = next((clue for clue in meaning.clues if clue.link not in REFERENTS), None)
        sources = (s for s in self._thread.plan.steps if occasion and s.name in occasion.inputs)
        has_anchor = any(isinstance(source, Anchor) for source in sources)
        has_subject = any(part.role == "subject" for part in parts)
        if has_anchor and not (clue or has_subject) and meaning.look.options:
            # With no subject to change, "I meant the ferry" is about the clue.
            clue = Clue(meaning.look.options[0])
            meaning = replace(meaning, look=Look(), clues=(clue,))
        if not clue:
            return parts, meaning
        gone = TIMES if clue.points_back else ("occasion",)
        if clue.points_back and not self._thread.part(*TIMES):
            # The subject was the clue: "the parade", then "and the day after?".
            gone += ("subject", "condition", "place", "pick")
        parts = tuple(part for part in parts if part.role not in gone)
        if isinstance(occasion, Expand) and (clue.link, clue.unit, clue.points_back) == (
            "same",
            "day",
            False,
        ):
            step = replace(occasion, name=slug(occasion.name), source=self._compiler.source(clue))
            others = tuple(other for other in meaning.clues if other is not clue)
            return (*parts, Part("occasion", name=self._compiler.add(step))), replace(
                meaning, clues=others
            )
        return parts, meaning

    def _switched(self, meaning: Meaning) -> Draft:
        thread = self._thread
        parts, self._unused = edits.without_dropped(thread.parts, meaning)
        tells_time = meaning.pointer and thread.answer_type in ("when", "where")
        parts = tuple(
            _asked_again(part, meaning) if part.role == "fact" else part
            for part in parts
            if not (part.role == "fact" and (meaning.asks != "photos" or tells_time))
            and not (part.role == "pick" and meaning.picks)
        )
        if isinstance(old := thread.step("pick"), Pick | Best | Sample) and meaning.picks:
            meaning = _with_rest_of(old, meaning)
        parts, meaning = self._with_clue_replaced(parts, meaning)
        kept, meaning = self._pointing(meaning)
        parts, meaning = edits.with_conditions_replaced(parts, meaning)
        parts, meaning = edits.with_look_replaced(parts, meaning)
        return self._built([*kept, *parts], replace(meaning, leaves_out_last=False))

    def _added(self, meaning: Meaning) -> Draft:
        thread, compiler = self._thread, self._compiler
        self._pointing(meaning)
        if best := self._editable_pick(meaning):
            return self._picks_again(best, meaning)
        if isinstance(old := thread.step("pick"), Pick | Sample) and meaning.names_nothing:
            return self._switched(replace(meaning, count=old.count + (meaning.count or A_FEW)))
        parts, rest = edits.widened(thread.parts, meaning)
        if rest.names_nothing and not (meaning.look.options and meaning.conditions):
            return self._built(parts, rest)
        others = FollowUp(thread, compiler)._switched(replace(meaning, intent="switch")).plan
        answer = compiler.union([thread.photos, others.evidence_names[0]])
        return self._draft(Plan(tuple(compiler.steps)).leading_to(answer), meaning)

    def _resumed(self, meaning: Meaning) -> Draft:
        earlier = edits.resumed(self._thread, " ".join(meaning.look.options))
        if not earlier:
            return self._afresh(meaning)
        parts = tuple(part for part in earlier.parts if part.role != "fact")
        earlier = replace(earlier, answer=earlier.photos, parts=parts, answer_type="photos")
        meaning = replace(meaning, look=replace(meaning.look, options=()), intent="switch")
        return FollowUp(earlier, self._compiler).draft(meaning)

    def _about_attached(self, meaning: Meaning) -> Draft:
        """What is asked of a photo goes to outside knowledge, unless it is who that is."""
        attached, compiler = self._thread.answer, self._compiler
        has_referent = bool(meaning.pointer and meaning.pointer.link in REFERENTS)
        is_bare = meaning.look == Look() and not meaning.conditions and not has_referent
        if meaning.about == "identify" or (meaning.about == "person" and is_bare):
            joints = spans_of("and", meaning.question) if has_referent else []
            asked = meaning.question[: joints[-1][0]] if joints else meaning.question
            stays_here = meaning.about == "person" or bool(first_of("who", asked))
            compiler.add(Identify("about_it", attached, asked.rstrip(" ,;.?？") + "?", stays_here))
            if has_referent:
                compiler.add(Same("same_thing", attached))
            return Draft(Plan(tuple(compiler.steps)))
        if isinstance(told := fact_step(meaning, attached), Examine):
            compiler.add(told)
        elif (
            is_bare
            and meaning.asks != "photos"
            and (meaning.names_nothing or meaning.asks != "fact")
        ):
            compiler.add(Metadata("details", attached))
        else:
            like = () if meaning.pointer else (Clue(link="like", points_back=True),)
            look = meaning.look.with_subject
            return self._afresh(
                replace(meaning, look=look, clues=(*meaning.clues, *like), leaves_out_last=False)
            )
        return self._draft(Plan(tuple(compiler.steps)), meaning)

    def draft(self, meaning: Meaning) -> Draft:
        if self._thread.is_attached:
            return self._about_attached(meaning)
        meaning = _as_meant(meaning, self._thread)
        edit = {
            "narrow": self._narrowed,
            "switch": self._switched,
            "add": self._added,
            "resume": self._resumed,
        }
        return edit.get(meaning.intent, self._afresh)(meaning)

    def without(self, gone: Part) -> Draft:
        """The thread with one chip removed."""
        return self._built([part for part in self._thread.parts if part != gone], Meaning())


def _is_whole_day(step: Step | None) -> bool:
    return isinstance(step, Expand) and step.to == "day" and not (step.side or step.minutes)


def _with_rest_of(old: Pick | Best | Sample, meaning: Meaning) -> Meaning:
    """A new number keeps the way of picking, and a new order keeps what is counted."""
    if isinstance(old, Pick) and meaning.pick == "none":
        orders = (order for order, n in POSITIONS.items() if n == old.n)
        order = meaning.order if meaning.order != "none" else next(orders, "none")
        meaning = replace(meaning, order=order, by=old.by if meaning.by == "photo" else meaning.by)
    elif isinstance(old, Sample) and (meaning.order, meaning.pick) == ("none", "none"):
        meaning = replace(meaning, pick="random")
    return replace(meaning, each=old.each) if old.each and meaning.each == "none" else meaning
