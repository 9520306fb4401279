"""An anchor's photo, with whoever was picked out outlined and the others there to click."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from photoseeker.ui.common.pixmap_cache import ThumbnailCache
from photoseeker.ui.common.widgets import button

Box = tuple[float, ...]
SIZE, LEAST_SIDE, OUTLINE = QSize(176, 132), 14, "#ffb020"


class ReferentView(QWidget):
    """The first of `boxes` is the one that was picked out."""

    chosen = Signal(object)

    def __init__(
        self, thumbnails: ThumbnailCache, photo_id: str, boxes: Sequence[Box], may_choose: bool
    ) -> None:
        super().__init__()
        self.boxes, self._thumbnails, self._photo_id = boxes, thumbnails, photo_id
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
        whole = self._picture_area()
        sides = whole.width(), whole.height()
        left, top, right, bottom = (round(a * b) for a, b in zip(box, sides * 2, strict=True))
        grown = max(0, LEAST_SIDE - min(right - left, bottom - top)) // 2
        own = QRect(left, top, right - left, bottom - top).adjusted(-grown, -grown, grown, grown)
        return own.intersected(whole.adjusted(1, 1, -1, -1))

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
