"""Thumbnails, loaded off the window's thread, in about the size that they are painted at."""

from collections import OrderedDict, deque
from collections.abc import Mapping, Sequence
from pathlib import Path
from threading import Condition, Thread

from PySide6.QtCore import QObject, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QImage,
    QImageReader,
    QPainter,
    QPainterPath,
    QPalette,
    QPixmap,
    QTransform,
)

from photoseeker.app.requests.photos import GetPreviews
from photoseeker.app.session.link import Link
from photoseeker.library.thumbnails import THUMBNAIL_SIDE, Thumbnails

KEPT_PIXELS, LEAST_PIXELS, WAITING = 50_000_000, 10_000, 600
MISSING, PREVIEWS_AT_ONCE = 150, 4
SMALL_SIDE = THUMBNAIL_SIDE // 2
Key = tuple[str, bool]  # A photo's id, and whether it is the small one.


def _cost(pixmap: QPixmap) -> int:
    return max(LEAST_PIXELS, pixmap.width() * pixmap.height())


class ThumbnailCache(QObject):
    loaded = Signal()
    turned = Signal()
    _decoded = Signal(str, bool, QImage)

    def __init__(self, library: Path, link: Link, parent: QObject) -> None:
        super().__init__(parent)
        self._link, self._is_previewing = link, False
        # Photos without a thumbnail that were lately to be painted, and those that were tried.
        self._missing, self._tried = deque[str](maxlen=MISSING), deque[str](maxlen=WAITING)
        self.files = Thumbnails(library / "thumbnails")
        self._pixmaps: OrderedDict[Key, QPixmap] = OrderedDict()
        # Newest first and bounded, so scrolling fast never builds a backlog.
        self._wanted: deque[Key] = deque(maxlen=WAITING)
        self._changed = Condition()
        self._is_closed = False
        self._pixels = 0
        self._turns: Mapping[str, int] = {}
        self._decoded.connect(self._store, Qt.ConnectionType.QueuedConnection)
        self._thread = Thread(target=self._load, daemon=True)
        self._thread.start()

    def _load(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._wanted or self._is_closed)
                if self._is_closed:
                    return
                photo_id, is_small = self._wanted.pop()
            reader = QImageReader(str(self.files.to_show(photo_id)), b"jpeg")
            if is_small and max((size := reader.size()).width(), size.height()) > SMALL_SIDE:
                reader.setScaledSize((size / 2).expandedTo(QSize(1, 1)))
            self._decoded.emit(photo_id, is_small, reader.read())

    def _forget(self, key: Key) -> None:
        if key in self._pixmaps:
            self._pixels -= _cost(self._pixmaps.pop(key))

    def _store(self, photo_id: str, is_small: bool, image: QImage) -> None:
        self._forget(key := (photo_id, is_small))
        if turns := self._turns.get(photo_id):
            image = image.transformed(QTransform().rotate(90 * turns))
        self._pixmaps[key] = pixmap = QPixmap.fromImage(image)
        self._pixels += _cost(pixmap)
        while self._pixels > KEPT_PIXELS:
            self._forget(next(iter(self._pixmaps)))
        self.loaded.emit()

    def pixmap(self, photo_id: str, is_small: bool = False) -> QPixmap | None:
        """Until it is loaded, the other size stands in. An event may have no cover, and no id."""
        if not photo_id:
            return None
        if (key := (photo_id, is_small)) in self._pixmaps:
            self._pixmaps.move_to_end(key)
        else:
            with self._changed:
                if key not in self._wanted:
                    self._wanted.append(key)
                    self._changed.notify()
        sizes = (self._pixmaps.get(cached) for cached in (key, (photo_id, not is_small)))
        found = next((size for size in sizes if size is not None and not size.isNull()), None)
        is_asked_for = found or photo_id in self._missing or photo_id in self._tried
        if key in self._pixmaps and not is_asked_for:
            self._missing.append(photo_id)
            self._ask_for_previews()
        return found

    def _ask_for_previews(self) -> None:
        """Indexing may take hours to reach a photo that the user is looking at now."""

        def store(preview: tuple[str, bytes]) -> None:
            self._tried.remove(preview[0])
            self._store(preview[0], False, QImage.fromData(preview[1]))

        def go_on(ending: object) -> None:
            self._is_previewing = False
            self._ask_for_previews()

        if self._missing and not self._is_previewing:
            ids = tuple(
                self._missing.pop() for _ in range(min(PREVIEWS_AT_ONCE, len(self._missing)))
            )
            self._tried += ids
            self._is_previewing = True
            self._link.send(GetPreviews(ids), store, go_on)

    def set_turns(self, turns: Mapping[str, int]) -> None:
        """The quarter turns clockwise that each photo is shown with."""
        changed, self._turns = {key for key, _ in turns.items() ^ self._turns.items()}, turns
        for key in [key for key in self._pixmaps if key[0] in changed]:
            self._forget(key)
        if changed:
            self.turned.emit()
            self.loaded.emit()

    def turned_box(self, photo_id: str, box: Sequence[float], way: int = 1) -> tuple[float, ...]:
        """From the photo as it is stored to the photo as it is shown; with `way` -1, back."""
        left, top, right, bottom = box
        for _ in range(way * self._turns.get(photo_id, 0) % 4):
            left, top, right, bottom = 1 - bottom, left, 1 - top, right
        return left, top, right, bottom

    def stored_picture(self, key: str) -> QPixmap:
        """At once, from the disk."""
        turn = QTransform().rotate(90 * self._turns.get(key, 0))
        return QPixmap(str(self.files.to_show(key))).transformed(turn)

    def retry_missing(self) -> None:
        for key in [key for key, pixmap in self._pixmaps.items() if pixmap.isNull()]:
            self._forget(key)
        self.loaded.emit()

    def paint(
        self, painter: QPainter, box: QRect, photo_id: str, palette: QPalette, crops: bool = False
    ) -> None:
        """The whole photo, in the middle of the box; or, if it `crops`, filling it."""
        pixels = max(box.width(), box.height()) * painter.device().devicePixelRatioF()
        pixmap, outline = self.pixmap(photo_id, pixels <= SMALL_SIDE), QPainterPath()
        outline.addRoundedRect(QRectF(box), 4, 4)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        if not pixmap:
            painter.fillPath(outline, palette.alternateBase())
        else:
            modes = Qt.AspectRatioMode
            mode = modes.KeepAspectRatioByExpanding if crops else modes.KeepAspectRatio
            size = pixmap.size().scaled(box.size(), mode)
            slack = box.size() - size
            is_rounding = abs(slack.width()) + abs(slack.height()) <= 4
            target = QRect(box.topLeft(), box.size() if is_rounding else size)
            target.moveCenter(box.center())
            painter.setClipPath(outline, Qt.ClipOperation.IntersectClip)
            painter.drawPixmap(target, pixmap)
        painter.restore()

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify()
        self._thread.join()
