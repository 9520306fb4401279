"""Asking whether the parks and landmarks of the library's countries may be downloaded."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from photoseeker.app.requests.about_places import FetchLandmarks, OfferLandmarks
from photoseeker.app.session.window_session import Session
from photoseeker.app.views import LandmarkOffer
from photoseeker.app.worker.messages import Finished
from photoseeker.ui.common.prompts import ask_in_dialog
from photoseeker.ui.common.widgets import label
from photoseeker.ui.status.status_bar import progress_text

COMPLETE = "Parks and landmarks are known for every country in your library."


def offer_landmarks(session: Session, parent: QWidget, then: Callable[[], object]) -> None:
    def end(ending: Finished) -> None:
        session.tell(ending.error or COMPLETE, bool(ending.error))
        if not ending.was_cancelled:
            then()

    def ask(offer: LandmarkOffer) -> None:
        def fetch() -> None:
            request = FetchLandmarks(offer.countries)
            session.link.send(request, lambda own: session.tell(progress_text(own), False), end)

        if offer.countries:
            # Something leaves the machine, so a stray Enter must not agree to it.
            question = label(offer.question)
            ask_in_dialog(
                parent, "Parks and Landmarks", fetch, question, action="Download", is_default=False
            )
        else:
            session.tell(COMPLETE, False)

    session.link.send(OfferLandmarks(), ask)
