"""Everything that one window shows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from photoseeker.app.requests.about_answers import DeleteConversation, FindRecurring
from photoseeker.app.requests.about_library import ScanFolders
from photoseeker.app.requests.kinds import Value, Write
from photoseeker.app.session.chat import Chat, Turn
from photoseeker.app.session.gallery import Gallery
from photoseeker.app.session.link import Link, Transport
from photoseeker.app.session.shelves import Shelves
from photoseeker.app.worker.messages import Finished, LibraryState, Reply, Working


@dataclass(frozen=True)
class Notice:
    text: str
    is_warning: bool = True


class Session:
    """Give `receive` each of the worker's messages. `changed` is called with what has changed:
    the gallery, the chat or one turn, the shelves, or a new state, work report or notice."""

    def __init__(self, transport: Transport, changed: Callable[[object], None]) -> None:
        self.state, self.work = LibraryState(), Working(None)
        self.notice: Notice | None = None
        self._changed, self._idle_job = changed, 0
        self.link = Link(transport, self.tell)
        self.gallery = Gallery(self.link, changed, self.tell)
        self.shelves = Shelves(self.link, changed)
        self.chat = Chat(self.link, changed, self._show_answer, self.shelves.refresh_overview)

    def tell(self, text: str, is_warning: bool = True) -> None:
        self.notice = Notice(text, is_warning)
        self._changed(self.notice)

    def receive(self, message: object) -> None:
        if isinstance(message, Reply | Finished):
            self.link.receive(message)
        elif isinstance(message, LibraryState):
            self._take_state(message)
        elif isinstance(message, Working):
            self._take_work(message)

    def _take_state(self, state: LibraryState) -> None:
        before, self.state = self.state, state
        self._changed(state)
        if state.notices:
            self.tell(" ".join(state.notices))
        if self.gallery.exhibit.subject is None:
            self.gallery.show_everything()
            self.shelves.refresh()
        elif state.revision != before.revision:
            self.refresh()

    def _take_work(self, work: Working) -> None:
        self.work = work
        self._changed(work)
        self.link.drop(self._idle_job)
        if work.is_error:
            self.tell(work.message)
        elif work.progress is None and not work.pause:
            self.shelves.refresh_overview()
            self._suggest()
            self._idle_job = self.link.send(FindRecurring(), self._suggest, lambda ending: None)

    def _suggest(self, has_news: object = True) -> None:
        if has_news and not self.chat.turns:
            self.chat.suggest()

    def _show_answer(self, turn: Turn) -> None:
        if turn.answer and turn.answer.final:
            self.gallery.show_set(turn, turn.answer.final)

    def refresh(self) -> None:
        self.gallery.refresh()
        self.shelves.refresh()

    def change(self, request: Write[Value]) -> None:
        """Whatever is shown then follows."""
        self.link.send(request, lambda _: self.refresh())

    def scan(self, new_folders: Sequence[Path] = ()) -> None:
        self.link.send(ScanFolders(tuple(new_folders)))

    def delete(self, deletion: Write[None]) -> None:
        if self.chat.conversation and deletion == DeleteConversation(self.chat.conversation):
            self.open_conversation(None)
        self.change(deletion)

    def open_conversation(self, number: int | None) -> None:
        self.gallery.turn = None
        self.chat.open(number)
        if number is None:
            self.gallery.show_everything()
