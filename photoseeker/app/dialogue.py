"""Asking, and correcting answers, as the window does."""

import re
from collections.abc import Callable, Generator, Iterator, Mapping
from dataclasses import replace
from functools import partial

from photoseeker.agent.answer import Answer, Event, Question, SetReport, Status
from photoseeker.agent.asker import Asker
from photoseeker.agent.conversation import GONE, Conversation
from photoseeker.agent.why import matching_boxes, why
from photoseeker.app.engine import Engine
from photoseeker.app.views import InConversation, TurnKey
from photoseeker.errors import PhotoSeekerError
from photoseeker.search.plan import Plan, StepForm
from photoseeker.search.step_json import step_from_json, step_to_json

OnStatus = Callable[[Status], None]
Change = Callable[[Answer], tuple[Answer, Plan]]
Redo = Callable[[Asker, Answer], Generator[Event, None, None]]


def _report_as_data(report: SetReport) -> SetReport:
    return replace(report, step=StepForm.of(report.step))


def _as_data(answer: Answer) -> Answer:
    return replace(answer, sets=tuple(map(_report_as_data, answer.sets)))


class Dialogue:
    """A conversation that could not be saved at all gets a negative number."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._unsaved: dict[int, Conversation] = {}

    def _conversation(self, number: int | None) -> Conversation:
        return self._unsaved.get(number or 0) or Conversation(self._engine.library.user, number)

    def forget_unsaved(self) -> None:
        self._unsaved.clear()

    def _relayed(
        self, events: Iterator[Event], conversation: Conversation
    ) -> Iterator[Event | InConversation]:
        for event in events:
            if isinstance(event, Answer):
                number = conversation.number = conversation.number or -1 - len(self._unsaved)
                if not conversation.is_saved:
                    self._unsaved[number] = conversation
                yield InConversation(number)
                yield _as_data(event)
            else:
                yield _report_as_data(event) if isinstance(event, SetReport) else event

    def answers(self, number: int, most: int, before: int | None) -> list[Answer]:
        return list(map(_as_data, self._conversation(number).latest(most, before)))

    def answer(self, key: TurnKey) -> Answer:
        conversation = self._conversation(key.conversation)
        if key.turn not in conversation.turns():
            raise PhotoSeekerError(GONE)
        return conversation.answer(key.turn)

    def why(self, key: TurnKey, photo_id: str, set_name: str) -> str:
        return why(self.answer(key), photo_id, set_name)

    def where(self, key: TurnKey, photo_id: str, set_name: str) -> list[tuple[float, ...]]:
        return list(matching_boxes(self.answer(key), photo_id, set_name, self._engine.context()))

    def ask(
        self, number: int | None, question: Question, on_status: OnStatus
    ) -> Iterator[Event | InConversation]:
        conversation = self._engine.library.mending(partial(self._conversation, number))
        return self._relayed(self._engine.ask(question, conversation, on_status), conversation)

    def _redo(
        self, key: TurnKey, redo: Redo, on_status: OnStatus
    ) -> Iterator[Event | InConversation]:
        library = self._engine.library
        conversation = library.mending(partial(self._conversation, key.conversation))
        events = library.mending_each(
            lambda: redo(self._engine.asker(conversation, on_status), self.answer(key))
        )
        return self._relayed(events, conversation)

    def _revise(
        self, key: TurnKey, change: Change, on_status: OnStatus, look_closer: bool = False
    ) -> Iterator[Event | InConversation]:
        return self._redo(
            key, lambda asker, old: asker.revise(*change(old), look_closer), on_status
        )

    def use_reading(
        self, key: TurnKey, words: str, on_status: OnStatus
    ) -> Iterator[Event | InConversation]:
        return self._redo(key, lambda asker, old: asker.use_reading(old, words), on_status)

    def look_harder(self, key: TurnKey, on_status: OnStatus) -> Iterator[Event | InConversation]:
        return self._revise(key, lambda answer: (answer, answer.plan), on_status, look_closer=True)

    def mark(
        self, key: TurnKey, marks: Mapping[str, bool] | None, on_status: OnStatus
    ) -> Iterator[Event | InConversation]:
        """None forgets every mark."""

        def change(answer: Answer) -> tuple[Answer, Plan]:
            all_marks = {} if marks is None else answer.marks | dict(marks)
            return replace(answer, marks=all_marks), answer.plan

        return self._revise(key, change, on_status)

    def change_step(
        self, key: TurnKey, name: str, changes: Mapping[str, object], on_status: OnStatus
    ) -> Iterator[Event | InConversation]:
        """A new name for its set is also given to the steps that read it, in every turn."""

        def change(answer: Answer) -> tuple[Answer, Plan]:
            if not (report := answer.set_named(name)):
                raise PhotoSeekerError(f"That answer no longer has a set called @{name}.")
            step = step_from_json(step_to_json(report.step) | dict(changes))
            if step.name != name and not re.fullmatch(r"\w{1,40}", step.name):
                raise PhotoSeekerError(
                    "A set's name is one word of letters, digits and underscores."
                )
            user = self._engine.library.user
            taken = {*self._conversation(key.conversation).set_names(), *user.albums.all()}
            if step.name != name and step.name in taken | set(user.things.all()):
                raise PhotoSeekerError(f"There is already a set called @{step.name}.")
            return answer, answer.plan.with_step(name, step)

        return self._revise(key, change, on_status)
