"""Questions, and corrections to their answers."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from photoseeker.agent.answer import NO_SCREEN, Answer, Event, OnScreen, Question, Reading, Status
from photoseeker.app.requests.kinds import IDLE_LANE, Inquiry, Job, Read, Write
from photoseeker.app.views import InConversation, Rearrangement, Shown, TurnKey
from photoseeker.web.lookup import Query
from photoseeker.wording import count

if TYPE_CHECKING:
    from photoseeker.app.application import Application

News = Event | InConversation


@dataclass(frozen=True)
class Ask(Inquiry[News]):
    conversation: int | None
    question: Question
    screen: OnScreen = NO_SCREEN

    def run(self, app: Application, reply: Callable[[News], None]) -> Iterator[News]:
        if not app.engine.encoders.loaded:
            yield Status("Starting the search model…")
        yield from app.chat.respond(
            self.conversation, lambda asker: asker.ask(self.question, True, self.screen), reply
        )


@dataclass(frozen=True)
class Agree(Inquiry[News]):
    turn: TurnKey

    def run(self, app: Application, reply: Callable[[News], None]) -> Iterator[News]:
        return app.chat.redo(self.turn, lambda asker, old: asker.agree(old), reply)


@dataclass(frozen=True)
class LookHarder(Inquiry[News]):
    turn: TurnKey

    def run(self, app: Application, reply: Callable[[News], None]) -> Iterator[News]:
        return app.chat.redo(
            self.turn, lambda asker, old: asker.revise(old, old.plan, look_closer=True), reply
        )


@dataclass(frozen=True)
class Mark(Inquiry[News]):
    """None forgets every mark and chosen anchor."""

    turn: TurnKey
    marks: Mapping[str, bool] | None

    @property
    def undo_text(self) -> str:
        return f"Mark {count(len(self.marks), 'Photo')}" if self.marks else "Forget Corrections"

    def run(self, app: Application, reply: Callable[[News], None]) -> Iterator[News]:
        return app.chat.mark(self.turn, self.marks, reply)


@dataclass(frozen=True)
class ChangeStep(Inquiry[News]):
    turn: TurnKey
    name: str
    changes: Mapping[str, object]

    @property
    def undo_text(self) -> str:
        return "Choose Anchor" if self.changes.get("photo_id") else "Change Step"

    def run(self, app: Application, reply: Callable[[News], None]) -> Iterator[News]:
        return app.chat.change_step(self.turn, self.name, self.changes, reply)


@dataclass(frozen=True)
class UseReading(Inquiry[News]):
    turn: TurnKey
    reading: Reading

    @property
    def undo_text(self) -> str:
        return "Choose Reading"

    def run(self, app: Application, reply: Callable[[News], None]) -> Iterator[News]:
        return app.chat.redo(
            self.turn, lambda asker, old: asker.use_reading(old, self.reading), reply
        )


@dataclass(frozen=True)
class ArrangePicks(Inquiry[News]):
    turn: TurnKey
    change: Rearrangement

    @property
    def undo_text(self) -> str:
        return self.change.undo_text

    def run(self, app: Application, reply: Callable[[News], None]) -> Iterator[News]:
        return app.chat.arrange(self.turn, self.change)


@dataclass(frozen=True)
class DecideOnQuery(Inquiry[News]):
    """`query` is one of that answer's, as the user agreed to it or declined it."""

    turn: TurnKey
    query: Query

    def run(self, app: Application, reply: Callable[[News], None]) -> Iterator[News]:
        return app.chat.decide_on_query(self.turn, self.query, reply)


@dataclass(frozen=True)
class RunAgain(Inquiry[News]):
    turn: TurnKey

    def run(self, app: Application, reply: Callable[[News], None]) -> Iterator[News]:
        return app.chat.redo(self.turn, lambda asker, old: asker.revise(old, old.plan), reply)


@dataclass(frozen=True)
class TakeUp(Inquiry[News]):
    """Photos that are being shown become a set; with `best`, that many of them are picked."""

    conversation: int | None
    title: str
    ids: tuple[str, ...]
    best: int = 0

    def run(self, app: Application, reply: Callable[[News], None]) -> Iterator[News]:
        return app.chat.take_up(self.conversation, self.title, self.ids, self.best)


@dataclass(frozen=True)
class ListRunnersUp(Inquiry[Shown]):
    turn: TurnKey
    photo_id: str

    def run(self, app: Application, reply: Callable[[Shown], None]) -> Iterator[Shown]:
        yield app.library.with_repair(lambda: app.chat.runners_up(self.turn, self.photo_id))


@dataclass(frozen=True)
class Why(Read[str]):
    turn: TurnKey
    photo_id: str
    set_name: str = ""

    def run(self, app: Application) -> str:
        return app.chat.why(self.turn, self.photo_id, self.set_name)


@dataclass(frozen=True)
class WhereItMatched(Job[list[tuple[float, ...]]]):
    why: Why

    def run(self, app: Application) -> Iterator[list[tuple[float, ...]]]:
        asked = self.why.turn, self.why.photo_id, self.why.set_name
        yield app.library.with_repair(lambda: app.chat.where(*asked))


@dataclass(frozen=True)
class ListAnswers(Read[list[Answer]]):
    """The latest, in the order asked."""

    conversation: int
    most: int
    before: int | None = None

    def run(self, app: Application) -> list[Answer]:
        return app.chat.answers(self.conversation, self.most, self.before)


@dataclass(frozen=True)
class DeleteConversation(Write[None]):
    conversation: int

    def run(self, app: Application) -> None:
        app.delete_conversation(self.conversation)


@dataclass(frozen=True)
class Suggest(Job[list[str]]):
    is_heavy = True

    def run(self, app: Application) -> Iterator[list[str]]:
        yield app.library.with_repair(app.suggestions)


@dataclass(frozen=True)
class WarmUp(Job[None]):
    is_heavy = True

    def run(self, app: Application) -> Iterator[None]:
        return app.engine.warm_up()


@dataclass(frozen=True)
class FindRecurring(Job[int]):
    """Replies with the number of photos that it got through."""

    is_heavy, lane = True, IDLE_LANE

    def run(self, app: Application) -> Iterator[int]:
        yield app.library.with_repair(app.find_recurring)
