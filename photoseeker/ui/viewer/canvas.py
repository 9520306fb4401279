"""One picture that can be zoomed and dragged. Shift and drag draws a box on it."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen, QPixmap, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QFrame, QGraphicsScene, QGraphicsView

LEAST_BOX_PIXELS, MOST_ZOOM = 12, 16


class Canvas(QGraphicsView):
    box_drawn = Signal(object)
    clicked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setScene(scene := QGraphicsScene(self))
        self.picture = scene.addPixmap(QPixmap())
        self.picture.setTransformationMode(Qt.TransformationMode.SmoothTransformation)
        self._zoom, self._box = 1.0, QRect()
        self.boxes: Sequence[tuple[float, ...]] = ()
        self.setAccessibleName("Photo")
        self.setBackgroundBrush(QColor("#101114"))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.AnchorUnderMouse)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.rubberBandChanged.connect(self._track_box)

    def show_picture(self, pixmap: QPixmap) -> None:
        self.picture.setPixmap(pixmap)
        self.setSceneRect(QRectF(pixmap.rect()))
        self.fit()

    def show_frame(self, pixmap: QPixmap) -> None:
        """Of a video that is playing, so the zoom stays."""
        if pixmap.size() == self.picture.pixmap().size():
            self.picture.setPixmap(pixmap)
        else:
            self.show_picture(pixmap)

    def highlight(self, boxes: Sequence[tuple[float, ...]]) -> None:
        self.boxes = boxes
        self.viewport().update()

    def drawForeground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        pen, whole = QPen(QColor("#ffb020"), 3), self.sceneRect()
        pen.setCosmetic(True)
        painter.setPen(pen)
        for left, top, right, bottom in self.boxes:
            corner = QPointF(left * whole.width(), top * whole.height())
            painter.drawRect(
                QRectF(corner, QPointF(right * whole.width(), bottom * whole.height()))
            )

    def fit(self) -> None:
        self._zoom = 1.0
        self.fitInView(self.sceneRect(), Qt.AspectRatioMode.KeepAspectRatio)

    def zoom(self, factor: float) -> None:
        wanted = min(MOST_ZOOM, max(1.0, self._zoom * factor))
        self.scale(wanted / self._zoom, wanted / self._zoom)
        self._zoom = wanted

    def _track_box(self, box: QRect, start: QPointF, end: QPointF) -> None:
        """Qt reports an empty box when the button is let go."""
        drawn, self._box = self._box, QRect(box)
        whole = self.sceneRect()
        if box.isNull() and min(drawn.width(), drawn.height()) >= LEAST_BOX_PIXELS:
            part = self.mapToScene(drawn).boundingRect().intersected(whole)
            if not part.isEmpty():
                width, height = whole.width(), whole.height()
                self.box_drawn.emit(
                    (
                        part.left() / width,
                        part.top() / height,
                        part.right() / width,
                        part.bottom() / height,
                    )
                )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        draws = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        self.setDragMode(
            QGraphicsView.DragMode.RubberBandDrag
            if draws
            else QGraphicsView.DragMode.ScrollHandDrag
        )
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self._zoom == 1:
            self.clicked.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.zoom(3 if self._zoom == 1 else 1 / MOST_ZOOM)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(1.0015 ** event.angleDelta().y())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit()
