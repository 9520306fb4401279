"""Where in the library's years an answer's anchors and photos lie."""

from collections.abc import Sequence
from datetime import date

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

MARGIN, LINE_Y, ANCHOR_COLOUR = 8, 14, "#e08a1e"


class YearsStrip(QWidget):
    """Days are ordinals. Anchors are marks above the line; the answer's days lie on it."""

    def __init__(self, span: Sequence[int], anchors: Sequence[int], days: Sequence[int]) -> None:
        super().__init__()
        self._span, self.anchors, self.days = span, anchors, days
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
