"""What an empty library shows."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPaintEvent, QPixmap, QShowEvent
from PySide6.QtWidgets import QWidget

from photoseeker.app.requests.library import GetOutlook
from photoseeker.app.views import Outlook
from photoseeker.ui.common.badges import BOTTOM_LEFT, paint_badge
from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.dialogs import pictures_folder
from photoseeker.ui.common.theme import icon
from photoseeker.ui.common.widgets import button, column, label, panel, row
from photoseeker.wording import count, duration, megabytes

HEADLINE = "Find any photo by what you remember"
ABOUT = "Ask in your own words. PhotoSeeker shows every photo that fits, and how it found them."
EXAMPLE = "the mountains from the day we met the dogs"
SAMPLES, CLUE, ANSWER = Path(__file__).with_name("samples"), "dogs", ("peaks", "ridge", "sunset")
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


class Picture(QWidget):
    """A question and its answer, from the sample photos."""

    def __init__(self) -> None:
        super().__init__()
        self._photos = [QPixmap(str(SAMPLES / f"{name}.jpg")) for name in (CLUE, *ANSWER)]
        self.setFixedSize(640, 236)
        self.setAccessibleName(
            f"The question “{EXAMPLE}”, the photo of the dogs, and three answers"
        )

    def _paint_photo(self, painter: QPainter, box: QRect, photo: QPixmap, words: str) -> None:
        size = box.size().scaled(photo.size(), Qt.AspectRatioMode.KeepAspectRatio)
        (part := QRect(QPoint(), size)).moveCenter(photo.rect().center())
        (outline := QPainterPath()).addRoundedRect(QRectF(box), 10, 10)
        painter.setClipPath(outline)
        painter.drawPixmap(box, photo, part)
        paint_badge(painter, box, words, BOTTOM_LEFT)
        painter.setClipping(False)

    def paintEvent(self, event: QPaintEvent) -> None:
        clue, *answer = self._photos
        with QPainter(self) as painter:
            hints = QPainter.RenderHint
            painter.setRenderHints(hints.Antialiasing | hints.SmoothPixmapTransform)
            self._paint_photo(painter, QRect(0, 62, 120, 170), clue, "The clue")
            icon("arrow-right", "quiet").paint(painter, QRect(128, 135, 24, 24))
            for number, photo in enumerate(answer):
                box = QRect(160 + 162 * number, 62, 156, 170)
                self._paint_photo(painter, box, photo, "" if number else "The answer")
            (font := self.font()).setPixelSize(18)
            font.setItalic(True)
            painter.setFont(font)
            painter.setPen(self.palette().text().color())
            line = QRect(0, 14, self.width(), 42)
            painter.drawText(line, Qt.AlignmentFlag.AlignCenter, f"“{EXAMPLE}”")


class Welcome(QWidget):
    def __init__(self, bridge: Bridge, add_folder: Callable[[], None]) -> None:
        super().__init__()
        self._bridge, self._asking = bridge, 0
        self._pictures: Path | None = pictures_folder()
        self._add_folder = add_folder
        self.promise = label(PROMISE, "quiet")
        self.outlook = label("Looking at this computer…", "quiet")
        self.outlook.hide()
        self.start = button("Choose My Photos…", self._start, "call")
        self.other = button("Choose Another Folder…", add_folder, "link")
        self.other.hide()
        self.details = button("What Happens First?", self._toggle_details, "link")
        headline, about = label(HEADLINE, "hero"), label(ABOUT)
        for text in (headline, about, self.promise, self.outlook):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        links = row(None, self.other, self.details, None)
        parts = headline, about, row(None, Picture(), None), row(None, self.start, None)
        middle = column(None, *parts, self.promise, links, self.outlook, None, spacing=16)
        (sheet := panel("welcome", middle)).setMaximumWidth(720)
        layout = row(None, sheet, None, margin=24)
        layout.setStretch(1, 100)
        panel("welcome", layout, self)

    def showEvent(self, event: QShowEvent) -> None:
        self._asking = self._asking or self._bridge.call(
            self, GetOutlook(self._pictures), self._show
        )

    def _toggle_details(self) -> None:
        self.outlook.setVisible(self.outlook.isHidden())

    def _show(self, outlook: Outlook) -> None:
        self.outlook.setText(outlook_text(outlook))
        if size := outlook.download_bytes:
            self.promise.setText(f"{PROMISE}\nIt begins with one download of {megabytes(size)}.")
        if outlook.photos or not outlook.is_all_counted:
            self.start.setText("Start with My Pictures Folder")
            self.other.show()

    def _start(self) -> None:
        if self._pictures and not self.other.isHidden():
            self._bridge.session.scan([self._pictures])
        else:
            self._add_folder()
