"""The window's conversations: each request adds an answer, or replaces one."""

import json
import re
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial

import numpy as np

from photoseeker.agent import feedback, shown_answers
from photoseeker.agent.answer import ATTACHED, Answer, Event, Question, SetReport, Status
from photoseeker.agent.asker import Asker, names_for
from photoseeker.agent.conversation import GONE, Conversation, to_set
from photoseeker.agent.plan_text import PlanText
from photoseeker.agent.replies import matching_boxes, why
from photoseeker.agent.threads import Threads
from photoseeker.app.engine import Engine
from photoseeker.app.model_choice import NotDownloaded
from photoseeker.app.services.browsing import rearranged, row_of
from photoseeker.app.services.grid import as_given
from photoseeker.app.views import InConversation, Rearrangement, Shown, Tile, TurnKey
from photoseeker.errors import PhotoSeekerError
from photoseeker.library.database import Unwritable
from photoseeker.question.step_list import slug
from photoseeker.search.best_of import BestPicker
from photoseeker.search.conditions.curation import Selection
from photoseeker.search.matching.likeness import look_alikes
from photoseeker.search.plan import Caller, Plan, StepForm
from photoseeker.search.sets import PhotoSet
from photoseeker.search.step_json import step_from_json, step_to_json
from photoseeker.search.steps import Anchor, Best, Filter
from photoseeker.search.steps.picks import RUNNERS_UP
from photoseeker.web.consent import NOTHING_AGREED, Consent
from photoseeker.web.lookup import Query
from photoseeker.wording import quoted, taken_up

OnStatus = Callable[[Status], None]
Change = Callable[[Answer], tuple[Answer, Plan]]
Act = Callable[[Asker], Generator[Event, None, None]]
Redo = Callable[[Asker, Answer], Generator[Event, None, None]]


def _report_as_data(report: SetReport, call: Caller) -> SetReport:
    title = call(report.name).removeprefix("“").removesuffix("”")
    return replace(report, step=replace(StepForm.of(report.step), words=title))


def _to_be_asked_again(report: SetReport, query: Query) -> SetReport:
    is_its = report.lookup and any(map(query.is_same_as, report.lookup.queries))
    return replace(report, lookup=None) if is_its else report


class ChatService:
    """A conversation that could not be saved at all gets a negative number."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._unsaved: dict[int, Conversation] = {}

    def _conversation(self, number: int | None) -> Conversation:
        return self._unsaved.get(number or 0) or Conversation(self._engine.library.user, number)

    def forget_unsaved(self) -> None:
        self._unsaved.clear()

    def _titles(
        self, conversation: Conversation, reports: Sequence[SetReport], turn: int | None
    ) -> Caller:
        """What the window calls each set: those of `reports`, or else of an earlier turn."""

        def earlier(name: str) -> Caller:
            """A planning model may have given a set the name of the one that it reads."""
            return lambda other: quoted(other) if other == name else call(other)

        @cache
        def call(name: str) -> str:
            report = next((report for report in reversed(reports) if report.name == name), None)
            if not report and (made_in := conversation.set_names(turn).get(name)):
                report = self._current(conversation, made_in).set_named(name)
            if report:
                return quoted(PlanText(Plan((report.step,)), earlier(name)).title(name))
            return "the attached photo" if name == ATTACHED else quoted(name)

        return call

    def _current(self, conversation: Conversation, turn: int) -> Answer:
        names = names_for(self._engine.context(), conversation)
        return shown_answers.with_current_names(conversation.answer(turn), names)

    def _for_window(self, answer: Answer, conversation: Conversation) -> Answer:
        """Every answer passes here, even one that was under way while a photo was hidden."""
        catalog = self._engine.catalog()
        call = self._titles(conversation, answer.sets, answer.turn)
        names = names_for(self._engine.context(), conversation)
        answer = Threads(conversation, names, catalog).with_thread(answer)
        answer = shown_answers.with_titles(answer, catalog, call)
        answer = shown_answers.without_hidden(answer, catalog, call)
        sets = tuple(_report_as_data(report, call) for report in answer.sets)
        return replace(answer, sets=sets, inherited=())

    def _relayed(
        self, events: Iterator[Event], conversation: Conversation
    ) -> Iterator[Event | InConversation]:
        reports = []
        for event in events:
            if isinstance(event, Answer):
                number = conversation.number = conversation.number or -1 - len(self._unsaved)
                if not conversation.is_saved:
                    self._unsaved[number] = conversation
                yield InConversation(number)
                yield self._engine.library.with_repair(
                    partial(self._for_window, event, conversation)
                )
            elif isinstance(event, SetReport):
                reports.append(event)
                call = self._titles(conversation, reports, None)
                shown = shown_answers.report_with_titles(event, call)
                shown = shown_answers.report_without_hidden(shown, self._engine.catalog())
                yield _report_as_data(shown, call)
            else:
                yield event

    def answers(self, number: int, most: int, before: int | None) -> list[Answer]:
        conversation = self._conversation(number)
        names = names_for(self._engine.context(), conversation)
        return [
            self._for_window(shown_answers.with_current_names(answer, names), conversation)
            for answer in conversation.latest(most, before)
        ]

    def answer(self, key: TurnKey) -> Answer:
        conversation = self._conversation(key.conversation)
        if key.turn not in conversation.turns():
            raise PhotoSeekerError(GONE)
        return self._current(conversation, key.turn)

    def why(self, key: TurnKey, photo_id: str, set_name: str) -> str:
        answer = self.answer(key)
        call = self._titles(self._conversation(key.conversation), answer.sets, key.turn)
        answer = shown_answers.with_titles(answer, self._engine.catalog(), call)
        return why(answer, photo_id, set_name, call)

    def where(self, key: TurnKey, photo_id: str, set_name: str) -> list[tuple[float, ...]]:
        return list(matching_boxes(self.answer(key), photo_id, set_name, self._engine.context()))

    def respond(
        self, number: int | None, act: Act, on_status: OnStatus, consent: Consent = NOTHING_AGREED
    ) -> Iterator[Event | InConversation]:
        """Has the asker of that conversation, or of a new one, `act`; and relays what comes."""
        library = self._engine.library
        conversation = library.with_repair(partial(self._conversation, number))
        events = library.each_with_repair(
            lambda: act(self._engine.asker(conversation, on_status, consent=consent))
        )
        return self._relayed(events, conversation)

    def redo(
        self, key: TurnKey, redo: Redo, on_status: OnStatus, consent: Consent = NOTHING_AGREED
    ) -> Iterator[Event | InConversation]:
        """The same, for something that is done to an earlier answer."""
        return self.respond(
            key.conversation, lambda asker: redo(asker, self.answer(key)), on_status, consent
        )

    def _revise(
        self, key: TurnKey, change: Change, on_status: OnStatus
    ) -> Iterator[Event | InConversation]:
        return self.redo(key, lambda asker, old: asker.revise(*change(old)), on_status)

    def decide_on_query(
        self, key: TurnKey, query: Query, on_status: OnStatus
    ) -> Iterator[Event | InConversation]:
        """The step that it belongs to runs again, with the user's word on it."""

        def redo(asker: Asker, answer: Answer) -> Generator[Event, None, None]:
            sets = tuple(_to_be_asked_again(report, query) for report in answer.sets)
            return asker.revise(replace(answer, sets=sets), answer.plan, look_closer=True)

        if not (query := replace(query, text=" ".join(query.text.split()))).text:
            raise PhotoSeekerError("Type the words that are to be sent.")
        earlier = self._engine.library.with_repair(partial(self.answer, key)).queries
        decided = (query, *(asked for asked in earlier if asked.state != "waiting"))
        return self.redo(key, redo, on_status, Consent(decided=decided))

    def _offered_marks(self, answer: Answer, marks: Mapping[str, bool]) -> dict[str, bool]:
        """For look-alikes that are still on the wrong side, in the set that was searched."""
        context, offered = self._engine.context(), dict[str, bool]()
        catalog, final = context.catalog, answer.final
        scope = answer.set_named(next(iter(final.step.bounds), None)) if final else None
        inside = catalog.rows(answer.ids)
        outside = np.setdiff1d(
            catalog.rows(scope.ids) if scope else context.everything.rows, inside
        )
        if not any(step.judges_content for step in answer.plan.steps):
            outside = outside[:0]  # Looking like a photo of June does not make one of June.
        for is_right, among in ((False, inside), (True, outside)):
            if len(among) and (marked := [key for key, mark in marks.items() if mark == is_right]):
                with suppress(NotDownloaded):
                    alike = look_alikes(context, catalog.rows(marked), among)
                    offered |= dict.fromkeys(catalog.ids_of(alike), is_right)
        return {key: mark for key, mark in offered.items() if key not in answer.marks}

    def mark(
        self, key: TurnKey, marks: Mapping[str, bool] | None, on_status: OnStatus
    ) -> Iterator[Event | InConversation]:
        """None forgets every mark and chosen anchor, earlier questions' too."""

        def change(answer: Answer) -> tuple[Answer, Plan]:
            plan = answer.plan
            subject = feedback.Subject(self._engine.context(), plan, answer.references)
            if marks is None:
                with suppress(Unwritable):
                    plan = subject.forget()
                return replace(answer, marks={}, offered_marks={}), plan
            with suppress(Unwritable):
                subject.remember(marks)
            is_offered = marks.items() <= answer.offered_marks.items()
            answer = replace(answer, marks=answer.marks | dict(marks))
            offered = {} if is_offered else self._offered_marks(answer, marks)
            return replace(answer, offered_marks=offered), plan

        return self._revise(key, change, on_status)

    def arrange(self, key: TurnKey, change: Rearrangement) -> Iterator[Event | InConversation]:
        def redo(asker: Asker, answer: Answer) -> Generator[Event, None, None]:
            ids = rearranged(self._engine.catalog(), answer.arranged or answer.ids, change)
            marks = {
                photo_id: mark
                for photo_id, mark in answer.marks.items()
                if photo_id not in change.placing
            }
            yield asker.arrange(replace(answer, marks=marks), ids)

        return self.redo(key, redo, lambda status: None)

    def runners_up(self, key: TurnKey, photo_id: str) -> Shown:
        """For one of that answer's picks."""
        answer, context = self.answer(key), self._engine.context()
        catalog, name = context.catalog, answer.final.step.picked_from if answer.final else ""
        if report := answer.set_named(name):
            source = to_set(catalog, report.ids, report.probabilities)
        else:
            conversation = self._conversation(key.conversation)
            makers = names_for(context, conversation).set_makers
            source = (makers | conversation.sets(catalog, key.turn)).get(name, PhotoSet)()
        picked, leaving = catalog.rows(answer.ids).tolist(), row_of(catalog, photo_id)
        picker = BestPicker(source, len(picked), context, [*picked, leaving])
        return as_given(catalog, picker.runners_up(picked, RUNNERS_UP, leaving))

    def take_up(
        self, number: int | None, title: str, ids: tuple[str, ...], best: int
    ) -> Iterator[Event | InConversation]:
        """Makes those photos a set of the conversation, or picks the `best` of them."""
        is_person = self._engine.context().get_people().called(title) is not None
        whole = Filter(slug(title.partition(",")[0]), None, (Selection(ids, title, is_person),))
        plan = Plan((whole, Best("the_best", whole.name, best)) if best else (whole,))
        question = Question(taken_up(title, best))
        return self.respond(number, lambda asker: asker.follow(question, plan), lambda status: None)

    def open_tile(self, number: int | None, tile: Tile) -> Iterator[Event | InConversation]:
        """Its question is answered by the plan that the tile was counted with."""
        plan = Plan(tuple(map(step_from_json, json.loads(tile.steps))))
        question = Question(tile.question, is_new_topic=True)
        return self.respond(number, lambda asker: asker.follow(question, plan), lambda status: None)

    def change_step(
        self, key: TurnKey, name: str, changes: Mapping[str, object], on_status: OnStatus
    ) -> Iterator[Event | InConversation]:
        """A new name for its set is also given to the steps that read it, in every turn."""

        def change(answer: Answer) -> tuple[Answer, Plan]:
            if not (report := answer.set_named(name)):
                raise PhotoSeekerError(f"That answer no longer has a set called @{name}.")
            fresh = {"region": (), "number": 0} if "photo_id" in changes else {}
            step = step_from_json(step_to_json(report.step) | fresh | dict(changes))
            if step.name != name and not re.fullmatch(r"\w{1,40}", step.name):
                raise PhotoSeekerError(
                    "A set's name is one word of letters, digits and underscores."
                )
            user = self._engine.library.user
            conversation = self._conversation(key.conversation)
            of_library = names_for(self._engine.context(), conversation).sets
            if step.name != name and step.name in {*conversation.set_names(), *of_library}:
                raise PhotoSeekerError(f"There is already a set called @{step.name}.")
            if isinstance(step, Anchor) and changes.get("photo_id"):
                with suppress(Unwritable):
                    feedback.remember_anchor(user, step)
            if changes.keys() - {"name"}:
                answer = replace(answer, arranged=None, offered_marks={})
            return answer, answer.plan.with_step(name, step)

        return self._revise(key, change, on_status)
