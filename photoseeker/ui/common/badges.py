"""A few words on a dark badge, in a corner of a photo."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter

INSET, PLATE_HEIGHT = 5, 20
AROUND_WORDS = 2 * INSET + 12
Align = Qt.AlignmentFlag
TOP_LEFT, TOP_RIGHT = Align.AlignTop | Align.AlignLeft, Align.AlignTop | Align.AlignRight
BOTTOM_LEFT, BOTTOM_RIGHT = (
    Align.AlignBottom | Align.AlignLeft,
    Align.AlignBottom | Align.AlignRight,
)


def badge_box(box: QRect, text: str, corner: Align, metrics: QFontMetrics) -> QRect:
    inner = box.adjusted(INSET, INSET, -INSET, -INSET)
    plate = QRect(0, 0, max(PLATE_HEIGHT, metrics.horizontalAdvance(text) + 12), PLATE_HEIGHT)
    plate.moveTopLeft(inner.topLeft())
    if corner & Align.AlignRight:
        plate.moveRight(inner.right())
    if corner & Align.AlignBottom:
        plate.moveBottom(inner.bottom())
    return plate


def paint_badge(
    painter: QPainter, box: QRect, text: str, corner: Align, colour: QColor | None = None
) -> None:
    if not text:
        return
    room = max(PLATE_HEIGHT * 2, box.width() - AROUND_WORDS)
    text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, room)
    plate = badge_box(box, text, corner, painter.fontMetrics())
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour or QColor(0, 0, 0, 170))
    painter.drawRoundedRect(plate, PLATE_HEIGHT / 2, PLATE_HEIGHT / 2)
    painter.setPen(QColor("white"))
    painter.drawText(plate, Align.AlignCenter, text)
