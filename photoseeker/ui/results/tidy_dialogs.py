"""The dialogs that give photos a caption, tags, a person or a place, and that set home."""

import math
from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtCore import QDate, QPointF, QRect, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QDateEdit,
    QDialog,
    QFileDialog,
    QLineEdit,
    QSpinBox,
    QWidget,
)

from photoseeker.app.requests.places import GetMarkers, ListPlaces
from photoseeker.app.requests.tidying import FollowTrack, ListHomes, SetHome, Tidy
from photoseeker.app.views import HomeEntry, MapData, PhotoDetails, PlaceEntry
from photoseeker.app.worker.messages import Finished
from photoseeker.library.user.command import Command
from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.dialogs import ask_in_dialog
from photoseeker.ui.common.theme import icon
from photoseeker.ui.common.thumbnails import ThumbnailCache
from photoseeker.ui.common.widgets import button, column, label, row
from photoseeker.ui.places.map_view import MapView
from photoseeker.wording import count, listed, long_date

ONLY_HERE = "Only the library changes, never the file."
# What each asks for, and the words on its button.
ASKED = {
    "caption": ("The caption for {}. Leave it empty for none.", "Save"),
    "tag": ("Tags to add to {}, with commas between them.", "Add"),
    "untag": ("Tags or added people to take off {}, with commas between them.", "Take Off"),
    "name": ("Who is in {}? No face needs to have been found.", "Add"),
}
PLACE_HINT = "Type a town, a region or a country, or click the spot on the map."
DAY_MINUTES = 24 * 60


def ask_for_words(
    bridge: Bridge, parent: QWidget, does: str, ids: tuple[str, ...], first: PhotoDetails
) -> None:
    """`first` is the first of those photos."""
    question, action = ASKED[does]
    line = QLineEdit(first.caption if does == "caption" and len(ids) == 1 else "", maxLength=2000)
    line.setAccessibleName(question := question.format(count(len(ids))))
    has = f"It has {listed(first.tags)}. " if first.tags and len(ids) == 1 and "tag" in does else ""

    def save() -> None:
        values = (line.text(),) if does == "caption" else tuple(line.text().split(","))
        bridge.session.tidy(Tidy(Command(does, values), ids))

    parts = label(question), line, label(has + ONLY_HERE, "quiet")
    ask_in_dialog(parent, "PhotoSeeker", save, *parts, action=action)


def ask_for_track(bridge: Bridge, parent: QWidget, ids: tuple[str, ...]) -> None:
    path, _ = QFileDialog.getOpenFileName(parent, "Choose a Track", str(Path.home()), "*.gpx *.GPX")
    if not path:
        return
    ahead = QSpinBox(minimum=-DAY_MINUTES, maximum=DAY_MINUTES, suffix=" minutes")
    ahead.setAccessibleName(question := "How far ahead was the camera's clock?")
    about = f"Of these {count(len(ids))}, those without a position are placed by their time."

    def place() -> None:
        bridge.session.tidy(FollowTrack(Path(path), ids, ahead.value()))

    parts = label(about), label(question), ahead, label(ONLY_HERE, "quiet")
    ask_in_dialog(parent, "Place from a Track", place, *parts, action="Place")


class PinMap(MapView):
    """A click drops its `pin`, and so does Enter, in the middle."""

    def __init__(self, thumbnails: ThumbnailCache, pinned: Callable[[], object]) -> None:
        super().__init__(thumbnails)
        self.pin: QPointF | None = None
        self._pinned = pinned
        self.setAccessibleDescription("Arrows pan, plus and minus zoom, and Enter drops the pin")
        self.area_chosen.connect(lambda: self._drop(self.centre))

    def _drop(self, point: QPointF) -> None:
        self.pin = point
        self._pinned()
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed, self._drawn = self._pressed, None, []
        moved = math.inf if pressed is None else (event.position() - pressed).manhattanLength()
        if moved < QApplication.startDragDistance():
            self._drop(self.on_map(event.position()))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.pin is not None:
            tip = self.on_screen(self.pin.x(), self.pin.y()).toPoint()
            with QPainter(self) as painter:
                box = QRect(tip.x() - 16, tip.y() - 29, 32, 32)
                icon("map-pin-fill", "accent_text").paint(painter, box)

    @property
    def point(self) -> tuple[float, ...]:
        """The pin's latitude and longitude."""
        if self.pin is None:
            return ()
        north = math.atan(math.sinh(2 * math.pi * (0.5 - self.pin.y())))
        return math.degrees(north), 360 * (self.pin.x() % 1 - 0.5)


class PlaceDialog(QDialog):
    """It stays open while a name is not known, or could mean several places."""

    def __init__(
        self, bridge: Bridge, thumbnails: ThumbnailCache, ids: tuple[str, ...], parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._bridge, self._ids = bridge, ids
        self.name = QLineEdit(placeholderText="Kyoto, or Springfield, Illinois", maxLength=200)
        self.name.setAccessibleName("The place's name")
        self.map, self.warning = PinMap(thumbnails, self.name.clear), label(role="warning")
        self.map.moved.connect(self._load_towns)
        (save := button("Set the Place", self._save, "primary")).setDefault(True)
        title = label(f"The place of {count(len(ids))}", "title")
        buttons = row(
            label(ONLY_HERE, "quiet", wraps=False), None, button("Cancel", self.reject), save
        )
        layout = column(
            title, label(PLACE_HINT), self.name, self.map, self.warning, buttons, margin=16
        )
        layout.setStretch(3, 1)
        self.setLayout(layout)
        self.setWindowTitle("Set the Place")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(760, 600)
        bridge.call(self, ListPlaces(None), self._fit)

    def _fit(self, world: PlaceEntry | None) -> None:
        self.map.fit(world.box if world else (0, 0.15, 1, 0.7))

    def _load_towns(self) -> None:
        def show(markers: MapData) -> None:
            self.map.show_markers(MapData(towns=markers.towns))

        view = self.map.view
        box = view.left(), view.top(), view.right(), view.bottom()
        self._bridge.call(self, GetMarkers((), box, self.map.scale), show)

    def _save(self) -> None:
        name = self.name.text().strip()
        if not (name or self.map.point):
            self.warning.setText(PLACE_HINT)
            return
        command = Command("place", (name,)) if name else Command("place", point=self.map.point)
        self._bridge.session.tidy(Tidy(command, self._ids), self._bridge.ending(self, self._end))

    def _end(self, ending: Finished) -> None:
        self.warning.setText(ending.error)
        if not ending.error:
            self.accept()


def _home_dialog(bridge: Bridge, parent: QWidget, homes: list[HomeEntry]) -> None:
    session, name = bridge.session, QLineEdit(placeholderText="A town", maxLength=200)
    name.setAccessibleName("Your home town")
    moved, day = QCheckBox("I moved there on"), QDateEdit(QDate.currentDate())
    day.setDisplayFormat("d MMMM yyyy")
    day.setCalendarPopup(True)
    day.setAccessibleName("The day of the move")
    day.dateChanged.connect(lambda: moved.setChecked(True))
    known = column()

    def forget(since: date | None) -> None:
        session.tidy(SetHome("", since))
        name.window().close()

    for home in homes:
        since = date.fromisoformat(home.since) if home.since else None
        words = f"{home.name}, from {long_date(since) if since else 'the start'}"
        known.addLayout(row(label(words), button("Forget", partial(forget, since), "link")))

    def save() -> None:
        since = cast(date, day.date().toPython()) if moved.isChecked() else None
        if name.text().strip():
            session.tidy(SetHome(name.text(), since))

    about = label("Days spent over 40 km from home are trips. Unless you say, home is worked out.")
    ask_in_dialog(parent, "Set Home", save, about, known, name, row(moved, day), action="Save")


def ask_for_home(bridge: Bridge, parent: QWidget) -> None:
    bridge.call(parent, ListHomes(), partial(_home_dialog, bridge, parent))
