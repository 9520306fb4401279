"""One question and its answer, unfolding step by step."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from photoseeker.agent.answer import Answer, Event, SetReport, Status
from photoseeker.app.messages import Finished
from photoseeker.search.steps import Anchor
from photoseeker.ui.chat.cards import SetCard
from photoseeker.ui.chat.step_editor import StepEditor
from photoseeker.ui.chat.years_strip import YearsStrip
from photoseeker.ui.common.pixmap_cache import ThumbnailCache
from photoseeker.ui.common.widgets import button, clear, column, label, row


class Turn(QWidget):
    set_opened = Signal(SetReport)
    revision_wanted = Signal(str, object)

    def __init__(self, question: str, thumbnails: ThumbnailCache) -> None:
        super().__init__()
        self.answer: Answer | None = None
        self.cards: list[SetCard] = []
        self._thumbnails = thumbnails
        asked = label(question, "question")
        self.sentence, self.notes, self.status = (
            label(role="strong"),
            label(role="warning"),
            label(role="quiet"),
        )
        for text in (asked, self.sentence, self.notes):
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.look_harder = button(
            "Look Harder", lambda: self.revision_wanted.emit("look_harder", ())
        )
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
        for part in (self.sentence, self.notes, self.status, self.look_harder):
            part.hide()

    def take(self, event: Event) -> None:
        if isinstance(event, Status) and event.is_kept:
            self._cards.addWidget(label(event.text, "quiet"))  # Until the answer's cards show it.
        elif isinstance(event, Status):
            self.status.setText(event.text)
            self.status.show()
            self.look_harder.hide()
        elif isinstance(event, SetReport):
            self._add(SetCard(event, self._thumbnails))
        else:
            self._show(event)

    def _add(self, card: SetCard) -> None:
        card.opened.connect(lambda: self.set_opened.emit(card.report))
        card.edit_wanted.connect(partial(self._edit, card.report))
        card.rival_chosen.connect(partial(self.use_anchor, card.report))
        self.cards.append(card)
        self._cards.addWidget(card)

    def _show(self, answer: Answer) -> None:
        self.answer, self.cards = answer, []
        clear(self._cards)
        for report in answer.sets:
            event = next((other for other in answer.sets if report.name in other.step.inputs), None)
            self._add(
                SetCard(report, self._thumbnails, event, report is answer.final, is_editable=True)
            )
        if answer.library_days and answer.final and answer.final.days:
            anchors = [d for r in answer.sets if isinstance(r.step, Anchor) for d in r.days]
            self._cards.addWidget(YearsStrip(answer.library_days, anchors, answer.final.days))
        self.sentence.setText(answer.sentence)
        self.sentence.show()
        self.notes.setText("\n".join(answer.notes))
        self.notes.setVisible(bool(answer.notes))
        self.look_harder.setVisible(answer.is_final and answer.can_look_harder)

    def finish(self, ending: Finished) -> None:
        self.status.setText("Stopped.")
        self.status.setVisible(ending.was_cancelled)
        self.look_harder.setVisible(bool(self.answer and self.answer.can_look_harder))
        if ending.error:
            self.notes.setText(ending.error)
            self.notes.show()

    def use_anchor(self, report: SetReport, photo_id: str) -> None:
        assert isinstance(report.step, Anchor)
        self.revision_wanted.emit(
            "change_step", (report.name, replace(report.step, photo_id=photo_id))
        )

    def _edit(self, report: SetReport) -> None:
        assert self.answer
        earlier = [other.name for other in self.answer.sets[: self.answer.sets.index(report)]]
        editor = StepEditor(report.step, earlier, self)
        editor.accepted.connect(
            lambda: self.revision_wanted.emit("change_step", (report.name, editor.step()))
        )
        editor.open()
