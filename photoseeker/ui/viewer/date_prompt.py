"""Asking when a photo was really taken."""

from datetime import datetime
from typing import cast

from PySide6.QtCore import QDateTime, Qt
from PySide6.QtWidgets import QCheckBox, QDateTimeEdit, QWidget

from photoseeker.app.requests.about_events import CorrectTime
from photoseeker.app.session.window_session import Session
from photoseeker.app.views import PhotoDetails
from photoseeker.ui.common.prompts import ask_in_dialog
from photoseeker.ui.common.widgets import label
from photoseeker.wording import long_date


def correct_date(session: Session, parent: QWidget, details: PhotoDetails) -> None:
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
