"""The plan for a turn that leans on the thread, or on an attached photo.

A turn narrows the last answer, points back at it, or builds the thread again with a part changed.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from photoseeker.question import thread_edits as edits
from photoseeker.question.compiler import POSITIONS, REFERENTS, Compiler
from photoseeker.question.drafts import Draft, NotUnderstood
from photoseeker.question.fact_steps import fact_step
from photoseeker.question.lexicon import first_of, spans_of
from photoseeker.question.meaning import Clue, Look, Meaning
from photoseeker.question.phrases import VIDEOS
from photoseeker.question.pick_edits import A_FEW, best_changed, edits_the_best, with_rest_of_pick
from photoseeker.question.step_list import meeting, slug
from photoseeker.question.subjects import is_description
from photoseeker.question.thread import TIMES, Part, Thread
from photoseeker.search.conditions.period import Period
from photoseeker.search.dates import DateRange
from photoseeker.search.plan import Plan, Step
from photoseeker.search.steps import (
    Anchor,
    Best,
    Combine,
    Examine,
    Expand,
    Identify,
    Match,
    Metadata,
    Pick,
    Reckon,
    Same,
    Sample,
)
from photoseeker.wording import count

NOTHING_EARLIER = "I did not understand what that refers to: nothing has been found before it."
BREAKS = ",.;?!，。？"
EDITS = ("narrow", "switch", "add", "resume")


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


def _names_another_time(meaning: Meaning, thread: Thread) -> bool:
    """Whether its date cannot be a part of the last answer: "only 2025" after 2024."""
    dates = [c for c in meaning.conditions if isinstance(c, Period)]
    in_force = [c for part in thread.parts for c in part.options if isinstance(c, Period)]
    occasion = thread.part("occasion")
    if days := thread.days.get(occasion.name) if occasion else ():
        ends = (date.fromordinal(day).isoformat() for day in (min(days), max(days)))
        in_force = [Period((DateRange(*ends),))]
    is_apart = in_force and not any(edits.overlaps(a, b) for a in in_force for b in dates)
    return bool(dates and (is_apart or (not thread.size and thread.part(*TIMES))))


def _lacks_a_subject(meaning: Meaning) -> bool:
    """As "when was the first time?" does. Taken afresh, it would be about the whole library."""
    is_open = meaning.asks in ("when", "where") and meaning.about == "none"
    return meaning.names_nothing and is_open and meaning.by not in ("day", "trip")


def _intent(meaning: Meaning, thread: Thread) -> str:
    """The reader's, unless the turn's parts do not fit that."""
    points_to_event = meaning.pointer and meaning.pointer.link not in REFERENTS
    match meaning.intent:
        case "narrow" if meaning.does != "nothing" and not points_to_event:
            return "narrow"
        case "narrow" | "add" if meaning.dropped:
            return "switch"
        case "search" if meaning.dropped and meaning.names_nothing:
            return "switch"
        case "search" | "switch" if meaning.fewer:
            return "narrow"
        case "search" if _lacks_a_subject(meaning):
            return "narrow"
        case "narrow" if points_to_event:  # "Any trains that day?" looks beyond the last answer.
            return "search" if meaning.look.options or meaning.asks != "photos" else "switch"
        case "narrow" if _names_another_time(meaning, thread):
            return "switch"
        case "switch" if meaning.names_nothing and not (meaning.picks or meaning.dropped):
            return "narrow"
    return meaning.intent


def _applied(part: Part, photos: str | None, compiler: Compiler) -> str | None:
    if part.role == "left_out":
        return compiler.add(Combine("the_rest", "difference", compiler.or_all(photos), part.name))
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

    photos = meeting(compiler, kept(None, "occasion", "set", "picked"), (p.options for p in parts))
    for match in (part.step for part in parts if isinstance(part.step, Match) and not part.name):
        meaning = replace(meaning, recurs=match.differing)
    if meaning.compared:
        return compiler.plan(meaning, kept(photos, "subject"))
    photos = compiler.wanted(meaning, kept(compiler.scope(meaning, photos), "subject"))
    photos = compiler.remaining(meaning, kept(photos, "left_out"))
    photos = kept(compiler.picked(meaning, photos), "pick")
    return compiler.finished(meaning, kept(photos, "fact"))


def _asked_again(fact: Part, meaning: Meaning) -> Part | None:
    """The same question in words about the new subject, or None if it cannot be put so."""
    step, subject = fact.step, next(iter(meaning.look.options), "")
    if isinstance(step, Reckon) and step.what == "kinds":
        return replace(fact, step=replace(step, subject=subject or step.subject))
    if isinstance(step, Reckon):
        return replace(fact, step=replace(step, subject=""))
    if not (isinstance(step, Examine) and subject):
        return fact
    if step.subject and step.subject in step.question.lower():
        question = step.question.lower().replace(step.subject, subject)
    elif step.sought == "kind":  # "What did I eat?", then "and drink?"
        question = f"Which {subject} can be seen?"
    else:
        return None
    return replace(fact, step=replace(step, subject=subject, question=question))


def _is_whole_day(step: Step | None) -> bool:
    return isinstance(step, Expand) and step.to == "day" and not (step.side or step.minutes)


def _position(meaning: Meaning, pointer: Clue) -> int:
    """Which photo of the last answer is pointed at, as in "more like the third"; 0 for all."""
    n = POSITIONS.get(meaning.order, 0)
    if meaning.asks != "photos" or pointer.link in ("nth", "dayof"):
        return 0
    if pointer.link in REFERENTS:
        return n or (meaning.count if meaning.pick == "none" else 0)
    return n if n > 1 else 0  # "The first of that day" picks from the day.


def _first_part(question: str) -> tuple[str, bool]:
    """ "What is this" of "What is this, and did we see it again?", and whether more follows."""
    whole = question.rstrip(BREAKS + " ")
    ours = min((at for at, _ in spans_of("ours", whole)), default=0)
    breaks = [at for at, letter in enumerate(whole[:ours]) if letter in BREAKS]
    ends = breaks or [at for at, _ in spans_of("and", whole[:ours])]
    return whole[: max(ends, default=len(whole))].strip(), bool(ends)


class FollowUp:
    """Plans one turn of a chat."""

    def __init__(self, thread: Thread, compiler: Compiler) -> None:
        self._thread = thread
        self._compiler = compiler
        self._notes: list[str] = []
        self._unused: tuple[str, ...] = ()
        self._is_unsure = False

    def _draft(self, plan: Plan, meaning: Meaning, parts: Sequence[Part] = ()) -> Draft:
        """The kind of answer stays for as long as its step does."""
        is_kept = meaning.asks == "photos" and any(part.role == "fact" for part in parts)
        answer_type: Any = self._thread.answer_type if is_kept else meaning.asks
        counted = self._thread.counted if is_kept else meaning.by
        draft = Draft(plan, answer_type, counted=counted, is_unsure=self._is_unsure)
        return replace(draft, unused=self._unused, notes=tuple(self._notes))

    def _built(self, parts: Sequence[Part], meaning: Meaning) -> Draft:
        if meaning.leaves_out_last:
            parts = [*parts, Part("left_out", name=self._thread.answer)]
        return self._draft(rebuilt(parts, meaning, self._compiler), meaning, parts)

    def _pointing(self, meaning: Meaning) -> tuple[list[Part], Meaning]:
        """Says which set "that" is. Gives the occasion in force, if that is the one meant."""
        thread, compiler = self._thread, self._compiler
        if not (pointer := meaning.pointer):
            return [], meaning
        others = tuple(clue for clue in meaning.clues if clue is not pointer)
        if n := _position(meaning, pointer):
            if not thread.is_attached:
                compiler.pointed_at = compiler.add(
                    Pick("example", thread.answer, thread.in_time(n), "photo")
                )
            return [], replace(meaning, order="none", count=0)
        if pointer.link != "same":
            return [], meaning
        if period := edits.in_another_year(thread, pointer.unit, meaning):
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

    def _to_narrow(self, meaning: Meaning) -> list[Part]:
        """The set that the turn is about, and the pick or the fact that is then taken anew."""
        thread = self._thread
        pick, fact = thread.part("pick"), thread.part("fact")
        wants_photos = meaning.asks == "photos"
        adds_condition = wants_photos and not meaning.picks
        if adds_condition and meaning.names_nothing:  # "Show me them."
            return [Part("set", name=thread.answer)]
        photos, whole = Part("set", name=thread.photos), Part("set", name=thread.whole)
        count = [fact] if fact and adds_condition and thread.answer_type == "count" else []
        if not pick or meaning.does != "nothing":
            return [photos, *count]
        step = pick.step
        is_event = isinstance(step, Pick) and step.by in ("day", "trip")
        if isinstance(step, Pick) and step.count == 1 and not step.each:
            if meaning.order != "none" and (meaning.by == step.by or not is_event):
                return [whole, fact] if fact and wants_photos else [whole]  # "And the first?"
            counts_all = step.by == "photo" or meaning.by != "photo" or fact
            if meaning.asks == "count" and counts_all and not is_event:  # "How often in all?"
                return [whole]
        # "Only 2024" after "the latest" picks anew; "only dogs" after "my last trip" does not.
        return [whole, pick, *count] if adds_condition and not is_event else [photos, *count]

    def _narrowed(self, meaning: Meaning) -> Draft:
        if meaning.fewer:  # Nothing was picked, so there is no number to keep to.
            look = replace(meaning.look, without=(*meaning.look.without, *meaning.fewer))
            meaning = replace(meaning, look=look)
        parts = self._to_narrow(meaning)
        _, meaning = self._pointing(meaning)
        return self._built(parts, replace(meaning, leaves_out_last=False))

    def _with_clue_replaced(
        self, parts: edits.Parts, meaning: Meaning
    ) -> tuple[edits.Parts, list[Part], Meaning]:
        """Also gives the new occasion, where the turn names another clue for the same link."""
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
            return parts, [], meaning
        gone = TIMES if clue.points_back else ("occasion",)
        if clue.points_back and not self._thread.part(*TIMES):
            # The subject was the clue: "the parade", then "and the day after?".
            gone += ("subject", "condition", "set", "place", "pick", "picked")
        parts = tuple(part for part in parts if part.role not in gone)
        names_no_link = (clue.link, clue.unit) == ("same", "day") and not clue.points_back
        if not (names_no_link and isinstance(occasion, Expand)):
            return parts, [], meaning
        step = replace(occasion, name=slug(occasion.name), source=self._compiler.source(clue))
        new = Part("occasion", name=self._compiler.add(step))
        return (
            parts,
            [new],
            replace(meaning, clues=tuple(c for c in meaning.clues if c is not clue)),
        )

    def _after_switch(self, part: Part, meaning: Meaning) -> Part | None:
        """A pick or a question in words stays, unless the turn has its own."""
        if part.role == "fact":
            is_moot = meaning.pointer and self._thread.answer_type in ("when", "where")
            return None if is_moot or meaning.asks != "photos" else _asked_again(part, meaning)
        if part.role == "picked" or (part.role == "pick" and meaning.picks):
            return None
        return None if meaning.wants_stills and part.options == (VIDEOS,) else part

    def _switched(self, meaning: Meaning) -> Draft:
        parts, self._unused = edits.without_dropped(self._thread.parts, meaning)
        parts = tuple(filter(None, (self._after_switch(part, meaning) for part in parts)))
        meaning = with_rest_of_pick(meaning, self._thread)
        if meaning.pointer and (period := edits.moved_date(self._thread, meaning.pointer)):
            parts = tuple(part for part in parts if part.role not in TIMES)
            meaning = replace(meaning, clues=(), conditions=(*meaning.conditions, period))
        parts, new, meaning = self._with_clue_replaced(parts, meaning)
        kept, meaning = self._pointing(meaning)
        parts, meaning = edits.with_conditions_replaced(parts, meaning)
        parts, meaning = edits.with_look_replaced(parts, meaning)
        return self._built([*kept, *new, *parts], replace(meaning, leaves_out_last=False))

    def _added(self, meaning: Meaning) -> Draft:
        thread, compiler = self._thread, self._compiler
        if isinstance(old := thread.step("pick"), Pick | Sample) and meaning.names_nothing:
            return self._switched(replace(meaning, count=old.count + (meaning.count or A_FEW)))
        if (parts := edits.readmitted(thread.parts, meaning)) != thread.parts:
            return self._built(parts, Meaning())
        parts, rest = edits.widened(thread.parts, meaning)
        kinds = {*map(type, meaning.conditions), *map(type, meaning.look.options)}
        if rest.names_nothing and len(kinds) <= 1:
            return self._built(parts, rest)
        others = FollowUp(thread, compiler)._switched(replace(meaning, intent="switch")).plan
        answer = compiler.union([thread.photos, others.evidence_names[0]])
        return self._draft(Plan(tuple(compiler.steps)).leading_to(answer), meaning)

    def _others(self, meaning: Meaning) -> Draft:
        """ "Not the third" takes that photo out. "Different ones" picks anew from the rest."""
        thread = self._thread
        if not meaning.picks:
            return self._built(thread.parts, meaning)
        place = POSITIONS.get(meaning.order, 0)
        n, many = (place, meaning.count or 1) if place else (meaning.count or 1, 1)
        n = thread.in_time(n) if many == 1 else n
        gone = self._compiler.add(Pick("left_out", thread.answer, n, "photo", many))
        return self._built(
            [Part("set", name=thread.answer), Part("left_out", name=gone)], Meaning()
        )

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
        is_bare = meaning.look == Look() and not meaning.conditions
        asked, goes_on = _first_part(meaning.question)
        if meaning.about == "identify" and (first_of("ours", asked) or meaning.conditions):
            meaning = replace(meaning, about="kind")  # It tells of the user, so it must not leave.
        if meaning.about == "identify" or (meaning.about == "person" and is_bare):
            stays_here = meaning.about == "person" or bool(first_of("who", asked))
            compiler.add(Identify("about_it", attached, f"{asked}?", stays_here))
            if goes_on:
                compiler.add(Same("same_thing", attached))
            return Draft(Plan(tuple(compiler.steps)))
        asks_details = meaning.asks in ("when", "where") and not has_referent
        if isinstance(told := fact_step(meaning, attached), Examine):
            compiler.add(told)
        elif (is_bare and asks_details) or (meaning.names_nothing and meaning.asks != "photos"):
            compiler.add(Metadata("details", attached))
        else:
            like = () if meaning.pointer else (Clue(link="like", points_back=True),)
            return self._afresh(replace(meaning, clues=(*meaning.clues, *like)))
        return self._draft(Plan(tuple(compiler.steps)), meaning)

    def draft(self, meaning: Meaning) -> Draft:
        self._compiler.pointed_at = self._thread.pointed_at
        if self._thread.is_attached:
            return self._about_attached(meaning)
        self._is_unsure = meaning.intent == "search" and _lacks_a_subject(meaning)
        intent = _intent(meaning, self._thread)
        describes = any(is_description(text, meaning.question) for text in meaning.look.also[:1])
        look = meaning.look if intent == "switch" and describes else meaning.look.with_subject
        meaning = replace(meaning, intent=intent, look=look)
        is_of_a_pick = meaning.picks or self._thread.part("pick")
        if meaning.leaves_out_last and meaning.names_nothing and is_of_a_pick:
            return self._others(meaning)
        if meaning.intent in ("narrow", "add") and edits_the_best(meaning, self._thread):
            return self._draft(best_changed(meaning, self._thread, self._compiler), meaning)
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
