"""The conversation that is open."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

from photoseeker.agent.answer import Answer, Question, SetReport, Status
from photoseeker.app.requests.about_answers import (
    Ask,
    ChangeStep,
    ListAnswers,
    LookHarder,
    Mark,
    News,
    Suggest,
    UseReading,
)
from photoseeker.app.requests.kinds import Inquiry
from photoseeker.app.session.link import Link
from photoseeker.app.views import InConversation, TurnKey
from photoseeker.app.worker.messages import Finished

# Earlier ones are read again on request, so a long conversation stays as quick as a short one.
TURNS_AT_ONCE = 15


@dataclass(eq=False)
class Turn:
    """`arrivals` are the sets and sent queries that came since the last answer."""

    question: str
    answer: Answer | None = None
    key: TurnKey | None = None
    arrivals: list[SetReport | Status] = field(default_factory=list)
    status: str = ""
    error: str = ""
    # The latest request about it, until that ends.
    request: int | None = None


class Chat:
    """`changed` is given this, or the one turn that changed."""

    def __init__(
        self,
        link: Link,
        changed: Callable[[object], None],
        answered: Callable[[Turn], None],
        shelves_changed: Callable[[], None],
    ) -> None:
        self.conversation: int | None = None
        self.turns: list[Turn] = []
        self.has_earlier = False
        self.suggestions: list[str] = []
        self.attached: tuple[str, tuple[float, ...]] = ("", ())
        self._link, self._changed, self._answered = link, changed, answered
        self._shelves_changed = shelves_changed
        self._requests: list[int] = []
        self._loading, self._suggesting, self._may_be_cut_short = 0, 0, True

    @property
    def is_busy(self) -> bool:
        return bool(self._requests)

    def open(self, conversation: int | None) -> None:
        """None is a new one. Corrections that were sent still take effect."""
        if self._may_be_cut_short and self._requests:
            self._link.drop(self._requests[-1])
        self._link.drop(self._loading)
        self.conversation, self.has_earlier = conversation, False
        self.turns, self._requests = [], []
        self._changed(self)
        self.show_earlier()

    def show_earlier(self) -> None:
        if self.conversation is not None:
            before = min((turn.key.turn for turn in self.turns if turn.key), default=None)
            request = ListAnswers(self.conversation, TURNS_AT_ONCE + 1, before)
            self._link.drop(self._loading)
            self._loading = self._link.send(request, partial(self._restore, self.conversation))

    def _restore(self, conversation: int, answers: list[Answer]) -> None:
        was_empty, self.has_earlier = not self.turns, len(answers) > TURNS_AT_ONCE
        self.turns[:0] = [
            Turn(answer.question.text, answer, TurnKey(conversation, answer.turn or 0))
            for answer in answers[-TURNS_AT_ONCE:]
        ]
        self._changed(self)
        if was_empty and self.turns:
            self._answered(self.turns[-1])

    def suggest(self) -> None:
        def show(questions: list[str]) -> None:
            self.suggestions = questions
            self._changed(self)

        self._link.drop(self._suggesting)
        self._suggesting = self._link.send(Suggest(), show, end=lambda ending: None)

    def suggest_anew(self) -> None:
        """The old ones go at once, since they may hold a name that was just deleted."""
        self.suggestions = []
        self._changed(self)
        self.suggest()

    def attach(self, path: str, region: tuple[float, ...] = ()) -> None:
        self.attached = path, region
        self._changed(self)

    def ask(self, text: str) -> None:
        (photo, region), self.attached = self.attached, ("", ())
        self.has_earlier |= len(self.turns) >= 2 * TURNS_AT_ONCE
        self.turns = [*self.turns[1 - 2 * TURNS_AT_ONCE :], turn := Turn(text)]
        self._start(turn, Ask(self.conversation, Question(text, photo=photo, region=region)))

    def look_harder(self, turn: Turn) -> None:
        if turn.key:
            self._start(turn, LookHarder(turn.key))

    def mark(self, turn: Turn, marks: Mapping[str, bool] | None) -> None:
        if turn.key:
            self._start(turn, Mark(turn.key, marks))

    def change_step(self, turn: Turn, name: str, changes: Mapping[str, object]) -> None:
        if turn.key:
            self._start(turn, ChangeStep(turn.key, name, changes))

    def use_reading(self, turn: Turn, words: str) -> None:
        if turn.key:
            self._start(turn, UseReading(turn.key, words))

    def stop(self) -> None:
        for number in list(self._requests):
            self._link.transport.cancel(number)

    def _start(self, turn: Turn, request: Inquiry[News]) -> None:
        """New work takes over from a closer look, but waits for a correction."""
        if self._may_be_cut_short and self._requests:
            self._link.transport.cancel(self._requests[-1])
        self._may_be_cut_short = isinstance(request, Ask | LookHarder)
        number = self._link.send(request, partial(self._take, turn), partial(self._finish, turn))
        turn.status, turn.error, turn.request = "Searching…", "", number
        self._requests.append(number)
        self._changed(self)
        self._changed(turn)

    def _take(self, turn: Turn, news: News) -> None:
        if turn not in self.turns:
            # Its conversation was left, and may have been opened again.
            twin = next((t for t in self.turns if turn.key and t.key == turn.key), None)
            if twin and isinstance(news, Answer):
                self._take(twin, news)
            return
        if isinstance(news, InConversation):
            if news.number != self.conversation:
                self.conversation = news.number
                self._shelves_changed()
            return
        if isinstance(news, Answer):
            was_renamed = turn.answer and {r.name for r in turn.answer.sets} != {
                r.name for r in news.sets
            }
            turn.answer, turn.arrivals = news, []
            turn.key = TurnKey(self.conversation or 0, news.turn or 0)
            if news.new_album:
                self._shelves_changed()
            if was_renamed and turn is not self.turns[-1]:
                self._link.send(ListAnswers(turn.key.conversation, len(self.turns)), self._renew)
        elif isinstance(news, SetReport) or news.is_kept:
            turn.arrivals.append(news)
        else:
            turn.status = news.text
        self._changed(turn)
        if isinstance(news, Answer):
            self._answered(turn)

    def _renew(self, answers: list[Answer]) -> None:
        """Later turns name a renamed set by its new name."""
        by_number = {answer.turn: answer for answer in answers}
        for turn in self.turns:
            if turn.key and (answer := by_number.get(turn.key.turn, turn.answer)) != turn.answer:
                turn.answer = answer
                self._changed(turn)

    def _finish(self, turn: Turn, ending: Finished) -> None:
        self._requests = [number for number in self._requests if number != ending.number]
        if ending.number == turn.request:
            turn.status, turn.request = "Stopped." * ending.was_cancelled, None
        turn.error = ending.error or turn.error
        self._changed(turn)
        self._changed(self)
