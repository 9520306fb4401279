"""What an empty library shows."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLabel, QWidget

from photoseeker.app.requests.library import GetOutlook
from photoseeker.app.views import Outlook
from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.dialogs import pictures_folder
from photoseeker.ui.common.theme import app_icon
from photoseeker.ui.common.widgets import button, column, label, panel, row
from photoseeker.wording import count, duration, megabytes

PROMISE = "Your photos are only ever read, and they never leave this machine."
EXAMPLE_PHOTOS = 10_000


def outlook_text(outlook: Outlook) -> str:
    size = outlook.download_bytes
    amount = megabytes(size)
    download = (
        f"First it downloads {amount} from Hugging Face, to understand photos and questions."
        if size
        else "It has what it needs, so no model is downloaded."
    )
    photos = outlook.photos or EXAMPLE_PHOTOS
    least, most = (duration(max(60, seconds * photos)) for seconds in outlook.seconds)
    more = "" if outlook.is_all_counted else " or more"
    whose = f"the {count(photos)}{more} in Pictures" if outlook.photos else count(photos)
    span = f"about {most}" if least == most else f"between {least} and {most}"
    card = ", or far less if your graphics card can be used" if outlook.has_card else ""
    return (
        f"{download} Looking through {whose} should take {span}{more} on this computer{card}. "
        "Reading the words in them then takes longer again. You can browse and ask meanwhile."
    )


class Welcome(QWidget):
    def __init__(self, bridge: Bridge, add_folder: Callable[[], None]) -> None:
        super().__init__()
        self._bridge, self._asking = bridge, 0
        self._pictures: Path | None = pictures_folder()
        icon = QLabel()
        icon.setPixmap(app_icon().pixmap(96, 96))
        self.outlook = label("Looking at this computer…", "quiet")
        texts = icon, label("Drop a folder of photos here", "hero"), label(PROMISE), self.outlook
        for text in texts:
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.use_pictures = button("Use My Pictures Folder", self._use_pictures, "primary")
        self.use_pictures.setVisible(False)
        choose = row(None, self.use_pictures, button("Choose a Folder…", add_folder), None)
        middle = panel("welcome", column(None, *texts, choose, None, spacing=14))
        middle.setMaximumWidth(560)
        layout = row(None, middle, None, margin=24)
        layout.setStretch(1, 100)
        panel("welcome", layout, self)
        self.use_pictures.setVisible(self._pictures is not None)

    def showEvent(self, event: QShowEvent) -> None:
        self._asking = self._asking or self._bridge.call(
            self, GetOutlook(self._pictures), self._show
        )

    def _show(self, outlook: Outlook) -> None:
        self.outlook.setText(outlook_text(outlook))
        self.use_pictures.setVisible(bool(outlook.photos) or not outlook.is_all_counted)

    def _use_pictures(self) -> None:
        if self._pictures:
            self._bridge.session.scan([self._pictures])
