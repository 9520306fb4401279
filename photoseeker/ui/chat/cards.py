"""One card for each step of an answer. Whatever a page said is plain text there."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRect, QRectF, QSize, Qt, QUrl, Signal
from PySide6.QtGui import (
    QColor,
    QDesktopServices,
    QDragEnterEvent,
    QDropEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
)
from PySide6.QtWidgets import QFrame, QLabel, QLayout, QWidget

from photoseeker.agent.answer import RivalReport, SetReport
from photoseeker.library.thumbnails import matching_frame
from photoseeker.ui.common.dragging import dragged_ids
from photoseeker.ui.common.thumbnails import ThumbnailCache
from photoseeker.ui.common.widgets import Strip, button, column, label, row
from photoseeker.web.lookup import Lookup, Region
from photoseeker.wording import count, quoted, running_time

BOX_COLOUR, LONGEST_TITLE = "#ffb020", 40
Box = tuple[float, ...]
SIZE, LEAST_SIDE, OUTLINE = QSize(176, 132), 14, "#ffb020"
TAGS = {"answer": "ANSWER", "anchor": "CLUE", "set": "STEP"}


def _boxed(preview: bytes, regions: Sequence[Region]) -> QLabel:
    (picture := QPixmap()).loadFromData(preview)
    width, height = picture.width() - 2, picture.height() - 2
    with QPainter(picture) as painter:
        for number, (left, top, right, bottom) in enumerate((r.box for r in regions), 1):
            box = QRectF(
                left * width, top * height, (right - left) * width, (bottom - top) * height
            )
            tab = QRectF(box.left() + 1, box.top() + 1, 18, 18)
            painter.setPen(QPen(QColor(BOX_COLOUR), 2))
            painter.drawRect(box.translated(1, 1))
            painter.fillRect(tab, QColor(BOX_COLOUR))
            painter.setPen(QColor("black"))
            painter.drawText(tab, Qt.AlignmentFlag.AlignCenter, str(number))
    shown = QLabel()
    shown.setPixmap(picture)
    shown.setAccessibleName("The photo, with a box around each part that was looked at")
    return shown


def lookup_view(lookup: Lookup) -> QLayout:
    """What a look-up sent and found. Whatever a page said is plain text here."""
    body = column(spacing=4)
    if lookup.preview:
        body.addWidget(_boxed(bytes.fromhex(lookup.preview), lookup.regions))
    for number, region in enumerate(lookup.regions, 1):
        body.addWidget(label(f"{number}. {region.description}"))
    lines = [f"Looked into: {question}" for question in lookup.sub_questions]
    lines += [f"Sent to {query}" for query in lookup.sent]
    lines += [f"Not sent: {query.text}" for query in lookup.queries if query.state == "declined"]
    for line in lines:
        body.addWidget(label(line, "quiet"))
    if lookup.answer and not lookup.regions:
        body.addWidget(label(lookup.answer))
    for source in lookup.sources:
        url = QUrl(source.url)
        title = source.title[:LONGEST_TITLE] + ("…" if len(source.title) > LONGEST_TITLE else "")
        link = button(f"{title} ↗", partial(QDesktopServices.openUrl, url), "link")
        link.setEnabled(url.scheme() in ("http", "https"))
        link.setMinimumWidth(1)
        body.addLayout(row(link, None))
        body.addWidget(label(" · ".join(filter(None, [url.host(), source.credit])), "quiet"))
    return body


class ReferentView(QWidget):
    """An anchor's photo, with whoever was picked out outlined and the others there to click.

    The first of `boxes` is the one that was picked out.
    """

    chosen = Signal(object)

    def __init__(
        self, thumbnails: ThumbnailCache, photo_id: str, boxes: Sequence[Box], may_choose: bool
    ) -> None:
        super().__init__()
        self.boxes = boxes
        self._thumbnails = thumbnails
        self._photo_id = photo_id
        self.setFixedSize(SIZE)
        self.others = [
            button("", partial(self.chosen.emit, box), "outline") for box in boxes[1:] if may_choose
        ]
        for other, box in zip(self.others, boxes[1:], strict=False):
            where = f"{(box[0] + box[2]) / 2:.0%} from the left"
            other.setAccessibleName(f"Follow the one {where} instead")
            other.setToolTip("Follow this one instead")
            other.setParent(self)
        thumbnails.loaded.connect(self._place)
        self._place()

    def _picture_area(self) -> QRect:
        pixmap = self._thumbnails.pixmap(self._photo_id)
        size = pixmap.size().scaled(SIZE, Qt.AspectRatioMode.KeepAspectRatio) if pixmap else SIZE
        return QRect(0, 0, size.width(), size.height())

    def _rectangle(self, box: Box) -> QRect:
        whole, box = self._picture_area(), self._thumbnails.turned_box(self._photo_id, box)
        sides = whole.width(), whole.height()
        left, top, right, bottom = (round(a * b) for a, b in zip(box, sides * 2, strict=True))
        grown = max(0, LEAST_SIDE - min(right - left, bottom - top)) // 2
        rectangle = QRect(left, top, right - left, bottom - top).adjusted(
            -grown, -grown, grown, grown
        )
        return rectangle.intersected(whole.adjusted(1, 1, -1, -1))

    def _place(self) -> None:
        self.setFixedSize(self._picture_area().size())
        for other, box in zip(self.others, self.boxes[1:], strict=False):
            other.setGeometry(self._rectangle(box))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._thumbnails.paint(painter, self._picture_area(), self._photo_id, self.palette())
            painter.setPen(QPen(QColor(OUTLINE), 2))
            painter.drawRect(self._rectangle(self.boxes[0]))


class SetCard(QFrame):
    """`event` is the set that an anchor led to; `is_editable` once the answer is complete."""

    opened = Signal()
    edit_wanted, other_wanted = Signal(), Signal()
    rival_chosen = Signal(str, object)  # A photo, and a region of it.
    dropped = Signal(object)

    def __init__(
        self,
        report: SetReport,
        thumbnails: ThumbnailCache,
        event: SetReport | None = None,
        is_answer: bool = False,
        is_editable: bool = False,
    ) -> None:
        super().__init__()
        self.report = report
        self._thumbnails = thumbnails
        is_anchor = report.step.kind == "anchor"
        kind = "answer" if is_answer else "anchor" if is_anchor else "set"
        self.setObjectName("card")
        self.setProperty("kind", kind)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAcceptDrops(is_answer and bool(report.step.picked_from))
        self.setAccessibleName(f"{report.step.title}, {report.size_in_words}. {report.sentence}")
        self.title = label(report.step.title, "strong")
        heading = row(label(TAGS[kind], "tag", wraps=False), self.title, spacing=6)
        heading.setStretch(1, 1)
        is_identified = report.step.kind == "identify"
        if not (is_identified or (is_anchor and report.ids)):
            heading.addWidget(label(report.size_in_words, "quiet", wraps=False))
        body = column(heading, margin=10, spacing=5)
        if is_anchor and report.ids:
            body.addLayout(self._anchor(event, is_editable))
            elsewhere = [rival for rival in report.rivals if rival.photo_id != report.best[0]]
            for rival in elsewhere[: 2 * is_editable]:
                body.addLayout(self._rival(rival))
        else:
            body.addWidget(label(report.sentence, "quiet"))
            if report.finding and not is_answer:
                body.addWidget(label(report.finding))
            if report.lookup:
                body.addLayout(lookup_view(report.lookup))
            if report.best and not is_identified:
                body.addWidget(self._strip(report.best, 48))
        footer = row(name := label(f"@{report.name}", "small", wraps=False), None)
        name.setToolTip("Type this name in a later question to mean these photos.")
        if is_editable and is_anchor:
            footer.addWidget(button("Choose Another Photo…", self.other_wanted.emit, "link"))
        if is_editable:
            footer.addWidget(edit := button("Edit", self.edit_wanted.emit, "link"))
            edit.setAccessibleName(f"Edit {report.step.title}")
        body.addLayout(footer)
        self.setLayout(body)

    def _strip(self, ids: Sequence[str], side: int) -> Strip:
        return Strip(
            self._thumbnails, [matching_frame(key, self.report.moments) for key in ids], side
        )

    def set_shown(self, is_shown: bool) -> None:
        if bool(self.property("shown")) != is_shown:
            self.setProperty("shown", is_shown)
            self.style().polish(self)

    def _anchor(self, event: SetReport | None, is_editable: bool) -> QLayout:
        words = column(label(self.report.sentence, "quiet"), label(self.report.detail), spacing=2)
        if moments := self.report.moments.get(self.report.best[0]):
            words.addWidget(label(f"In a video, at {running_time(moments[0])}"))
        if event:
            led = f"Led to {quoted(event.step.title)}: {event.size_in_words}"
            words.addWidget(label(led, "quiet"))
        if is_editable and len(self.report.boxes) > 1:
            words.addWidget(label("Click another outline to follow that one.", "quiet"))
        words.addStretch(1)
        return row(column(self._picture(is_editable), None), words, spacing=10)

    def _picture(self, is_editable: bool) -> QWidget:
        photo_id, boxes = self.report.best[0], self.report.boxes
        if not boxes:
            return self._strip([photo_id], 80)
        view = ReferentView(self._thumbnails, photo_id, boxes, is_editable)
        view.chosen.connect(lambda box: self.rival_chosen.emit(photo_id, box))
        return view

    def _rival(self, rival: RivalReport) -> QLayout:
        text = label(
            f"Or {rival.detail or 'an undated photo'} ({count(rival.answer_size)})", "quiet"
        )
        choose = button(
            "Use This", lambda: self.rival_chosen.emit(rival.photo_id, rival.box), "link"
        )
        choose.setAccessibleName(f"Use the photo from {rival.detail or 'no known date'}")
        line = row(self._strip([rival.photo_id], 40), text, choose)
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

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dragged_ids(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        self.dropped.emit(dragged_ids(event.mimeData()))
        event.accept()
