"""What is known about the photo that is viewed, and asking about it."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QScrollArea

from photoseeker.app.requests.people import NameThing
from photoseeker.app.session.gallery import LOADING
from photoseeker.app.session.session import Session
from photoseeker.app.views import PhotoDetails
from photoseeker.library.thumbnails import frame_key
from photoseeker.ui.common.dialogs import ask_in_dialog
from photoseeker.ui.common.thumbnails import ThumbnailCache
from photoseeker.ui.common.widgets import button, column, label, panel
from photoseeker.ui.results.photo_actions import PhotoActions

HINT = "Scroll to zoom. Hold Shift and drag a box to ask about only that part."
WIDTH = 270


def _breakable(path: str) -> str:
    return "".join(letter + ("\u200b" if letter in "/\\_-" else "") for letter in path)


class DetailsPanel(QScrollArea):
    """`region` is the box that the user drew, and `second` the moment of a video that matched."""

    asked = Signal()

    def __init__(self, session: Session, thumbnails: ThumbnailCache, actions: PhotoActions) -> None:
        super().__init__(widgetResizable=True)
        self._session, self._thumbnails = session, thumbnails
        self.details: PhotoDetails | None = None
        self.photo_id, self.region = "", tuple[float, ...]()
        self.second = 0.0
        self.reason = label(role="offer")
        self._when = label(role="strong")
        self._about = label()
        self._paths = label(role="quiet")
        self.question = QLineEdit(placeholderText="Ask about this photo…")
        self.question.setAccessibleName("A question about this photo")
        self.question.returnPressed.connect(lambda: self.ask(self.question.text().strip()))
        tools = column(
            self.question,
            button("More Like This", partial(self.ask, "more like this")),
            button(
                "Other Photos of This Thing", partial(self.ask, "other photos of this same thing")
            ),
            button("Name This Pet, Thing or Place…", self.name_it),
            button("Correct the Date…", actions.correct_date.trigger),
            label(HINT, "quiet"),
            spacing=6,
        )
        self.tools = panel("details", tools)
        facts = self.reason, self._when, self._about, self._paths
        self.setWidget(panel("details", column(*facts, None, self.tools, margin=12, spacing=6)))
        self.setFixedWidth(WIDTH)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_reason(self, reason: str) -> None:
        self.reason.setText(reason)
        self.reason.setVisible(bool(reason))

    def show_details(self, details: PhotoDetails | None) -> None:
        self.details = details
        when, *about = details.lines if details else (LOADING,)
        self._when.setText(when)
        self._about.setText("\n".join(about))
        self._paths.setText("\n\n".join(map(_breakable, details.paths if details else ())))

    def ask(self, question: str) -> None:
        if question:
            original = self.details.original if self.details else None
            stored = self._thumbnails.files.to_show(frame_key(self.photo_id, self.second))
            path = original if original and not self.second else str(stored)
            self._session.chat.attach(path, self.region)
            self._session.chat.ask(question)
            self.question.clear()
            self.asked.emit()

    def name_it(self) -> None:
        name, is_place = QLineEdit(), QCheckBox("It is a place: use where the photo was taken")
        name.setAccessibleName("Name")
        about = label("You can then ask for it by name: “Rex at the beach”.", "quiet")
        photo_id, region = self.photo_id, self.region

        def save() -> None:
            naming = NameThing(name.text(), photo_id, region, is_place.isChecked())
            self._session.change(naming, done="You can now ask for it by that name.")

        ask_in_dialog(self, "Give It a Name", save, about, name, is_place)
