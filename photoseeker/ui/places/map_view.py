"""A map that pans and zooms, with photos in clusters. resources/build_atlas.py writes its land."""

import math
import struct
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, product
from pathlib import Path
from zipfile import ZipFile

from PySide6.QtCore import QLineF, QMarginsF, QPointF, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QPixmap,
    QPolygonF,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QWidget

from photoseeker.app.views import Box, Cluster, MapData, Polygon
from photoseeker.ui.common.badges import BOTTOM_RIGHT, paint_badge
from photoseeker.ui.common.thumbnails import ThumbnailCache
from photoseeker.wording import count

ATLAS = Path(__file__).with_name("atlas.zip")
LEVELS, LAYERS = (1, 4, 32), ("land", "lakes", "provinces", "borders")
# A tile's side, and how far its shapes reach into the next, so that no seam shows.
STEPS, OVERLAP = 8192, 0.004
LEAST_TILE_PIXELS, PROVINCES_FROM = 500, 5000
# Sea, land, provinces, borders.
LIGHT, DARK = (
    ("#b9d9f0", "#eef0e2", "#cfd2bf", "#9a9a88"),
    ("#0c1826", "#414a47", "#59635f", "#8a958f"),
)
# Scales are the whole world's width in pixels. The coast is too coarse for more than the first.
MOST_SCALE, MOST_FITTED_SCALE = 4_000_000, 150_000
MARKER, NAMED_TOWNS, PAN_PIXELS, SETTLE_MILLISECONDS = 52, 45, 80, 60
REACH = MARKER / 2 + 3
EQUATOR_KM, SCALE_PIXELS = 40_075, 130
Key = Qt.Key
PANS: dict[int, tuple[int, int]] = {
    Key.Key_Left: (-1, 0),
    Key.Key_Right: (1, 0),
    Key.Key_Up: (0, -1),
    Key.Key_Down: (0, 1),
}


@lru_cache(maxsize=64)
def _tile(name: str) -> tuple[QPainterPath, ...]:
    """One that is all sea has no paths."""
    with ZipFile(ATLAS) as atlas:
        stored = atlas.read(name) if name in atlas.NameToInfo else b""
    words = struct.unpack(f"<{len(stored) // 2}h", stored)
    paths = []
    at = 0
    while at < len(words):
        paths.append(path := QPainterPath())
        while length := words[at]:
            across, down = (accumulate(words[n : n + length]) for n in (at + 1, at + 1 + length))
            path.addPolygon(QPolygonF(list(map(QPointF, across, down))))
            at += 1 + 2 * length
        at += 1
    return tuple(paths)


def _tiles_in(view: QRectF, tiles: int) -> Iterator[tuple[int, int]]:
    def span(start: float, end: float) -> range:
        return range(max(0, int(start * tiles)), min(tiles, int(end * tiles) + 1))

    return product(span(view.left(), view.right()), span(view.top(), view.bottom()))


def paint_land(painter: QPainter, view: QRectF, scale: float, is_dark: bool) -> None:
    """The map's land, lakes and borders, from the file that resources/build_atlas.py writes.

    `view` is the part of the unit square that is seen, and `scale` that square's pixels.
    """
    sea, land, provinces, borders = map(QColor, DARK if is_dark else LIGHT)
    painter.fillRect(QRectF(0, 0, view.width() * scale + 1, view.height() * scale + 1), sea)
    tiles = max(level for level in LEVELS if level == 1 or scale / level >= LEAST_TILE_PIXELS)
    for layer, colour in enumerate((land, sea, provinces, borders)):
        if colour is provinces and scale < PROVINCES_FROM:
            continue
        for column, row in _tiles_in(view, tiles):
            for path in _tile(f"{tiles}/{column}/{row}")[layer : layer + 1]:
                painter.save()
                painter.translate((QPointF(column, row) / tiles - view.topLeft()) * scale)
                painter.scale(scale / tiles / STEPS, scale / tiles / STEPS)
                if colour is land or colour is sea:
                    painter.fillPath(path, colour)
                else:
                    painter.strokePath(path, QPen(colour, 0, Qt.PenStyle.SolidLine))
                painter.restore()


class MapView(QWidget):
    """`moved` asks for new `markers`. While it `is_drawing`, a drag draws an area."""

    moved = Signal()
    area_chosen = Signal(object)

    def __init__(self, thumbnails: ThumbnailCache) -> None:
        super().__init__()
        self._thumbnails, self.markers = thumbnails, MapData()
        self.centre = QPointF(0.5, 0.4)
        self.scale = 1000.0
        self.is_drawing = False
        self._fitted: Box | None = None
        self._pressed: QPointF | None = None
        self._last, self._drawn = QPointF(), list[QPointF]()
        self._land: tuple[object, QPixmap] = None, QPixmap()
        self._settle = QTimer(self, singleShot=True, interval=SETTLE_MILLISECONDS)
        self._settle.timeout.connect(self.moved)
        self._clicked: tuple[Polygon, ...] = ()
        self._single = QTimer(self, singleShot=True)  # Until it cannot be half of a double-click.
        self._single.timeout.connect(lambda: self.area_chosen.emit(self._clicked))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setAccessibleName("Map")
        self.setAccessibleDescription(
            "Arrows pan, plus and minus zoom, and Enter opens the photos in view"
        )
        thumbnails.loaded.connect(self.update)

    @property
    def view(self) -> QRectF:
        return QRectF(self.on_map(QPointF(0, 0)), self.on_map(QPointF(self.width(), self.height())))

    def on_map(self, pixel: QPointF) -> QPointF:
        return self.centre + (pixel - QRectF(self.rect()).center()) / self.scale

    def on_screen(self, x: float, y: float) -> QPointF:
        return QRectF(self.rect()).center() + (QPointF(x, y) - self.centre) * self.scale

    def marker_box(self, cluster: Cluster) -> QRect:
        (box := QRect(0, 0, MARKER, MARKER)).moveCenter(
            self.on_screen(cluster.x, cluster.y).toPoint()
        )
        return box

    def look_at(self, centre: QPointF, scale: float) -> None:
        self.scale = min(max(scale, min(self.width(), self.height())), MOST_SCALE)
        self._fitted = None
        self.centre = QPointF(min(1, max(0, centre.x())), min(1, max(0, centre.y())))
        self._settle.start()
        self.update()

    def fit(self, box: Box) -> None:
        left, top, right, bottom = box
        rooms = (self.width(), right - left), (self.height(), bottom - top)
        scale = min(max(1, pixels - 3 * MARKER) / max(span, 1e-9) for pixels, span in rooms)
        self.look_at(QPointF(left + right, top + bottom) / 2, min(scale, MOST_FITTED_SCALE))
        self._fitted = box

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        still, before = self.centre if about is None else self.on_map(about), self.scale
        self.look_at(self.centre, before * factor)
        self.look_at(still + (self.centre - still) * (before / self.scale), self.scale)

    def show_markers(self, markers: MapData) -> None:
        self.markers = markers
        largest = (f"{cluster.place}, {count(cluster.size)}" for cluster in markers.clusters[:3])
        if self.hasFocus():
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, ". ".join(largest)))
        self.update()

    def _cluster_at(self, pixel: QPointF) -> Cluster | None:
        return next(
            (c for c in self.markers.clusters if self.marker_box(c).contains(pixel.toPoint())), None
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed = self._last = event.position()
            draws = self.is_drawing or event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self._drawn = [event.position()] if draws else []

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pixel, shapes = event.position(), Qt.CursorShape
        if self._drawn:
            if (pixel - self._drawn[-1]).manhattanLength() > 5:
                self._drawn.append(pixel)
            self.update()
        elif self._pressed is not None:
            self.look_at(self.centre - (pixel - self._last) / self.scale, self.scale)
        else:
            over = shapes.PointingHandCursor if self._cluster_at(pixel) else shapes.OpenHandCursor
            self.setCursor(shapes.CrossCursor if self.is_drawing else over)
        self._last = pixel

    def _outline(self) -> QPolygonF:
        """A stroke that does not come round to its start is the diagonal of a box."""
        first = self._drawn[0]
        last = self._drawn[-1]
        bounds = QPolygonF(self._drawn).boundingRect()
        is_open = QLineF(first, last).length() > 0.8 * math.hypot(bounds.width(), bounds.height())
        return QPolygonF(bounds) if is_open else QPolygonF(self._drawn)

    def _choose(self, outline: QPolygonF) -> None:
        points = map(self.on_map, outline.toList())
        self.area_chosen.emit((tuple((point.x(), point.y()) for point in points),))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, outline = self._pressed, self._outline() if len(self._drawn) > 1 else None
        moved = math.inf if pressed is None else (event.position() - pressed).manhattanLength()
        is_click = moved < QApplication.startDragDistance()
        self._pressed = None
        self._drawn = []
        self.update()
        if outline is not None:
            self._choose(outline)
        elif is_click and (cluster := self._cluster_at(event.position())):
            self._clicked = cluster.area
            self._single.start(QApplication.doubleClickInterval())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._single.stop()
        cluster = self._cluster_at(event.position())
        self.zoom(
            3 if cluster else 2,
            self.on_screen(cluster.x, cluster.y) if cluster else event.position(),
        )

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(1.004 ** event.angleDelta().y(), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (key := event.key()) in PANS:
            self.look_at(self.centre + QPointF(*PANS[key]) * PAN_PIXELS / self.scale, self.scale)
        elif key in (Key.Key_Plus, Key.Key_Equal, Key.Key_Minus):
            self.zoom(0.5 if key == Key.Key_Minus else 2)
        elif key in (Key.Key_Return, Key.Key_Enter):
            self._choose(QPolygonF(QRectF(self.rect())))
        else:
            event.ignore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._fitted:
            self.fit(self._fitted)
        self._settle.start()

    def _land_picture(self) -> QPixmap:
        """Kept, since each thumbnail that arrives has the map painted again."""
        is_dark, ratio = self.palette().window().color().lightness() < 128, self.devicePixelRatioF()
        if self._land[0] != (
            key := (self.centre.toTuple(), self.scale, self.size(), is_dark, ratio)
        ):
            (picture := QPixmap(self.size() * ratio)).setDevicePixelRatio(ratio)
            with QPainter(picture) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                paint_land(painter, self.view, self.scale, is_dark)
            self._land = key, picture
        return self._land[1]

    def _paint_towns(self, painter: QPainter) -> None:
        """The photos' own places are named first, under their thumbnails."""
        metrics, clusters = self.fontMetrics(), self.markers.clusters
        taken, named = [QRectF(self.marker_box(cluster)) for cluster in clusters], set[str]()
        spots = [(cluster.x, cluster.y, cluster.place, True) for cluster in clusters]
        for x, y, name, is_cluster in spots + [(*town, False) for town in self.markers.towns]:
            point, width = self.on_screen(x, y), metrics.horizontalAdvance(name)
            beside = QPointF(5, -metrics.height() / 2)
            below, above = (QPointF(-width / 2, y) for y in (REACH, -REACH - metrics.height()))
            offsets = (below, above) if is_cluster else (beside,)
            room = QMarginsF() if is_cluster else QMarginsF(18, 9, 14, 9)
            boxes = (QRectF(point + offset, metrics.size(0, name).toSizeF()) for offset in offsets)
            box = next((b for b in boxes if not any(map((b + room).intersects, taken))), None)
            is_full = not is_cluster and (name in named or len(named) >= NAMED_TOWNS)
            if is_full or box is None or not QRectF(self.rect()).contains(box):
                continue
            colour = (
                self.palette().text() if is_cluster else self.palette().placeholderText()
            ).color()
            painter.setPen(QPen(colour, 4, c=Qt.PenCapStyle.RoundCap))
            painter.drawText(box, Qt.TextFlag.TextDontClip, name)
            if not is_cluster:
                painter.drawPoint(point)
            taken.append(box)
            named.add(name)

    def _paint_routes(self, painter: QPainter) -> None:
        colour = self.palette().link().color()
        for route in self.markers.routes:
            stops = QPolygonF([self.on_screen(*stop) for stop in route])
            for width, draw in ((2.5, painter.drawPolyline), (7, painter.drawPoints)):
                painter.setPen(
                    QPen(colour, width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
                )
                draw(stops)

    def _paint_scale(self, painter: QPainter) -> None:
        """A bar of a round length."""
        km_a_pixel = EQUATOR_KM / self.scale / math.cosh(2 * math.pi * (0.5 - self.centre.y()))
        power = 10 ** math.floor(math.log10(SCALE_PIXELS * km_a_pixel))
        km = max(n * power for n in (1, 2, 5) if n * power <= SCALE_PIXELS * km_a_pixel)
        left, down = 14, self.height() - 12
        painter.setPen(QPen(self.palette().text(), 2))
        painter.drawLine(left, down, left + round(km / km_a_pixel), down)
        painter.drawText(left, down - 6, f"{km:,.0f} km" if km >= 1 else f"{km * 1000:.0f} m")

    def paintEvent(self, event: QPaintEvent) -> None:
        palette = self.palette()
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._land_picture())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_routes(painter)
            self._paint_towns(painter)
            self._paint_scale(painter)
            for cluster in reversed(self.markers.clusters):
                box = self.marker_box(cluster)
                self._thumbnails.paint(painter, box, cluster.cover, palette, crops=True)
                painter.setPen(QPen(Qt.GlobalColor.white, 2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(box, 4, 4)
                size = f"{cluster.size:,}" if cluster.size > 1 else ""
                paint_badge(
                    painter, box.translated(10, 7), size, BOTTOM_RIGHT, palette.highlight().color()
                )
            if len(self._drawn) > 1:
                painter.setPen(QPen(colour := palette.highlight().color(), 2))
                colour.setAlpha(50)
                painter.setBrush(colour)
                painter.drawPolygon(self._outline())
