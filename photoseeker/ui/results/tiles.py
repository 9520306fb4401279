"""Painting the grid's headings, and the frame of a selected photo."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPalette, QPen

from photoseeker.app.views import Section
from photoseeker.ui.common.plates import TOP_RIGHT, paint_plate
from photoseeker.ui.results.justified import CHAPTER, HEADING, MARGIN


def paint_frame(
    painter: QPainter, box: QRect, is_selected: bool, has_focus: bool, palette: QPalette
) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if is_selected:
        for brush, width, inset in ((palette.base(), 2, 4), (palette.highlight(), 4, 1)):
            painter.setPen(QPen(brush, width))
            painter.drawRoundedRect(box.adjusted(inset, inset, -inset, -inset), 3, 3)
        paint_plate(painter, box, "✓", TOP_RIGHT, palette.highlight().color())
    if has_focus:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(palette.text(), 2, Qt.PenStyle.DotLine))
        painter.drawRoundedRect(box.adjusted(-1, -1, 1, 1), 4, 4)


def _write(painter: QPainter, line: QRect, text: str, font: QFont, colour: QColor) -> int:
    """Returns where it ends."""
    painter.setFont(font)
    painter.setPen(colour)
    short = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, line.width())
    painter.drawText(line, Qt.AlignmentFlag.AlignBottom, short)
    return line.left() + painter.fontMetrics().horizontalAdvance(short)


def paint_heading(painter: QPainter, top: int, width: int, own: Section, palette: QPalette) -> None:
    painter.save()
    plain, strong, large = (QFont(painter.font()) for _ in range(3))
    for font in (strong, large):
        font.setWeight(QFont.Weight.DemiBold)
    large.setPixelSize(19)
    if own.chapter:
        line = QRect(MARGIN, top, width - 2 * MARGIN, CHAPTER + 4)
        _write(painter, line, f"{own.chapter}  ›", large, palette.text().color())
    line = QRect(MARGIN, top + CHAPTER * bool(own.chapter), width - 2 * MARGIN, HEADING - 6)
    line.setLeft(_write(painter, line, own.title, strong, palette.text().color()) + 12)
    _write(painter, line, own.detail, plain, palette.placeholderText().color())
    painter.restore()
