"""The photos on either side of the one that is viewed."""

from collections.abc import Iterator, Mapping, Sequence

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QWidget

from photoseeker.library.thumbnails import matching_frame
from photoseeker.ui.common.pixmap_cache import ThumbnailCache

WIDTH, HEIGHT, GAP = 72, 54, 4


class FilmStrip(QWidget):
    stepped = Signal(int)

    def __init__(self, thumbnails: ThumbnailCache) -> None:
        super().__init__()
        self._thumbnails, self._position, self._turned = thumbnails, 0, 0
        self._ids: Sequence[str] = ()
        self.moments: Mapping[str, Sequence[float]] = {}
        self.setFixedHeight(HEIGHT + 4 * GAP)
        self.setAccessibleName("Film strip")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        thumbnails.loaded.connect(self.update)

    def show_photos(self, ids: Sequence[str], position: int) -> None:
        self._ids, self._position = ids, position
        self.update()

    def frames(self) -> Iterator[tuple[int, QRect]]:
        """Each by its distance from the middle one."""
        reach = self.width() // (2 * (WIDTH + GAP)) + 1
        for by in range(
            max(-reach, -self._position), min(reach + 1, len(self._ids) - self._position)
        ):
            yield (
                by,
                QRect((self.width() - WIDTH) // 2 + by * (WIDTH + GAP), 2 * GAP, WIDTH, HEIGHT),
            )

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for by, box in self.frames():
                key = matching_frame(self._ids[self._position + by], self.moments)
                self._thumbnails.paint(painter, box, key, self.palette())
                if not by:
                    painter.setPen(QPen(self.palette().highlight(), 3))
                    painter.drawRect(box.adjusted(-1, -1, 1, 1))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for by, box in list(self.frames()):
            if box.contains(event.position().toPoint()):
                self.stepped.emit(by)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._turned -= event.angleDelta().y() + event.angleDelta().x()
        if steps := int(self._turned / 120):
            self._turned = 0
            self.stepped.emit(steps)
