"""An offline map of a set: its photos over the world's towns."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QDialog, QWidget

from photoseeker.app.requests.about_photos import GetMap
from photoseeker.app.views import MapData
from photoseeker.ui.common.bridge import Bridge

LEAST_DEGREES, NAMED_TOWNS = 0.6, 40


class MapDialog(QDialog):
    def __init__(self, bridge: Bridge, ids: Sequence[str], parent: QWidget) -> None:
        super().__init__(parent)
        self.data: MapData | None = None
        self.setWindowTitle("Map (places from GeoNames)")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(820, 580)
        bridge.call(self, GetMap(tuple(ids)), self._show)

    def _show(self, data: MapData) -> None:
        self.data = data
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.data and self.data.photos:
                self._draw(painter, self.data)
            elif self.data:
                painter.drawText(
                    self.rect(), Qt.AlignmentFlag.AlignCenter, "None of these photos has a place."
                )

    def _draw(self, painter: QPainter, data: MapData) -> None:
        lons, lats = zip(*data.photos, strict=True)
        lon, lat = (min(lons) + max(lons)) / 2, (min(lats) + max(lats)) / 2
        squeeze = max(0.2, math.cos(math.radians(lat)))
        wide, high = (max(lons) - min(lons)) * squeeze, max(lats) - min(lats)
        scale = 0.7 * min(
            self.width() / max(wide, LEAST_DEGREES), self.height() / max(high, LEAST_DEGREES)
        )

        def place(x: float, y: float) -> QPointF:
            return QPointF(
                self.width() / 2 + (x - lon) * squeeze * scale,
                self.height() / 2 - (y - lat) * scale,
            )

        palette, round_cap = self.palette(), Qt.PenCapStyle.RoundCap
        (faint := palette.placeholderText().color()).setAlpha(90)
        painter.setPen(QPen(faint, 5, c=round_cap))
        painter.drawPoints([place(x, y) for x, y, _ in data.towns])
        for brush, size in ((palette.base(), 15), (palette.highlight(), 11)):
            painter.setPen(QPen(brush, size, c=round_cap))
            painter.drawPoints([place(x, y) for x, y in data.photos])
        painter.setPen(palette.text().color())
        taken: list[QRectF] = []
        for x, y, name in data.towns[:2000]:
            box = QRectF(
                place(x, y) + QPointF(8, -9),
                QPointF(self.fontMetrics().horizontalAdvance(name) + 30, 22) + place(x, y),
            )
            if (
                len(taken) < NAMED_TOWNS
                and QRectF(self.rect()).contains(box)
                and not any(map(box.intersects, taken))
            ):
                painter.drawText(box, name)
                taken.append(box)
