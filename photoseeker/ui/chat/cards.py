"""One card for each step of an answer."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QFrame, QLayout, QWidget

from photoseeker.agent.answer import RivalReport, SetReport
from photoseeker.ui.chat.lookup_view import lookup_view
from photoseeker.ui.chat.referent_view import ReferentView
from photoseeker.ui.common.pixmap_cache import ThumbnailCache
from photoseeker.ui.common.widgets import Strip, button, column, label, row
from photoseeker.wording import count


class SetCard(QFrame):
    """`event` is the set that an anchor led to; `is_editable` once the answer is complete."""

    opened = Signal()
    edit_wanted = Signal()
    rival_chosen = Signal(str, object)  # A photo, and a region of it.

    def __init__(
        self,
        report: SetReport,
        thumbnails: ThumbnailCache,
        event: SetReport | None = None,
        is_answer: bool = False,
        is_editable: bool = False,
    ) -> None:
        super().__init__()
        self.report, self._thumbnails = report, thumbnails
        is_anchor = report.step.kind == "anchor"
        kind = "answer" if is_answer else "anchor" if is_anchor else "set"
        self.setObjectName("card")
        self.setProperty("kind", kind)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName(f"{kind} {report.name}, {count(len(report.ids))}. {report.sentence}")
        name = label(f"@{report.name}", "strong", wraps=False)
        name.setMinimumWidth(1)
        heading = row(label(kind.upper(), "tag", wraps=False), name, None, spacing=6)
        is_identified = report.step.kind == "identify"
        if not (is_identified or (is_anchor and report.ids)):
            heading.addWidget(label(count(len(report.ids)), "quiet", wraps=False))
        if is_editable:
            heading.addWidget(button("Edit", self.edit_wanted.emit, "link"))
        body = column(heading, margin=10, spacing=5)
        if is_anchor and report.ids:
            body.addLayout(self._anchor(event, is_editable))
            elsewhere = [own for own in report.rivals if own.photo_id != report.best[0]]
            for rival in elsewhere[: 2 * is_editable]:
                body.addLayout(self._rival(rival))
        else:
            body.addWidget(label(report.sentence, "quiet"))
            if report.finding and not is_answer:
                body.addWidget(label(report.finding))
            if report.lookup:
                body.addLayout(lookup_view(report.lookup))
            if report.best and not is_identified:
                body.addWidget(Strip(thumbnails, report.best, 48))
        self.setLayout(body)

    def _anchor(self, event: SetReport | None, is_editable: bool) -> QLayout:
        words = column(label(self.report.sentence, "quiet"), label(self.report.detail), spacing=2)
        if event:
            words.addWidget(label(f"Led to @{event.name}: {count(len(event.ids))}", "quiet"))
        if is_editable and len(self.report.boxes) > 1:
            words.addWidget(label("Click another outline to follow that one.", "quiet"))
        words.addStretch(1)
        return row(column(self._picture(is_editable), None), words, spacing=10)

    def _picture(self, is_editable: bool) -> QWidget:
        photo_id, boxes = self.report.best[0], self.report.boxes
        if not boxes:
            return Strip(self._thumbnails, [photo_id], 80)
        view = ReferentView(self._thumbnails, photo_id, boxes, is_editable)
        view.chosen.connect(lambda box: self.rival_chosen.emit(photo_id, box))
        return view

    def _rival(self, rival: RivalReport) -> QLayout:
        text = label(
            f"Or {rival.detail or 'an undated photo'} ({count(rival.answer_size)})", "quiet"
        )
        choose = button(
            "Use this", lambda: self.rival_chosen.emit(rival.photo_id, rival.box), "link"
        )
        line = row(Strip(self._thumbnails, [rival.photo_id], 40), text, choose)
        line.setStretch(1, 1)
        return line

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.opened.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.opened.emit()
        else:
            super().keyPressEvent(event)
