"""Small dialogs. None of them waits: the answer goes to a function."""

from collections.abc import Callable, Collection
from datetime import datetime
from pathlib import Path
from typing import cast

from PySide6.QtCore import QDateTime, QStandardPaths, Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import (
    QCheckBox,
    QDateTimeEdit,
    QDialog,
    QFileDialog,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from photoseeker.app.requests.events import CorrectTime
from photoseeker.app.requests.kinds import Request
from photoseeker.app.session.session import Session
from photoseeker.app.views import PhotoDetails
from photoseeker.app.worker.messages import Finished
from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.widgets import Part, button, column, label, row
from photoseeker.wording import long_date


def ask_in_dialog(
    parent: QWidget,
    title: str,
    then: Callable[[], object],
    *parts: Part,
    action: str = "OK",
    is_default: bool = True,
) -> QPushButton:
    """Returns the button that leads to `then`."""
    dialog = QDialog(parent)
    agree = button(action, dialog.accept, "primary")
    buttons = row(None, cancel := button("Cancel", dialog.reject), agree)
    dialog.setLayout(column(*parts, buttons, margin=16, spacing=10))
    (agree if is_default else cancel).setDefault(True)
    dialog.setWindowTitle(title)
    dialog.setMinimumWidth(400)
    dialog.accepted.connect(lambda: then())
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()
    return agree


def confirm(parent: QWidget, question: str, action: str, then: Callable[[], object]) -> None:
    ask_in_dialog(parent, "PhotoSeeker", then, label(question), action=action)


def ask_for_name(
    parent: QWidget,
    title: str,
    about: str,
    name: str,
    then: Callable[[str], object],
    taken: Collection[str] = (),
    may_be_empty: bool = False,
) -> None:
    line, warning = QLineEdit(name, maxLength=200), label(role="warning")
    line.setAccessibleName("Name")

    def typed() -> str:
        return " ".join(line.text().split())

    def check() -> None:
        warning.setText("That name is taken." if typed() in taken else "")
        save.setEnabled(typed() not in taken and bool(typed() or may_be_empty))

    parts = label(about), line, warning
    save = ask_in_dialog(parent, title, lambda: then(typed()), *parts, action="Save")
    line.textChanged.connect(check)
    line.selectAll()


def pictures_folder() -> Path | None:
    """A desktop that has none may name the whole home folder."""
    found = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.PicturesLocation))
    return found if found.is_absolute() and found.is_dir() and found != Path.home() else None


def choose_folder(parent: QWidget, title: str) -> str:
    return QFileDialog.getExistingDirectory(parent, title, str(pictures_folder() or Path.home()))


def open_outside(path: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(str(path)))


def correct_date(session: Session, parent: QWidget, details: PhotoDetails) -> None:
    """Asking when a photo was really taken."""
    camera = QCheckBox("The camera's clock was wrong: move its whole trip")
    time = QDateTimeEdit(QDateTime.fromString(details.taken.isoformat(), Qt.DateFormat.ISODate))
    time.setDisplayFormat("d MMMM yyyy, HH:mm:ss")
    time.setCalendarPopup(True)
    time.setAccessibleName("When it was taken")
    about = label("Only the library changes, never the file.", "quiet")

    def save() -> None:
        taken = cast(datetime, time.dateTime().toPython())
        done = f"Moved to {long_date(taken.date())}. Days, trips and answers follow."
        session.change(CorrectTime(details.photo_id, taken, camera.isChecked()), done=done)

    ask_in_dialog(parent, "Correct the Date", save, about, time, camera)


class ReportDialog(QDialog):
    """A window of plain text that fills in as the worker replies."""

    def __init__(self, title: str, bridge: Bridge, request: Request[str], parent: QWidget) -> None:
        super().__init__(parent)
        self.text = QPlainTextEdit(readOnly=True)
        self._status = label("Working…", "quiet", wraps=False)
        self.text.setAccessibleName(title)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setLayout(
            column(self.text, row(self._status, None, button("Close", self.accept)), margin=14)
        )
        self.resize(760, 380)
        number = bridge.call(self, request, self.text.appendPlainText, self._end)
        self.finished.connect(lambda: bridge.session.link.drop(number))

    def _end(self, ending: Finished) -> None:
        self._status.setText(ending.error)
