"""One question and its answer, unfolding step by step."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from photoseeker.agent.answer import Answer, SetReport
from photoseeker.app.session.chat import Turn
from photoseeker.app.session.window_session import Session
from photoseeker.ui.chat.cards import SetCard
from photoseeker.ui.chat.step_editor import StepEditor
from photoseeker.ui.chat.years_strip import YearsStrip
from photoseeker.ui.common.pixmap_cache import ThumbnailCache
from photoseeker.ui.common.widgets import button, clear, column, label, row


class TurnWidget(QWidget):
    def __init__(self, turn: Turn, session: Session, thumbnails: ThumbnailCache) -> None:
        super().__init__()
        self.turn, self._session, self._thumbnails = turn, session, thumbnails
        self.cards: list[SetCard] = []
        self._drawn: Answer | None = None
        self._arrivals_drawn = 0
        asked = label(turn.question, "question")
        self.sentence, self.notes, self.status = (
            label(role="strong"),
            label(role="warning"),
            label(role="quiet"),
        )
        for text in (asked, self.sentence, self.notes):
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.look_harder = button("Look Harder", partial(session.chat.look_harder, turn))
        self._cards = column(spacing=6)
        bubble = row(asked)
        bubble.setContentsMargins(40, 0, 0, 0)
        self.setLayout(
            column(
                bubble,
                self._cards,
                self.sentence,
                self.notes,
                self.status,
                row(self.look_harder, None),
                spacing=6,
            )
        )
        self.redraw()

    def redraw(self) -> None:
        turn, answer = self.turn, self.turn.answer
        if answer and answer is not self._drawn:
            self._draw_answer(answer)
        for arrival in turn.arrivals[self._arrivals_drawn :]:
            if isinstance(arrival, SetReport):
                self._add(SetCard(arrival, self._thumbnails))
            else:  # A query that was sent, until the answer's cards show it.
                self._cards.addWidget(label(arrival.text, "quiet"))
        self._arrivals_drawn = len(turn.arrivals)
        notes = turn.error or "\n".join(answer.notes if answer else ())
        for part, text in (
            (self.sentence, answer.sentence if answer else ""),
            (self.notes, notes),
            (self.status, turn.status),
        ):
            part.setText(text)
            part.setVisible(bool(text))
        self.look_harder.setVisible(bool(answer and answer.can_look_harder and not turn.request))

    def _add(self, card: SetCard) -> None:
        session, turn, name = self._session, self.turn, card.report.name
        card.opened.connect(lambda: session.gallery.show_set(turn, card.report))
        card.edit_wanted.connect(partial(self._edit, card.report))
        card.rival_chosen.connect(
            lambda key: session.chat.change_step(turn, name, {"photo_id": key})
        )
        self.cards.append(card)
        self._cards.addWidget(card)

    def _draw_answer(self, answer: Answer) -> None:
        self._drawn, self._arrivals_drawn, self.cards = answer, 0, []
        clear(self._cards)
        for report in answer.sets:
            event = next((other for other in answer.sets if report.name in other.step.inputs), None)
            is_answer = report is answer.final
            self._add(SetCard(report, self._thumbnails, event, is_answer, is_editable=True))
        if answer.library_days and answer.final and answer.final.days:
            anchors = [day for r in answer.sets if r.step.kind == "anchor" for day in r.days]
            self._cards.addWidget(YearsStrip(answer.library_days, anchors, answer.final.days))

    def _edit(self, report: SetReport) -> None:
        assert self._drawn
        earlier = [other.name for other in self._drawn.sets[: self._drawn.sets.index(report)]]
        editor = StepEditor(report.step, earlier, self)
        editor.accepted.connect(
            lambda: self._session.chat.change_step(self.turn, report.name, editor.changes())
        )
        editor.open()
