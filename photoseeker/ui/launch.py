"""Opens the window, or raises the one that already shows this library."""

import hashlib
import os
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from photoseeker.app.log import sentence_for, start_logging
from photoseeker.app.settings import load_settings
from photoseeker.errors import PhotoSeekerError
from photoseeker.models.hardware import spin_briefly
from photoseeker.paths import default_library

if TYPE_CHECKING:
    from photoseeker.ui.window import MainWindow

LINUX_LIBRARIES = "libegl1 libgl1 libxkbcommon-x11-0 libdbus-1-3 libfontconfig1 libxcb-cursor0"


def _check_display() -> None:
    """Qt would abort the process instead of raising."""
    names = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, names)):
        raise PhotoSeekerError(
            "There is no screen to open the window on; see 'photoseeker --help'."
        )


def main_window(library: Path) -> "MainWindow":
    """The window, with the menus and the remedies that act on it."""
    from photoseeker.ui.menus import add_menus
    from photoseeker.ui.remedies import apply_remedy
    from photoseeker.ui.window import MainWindow

    window = MainWindow(library)
    add_menus(window)
    for part in (window.chat, window.toast, window.card_offer):
        part.remedy_wanted.connect(partial(apply_remedy, window))
    return window


def open_window(library: Path | None) -> int:
    _check_display()
    spin_briefly()  # For the worker and the models' processes.
    try:
        from PySide6.QtNetwork import QLocalServer, QLocalSocket
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise PhotoSeekerError(
            f"Qt cannot start ({error}); on Debian or Ubuntu: sudo apt install {LINUX_LIBRARIES}"
        ) from None
    from photoseeker.ui.common.theme import app_icon, apply_theme

    folder = (library or default_library()).expanduser().resolve()
    app = QApplication(sys.argv[:1])
    name = f"photoseeker-{hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]}"
    other = QLocalSocket()
    other.connectToServer(name)
    if other.waitForConnected(200):
        return 0
    server = QLocalServer()
    server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
    QLocalServer.removeServer(name)
    server.listen(name)

    start_logging("window")
    app.setApplicationName("PhotoSeeker")
    app.setDesktopFileName("photoseeker")
    app.setWindowIcon(app_icon())
    app.setStyle("Fusion")
    app.styleHints().colorSchemeChanged.connect(lambda: apply_theme(load_settings().theme))
    window = main_window(folder)
    apply_theme(load_settings().theme)  # Only now, or each widget is styled again as it is placed.
    sys.excepthook = lambda kind, error, trace: window.session.tell(sentence_for(error))
    server.newConnection.connect(window.come_forward)
    window.show()
    return app.exec()


def main() -> int:
    try:
        return open_window(None)
    except PhotoSeekerError as error:
        print(error, file=sys.stderr)
        return 1
