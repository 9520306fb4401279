"""Thumbnails, loaded off the window's thread and painted as rounded squares."""

from collections import OrderedDict, deque
from pathlib import Path
from threading import Condition, Thread

from PySide6.QtCore import QObject, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPalette, QPixmap

from photoseeker.library.thumbnails import Thumbnails

KEPT, WAITING = 500, 200


class ThumbnailCache(QObject):
    loaded = Signal()
    _decoded = Signal(str, QImage)

    def __init__(self, library: Path, parent: QObject) -> None:
        super().__init__(parent)
        self.files = Thumbnails(library / "thumbnails")
        self._pixmaps: OrderedDict[str, QPixmap] = OrderedDict()
        # Newest first and bounded, so scrolling fast never builds a backlog.
        self._wanted: deque[str] = deque(maxlen=WAITING)
        self._changed, self._is_closed = Condition(), False
        self._decoded.connect(self._store, Qt.ConnectionType.QueuedConnection)
        self._thread = Thread(target=self._load, daemon=True)
        self._thread.start()

    def _load(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._wanted or self._is_closed)
                if self._is_closed:
                    return
                photo_id = self._wanted.pop()
            self._decoded.emit(photo_id, QImage(str(self.files.path(photo_id))))

    def _store(self, photo_id: str, image: QImage) -> None:
        self._pixmaps[photo_id] = QPixmap.fromImage(image)
        if len(self._pixmaps) > KEPT:
            self._pixmaps.popitem(last=False)
        self.loaded.emit()

    def pixmap(self, photo_id: str) -> QPixmap | None:
        if photo_id in self._pixmaps:
            self._pixmaps.move_to_end(photo_id)
            return None if self._pixmaps[photo_id].isNull() else self._pixmaps[photo_id]
        with self._changed:
            if photo_id not in self._wanted:
                self._wanted.append(photo_id)
                self._changed.notify()
        return None

    def retry_missing(self) -> None:
        for photo_id in [key for key, pixmap in self._pixmaps.items() if pixmap.isNull()]:
            del self._pixmaps[photo_id]
        self.loaded.emit()

    def paint(self, painter: QPainter, box: QRect, photo_id: str, palette: QPalette) -> None:
        painter.save()
        painter.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
        )
        outline = QPainterPath()
        outline.addRoundedRect(QRectF(box), 6, 6)
        if pixmap := self.pixmap(photo_id):
            source = QRect(
                pixmap.rect().topLeft(),
                box.size().scaled(pixmap.size(), Qt.AspectRatioMode.KeepAspectRatio),
            )
            source.moveCenter(pixmap.rect().center())
            painter.setClipPath(outline, Qt.ClipOperation.IntersectClip)
            painter.drawPixmap(box, pixmap, source)
        else:
            painter.fillPath(outline, palette.alternateBase())
        painter.restore()

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify()
        self._thread.join()
