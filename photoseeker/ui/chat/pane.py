"""The chat pane: the conversation's turns, and the box to ask in."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QScrollArea, QWidget

from photoseeker.app.requests.photos import GetPaths
from photoseeker.app.session.chat import SUGGESTED, Turn
from photoseeker.errors import Remedy
from photoseeker.ui.chat.chips import Chips
from photoseeker.ui.chat.turn import TurnWidget
from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.dragging import dragged_ids
from photoseeker.ui.common.thumbnails import ThumbnailCache
from photoseeker.ui.common.widgets import WrappingButton, button, clear, column, label, panel, row

HINT = "Say what the photo shows, and whatever else you remember of that day."
EXPORT_KEY = "Ctrl+E"


class ChatPane(QWidget):
    remedy_wanted = Signal(Remedy)
    undo_wanted = Signal()
    help_wanted = Signal()

    def __init__(
        self, bridge: Bridge, thumbnails: ThumbnailCache, start_anew: Callable[[], None]
    ) -> None:
        super().__init__()
        self.widgets: dict[Turn, TurnWidget] = {}
        self._session = bridge.session
        self._chat = bridge.session.chat
        self._thumbnails = thumbnails
        self._suggested: list[str] = []
        self._follows_end = True
        self.earlier = button("Show Earlier Questions", self._show_earlier, "link")
        self._examples, self._turns = column(spacing=6), column(spacing=22)
        more = button("More Examples", self.help_wanted.emit, "link")
        self._intro = panel(
            "intro",
            column(
                label("Ask your photos", "title"),
                label(HINT, "quiet"),
                self._examples,
                row(more, None),
            ),
        )
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setWidget(
            panel("turns", column(self._intro, self.earlier, self._turns, None, margin=14))
        )
        bar = self._scroll.verticalScrollBar()
        bar.rangeChanged.connect(lambda _, end: bar.setValue(end) if self._follows_end else None)
        bar.actionTriggered.connect(
            lambda: setattr(self, "_follows_end", bar.sliderPosition() >= bar.maximum())
        )
        self.input = QLineEdit(placeholderText="Ask about your photos…", maxLength=1000)
        self.input.setAccessibleName("Question")
        self.input.setAcceptDrops(False)
        self.input.installEventFilter(self)
        self.input.returnPressed.connect(self.submit)
        self.ask_button = button("Ask", self.submit, "primary")
        self.stop_button = button("Stop", self._chat.stop)
        self.attachment = button("", lambda: self._chat.attach(""), "example")
        self.attachment.setMinimumWidth(1)
        for part in (self.stop_button, self.attachment, self.earlier):
            part.hide()
        self.chips = Chips(self._chat.drop, self._start_new_topic)
        asking = row(self.input, self.ask_button, self.stop_button)
        entry = column(self.chips, self.attachment, asking, margin=12)
        top = row(button("New Conversation", start_anew, "link", "note-pencil"), None, margin=10)
        panel("chat", column(top, self._scroll, entry, spacing=0), self)
        self.setMinimumWidth(300)
        self.setAcceptDrops(True)
        bridge.gallery_changed.connect(self._show_what_is_open)
        bridge.altered.connect(self._show_what_is_open)
        bridge.chat_changed.connect(self._redraw)
        bridge.turn_changed.connect(self._redraw_turn)

    def submit(self) -> None:
        if text := self.input.text().strip():
            self.input.clear()
            self._chat.ask(text)

    def _start_new_topic(self) -> None:
        self._chat.start_new_topic()
        self.input.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Export is the window's key, and so are Undo and Redo while the box is empty."""
        keys = QKeySequence.StandardKey
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            is_undoing = not self.input.text() and any(map(event.matches, (keys.Undo, keys.Redo)))
            return is_undoing or QKeySequence(event.keyCombination()) == QKeySequence(EXPORT_KEY)
        return False

    def _show_what_is_open(self) -> None:
        for widget in self.widgets.values():
            widget.show_what_is_open()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(len(dragged_ids(event.mimeData())) == 1)

    def dropEvent(self, event: QDropEvent) -> None:
        """One of the library's photos is attached to the next question."""
        ids = dragged_ids(event.mimeData())
        stand_in = str(self._thumbnails.files.path(ids[0]))
        self._session.link.send(
            GetPaths(ids), lambda paths: self._chat.attach([*paths, stand_in][0])
        )
        self.input.setFocus()

    def _show_earlier(self) -> None:
        self._follows_end = False
        self._chat.show_earlier()

    def _redraw_turn(self, turn: Turn) -> None:
        if turn in self.widgets:
            self.widgets[turn].redraw()
        self.chips.show_chips(self._chat.in_force)

    def _draw_turns(self) -> None:
        turns = self._chat.turns
        self._follows_end = bool(turns) and (self._follows_end or turns[-1] not in self.widgets)
        for gone in [self.widgets.pop(turn) for turn in list(self.widgets) if turn not in turns]:
            self._turns.removeWidget(gone)
            gone.hide()
            gone.deleteLater()
        for position, turn in enumerate(turns):
            if turn not in self.widgets:
                self.widgets[turn] = TurnWidget(turn, self._session, self._thumbnails)
                self.widgets[turn].remedy_wanted.connect(self.remedy_wanted)
                self.widgets[turn].undo_wanted.connect(self.undo_wanted)
                self._turns.insertWidget(position, self.widgets[turn])

    def _redraw(self) -> None:
        chat = self._chat
        self._draw_turns()
        self.chips.show_chips(chat.in_force)
        self.chips.setEnabled(not any(turn.request and not turn.answer for turn in chat.turns))
        self._intro.setVisible(not chat.turns)
        self.earlier.setVisible(chat.has_earlier)
        self.stop_button.setVisible(chat.is_busy)
        self.ask_button.setVisible(not chat.is_busy)
        path, region = chat.attached
        name = Path(path).name.replace("&", "&&")
        self.attachment.setText(f"✕  Asking about {'a part of ' if region else ''}{name}")
        self.attachment.setVisible(bool(path))
        if chat.suggestions != self._suggested:
            self._suggested = chat.suggestions
            clear(self._examples)
            for question in chat.suggestions[:SUGGESTED]:
                self._examples.addWidget(WrappingButton(question, partial(chat.ask, question)))
