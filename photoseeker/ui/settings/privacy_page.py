"""The page of Settings that says what may leave the machine."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QWidget

from photoseeker.app.settings import Settings
from photoseeker.ui.common.widgets import choice, column, label
from photoseeker.web.permissions import NOMINATIM, USUAL_ADDRESSES

PROMISE = (
    "Your photos and questions stay on this machine. PhotoSeeker uses the network only to "
    "download a model or, if you agree, landmarks; to reach a model server if you name one; "
    "and for what you switch on here."
)
ABOUT = (
    "Outside knowledge answers “photos from the day Argentina won the World Cup” and “what is "
    "this church?”. It sends search words, which may name a photo's town or words seen in it, "
    "and never a photo. The chat first shows each query that is for another machine, and it leaves "
    "only when you press Send."
)
SERVICES = {
    "": "Off",
    "kiwix": "Kiwix (Wikipedia on this machine)",
    "mediawiki": "Wikipedia, or another wiki",
    "ddgs": "DuckDuckGo",
}


class PrivacyPage(QWidget):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.service = choice(SERVICES, settings.web_service)
        self.address, self.contact = (
            QLineEdit(settings.web_address),
            QLineEdit(settings.web_contact),
        )
        self.contact.setPlaceholderText("Wikipedia asks for an email or web address")
        self.coordinates = QCheckBox("Send a photo's coordinates, to find articles about its spot")
        self.places = QCheckBox("Ask OpenStreetMap about place names that are not known here")
        self.coordinates.setChecked(settings.web_coordinates)
        self.places.setChecked(settings.web_places)
        self.nominatim = QLineEdit(settings.web_nominatim, placeholderText=NOMINATIM)
        self.places.toggled.connect(self._show_relevant_fields)
        self._form = QFormLayout()
        self._form.addRow("Outside knowledge", self.service)
        self._form.addRow("Address", self.address)
        self._form.addRow("Your contact", self.contact)
        self._form.addRow(self.coordinates)
        self._form.addRow(self.places)
        self._form.addRow("Place-name server", self.nominatim)
        parts = label(PROMISE), label(ABOUT, "quiet"), self._form, None
        self.setLayout(column(*parts, margin=12, spacing=12))
        self.service.currentIndexChanged.connect(self.address.clear)
        self.service.currentIndexChanged.connect(self._show_relevant_fields)
        self._show_relevant_fields()

    def _show_relevant_fields(self) -> None:
        service = self.service.currentData()
        self.address.setPlaceholderText(usual := USUAL_ADDRESSES.get(service, ""))
        self._form.setRowVisible(self.address, bool(usual))
        self._form.setRowVisible(self.contact, service == "mediawiki")
        self._form.setRowVisible(self.coordinates, service == "mediawiki")
        self._form.setRowVisible(self.places, bool(service))
        self._form.setRowVisible(self.nominatim, bool(service) and self.places.isChecked())

    def applied_to(self, settings: Settings) -> Settings:
        return replace(
            settings,
            web_service=self.service.currentData(),
            web_address=self.address.text().strip(),
            web_contact=self.contact.text().strip(),
            web_coordinates=self.coordinates.isChecked(),
            web_places=self.places.isChecked(),
            web_nominatim=self.nominatim.text().strip(),
        )
