"""Small questions to the user. None of them waits: the answer goes to a function."""

from collections.abc import Callable, Collection
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit, QPushButton, QWidget

from photoseeker.ui.common.widgets import Part, button, column, label, row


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
        warning.setText("That name is taken." * (typed() in taken))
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


def open_folder(folder: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(str(folder)))
