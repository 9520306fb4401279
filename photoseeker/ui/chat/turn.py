"""One question and its answer, unfolding step by step."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from photoseeker.agent.answer import Answer, SetReport
from photoseeker.app.plain_names import remedy_title
from photoseeker.app.session.chat import Turn
from photoseeker.app.session.gallery import SetOf
from photoseeker.app.session.session import Session
from photoseeker.app.views import Rearrangement
from photoseeker.errors import Remedy
from photoseeker.ui.chat.cards import SetCard
from photoseeker.ui.chat.step_editor import StepEditor
from photoseeker.ui.common.thumbnails import ThumbnailCache
from photoseeker.ui.common.widgets import (
    Strip,
    WrappingButton,
    button,
    clear,
    column,
    label,
    panel,
    row,
)
from photoseeker.web.lookup import Query
from photoseeker.wording import count

LONGEST_QUERY, MOST_SHOWN = 300, 12
ABOUT = (
    "Nothing has been sent yet. You can change the words; a search also loads pages that it finds."
)
MARGIN, LINE_Y, ANCHOR_COLOUR = 8, 14, "#e08a1e"


class QueryCard(QWidget):
    """A query that waits for the user's word before it goes to another machine.

    Only a press of Send agrees, since a stray Enter must send nothing.
    """

    def __init__(self, query: Query, decide: Callable[[Query], object]) -> None:
        super().__init__()
        self._query = query
        self._decide = decide
        self.text = QLineEdit(query.text, maxLength=LONGEST_QUERY)
        self.text.setAccessibleName("The words to send")
        self.text.setCursorPosition(0)
        self.send = button("Send", self._agree, "primary")
        self.decline = button("Don't Send", self._refuse)
        self.text.textChanged.connect(lambda text: self.send.setEnabled(bool(text.strip())))
        title = label(f"Send this to {query.service}?", "strong")
        buttons = row(self.send, self.decline, None)
        panel("card", column(title, self.text, label(ABOUT, "quiet"), buttons, margin=10), self)

    def _agree(self) -> None:
        self._decide(replace(self._query, text=self.text.text(), state="agreed"))

    def _refuse(self) -> None:
        self._decide(replace(self._query, state="declined"))


class YearsStrip(QWidget):
    """Where in the library's years an answer's anchors and photos lie.

    Days are ordinals. Anchors are marks above the line; the answer's days lie on it.
    """

    def __init__(self, span: Sequence[int], anchors: Sequence[int], days: Sequence[int]) -> None:
        super().__init__()
        self._span = span
        self.anchors = anchors
        self.days = days
        self.setFixedHeight(38)
        self.setAccessibleName("Where the clue and the answer lie in your library's years")
        self.setToolTip("Orange: the clue. Blue: the answer.")

    def _x(self, day: int) -> float:
        first, last = self._span
        return MARGIN + (self.width() - 2 * MARGIN) * (day - first + 0.5) / (last - first + 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, cap = self.palette(), Qt.PenCapStyle.RoundCap
        first, last = map(date.fromordinal, self._span)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(palette.mid(), 2, c=cap))
            painter.drawLine(MARGIN, LINE_Y, self.width() - MARGIN, LINE_Y)
            for year in range(first.year + 1, last.year + 1):
                x = round(self._x(date(year, 1, 1).toordinal()))
                painter.drawLine(x, LINE_Y - 3, x, LINE_Y + 3)
            painter.setPen(palette.placeholderText().color())
            below = QRectF(2, LINE_Y + 5, self.width() - 4, 19)
            painter.drawText(below, Qt.AlignmentFlag.AlignLeft, f"{first:%b %Y}")
            painter.drawText(below, Qt.AlignmentFlag.AlignRight, f"{last:%b %Y}")
            for colour, days, y in (
                (palette.highlight().color(), self.days, LINE_Y),
                (QColor(ANCHOR_COLOUR), self.anchors, 4),
            ):
                painter.setPen(QPen(colour, 8, c=cap))
                painter.drawPoints([QPointF(self._x(day), y) for day in days])


class TurnWidget(QWidget):
    remedy_wanted = Signal(Remedy)
    undo_wanted = Signal()

    def __init__(self, turn: Turn, session: Session, thumbnails: ThumbnailCache) -> None:
        super().__init__()
        self.turn = turn
        self._session = session
        self._thumbnails = thumbnails
        self.cards: list[SetCard] = []
        self.queries: list[QueryCard] = []
        self._queries = column(spacing=6)
        self._drawn: Answer | None = None
        self._offered: object = None
        self._arrivals_drawn = 0
        asked = label(turn.question, "question")
        self.sentence = label(role="strong")
        self.notes = label(role="warning")
        self.status = label(role="quiet")
        self.reading = label(role="quiet")
        self.doubt = label(role="warning")
        self.other_readings: list[QPushButton] = []
        for text in (asked, self.reading, self.doubt, self.sentence, self.notes):
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.look_harder = button("Look Harder", partial(session.chat.look_harder, turn))
        self.forget = button(
            "Forget My Corrections", partial(session.chat.mark, turn, None), "link"
        )
        self.agree = button("Yes, Do That", partial(session.chat.agree, turn), "primary")
        self.undo = button("Undo", self.undo_wanted.emit, "link", "arrow-u-up-left")
        self._acted_on = column()
        self.unfold = button("", self._unfold, "link")
        self._is_unfolded = False
        self.offers: list[QPushButton] = []
        self._offers = column(spacing=4)
        self._cards = column(spacing=6)
        self._others = column(spacing=4)
        self._looser = column(spacing=4)
        bubble = row(asked)
        bubble.setContentsMargins(40, 0, 0, 0)
        self.setLayout(
            column(
                bubble,
                self.doubt,
                self.sentence,
                self._acted_on,
                row(self.agree, self.undo, None),
                self.reading,
                self._others,
                self._looser,
                self._cards,
                row(self.unfold, None),
                self.notes,
                self.status,
                self._queries,
                self._offers,
                row(self.look_harder, self.forget, None),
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
        is_as_typed = reading.removesuffix(".").endswith(f": {turn.question}")
        for part, text in (
            (self.reading, "" if is_unsure or is_as_typed else reading),
            (self.doubt, reading if is_unsure else ""),
            (self.sentence, answer.sentence if answer else ""),
            (self.notes, notes),
            (self.status, turn.status),
        ):
            part.setText(text)
            part.setVisible(bool(text))
        self.agree.setVisible(bool(answer and answer.awaits_agreement and not turn.request))
        self._draw_offers()
        self._fold()
        for card in self.queries:
            card.setEnabled(not turn.request or not (answer and answer.is_final))
        is_chosen = any(r.step.arguments.get("photo_id") for r in (answer.sets if answer else ()))
        self.forget.setVisible(bool(answer and (answer.marks or answer.lessons_used or is_chosen)))
        self.show_what_is_open()
        self.look_harder.setVisible(bool(answer and answer.can_look_harder and not turn.request))

    def _fold(self) -> None:
        answer = self.turn.answer
        shown = {report.name for report in answer.sets_on_show} if answer else set()
        folded = [
            card
            for card in self.cards[: len(answer.sets) if answer else 0]
            if card.report.name not in shown
        ]
        for card in folded:
            card.setVisible(self._is_unfolded)
        self.unfold.setText(f"Show {count(len(folded), 'More Step')}")
        self.unfold.setVisible(bool(folded) and not self._is_unfolded)

    def _unfold(self) -> None:
        self._is_unfolded = True
        self._fold()

    def show_what_is_open(self) -> None:
        """And offers to undo its command, while that is the latest change."""
        edit = self.turn.edit
        self.undo.setVisible(bool(edit and edit.key == self._session.history.latest))
        answer, subject = self.turn.answer, self._session.gallery.exhibit.subject
        if answer and answer.final_on_show and subject == SetOf(self.turn, answer.answer_name):
            subject = SetOf(self.turn, answer.final_on_show.name)
        for card in self.cards:
            card.set_shown(subject == SetOf(self.turn, card.report.name))

    def _draw_offers(self) -> None:
        turn, answer = self.turn, self.turn.answer
        remedies = dict.fromkeys(filter(None, [turn.remedy, *(answer.remedies if answer else ())]))
        marks = answer.offered_marks if answer else {}
        if (wanted := (remedies, marks)) == self._offered:
            return
        self._offered = wanted
        clear(self._offers)
        self.offers = [
            button(remedy_title(remedy), partial(self.remedy_wanted.emit, remedy))
            for remedy in remedies
        ]
        if marks:
            self._offers.addWidget(Strip(self._thumbnails, list(marks), 40))
            show = partial(self._session.gallery.show_offered, turn)
            self.offers.insert(0, button(f"Show {len(marks):,} Like What You Marked", show))
        for offer in self.offers:
            self._offers.addLayout(row(offer, None))

    def _open(self, report: SetReport) -> None:
        self._session.gallery.show_set(self.turn, report)
        self._session.chat.bring_up_to_date(self.turn)

    def _seek(self, name: str) -> None:
        self._session.gallery.look_for_more()
        self._session.gallery.seek(SetOf(self.turn, name))

    def _add(self, card: SetCard) -> None:
        session, turn, name = self._session, self.turn, card.report.name
        card.opened.connect(partial(self._open, card.report))
        card.other_wanted.connect(partial(self._seek, name))
        card.dropped.connect(lambda ids: session.arrange(turn, Rearrangement(ids)))
        card.edit_wanted.connect(partial(self._edit, card.report))
        card.rival_chosen.connect(
            lambda key, box: session.chat.change_step(turn, name, {"photo_id": key, "region": box})
        )
        self.cards.append(card)
        self._cards.addWidget(card)

    def _draw_answer(self, answer: Answer) -> None:
        if not self._drawn or answer.waiting_queries != self._drawn.waiting_queries:
            self._draw_queries(answer)  # Else a closer look would wipe out what is being typed.
        self._drawn = answer
        self._arrivals_drawn = 0
        self.cards = []
        clear(self._cards)
        clear(self._acted_on)
        if answer.acted_on and answer.acted_on != answer.ids:
            self._acted_on.addWidget(Strip(self._thumbnails, answer.acted_on[:MOST_SHOWN], 48))
        self._draw_other_readings(answer)
        for report in answer.sets:
            event = next((other for other in answer.sets if report.name in other.step.inputs), None)
            is_answer = report is answer.final_on_show
            self._add(SetCard(report, self._thumbnails, event, is_answer, True))
        if answer.library_days and answer.final and answer.final.days:
            anchors = [day for r in answer.sets if r.step.kind == "anchor" for day in r.days]
            self._cards.addWidget(YearsStrip(answer.library_days, anchors, answer.final.days))

    def _draw_queries(self, answer: Answer) -> None:
        clear(self._queries)
        decide = partial(self._session.chat.decide_on_query, self.turn)
        self.queries = [QueryCard(query, decide) for query in answer.waiting_queries]
        for card in self.queries:
            self._queries.addWidget(card)

    def _draw_other_readings(self, answer: Answer) -> None:
        clear(self._others)
        clear(self._looser)
        self.other_readings = []
        for reading in answer.other_readings:
            text = f"Show {reading.words}" if reading.dropped else f"Or: {reading.words}"
            offer = WrappingButton(
                text, partial(self._session.chat.use_reading, self.turn, reading)
            )
            (self._looser if reading.dropped else self._others).addWidget(offer)
            self.other_readings.append(offer)

    def _edit(self, report: SetReport) -> None:
        assert self._drawn
        earlier = {
            other.name: other.step.title
            for other in self._drawn.sets[: self._drawn.sets.index(report)]
        }
        editor = StepEditor(report.step, earlier, self, self._drawn.arranged is not None)
        editor.accepted.connect(
            lambda: self._session.chat.change_step(self.turn, report.name, editor.changes())
        )
        editor.open()
