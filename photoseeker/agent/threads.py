"""From a conversation's answers to their threads, and to the chips that show one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import get_args

import numpy as np

from photoseeker.agent.answer import Answer, Question, SetReport
from photoseeker.agent.conversation import Conversation
from photoseeker.agent.draft_ranking import plan_of
from photoseeker.agent.names import Names
from photoseeker.agent.plan_text import part_in_words
from photoseeker.agent.shown_answers import report_without_hidden, with_current_names
from photoseeker.errors import PhotoSeekerError
from photoseeker.library.catalog import Catalog
from photoseeker.library.user.reference import Reference
from photoseeker.question.thread import Part, Role, Thread, parts_of
from photoseeker.search.plan import Plan
from photoseeker.wording import quoted

# What lies further back than this counts as a set like any album.
MOST_INHERITED, MOST_EARLIER = 24, 12


class Threads:
    """Works out the threads of one conversation, reading each of its turns at most once."""

    def __init__(self, conversation: Conversation, names: Names, catalog: Catalog) -> None:
        self._catalog = catalog
        self._conversation = conversation
        self._names = names
        self._answers: dict[int, Answer] = {}

    def _answer(self, turn: int) -> Answer:
        if turn not in self._answers:
            self._answers[turn] = with_current_names(self._conversation.answer(turn), self._names)
        return self._answers[turn]

    def _inherited(self, plan: Plan, before: int | None) -> list[SetReport]:
        """The sets of earlier turns that the plan is made from, in the order made."""
        own = {step.name for step in plan.steps}
        known = set(own)
        wanted = [name for step in plan.steps for name in step.inputs if name not in known]
        turns = self._conversation.set_names(before) if wanted else {}
        found: list[tuple[int, int, SetReport]] = []
        while wanted and len(found) < MOST_INHERITED:
            name = wanted.pop(0)
            if name in turns and name not in known:
                known.add(name)
                answer = self._answer(turns[name])
                report = answer.set_named(name)
                # A planning model may since have given another set the name of one that it read.
                inputs = report.step.inputs if report else ()
                if report and not any(n in own or turns.get(n, 0) > turns[name] for n in inputs):
                    found.append((turns[name], answer.sets.index(report), report))
                    wanted += report.step.inputs
        return [report for *_, report in sorted(found, key=lambda entry: entry[:2])]

    @property
    def references(self) -> list[Reference]:
        """Those of every answer that has been read so far."""
        return [reference for answer in self._answers.values() for reference in answer.references]

    def with_thread(self, answer: Answer) -> Answer:
        """With the steps that it inherits, and the chips that it leaves."""
        if not answer.final:
            return answer
        plans = answer.plan, *map(plan_of, answer.other_readings)
        steps = Plan(tuple(step for plan in plans for step in plan.steps))
        inherited = tuple(report.step for report in self._inherited(steps, answer.turn))
        answer = replace(answer, inherited=inherited)
        return replace(answer, in_force=tuple(chips(answer.whole_plan)))

    def _thread(self, turn: int) -> Thread:
        answer = self._answer(turn)
        reports = [*self._inherited(answer.plan, turn), *answer.sets]
        plan = Plan(tuple(report.step for report in reports), answer.answer_name)
        shown = {r.name: report_without_hidden(r, self._catalog) for r in reports}
        days = {name: report.days for name, report in shown.items()}
        found = parts_of(plan), plan, len(shown[answer.answer_name].ids), days
        return Thread(answer.answer_name, *found, answer.answer_type, answer.counted)

    def _newest_first(self) -> Iterator[Thread]:
        return (self._thread(answer.turn or 0) for answer in self._conversation.on_this_topic())

    def with_earlier_photo(self, question: Question) -> Question:
        """For a turn that takes over a step which read an attached photo."""
        earlier = (answer.question for answer in self._conversation.on_this_topic())
        asked = next((asked for asked in earlier if asked.photo), question)
        return replace(question, photo=asked.photo, region=asked.region)

    def latest(self, shown: Sequence[str] = ()) -> Thread | None:
        """`shown` are the photos in the window, which may be its answer in another order."""
        if not (answer := next(self._conversation.on_this_topic(), None)):
            return None
        rows, seen = np.sort(self._catalog.rows(answer.ids)), self._catalog.rows(shown)
        places = np.searchsorted(rows, seen) + 1 if np.isin(seen, rows).all() else seen[:0]
        return replace(
            self._thread(answer.turn or 0),
            earlier=lambda: islice(self._newest_first(), 1, MOST_EARLIER),
            places_in_time=tuple(places.tolist()),
        )


def chips(plan: Plan) -> dict[str, Part]:
    """Each part that is in force after the plan, by its words, in the order of `Role`."""
    parts = sorted(parts_of(plan), key=lambda part: get_args(Role).index(part.role))
    return {part_in_words(part, plan): part for part in parts}


def chip_called(words: str, thread: Thread | None) -> Part:
    in_force = chips(thread.plan) if thread else {}
    if words not in in_force:
        there_are = f"In force: {'; '.join(in_force)}." if in_force else "Nothing is."
        raise PhotoSeekerError(f"{quoted(words)} is not in force. {there_are}")
    return in_force[words]
