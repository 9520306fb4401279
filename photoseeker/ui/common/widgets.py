"""Small parts. Every label made here is plain text, whatever a file name or caption holds."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QRect, QSize, QStandardPaths, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMessageBox,
    QPushButton,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from photoseeker.ui.common.pixmap_cache import ThumbnailCache

Part = QWidget | QLayout | None


def label(text: str = "", role: str = "", wraps: bool = True) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setProperty("role", role)
    made.setWordWrap(wraps)
    if wraps:
        made.setMinimumWidth(1)  # One long word must not widen the pane.
    return made


def without_arguments(action: Callable[[], object]) -> Callable[[], object]:
    """Qt would pass "checked" to anything that can take it."""
    return lambda: action()


def button(text: str, action: Callable[[], object], role: str = "") -> QPushButton:
    made = QPushButton(text.replace("&", "&&"))
    made.setProperty("role", role)
    made.setAutoDefault(False)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.clicked.connect(without_arguments(action))
    return made


class WrappingButton(QPushButton):
    """For a sentence, which a plain button would cut off."""

    def __init__(self, text: str, action: Callable[[], object]) -> None:
        super().__init__()
        self._layout = row(label(text, "offer"), margin=7)
        self.setLayout(self._layout)
        self.setAccessibleName(text)
        self.setAutoDefault(False)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.clicked.connect(without_arguments(action))

    def sizeHint(self) -> QSize:
        return self._layout.sizeHint()


def choice(options: dict[str, str], current: str) -> QComboBox:
    box = QComboBox()
    for key, text in options.items():
        box.addItem(text, key)
    box.setCurrentIndex(max(0, box.findData(current)))
    return box


def _fill(layout: QBoxLayout, parts: Sequence[Part], margin: int, spacing: int) -> None:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part)
        else:
            layout.addLayout(part)


def row(*parts: Part, margin: int = 0, spacing: int = 8) -> QHBoxLayout:
    """None is a stretch."""
    _fill(layout := QHBoxLayout(), parts, margin, spacing)
    return layout


def column(*parts: Part, margin: int = 0, spacing: int = 8) -> QVBoxLayout:
    _fill(layout := QVBoxLayout(), parts, margin, spacing)
    return layout


def panel(name: str, layout: QLayout, widget: QWidget | None = None) -> QWidget:
    widget = widget or QWidget()
    widget.setObjectName(name)
    widget.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
    widget.setLayout(layout)
    return widget


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)


def confirm(parent: QWidget, question: str, action: str) -> bool:
    box = QMessageBox(
        QMessageBox.Icon.Question, "PhotoSeeker", "", QMessageBox.StandardButton.Cancel, parent
    )
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(question)
    yes = box.addButton(action, QMessageBox.ButtonRole.AcceptRole)
    box.exec()
    return box.clickedButton() is yes


def choose_folder(parent: QWidget, title: str) -> str:
    pictures = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.PicturesLocation)
    start = pictures if Path(pictures).is_dir() else str(Path.home())
    return QFileDialog.getExistingDirectory(parent, title, start)


def ask_in_dialog(parent: QWidget, title: str, then: Callable[[], object], *parts: Part) -> None:
    """Calls `then` if the user presses OK."""
    dialog, standard = QDialog(parent), QDialogButtonBox.StandardButton
    buttons = QDialogButtonBox(standard.Ok | standard.Cancel)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    dialog.setWindowTitle(title)
    dialog.setLayout(column(*parts, buttons, margin=16))
    dialog.accepted.connect(then)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()


class Strip(QWidget):
    """As many of the photos as fit on one line."""

    GAP = 4

    def __init__(self, thumbnails: ThumbnailCache, ids: Sequence[str], side: int) -> None:
        super().__init__()
        self.ids, self._thumbnails, self._side = ids, thumbnails, side
        self.setFixedHeight(side)
        self.setSizePolicy(
            QSizePolicy.Policy.Ignored if len(ids) > 1 else QSizePolicy.Policy.Fixed,
            QSizePolicy.Policy.Fixed,
        )
        thumbnails.loaded.connect(self.update)

    def sizeHint(self) -> QSize:
        return QSize(self._side, self._side)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            step = self._side + self.GAP
            for number, photo_id in enumerate(self.ids[: (self.width() + self.GAP) // step]):
                box = QRect(number * step, 0, self._side, self._side)
                self._thumbnails.paint(painter, box, photo_id, self.palette())
