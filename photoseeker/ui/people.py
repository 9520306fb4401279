"""People: agreeing to look for faces, then naming and correcting them."""

from functools import partial
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPixmap, QShowEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QPushButton,
    QStackedWidget,
    QWidget,
)

from photoseeker.app.requests.kinds import Write
from photoseeker.app.requests.library import IsOn, SetSwitch
from photoseeker.app.requests.people import (
    DescribePerson,
    ListFaces,
    ListPeople,
    MergePeople,
    PersonPhotos,
    SeparateFaces,
)
from photoseeker.app.session.gallery import LOADING
from photoseeker.app.views import FaceEntry, PersonEntry
from photoseeker.app.worker.messages import Finished, Working
from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.dialogs import confirm
from photoseeker.ui.common.widgets import PageHeader, button, column, label, on_enter, panel, row
from photoseeker.wording import count

OFFER = (
    "PhotoSeeker can group the faces in your photos, so that you can name people and ask for "
    "them. It downloads one more model (39 MB). Faces are compared on this machine only, and "
    "you can delete all of it here at any time."
)
WAITING = "No faces yet. They appear here once every photo has been looked at."
ERASING = (
    "Delete every face, name and birthday? Names are also blanked in the conversations that asked "
    "about people, and albums of people stop being brought up to date. "
    "This cannot be undone. No photo is affected, and names written in your files stay."
)
SEPARATING = "Select faces that are someone else, to take them out."
NAMED_BY_FILES = "This name is written in the photos' own files. Show Photos lists them."
FACES_AT_ONCE, MERGE_CHOICES = 200, 40


def _icon(encoded: bytes) -> QIcon:
    (pixmap := QPixmap()).loadFromData(encoded)
    return QIcon(pixmap)


def _title(person: PersonEntry) -> str:
    return person.name or ("Me" if person.is_me else "Unnamed")


class PeoplePage(QWidget):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self.entries: list[PersonEntry] = []
        self._bridge = bridge
        self._faces_request = 0
        self._chosen = ""
        self.message = label(role="warning")
        self.pages = QStackedWidget()
        self._intro = label(LOADING)
        self.agree = button("Find Faces", self._agree, "primary")
        self.agree.hide()
        offer = column(None, self._intro, row(self.agree, None), None, margin=50)
        self.pages.addWidget(panel("offer", offer))
        self.pages.addWidget(self._people_page())
        self.forget = button("Delete All Face Data…", self._forget, "link")
        self.forget.hide()
        self.find_faces = button(
            "Find Faces Too…", partial(confirm, self, OFFER, "Find Faces", self._agree)
        )
        self.find_faces.hide()
        self._is_on = True
        body = column(self.pages, self.message, margin=12)
        panel(
            "results",
            column(PageHeader(bridge, self.find_faces, self.forget), body, spacing=0),
            self,
        )
        self.setFocusProxy(self.people)
        bridge.working.connect(self._take_work)
        bridge.altered.connect(self._reload)

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _people_page(self) -> QWidget:
        self.people, self.faces = QListWidget(), QListWidget()
        for view, name, side in ((self.people, "People", 48), (self.faces, "Faces", 84)):
            view.setAccessibleName(name)
            view.setIconSize(QSize(side, side))
        self.people.setFixedWidth(150)
        self.people.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.people.currentRowChanged.connect(lambda: self._show_person())
        self.people.itemDoubleClicked.connect(self._open)
        on_enter(self.people, self._open)
        self.faces.setViewMode(QListWidget.ViewMode.IconMode)
        self.faces.setMovement(QListWidget.Movement.Static)
        self.faces.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.faces.setSpacing(3)
        self.faces.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.name, self.birthday = QLineEdit(), QLineEdit(placeholderText="2019-04-30 (optional)")
        self.is_me, self.is_hidden = QCheckBox("This is me"), QCheckBox("Hidden")
        form = QFormLayout()
        for title, line in (("Name", self.name), ("Birthday", self.birthday)):
            form.addRow(title, line)
            line.returnPressed.connect(self.save)
        form.addRow(row(self.is_me, self.is_hidden, None))
        form.addRow(
            row(button("Show Photos", self._open), None, button("Save", self.save, "primary"))
        )
        self.merge = QPushButton("Same Person As ▾", autoDefault=False)
        self.merge.setMenu(QMenu(self.merge))
        self._more = button("Show More", lambda: self._show_person(self.faces.count()), "link")
        self._separations = [
            button(text, partial(self.separate, is_split))
            for text, is_split in (("Not This Person", False), ("Split Off", True))
        ]
        self.faces.itemSelectionChanged.connect(self._enable_separations)
        tools = column(row(*self._separations, None), row(self.merge, self._more, None), spacing=4)
        self._hint = hint = label(role="quiet")
        return panel("people", row(self.people, column(form, self.faces, hint, tools), spacing=14))

    @property
    def person(self) -> PersonEntry:
        return self.entries[self.people.currentRow()]

    def _change(self, request: Write[Any]) -> None:
        self._bridge.session.change(request, self._follow, self._ended)

    def _follow(self, key: str | None) -> None:
        self._chosen = key or ""
        self._reload()

    def _ended(self, ending: Finished) -> None:
        self.message.setText(ending.error)

    def _take_work(self, working: Working) -> None:
        if working.progress is None and not self.entries:
            self._reload()
            self.message.setText(working.message if working.is_error else "")

    def _reload(self) -> None:
        if self.isVisible():
            self._bridge.call(self, IsOn("faces"), self._show_choice)
            self._bridge.call(self, ListPeople(), self._show_people)

    def _show_choice(self, is_on: bool) -> None:
        self._intro.setText(WAITING if is_on else OFFER)
        self._is_on = is_on
        self.agree.setVisible(not is_on)
        self.forget.setVisible(is_on)

    def _show_people(self, entries: list[PersonEntry]) -> None:
        key = self._chosen
        self.people.clear()
        self.entries = entries
        for person in entries:
            text = (
                f"{_title(person)}{' (hidden)' if person.is_hidden else ''}\n{count(person.size)}"
            )
            self.people.addItem(QListWidgetItem(_icon(person.portrait), text))
        self.pages.setCurrentIndex(int(bool(entries)))
        self.forget.setVisible(self._is_on or any(person.faces for person in entries))
        self.find_faces.setVisible(bool(entries) and not self._is_on)
        self.people.setCurrentRow(next((n for n, p in enumerate(entries) if p.key == key), 0))

    def _show_person(self, already: int = 0) -> None:
        self._bridge.session.link.drop(self._faces_request)
        self.faces.clear()
        if self.people.currentRow() < 0:
            return
        person, menu = self.person, self.merge.menu()
        self._chosen = person.key
        self.name.setText(person.name)
        self.birthday.setText(person.birthday)
        self.is_me.setChecked(person.is_me)
        self.is_hidden.setChecked(person.is_hidden)
        menu.clear()
        for other in [other for other in self.entries if other is not person][:MERGE_CHOICES]:
            merge = partial(self._change, MergePeople(person.key, other.key))
            menu.addAction(_icon(other.portrait), _title(other).replace("&", "&&"), merge)
        self._hint.setText(SEPARATING if person.faces else NAMED_BY_FILES)
        most = already + FACES_AT_ONCE
        self._more.setVisible(person.faces > most)
        self._enable_separations()
        self.faces.addItem(LOADING)
        self._faces_request = self._bridge.call(self, ListFaces(person.key, most), self._show_faces)

    def _show_faces(self, faces: list[FaceEntry]) -> None:
        self.faces.clear()
        for position, face in enumerate(faces, 1):
            item = QListWidgetItem(self.faces)
            item.setIcon(_icon(face.portrait))
            item.setData(Qt.ItemDataRole.UserRole, face.number)
            item.setData(Qt.ItemDataRole.AccessibleTextRole, f"Face {position}")

    def _enable_separations(self) -> None:
        for tool in self._separations:
            tool.setEnabled(bool(self.faces.selectedItems()))

    def _agree(self) -> None:
        self._change(SetSwitch("faces", True))

    def save(self) -> None:
        told = self.name.text(), self.birthday.text(), self.is_me.isChecked()
        self._change(DescribePerson(self.person.key, *told, self.is_hidden.isChecked()))

    def separate(self, as_new_person: bool) -> None:
        numbers = [item.data(Qt.ItemDataRole.UserRole) for item in self.faces.selectedItems()]
        if None not in numbers:
            self._change(SeparateFaces(self.person.key, tuple(numbers), as_new_person))

    def _open(self) -> None:
        if self.entries:
            self._bridge.session.gallery.show(_title(self.person), PersonPhotos(self.person.key))

    def _forget(self) -> None:
        confirm(self, ERASING, "Delete", partial(self._bridge.session.erase_faces, self._ended))
