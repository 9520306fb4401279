"""People, and named pets, things and places. A change to a person replies with their key."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from photoseeker.app.requests.kinds import Read, Write
from photoseeker.app.views import FaceEntry, PersonEntry, Shown

if TYPE_CHECKING:
    from photoseeker.app.application import Application


@dataclass(frozen=True)
class ListPeople(Read[list[PersonEntry]]):
    def run(self, app: Application) -> list[PersonEntry]:
        return app.people.entries()


@dataclass(frozen=True)
class ListFaces(Read[list[FaceEntry]]):
    key: str
    most: int

    def run(self, app: Application) -> list[FaceEntry]:
        return app.people.faces(self.key, self.most)


@dataclass(frozen=True)
class PersonPhotos(Read[Shown]):
    key: str

    def run(self, app: Application) -> Shown:
        return app.people.photos(self.key)


@dataclass(frozen=True)
class DescribePerson(Write[str]):
    key: str
    name: str
    birthday: str = ""
    is_me: bool = False
    is_hidden: bool = False

    @property
    def undo_text(self) -> str:
        return "Describe Person"

    def run(self, app: Application) -> str:
        return app.people.describe(self.key, self.name, self.birthday, self.is_me, self.is_hidden)


@dataclass(frozen=True)
class MergePeople(Write[str]):
    key: str
    into: str

    @property
    def undo_text(self) -> str:
        return "Merge People"

    def run(self, app: Application) -> str:
        return app.people.people.merge(self.key, self.into)


@dataclass(frozen=True)
class SeparateFaces(Write[str]):
    key: str
    numbers: tuple[int, ...]
    as_new_person: bool

    @property
    def undo_text(self) -> str:
        return "Take Out Faces"

    def run(self, app: Application) -> str:
        return app.people.people.separate(self.key, self.numbers, self.as_new_person)


@dataclass(frozen=True)
class EraseFaces(Write[None]):
    def run(self, app: Application) -> None:
        app.erase_faces()


@dataclass(frozen=True)
class NameThing(Write[None]):
    name: str
    photo_id: str
    region: tuple[float, ...] = ()
    is_place: bool = False

    @property
    def undo_text(self) -> str:
        return "Give Name"

    def run(self, app: Application) -> None:
        app.people.name_thing(self.name, self.photo_id, self.region, self.is_place)


@dataclass(frozen=True)
class RenameThing(Write[None]):
    key: str
    name: str

    @property
    def undo_text(self) -> str:
        return "Rename"

    def run(self, app: Application) -> None:
        app.people.rename_thing(self.key, self.name)


@dataclass(frozen=True)
class DeleteThing(Write[None]):
    key: str

    @property
    def undo_text(self) -> str:
        return "Delete Name"

    def run(self, app: Application) -> None:
        app.people.delete_thing(self.key)
