"""The chat pane: the conversation's turns, and the box to ask in."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QScrollArea, QWidget

from photoseeker.agent.answer import Answer, Event, Question, SetReport, Status
from photoseeker.app.messages import Finished
from photoseeker.ui.chat.turn_widget import Turn
from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.pixmap_cache import ThumbnailCache
from photoseeker.ui.common.widgets import button, clear, column, label, panel, row

HINT = (
    "Describe what you want, and anything else that you remember about that day: "
    "“the waterfalls from the day we watched the geyser”."
)


class ChatPane(QWidget):
    set_opened = Signal(Turn, SetReport)
    conversation_started = Signal()

    def __init__(self, bridge: Bridge, thumbnails: ThumbnailCache) -> None:
        super().__init__()
        self.turns: list[Turn] = []
        self.conversation: int | None = None
        self._bridge, self._thumbnails = bridge, thumbnails
        self._request: int | None = None
        self._attached: tuple[str, tuple[float, ...]] = ("", ())
        self._follows_end = self._may_be_cut_short = True
        self._examples, self._turns = column(spacing=6), column(spacing=22)
        self._intro = panel(
            "intro", column(label("Ask your photos", "title"), label(HINT, "quiet"), self._examples)
        )
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setWidget(panel("turns", column(self._intro, self._turns, None, margin=14)))
        bar = self._scroll.verticalScrollBar()
        bar.rangeChanged.connect(lambda _, end: bar.setValue(end) if self._follows_end else None)
        bar.actionTriggered.connect(
            lambda: setattr(self, "_follows_end", bar.sliderPosition() >= bar.maximum())
        )
        self.input = QLineEdit(placeholderText="Ask about your photos…", maxLength=1000)
        self.input.setAccessibleName("Question")
        self.input.setAcceptDrops(False)
        self.input.returnPressed.connect(self.submit)
        self.ask_button, self.stop_button = (
            button("Ask", self.submit, "primary"),
            button("Stop", self.stop),
        )
        self.attachment = button("", lambda: self.attach(""), "example")
        self.attachment.setMinimumWidth(1)
        for part in (self.stop_button, self.attachment):
            part.hide()
        entry = column(
            self.attachment, row(self.input, self.ask_button, self.stop_button), margin=12
        )
        panel("chat", column(self._scroll, entry, spacing=0), self)
        self.setMinimumWidth(340)

    @property
    def is_busy(self) -> bool:
        return self._request is not None

    def suggest(self, questions: Sequence[str]) -> None:
        clear(self._examples)
        for question in questions:
            example = button(question, partial(self.ask, question), "example")
            example.setMinimumWidth(1)
            self._examples.addWidget(example)

    def attach(self, path: str, region: tuple[float, ...] = ()) -> None:
        self._attached = path, region
        name = Path(path).name.replace("&", "&&")
        self.attachment.setText(f"✕  Asking about {'a part of ' * bool(region)}{name}")
        self.attachment.setVisible(bool(path))
        self.input.setFocus()

    def show_conversation(self, number: int | None) -> None:
        if self._request is not None:
            self.stop()
            self._bridge.forget(self._request)
            self._set_request(None)
        self.conversation, self.turns = number, []
        clear(self._turns)
        self._intro.show()
        self.input.setFocus()
        if number is not None:
            self._bridge.call(self, "answers", number, then=partial(self._restore, number))

    def _restore(self, number: int, answers: list[Answer]) -> None:
        if number == self.conversation and not self.turns:
            for answer in answers:
                self._take(self._new_turn(answer.question.text), answer)

    def _new_turn(self, text: str) -> Turn:
        turn = Turn(text, self._thumbnails)
        turn.set_opened.connect(lambda report: self.set_opened.emit(turn, report))
        turn.revision_wanted.connect(partial(self.revise, turn))
        self.turns.append(turn)
        self._turns.addWidget(turn)
        self._intro.hide()
        self._follows_end = True
        return turn

    def submit(self) -> None:
        if text := self.input.text().strip():
            self.input.clear()
            self.ask(text)

    def ask(self, text: str) -> None:
        photo, region = self._attached
        self.attach("")
        self._start(self._new_turn(text), "ask", Question(text, photo=photo, region=region))

    def revise(self, turn: Turn, action: str, arguments: tuple[object, ...]) -> None:
        if turn.answer:
            self._start(turn, action, turn.answer.turn, *arguments)

    def _start(self, turn: Turn, action: str, *arguments: object) -> None:
        """New work takes over from a closer look, but waits for a correction."""
        if self._may_be_cut_short:
            self.stop()
        self._may_be_cut_short = action in ("ask", "look_harder")
        turn.take(Status("Searching…"))
        self._set_request(
            self._bridge.call(
                turn,
                action,
                self.conversation,
                *arguments,
                then=partial(self._take, turn),
                end=partial(self._finish, turn),
            )
        )

    def _take(self, turn: Turn, event: Event | int) -> None:
        if isinstance(event, int):
            if event != self.conversation:
                self.conversation = event
                self.conversation_started.emit()
            return
        turn.take(event)
        if isinstance(event, Answer) and event.final:
            self.set_opened.emit(turn, event.final)

    def _finish(self, turn: Turn, ending: Finished) -> None:
        turn.finish(ending)
        if ending.number == self._request:
            self._set_request(None)

    def _set_request(self, number: int | None) -> None:
        self._request = number
        self.stop_button.setVisible(self.is_busy)
        self.ask_button.setVisible(not self.is_busy)

    def stop(self) -> None:
        if self._request is not None:
            self._bridge.client.cancel(self._request)
