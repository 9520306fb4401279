"""One question and its answer, unfolding step by step."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton, QWidget

from photoseeker.agent.answer import Answer, SetReport
from photoseeker.app.session.chat import Turn
from photoseeker.app.session.window_session import Session
from photoseeker.ui.chat.cards import SetCard
from photoseeker.ui.chat.step_editor import StepEditor
from photoseeker.ui.chat.years_strip import YearsStrip
from photoseeker.ui.common.pixmap_cache import ThumbnailCache
from photoseeker.ui.common.widgets import WrappingButton, button, clear, column, label, row


class TurnWidget(QWidget):
    faces_wanted = Signal()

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
        self.finding = label(role="strong")
        self.reading = label(role="quiet")
        self.doubt = label(role="warning")
        self.other_readings: list[QPushButton] = []
        for text in (asked, self.reading, self.doubt, self.finding, self.sentence, self.notes):
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.look_harder = button("Look Harder", partial(session.chat.look_harder, turn))
        self.find_faces = button("Find Faces…", self.faces_wanted.emit)
        self._cards, self._others = column(spacing=6), column(spacing=4)
        bubble = row(asked)
        bubble.setContentsMargins(40, 0, 0, 0)
        self.setLayout(
            column(
                bubble,
                self.reading,
                self.doubt,
                self._others,
                self.finding,
                self._cards,
                self.sentence,
                self.notes,
                self.status,
                row(self.look_harder, self.find_faces, None),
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
        reading, is_unsure = (answer.reading, answer.is_unsure) if answer else ("", False)
        sentence = answer.sentence if answer else ""
        is_in_words = bool(answer and answer.wish != "photos")
        for part, text in (
            (self.reading, reading * (not is_unsure)),
            (self.doubt, reading * is_unsure),
            (self.finding, sentence * is_in_words),
            (self.sentence, sentence * (not is_in_words)),
            (self.notes, notes),
            (self.status, turn.status),
        ):
            part.setText(text)
            part.setVisible(bool(text))
        self.find_faces.setVisible(bool(answer and answer.needs_faces))
        self.look_harder.setVisible(bool(answer and answer.can_look_harder and not turn.request))

    def _add(self, card: SetCard) -> None:
        session, turn, name = self._session, self.turn, card.report.name
        card.opened.connect(lambda: session.gallery.show_set(turn, card.report))
        card.edit_wanted.connect(partial(self._edit, card.report))
        card.rival_chosen.connect(
            lambda key, box: session.chat.change_step(turn, name, {"photo_id": key, "region": box})
        )
        self.cards.append(card)
        self._cards.addWidget(card)

    def _draw_answer(self, answer: Answer) -> None:
        self._drawn, self._arrivals_drawn, self.cards = answer, 0, []
        clear(self._cards)
        self._draw_other_readings(answer)
        for report in answer.sets:
            event = next((other for other in answer.sets if report.name in other.step.inputs), None)
            is_answer = report is answer.final
            self._add(SetCard(report, self._thumbnails, event, is_answer, is_editable=True))
        if answer.library_days and answer.final and answer.final.days:
            anchors = [day for r in answer.sets if r.step.kind == "anchor" for day in r.days]
            self._cards.addWidget(YearsStrip(answer.library_days, anchors, answer.final.days))

    def _draw_other_readings(self, answer: Answer) -> None:
        clear(self._others)
        use = partial(self._session.chat.use_reading, self.turn)
        self.other_readings = [
            WrappingButton(f"Or: {reading.words}", partial(use, reading.words))
            for reading in answer.other_readings
        ]
        for offer in self.other_readings:
            self._others.addWidget(offer)

    def _edit(self, report: SetReport) -> None:
        assert self._drawn
        earlier = [other.name for other in self._drawn.sets[: self._drawn.sets.index(report)]]
        editor = StepEditor(report.step, earlier, self)
        editor.accepted.connect(
            lambda: self._session.chat.change_step(self.turn, report.name, editor.changes())
        )
        editor.open()
