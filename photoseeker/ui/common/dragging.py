"""Photos that are being dragged. Inside the window they are ids, and outside it files."""

from collections.abc import Sequence

from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtGui import QDrag, QPainter, QPixmap
from PySide6.QtWidgets import QWidget

from photoseeker.ui.common.badges import TOP_RIGHT, paint_badge

OWN_TYPE, PICTURE_SIDE = "application/x-photoseeker-ids", 96


def dragged_ids(data: QMimeData) -> tuple[str, ...]:
    """Empty for anything that comes from another program."""
    return tuple(bytes(data.data(OWN_TYPE).data()).decode(errors="replace").split())


def photos_as_data(ids: Sequence[str], paths: Sequence[str] = ()) -> QMimeData:
    data = QMimeData()
    data.setData(OWN_TYPE, " ".join(ids).encode())
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    return data


def drag(source: QWidget, data: QMimeData, picture: QPixmap | None, photos: int) -> None:
    dragging = QDrag(source)
    dragging.setMimeData(data)
    if picture:
        smooth = Qt.TransformationMode.SmoothTransformation
        small = picture.scaled(
            PICTURE_SIDE, PICTURE_SIDE, Qt.AspectRatioMode.KeepAspectRatio, smooth
        )
        with QPainter(small) as painter:
            paint_badge(painter, small.rect(), f"{photos:,}" if photos > 1 else "", TOP_RIGHT)
        dragging.setPixmap(small)
    dragging.exec(Qt.DropAction.CopyAction)  # Never a move: originals stay where they are.
