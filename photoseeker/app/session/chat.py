"""The conversation that is open."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import partial

from photoseeker.agent.answer import Answer, OnScreen, Question, Reading, SetReport, Status
from photoseeker.app.requests.answers import (
    Agree,
    ArrangePicks,
    Ask,
    ChangeStep,
    DecideOnQuery,
    ListAnswers,
    LookHarder,
    Mark,
    News,
    RunAgain,
    Suggest,
    TakeUp,
    UseReading,
)
from photoseeker.app.requests.explore import OpenTile
from photoseeker.app.requests.kinds import Inquiry
from photoseeker.app.session.link import Link
from photoseeker.app.session.sidebar_state import SidebarState
from photoseeker.app.session.undo_history import History
from photoseeker.app.views import InConversation, Rearrangement, Tile, TurnKey
from photoseeker.app.worker.messages import Finished
from photoseeker.errors import Remedy
from photoseeker.library.user.journal import Snapshot
from photoseeker.search.plan import Plan
from photoseeker.web.lookup import Query
from photoseeker.wording import taken_up

# Earlier ones are read again on request, so a long conversation stays as quick as a short one.
TURNS_AT_ONCE = 15
# So many of the suggestions are shown, and each new conversation has the next ones.
SUGGESTED = 4
OnDone = Callable[[], object] | None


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
    remedy: Remedy | None = None
    # The gallery's visits when the user asked for its answer, until that comes.
    awaited_at: int | None = None
    # A date or an event has changed since it was answered.
    is_outdated: bool = False
    # That of the tile which asked it. It holds until the plan is changed.
    title: str = ""
    first_plan: Plan | None = None
    # What its command changed, for as long as the window is open.
    edit: Snapshot | None = None

    @property
    def is_unfinished(self) -> bool:
        """It was answered before every photo had been looked at."""
        return bool(self.answer and self.answer.searched < self.answer.total)

    @property
    def picks(self) -> SetReport | None:
        """Its answer, if that is a handful which the user may change."""
        final = self.answer.final if self.answer else None
        return final if final and final.step.picked_from else None


class Chat:
    """`changed` is given this, or the one turn that changed."""

    def __init__(
        self,
        link: Link,
        history: History,
        changed: Callable[[object], None],
        answered: Callable[[Turn], None],
        sidebar: SidebarState,
        visits: Callable[[], int],
    ) -> None:
        self.conversation: int | None = None
        self.turns: list[Turn] = []
        self.has_earlier = False
        self.suggestions: list[str] = []
        self.attached: tuple[str, tuple[float, ...]] = ("", ())
        self.on_screen: Callable[[], OnScreen] = OnScreen
        self._is_new_topic = False
        self._link = link
        self._changed = changed
        self._answered = answered
        self._history = history
        self._sidebar = sidebar
        self._visits = visits
        self._opened_at = 0
        self._requests: list[int] = []
        self._loading = 0
        self._suggesting = 0
        self._may_be_cut_short = True

    @property
    def is_busy(self) -> bool:
        return bool(self._requests)

    @property
    def in_force(self) -> tuple[str, ...]:
        """The chips: what the next question takes over."""
        if self._is_new_topic or self.attached[0]:
            return ()
        for answer in filter(None, (turn.answer for turn in reversed(self.turns))):
            if answer.final or answer.question.is_new_topic:
                return answer.in_force
        return ()

    def start_new_topic(self) -> None:
        self._is_new_topic = True
        self._changed(self)

    def drop(self, chip: str) -> None:
        """Answers again without it. With the last chip, the topic ends."""
        if self.in_force == (chip,):
            self.start_new_topic()
        else:
            question = Question.without(chip)
            self._start(self._new_turn(question.text), Ask(self.conversation, question))

    def open(self, conversation: int | None) -> None:
        """None is a new one. Corrections that were sent still take effect."""
        if self._may_be_cut_short and self._requests:
            self._link.drop(self._requests[-1])
        self._link.drop(self._loading)
        self.conversation, self.has_earlier = conversation, False
        self.turns = []
        self._is_new_topic = False
        self._requests = []
        self._opened_at = self._visits()
        self.suggestions = self.suggestions[SUGGESTED:] + self.suggestions[:SUGGESTED]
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
            self.turns[-1].awaited_at = self._opened_at
            self._answered(self.turns[-1])
        if not self.is_busy:
            self.outdate(None, only_unfinished=True)

    def suggest(self) -> None:
        def show(questions: list[str]) -> None:
            self.suggestions = questions
            self._changed(self)

        self._link.drop(self._suggesting)
        self._suggesting = self._link.send(Suggest(), show, end=lambda ending: None)

    def drop_suggestions(self) -> None:
        """They may tell of a name or a photo that is no longer to be seen."""
        self._link.drop(self._suggesting)
        self.suggestions = []
        self._changed(self)

    def attach(self, path: str, region: tuple[float, ...] = ()) -> None:
        self.attached = path, region
        self._changed(self)

    def _new_turn(self, text: str) -> Turn:
        self.has_earlier |= len(self.turns) >= 2 * TURNS_AT_ONCE
        turn = Turn(text, awaited_at=self._visits())
        self.turns = [*self.turns[1 - 2 * TURNS_AT_ONCE :], turn]
        return turn

    def ask(self, text: str) -> None:
        (photo, region), self.attached = self.attached, ("", ())
        question = Question(text, photo=photo, region=region, is_new_topic=self._is_new_topic)
        self._start(self._new_turn(text), Ask(self.conversation, question, self.on_screen()))

    def agree(self, turn: Turn) -> None:
        """To the command that its answer asked about."""
        if turn.key:
            self._start(turn, Agree(turn.key))

    def open_tile(self, tile: Tile) -> None:
        self.attached = "", ()
        turn = self._new_turn(tile.question)
        turn.title = tile.title
        self._start(turn, OpenTile(self.conversation, tile))

    def ask_again(self, about: str = "") -> None:
        """The latest question, if it has those words: there is now more to read it by."""
        if self.turns and about.lower() in self.turns[-1].question.lower():
            self.ask(self.turns[-1].question)

    def take_up(self, title: str, ids: tuple[str, ...], best: int = 0) -> None:
        turn = self._new_turn(taken_up(title, best))
        self._start(turn, TakeUp(self.conversation, title, ids, best))

    def look_harder(self, turn: Turn) -> None:
        if turn.key:
            self._start(turn, LookHarder(turn.key))

    def mark(self, turn: Turn, marks: Mapping[str, bool] | None, done: OnDone = None) -> None:
        if turn.key:
            self._start(turn, Mark(turn.key, marks), done)

    def arrange(self, turn: Turn, change: Rearrangement, done: OnDone = None) -> None:
        if turn.key:
            self._start(turn, ArrangePicks(turn.key, change), done)

    def change_step(self, turn: Turn, name: str, changes: Mapping[str, object]) -> None:
        if turn.key:
            turn.awaited_at = self._visits()
            self._start(turn, ChangeStep(turn.key, name, changes))

    def use_reading(self, turn: Turn, reading: Reading) -> None:
        if turn.key:
            turn.awaited_at = self._visits()
            self._start(turn, UseReading(turn.key, reading))

    def decide_on_query(self, turn: Turn, query: Query) -> None:
        if turn.key:
            turn.awaited_at = self._visits()
            self._start(turn, DecideOnQuery(turn.key, query))

    def outdate(self, shown: Turn | None, only_unfinished: bool = False) -> None:
        """The latest answer and the one shown run again now, and the others when opened."""
        for turn in self.turns:
            turn.is_outdated |= turn.is_unfinished or not only_unfinished
        for turn in self.turns:
            if turn is shown or turn is self.turns[-1]:
                self.bring_up_to_date(turn)

    def bring_up_to_date(self, turn: Turn) -> None:
        if turn.is_outdated and turn.key and turn.answer and turn.answer.sets:
            turn.is_outdated = False
            self._start(turn, RunAgain(turn.key))

    def reload(self, numbers: Collection[int]) -> None:
        """Those turns were put back as they had been. A closer look must not write over them."""
        affected = [turn for turn in self.turns if turn.key and turn.key.turn in numbers]
        for turn in affected:
            if turn.request and self._may_be_cut_short:
                self._link.transport.cancel(turn.request)
        if affected:
            self.read_again()

    def read_again(self) -> None:
        """The answers as they now stand, after something was renamed or hidden."""
        if self.turns and self.conversation:
            self._link.send(ListAnswers(self.conversation, len(self.turns)), self._renew)

    def stop(self) -> None:
        for number in list(self._requests):
            self._link.transport.cancel(number)

    def _start(self, turn: Turn, request: Inquiry[News], done: OnDone = None) -> None:
        """New work takes over from a closer look, but waits for a correction."""
        if self._may_be_cut_short and self._requests:
            self._link.transport.cancel(self._requests[-1])
        self._may_be_cut_short = isinstance(request, Ask | LookHarder)
        take, finish = partial(self._take, turn), partial(self._finish, turn, done)
        number = self._history.send(request, take, finish, holds_undo=not self._may_be_cut_short)
        turn.status = "" if isinstance(request, ArrangePicks) else "Searching…"
        turn.error = ""
        turn.remedy = None
        turn.request = number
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
                self._sidebar.refresh_overview()
            return
        if isinstance(news, Answer):
            was_renamed = turn.answer and {r.name for r in turn.answer.sets} != {
                r.name for r in news.sets
            }
            turn.edit = news.edit or turn.edit
            if not turn.answer:
                self._is_new_topic = False
                turn.first_plan = news.plan
            turn.answer, turn.arrivals = news, []
            turn.key = TurnKey(self.conversation or 0, news.turn or 0)
            if was_renamed and turn is not self.turns[-1]:
                self.read_again()
        elif isinstance(news, SetReport) or news.is_kept:
            turn.arrivals.append(news)
        else:
            turn.status = news.text
        self._changed(turn)
        if isinstance(news, Answer):
            self._answered(turn)
            if news.edit and news.command:
                self._history.follow(news.edit, is_undone=news.command.does == "undo")

    def _renew(self, answers: list[Answer]) -> None:
        """After an undo, or so that later turns name a renamed set by its new name."""
        by_number = {answer.turn: answer for answer in answers}
        for turn in self.turns:
            if turn.key and (answer := by_number.get(turn.key.turn, turn.answer)) != turn.answer:
                turn.answer = answer
                self._changed(turn)
                self._answered(turn)

    def _finish(self, turn: Turn, done: OnDone, ending: Finished) -> None:
        self._requests = [number for number in self._requests if number != ending.number]
        if ending.number == turn.request:
            turn.status, turn.request = "Stopped." if ending.was_cancelled else "", None
        if ending.error:
            turn.error, turn.remedy = ending.error, ending.remedy
        self._changed(turn)
        self._changed(self)
        if ending.was_cancelled and turn.key and not self._may_be_cut_short:
            self.reload([turn.key.turn])  # The correction may have been quicker than Stop.
        if done and not (ending.error or ending.was_cancelled):
            done()
