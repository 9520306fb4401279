"""The Settings dialog, with its pages for folders, models and privacy."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFormLayout,
    QGridLayout,
    QLineEdit,
    QListWidget,
    QPushButton,
    QSpinBox,
    QTabWidget,
    QWidget,
)
from shiboken6 import isValid

from photoseeker.app.plain_names import MODELS, plain_name
from photoseeker.app.requests.library import (
    ChooseSearchModel,
    DescribeGraphics,
    ForgetFolder,
    InstallModel,
    IsOn,
    ListOffers,
    SetSwitch,
    UseSettings,
)
from photoseeker.app.session.gallery import LOADING
from photoseeker.app.settings import Settings, load_settings
from photoseeker.app.views import ENGINE, Graphics, Offer
from photoseeker.app.worker.messages import Finished
from photoseeker.progress import Progress
from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.dialogs import confirm
from photoseeker.ui.common.theme import apply_theme
from photoseeker.ui.common.widgets import button, choice, clear, column, label, panel, row
from photoseeker.ui.status import progress_text
from photoseeker.web.consent import NOMINATIM, USUAL_ADDRESSES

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
VISION_CHOICES = {
    "": "The best one that is downloaded",
    **{name: plain_name(name) for name in ("small", "medium", "large")},
    "own": "A model file of my own",
    "server": "A server that I run",
    "none": "None",
}
THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}
TEXT_FIELDS = {
    "own_model": ("own", "Model file"),
    "own_projector": ("own", "Its picture file"),
    "server_url": ("server", "Address"),
    "server_model": ("server", "Model name (optional)"),
}


class FoldersPage(QWidget):
    """The page of Settings that lists the library's folders.

    Each folder that photos are offline from has a line of its own, so that it can go alone.
    """

    def __init__(self, bridge: Bridge, add_folder: Callable[[], None]) -> None:
        super().__init__()
        self._bridge, self._removals = bridge, list[ForgetFolder]()
        self.lines = QListWidget()
        self.lines.setAccessibleName("Folders in the library")
        remove = button("Remove from Library…", self.remove)
        self.setLayout(
            column(self.lines, row(button("Add Folder…", add_folder), remove, None), margin=12)
        )
        bridge.state_changed.connect(self._redraw)
        self._redraw()

    def _redraw(self) -> None:
        state = self._bridge.session.state
        removals = [ForgetFolder(Path(folder)) for folder in state.folders]
        removals += [ForgetFolder(Path(folder), only_offline=True) for folder in state.offline]
        if removals != self._removals:
            self._removals = removals
            self.lines.clear()
            self.lines.addItems(
                [f"{'Offline photos from ' if r.only_offline else ''}{r.folder}" for r in removals]
            )

    def remove(self) -> None:
        if (number := self.lines.currentRow()) < 0:
            return
        removal = self._removals[number]
        what = f"{'the offline photos from ' if removal.only_offline else ''}{removal.folder}"
        question = f"Remove {what} from the library? No file is touched."
        confirm(self, question, "Remove", lambda: self._bridge.call(self, removal))


class PrivacyPage(QWidget):
    """The page of Settings that says what may leave the machine."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.service = choice(SERVICES, settings.web_service)
        self.address = QLineEdit(settings.web_address)
        self.contact = QLineEdit(settings.web_contact)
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


class SettingsDialog(QDialog):
    """Settings: folders, models and everything else."""

    def __init__(
        self, bridge: Bridge, add_folder: Callable[[], None], parent: QWidget, page: str = ""
    ) -> None:
        super().__init__(parent)
        self._bridge = bridge
        self._settings = load_settings()
        self._download = 0
        self._read_text = False
        self._warned_about = ""
        self.message, self.tabs = label(role="warning"), QTabWidget()
        self.folders = FoldersPage(bridge, add_folder)
        self.tabs.addTab(self.folders, "Folders")
        self.tabs.addTab(self._models_page(), "Downloads")
        self.privacy = PrivacyPage(self._settings)
        self.tabs.addTab(self.privacy, "Privacy")
        self.tabs.addTab(self._general_page(), "General")
        titles = list(map(self.tabs.tabText, range(self.tabs.count())))
        self.tabs.setCurrentIndex(titles.index(page) if page else 0)
        self.tabs.tabBar().setAccessibleName("Pages")
        buttons = row(None, button("Cancel", self.reject), button("Save", self.save, "primary"))
        self.setLayout(column(self.tabs, self.message, buttons, margin=14))
        self.setWindowTitle("Settings")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(720, 560)
        self._load_offers()

    def _models_page(self) -> QWidget:
        self._offers, self._form = QGridLayout(), QFormLayout()
        self.vision = choice(VISION_CHOICES, self._settings.vision_model)
        self._form.addRow("Checker to use", self.vision)
        self.texts = {name: QLineEdit(getattr(self._settings, name)) for name in TEXT_FIELDS}
        for name, (_, title) in TEXT_FIELDS.items():
            self._form.addRow(title, self.texts[name])
        self._seconds = QSpinBox(minimum=0, maximum=3600, suffix=" s")
        self._seconds.setValue(self._settings.verify_seconds)
        self._form.addRow("Time to check doubtful photos", self._seconds)
        self.vision.currentIndexChanged.connect(self._show_relevant_fields)
        self.graphics = label(LOADING, "quiet")
        self.try_again = button("Try Again", partial(self._install, ENGINE))
        self.try_again.hide()
        graphics = row(self.graphics, self.try_again)
        graphics.setStretch(0, 1)
        page = panel(
            "page", column(self._offers, graphics, self._form, None, margin=12, spacing=16)
        )
        self._show_relevant_fields()
        return page

    def _show_relevant_fields(self) -> None:
        for name, (kind, _) in TEXT_FIELDS.items():
            self._form.setRowVisible(self.texts[name], kind == self.vision.currentData())

    def _load_offers(self, _: object = None) -> None:
        self._bridge.call(self, ListOffers(), lambda reply: self._show_offers(*reply))
        self._bridge.call(self, DescribeGraphics(), self._show_graphics)

    def _show_graphics(self, graphics: Graphics) -> None:
        self.graphics.setText(f"{graphics.sentence}\n{self._bridge.session.state.devices}".strip())
        self.try_again.setVisible(graphics.can_try_again)

    def _show_offers(self, offers: list[Offer], search_model: str) -> None:
        clear(self._offers)
        worthwhile = (offer for offer in offers if offer.name == search_model or not offer.is_older)
        for line, offer in enumerate(worthwhile):
            advice = " Recommended here." if offer.is_recommended and not offer.is_installed else ""
            title, about = MODELS[offer.name]
            self._offers.addWidget(label(title, "strong", wraps=False), line, 0)
            self._offers.addWidget(label(about + advice, "quiet"), line, 1)
            size, action = f"{offer.download_bytes / 1e6:,.0f} MB", QWidget()
            if offer.role == "search" and offer.name != search_model:
                switch = partial(self._switch_to, offer.name)
                action = button("Switch" + ("" if offer.is_installed else f" ({size})"), switch)
            elif offer.is_installed or offer.role == "search":
                action = label("In use" if offer.role == "search" else "Installed", wraps=False)
            else:
                action = button(f"Download ({size})", partial(self._install, offer.name))
            if isinstance(action, QPushButton):
                action.setAccessibleName(f"{action.text()}: {title}")
            self._offers.addWidget(action, line, 2)
        self._offers.setColumnStretch(1, 1)

    def _switch_to(self, name: str) -> None:
        self._bridge.call(self, ChooseSearchModel(name), self._load_offers)

    def _install(self, name: str) -> None:
        """It goes on if the dialog is closed, and then reports in the window."""
        session = self._bridge.session

        def show(progress: Progress) -> None:
            if isValid(self):
                self.message.setText(progress_text(progress))
            else:
                session.tell(progress_text(progress), is_warning=False)

        def end(ending: Finished) -> None:
            if isValid(self):
                self._download = 0
                self.message.setText(ending.error)
                self._load_offers()
            elif not ending.was_cancelled:
                session.tell(ending.error or "The model is installed.", bool(ending.error))

        self._download = self._download or session.link.send(InstallModel(name), show, end)

    def _general_page(self) -> QWidget:
        self.theme = choice(THEMES, self._settings.theme)
        self._battery = QCheckBox("Pause indexing on battery")
        self._battery.setChecked(self._settings.pause_on_battery)
        self.reads_text = QCheckBox("Read the words in photos, so that signs can be searched")
        self.reads_text.setEnabled(False)
        self.reads_text.hide()
        self._waiting = label(LOADING, "quiet")
        self._bridge.call(self, IsOn("text"), self._show_choice)
        form = QFormLayout()
        form.addRow("Appearance", self.theme)
        return panel(
            "page",
            column(
                form,
                self._battery,
                self.reads_text,
                self._waiting,
                None,
                margin=12,
            ),
        )

    def _show_choice(self, is_on: bool) -> None:
        self._read_text = is_on
        self.reads_text.setChecked(is_on)
        self.reads_text.setEnabled(True)
        self.reads_text.show()
        self._waiting.hide()

    def save(self) -> None:
        if self.reads_text.isEnabled() and self.reads_text.isChecked() != self._read_text:
            self._bridge.call(self, SetSwitch("text", self.reads_text.isChecked()))
            self._settings = replace(self._settings, reads_text=self.reads_text.isChecked())
        settings = replace(
            self.privacy.applied_to(self._settings),
            vision_model=self.vision.currentData(),
            verify_seconds=self._seconds.value(),
            theme=self.theme.currentData(),
            pause_on_battery=self._battery.isChecked(),
            **{name: line.text().strip() for name, line in self.texts.items()},  # type: ignore[arg-type]
        )
        self._bridge.call(
            self,
            UseSettings(settings, self._warned_about),
            then=self._saved,
            end=lambda ending: self.message.setText(ending.error) if ending.error else None,
        )

    def _saved(self, warning: str) -> None:
        if warning:
            self._warned_about = warning
            self.message.setText(f"{warning} Press Save again to agree.")
        else:
            apply_theme(self.theme.currentData())
            self.accept()

    def reject(self) -> None:
        if self._download:
            self._bridge.client.cancel(self._download)
        super().reject()
