"""One photo, large, with its details."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from typing import cast

from PySide6.QtCore import QDateTime, Qt, QTimer
from PySide6.QtGui import QKeySequence, QPixmap, QShortcut
from PySide6.QtWidgets import (
    QCheckBox,
    QDateTimeEdit,
    QDialog,
    QLineEdit,
    QWidget,
)

from photoseeker.app.requests.about_answers import WhereItMatched
from photoseeker.app.requests.about_events import CorrectTime, EventPhotos
from photoseeker.app.requests.about_people import NameThing
from photoseeker.app.requests.about_photos import GetDetails, GetHighlights, GetPicture
from photoseeker.app.views import PhotoDetails
from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.pixmap_cache import ThumbnailCache
from photoseeker.ui.common.widgets import ask_in_dialog, button, column, label, panel, row
from photoseeker.ui.viewer.canvas import Canvas

HELP = "Arrow keys move; scroll to zoom. Shift and drag a box to mean only that part."


class Viewer(QDialog):
    def __init__(
        self,
        bridge: Bridge,
        thumbnails: ThumbnailCache,
        ids: Sequence[str],
        photo_id: str,
        phrase: str,
        explains: bool,
        parent: QWidget,
    ) -> None:
        """`phrase` is highlighted where it can be read. One that `explains` says why each photo
        was kept, and outlines the parts that matched."""
        super().__init__(parent)
        self._session = bridge.session
        self._phrase, self._region = phrase, tuple[float, ...]()
        self._explains, self.reason = explains, label(role="strong")
        self.details: PhotoDetails | None = None
        self._bridge, self._thumbnails, self._ids = bridge, thumbnails, ids
        self._position, self._requests = ids.index(photo_id), list[int]()
        self.canvas, self._counter, self._about, self._path = (
            Canvas(),
            label(role="title"),
            label(),
            label(role="quiet"),
        )
        self._path.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.canvas.box_drawn.connect(self._choose_region)
        self.question = QLineEdit(placeholderText="Ask: what is this?")
        self.question.setAccessibleName("A question about this photo")
        self.question.returnPressed.connect(lambda: self._ask(self.question.text().strip()))
        side = column(
            self._counter,
            self.reason,
            self._about,
            self._path,
            None,
            self.question,
            button("More Like This", partial(self._ask, "more like this")),
            button("Find It Again", partial(self._ask, "other photos of this same thing")),
            button("Name This Pet, Thing or Place…", self._name_it),
            button("Rest of This Day", self._show_day),
            button("Correct the Date…", self._correct_date),
            row(
                button("← Previous", partial(self.step, -1)),
                button("Next →", partial(self.step, 1)),
            ),
            label(HELP, "quiet"),
            margin=14,
        )
        (details := panel("details", side)).setFixedWidth(260)
        self.setLayout(row(self.canvas, details, spacing=0))
        for keys, action in (
            ("Left", partial(self.step, -1)),
            ("Right", partial(self.step, 1)),
            ("+", partial(self.canvas.zoom, 1.5)),
            ("-", partial(self.canvas.zoom, 1 / 1.5)),
            ("0", self.canvas.fit),
        ):
            QShortcut(QKeySequence(keys), self, action)
        # A held arrow key must not queue a decode of every photo passed.
        self._rest = QTimer(self, singleShot=True, interval=120)
        self._rest.timeout.connect(self._load_picture)
        self.setWindowTitle("Photo")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(parent.size() * 0.94)
        self.setFocus()  # Else the question box would take the arrow keys.
        self.step(0)

    @property
    def photo_id(self) -> str:
        return self._ids[self._position]

    def step(self, by: int) -> None:
        """The thumbnail stands in until the original has been decoded."""
        self._position, self.details = (self._position + by) % len(self._ids), None
        self._counter.setText(f"{self._position + 1:,} of {len(self._ids):,}")
        self.canvas.show_picture(QPixmap(str(self._thumbnails.files.path(self.photo_id))))
        self._region = ()
        self._rest.start()
        self.canvas.highlight(())
        for number in self._requests:
            self._session.link.drop(number)
        self._requests = [
            self._bridge.call(self, GetDetails(self.photo_id), self._show_details),
            self._bridge.call(self, GetHighlights(self.photo_id, self._phrase), self._outline),
        ]
        why = self._session.gallery.why(self.photo_id) if self._explains else None
        self.reason.clear()
        self.reason.setVisible(why is not None)
        if why:
            self._requests += [
                self._bridge.call(self, why, self.reason.setText),
                self._bridge.call(self, WhereItMatched(why), self._outline),
            ]

    def _outline(self, boxes: Sequence[tuple[float, ...]]) -> None:
        if not self._region:
            self.canvas.highlight([*self.canvas.boxes, *boxes])

    def _load_picture(self) -> None:
        self._requests.append(
            self._bridge.call(self, GetPicture(self.photo_id), self._show_picture)
        )

    def _show_details(self, details: PhotoDetails) -> None:
        self.details = details
        self._about.setText("\n".join(details.lines))
        self._path.setText(details.path)

    def _show_picture(self, encoded: bytes) -> None:
        if (pixmap := QPixmap()).loadFromData(encoded):
            self.canvas.show_picture(pixmap)

    def _choose_region(self, region: tuple[float, ...]) -> None:
        self._region = region
        self.canvas.highlight([region])

    def _name_it(self) -> None:
        name, is_place = QLineEdit(), QCheckBox("It is a place: use where the photo was taken")
        name.setAccessibleName("Name")
        about = label("You can then ask for it by name: “Rex at the beach”.", "quiet")

        def save() -> None:
            told = name.text(), self.photo_id, self._region, is_place.isChecked()
            self._bridge.call(self, NameThing(*told), self._corrected)

        ask_in_dialog(self, "Give It a Name", save, about, name, is_place)

    def _ask(self, question: str) -> None:
        if not question:
            return
        original = self.details.original if self.details else None
        path = original or str(self._thumbnails.files.path(self.photo_id))
        self._session.chat.attach(path, self._region)
        self._session.chat.ask(question)
        self.accept()

    def _show_day(self) -> None:
        self._session.gallery.show("That Day", EventPhotos("day", self.photo_id))
        self.accept()

    def _correct_date(self) -> None:
        if not self.details:
            return
        camera = QCheckBox("The camera's clock was wrong: move its whole trip")
        time = QDateTimeEdit(
            QDateTime.fromString(self.details.taken.isoformat(), Qt.DateFormat.ISODate)
        )
        time.setDisplayFormat("d MMMM yyyy, HH:mm:ss")
        time.setAccessibleName("When it was taken")
        about = label("Only the library changes, never the file.", "quiet")

        def save() -> None:
            taken = cast(datetime, time.dateTime().toPython())
            correction = CorrectTime(self.photo_id, taken, camera.isChecked())
            self._bridge.call(self, correction, self._corrected)

        ask_in_dialog(self, "Correct the Date", save, about, time, camera)

    def _corrected(self, _: object) -> None:
        self._session.refresh()
        self.step(0)
