"""What is known about the photo that is viewed, and asking about it."""

from functools import partial

from PySide6.QtCore import QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QScrollArea, QWidget

from photoseeker.app.requests.people import NameThing
from photoseeker.app.session.chat import Turn
from photoseeker.app.session.gallery import LOADING
from photoseeker.app.views import PhotoDetails
from photoseeker.library.thumbnails import frame_key
from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.dialogs import ask_in_dialog
from photoseeker.ui.common.theme import icon
from photoseeker.ui.common.thumbnails import ThumbnailCache
from photoseeker.ui.common.widgets import button, column, label, menu_button, panel
from photoseeker.ui.places.map_view import paint_land
from photoseeker.ui.results.photo_actions import PhotoActions

HINT = "Scroll to zoom. Hold Shift and drag a box to ask about only that part."
WIDTH, MAP_HEIGHT, MAP_SCALE = 290, 130, 40_000


def _breakable(path: str) -> str:
    return "".join(letter + ("\u200b" if letter in "/\\_-" else "") for letter in path)


class SmallMap(QWidget):
    """Where one photo was taken."""

    def __init__(self) -> None:
        super().__init__()
        self.point = (0.5, 0.5)
        self.setFixedHeight(MAP_HEIGHT)
        self.setAccessibleName("A map of where it was taken")

    def paintEvent(self, event: QPaintEvent) -> None:
        view = QRectF(0, 0, self.width() / MAP_SCALE, self.height() / MAP_SCALE)
        view.moveCenter(QPointF(*self.point))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_land(painter, view, MAP_SCALE, self.palette().window().color().lightness() < 128)
            pin = QRect(self.width() // 2 - 14, self.height() // 2 - 25, 28, 28)
            icon("map-pin-fill", "accent_text").paint(painter, pin)


class DetailsPanel(QScrollArea):
    """`region` is the box that the user drew, and `second` the moment of a video that matched."""

    answer_wanted = Signal()

    def __init__(self, bridge: Bridge, thumbnails: ThumbnailCache, actions: PhotoActions) -> None:
        super().__init__(widgetResizable=True)
        self._session, self._thumbnails = bridge.session, thumbnails
        self._turn: Turn | None = None
        self.map, self.reply = SmallMap(), label(role="strong")
        self.show_answer = button("Show the Answer in the Chat", self._open_answer, "link")
        bridge.turn_changed.connect(self._show_reply)
        self.details: PhotoDetails | None = None
        self.photo_id, self.region = "", tuple[float, ...]()
        self.second = 0.0
        self.reason = label(role="offer")
        self._when = label(role="strong")
        self._about = label()
        self._paths = label(role="quiet")
        self.question = QLineEdit(placeholderText="Ask about this photo…")
        self.question.setAccessibleName("A question about this photo")
        self.question.returnPressed.connect(self._ask_here)
        tools = column(
            self.reply,
            self.show_answer,
            self.question,
            button("More Like This", partial(self._look_for, "more like this")),
            button(
                "Other Photos of This Thing",
                partial(self._look_for, "other photos of this same thing"),
            ),
            button("Name This Pet, Thing or Place…", self.name_it),
            menu_button(
                "Caption, Tags, Place, Date", lambda menu: menu.addActions(actions.tidying)
            ),
            label(HINT, "quiet"),
            spacing=6,
        )
        self.tools = panel("details", tools)
        facts = self.reason, self._when, self._about, self.map, self._paths
        self.setWidget(panel("details", column(*facts, None, self.tools, margin=12, spacing=6)))
        self.setFixedWidth(WIDTH)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_reason(self, reason: str) -> None:
        self.reason.setText(reason)
        self.reason.setVisible(bool(reason))

    def show_details(self, details: PhotoDetails | None) -> None:
        self.details = details
        self._turn = self._turn if details else None
        self._show_reply()
        self.map.setVisible(bool(details and details.point))
        if details and details.point:
            self.map.point = details.point
            self.map.update()
        when, *about = details.lines if details else (LOADING,)
        self._when.setText(when)
        self._about.setText("\n".join(about))
        self._paths.setText("\n\n".join(map(_breakable, details.paths if details else ())))

    def _ask(self, question: str) -> Turn:
        original = self.details.original if self.details else None
        stored = self._thumbnails.files.to_show(frame_key(self.photo_id, self.second))
        path = original if original and not self.second else str(stored)
        self._session.chat.attach(path, self.region)
        self._session.chat.ask(question)
        return self._session.chat.turns[-1]

    def _look_for(self, question: str) -> None:
        self._ask(question)
        self.answer_wanted.emit()

    def _ask_here(self) -> None:
        """The photo stays on show, and the reply comes beside it."""
        if question := self.question.text().strip():
            self.question.clear()
            self._turn = self._ask(question)
            self._turn.awaited_at = None
            self._show_reply()

    def _show_reply(self) -> None:
        turn = self._turn
        told = (
            (turn.error or (turn.answer.sentence if turn.answer else turn.status)) if turn else ""
        )
        self.reply.setText(told)
        self.reply.setVisible(bool(told))
        self.show_answer.setVisible(bool(turn and (turn.answer or turn.error)))

    def _open_answer(self) -> None:
        turn = self._turn
        self.answer_wanted.emit()
        if turn and turn.answer and turn.answer.final:
            self._session.gallery.show_set(turn, turn.answer.final)

    def name_it(self) -> None:
        name, is_place = QLineEdit(), QCheckBox("It is a place: use where the photo was taken")
        name.setAccessibleName("Name")
        about = label("You can then ask for it by name: “Rex at the beach”.", "quiet")
        photo_id, region = self.photo_id, self.region

        def save() -> None:
            naming = NameThing(name.text(), photo_id, region, is_place.isChecked())
            self._session.change(naming, done="You can now ask for it by that name.")

        ask_in_dialog(self, "Give It a Name", save, about, name, is_place)
