"""What an empty library shows."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from photoseeker.ui.common.theme import app_icon
from photoseeker.ui.common.widgets import button, column, label, panel, row

PROMISE = "Your photos are only ever read, and they never leave this machine."
DOWNLOAD = (
    "The first time, PhotoSeeker downloads its models (2.0 GB). After that it works offline, "
    "and you can ask while it is still looking through your photos."
)


def welcome_page(add_folder: Callable[[], None]) -> QWidget:
    icon = QLabel()
    icon.setPixmap(app_icon().pixmap(96, 96))
    texts = (
        icon,
        label("Drop a folder of photos here", "hero"),
        label(PROMISE),
        label(DOWNLOAD, "quiet"),
    )
    for text in texts:
        text.setAlignment(Qt.AlignmentFlag.AlignCenter)
    choose = row(None, button("Add Folder…", add_folder, "primary"), None)
    return panel("welcome", column(None, *texts, choose, None, margin=70, spacing=14))
