"""Who is in which photo: the computed groups of faces, under the user's corrections."""

import json
import uuid
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date

import numpy as np

from photoseeker.errors import PhotoSeekerError
from photoseeker.library.catalog import Catalog, Rows
from photoseeker.library.library import Library
from photoseeker.library.vectors import Floats

# A face pinned to this stands alone, and draws no others after it.
NOBODY = ""


@dataclass(frozen=True)
class Face:
    number: int
    photo_id: str
    box: tuple[float, ...]

    @property
    def key(self) -> str:
        """The photo and the face's centre, which outlast any detector."""
        left, top, right, bottom = self.box
        return f"{self.photo_id}:{(left + right) / 2:.3f}:{(top + bottom) / 2:.3f}"

    @property
    def area(self) -> float:
        return (self.box[2] - self.box[0]) * (self.box[3] - self.box[1])

    def holds(self, x: float, y: float) -> bool:
        return self.box[0] <= x <= self.box[2] and self.box[1] <= y <= self.box[3]


@dataclass(frozen=True)
class Profile:
    """What the user said about a person. `birthday` is YYYY-MM-DD or empty."""

    name: str = ""
    birthday: str = ""
    is_me: bool = False
    is_hidden: bool = False


@dataclass(frozen=True)
class Person:
    key: str
    profile: Profile
    faces: tuple[Face, ...]


class People:
    """A reading of the library; make a new one after a correction. Most photographed first."""

    def __init__(self, library: Library, catalog: Catalog) -> None:
        self._library, self._catalog = library, catalog
        self._profiles = {key: Profile(**p) for key, p in library.user.notes("person").items()}
        self._in_photo: dict[int, list[Face]] = defaultdict(list)
        groups: dict[int, list[Face]] = defaultdict(list)
        query = "SELECT number, photo_id, grouping, box FROM faces ORDER BY number"
        for number, photo_id, group, box in library.index.db.execute(query):
            row = catalog.row_of.get(photo_id)
            if row is not None and catalog.ids[row] == photo_id:
                face = Face(number, photo_id, tuple(json.loads(box)))
                self._in_photo[row].append(face)
                groups[group or number].append(face)
        pinned, members = self._pins() if groups else {}, defaultdict(list)
        for faces in groups.values():
            for face, key in zip(faces, self._owners(faces, pinned), strict=True):
                members[key or f"group:alone:{face.key}"].append(face)
        self.everyone = sorted(
            (Person(k, self._profiles.get(k, Profile()), tuple(f)) for k, f in members.items()),
            key=lambda person: (not person.profile.name, -len(person.faces), person.key),
        )

    def faces_in(self, row: int) -> list[Face]:
        return self._in_photo.get(row, [])

    def _face_at(self, photo_id: str, x: float, y: float) -> Face | None:
        around = [f for f in self.faces_in(self._catalog.row_of.get(photo_id, -1)) if f.holds(x, y)]
        return min(around, key=lambda face: face.area, default=None)

    def _pins(self) -> dict[Face, str]:
        """Names from the files' own face regions, then the user's word over those."""
        by_name = {profile.name.lower(): key for key, profile in self._profiles.items()}
        pins: dict[Face | None, str] = {}
        query = "SELECT photo_id, named_faces FROM files WHERE named_faces != '[]'"
        for photo_id, named in self._library.index.db.execute(query):
            for name, x, y in json.loads(named):
                key = by_name.get(name.lower(), f"named:{name.lower()}")
                self._profiles.setdefault(key, Profile(name))
                pins[self._face_at(photo_id, x, y)] = key
        for note, key in self._library.user.notes("face").items():
            photo_id, x, y = note.split(":")
            pins[self._face_at(photo_id, float(x), float(y))] = key
        return {face: key for face, key in pins.items() if face}

    def vectors(self, faces: Iterable[Face]) -> Floats:
        query, db = "SELECT vector FROM faces WHERE number = ?", self._library.index.db
        stored = (db.execute(query, (face.number,)).fetchone()[0] for face in faces)
        return np.array([np.frombuffer(vector, "<f4") for vector in stored], np.float32)

    def _owners(self, group: list[Face], pinned: dict[Face, str]) -> list[str]:
        """A face that nobody has placed follows the nearest one in its group that somebody has."""
        leaders = [face for face in group if pinned.get(face)]
        if len({pinned[face] for face in leaders}) < 2:
            key = pinned[leaders[0]] if leaders else f"group:{min(face.key for face in group)}"
            return [pinned.get(face, key) for face in group]
        known, free = self.vectors(leaders), [face for face in group if face not in pinned]
        nearest = {f: leaders[int(np.argmax(known @ self.vectors([f])[0]))] for f in free}
        return [pinned[nearest.get(face, face)] for face in group]

    def person(self, key: str) -> Person:
        for person in self.everyone:
            if person.key == key:
                return person
        raise PhotoSeekerError("That person is no longer in the library.")

    def called(self, name: str) -> Person | None:
        wanted = name.strip().lower()
        return next(
            (
                person
                for person in self.everyone
                if wanted in (person.profile.name.lower(), "me" * person.profile.is_me) and wanted
            ),
            None,
        )

    def owner(self, face: Face) -> Person | None:
        return next((person for person in self.everyone if face in person.faces), None)

    def rows(self, person: Person) -> Rows:
        return np.sort(self._catalog.rows(face.photo_id for face in person.faces))

    def _pin(self, faces: Iterable[Face], key: str) -> None:
        self._library.user.save_notes("face", {face.key: key for face in faces})

    def _settle(self, person: Person) -> str:
        """Gives a computed group a lasting identity, which holds its present faces."""
        key = uuid.uuid4().hex if person.key.startswith("group:") else person.key
        self._library.user.save_notes("person", {key: asdict(person.profile)})
        self._pin(person.faces, key)
        return key

    def describe(self, key: str, profile: Profile) -> str:
        """Giving two people one name merges them. Returns the person's key."""
        profile, person = replace(profile, name=" ".join(profile.name.split())), self.person(key)
        try:
            born = date.fromisoformat(profile.birthday).isoformat() if profile.birthday else ""
        except ValueError:
            raise PhotoSeekerError("Write the birthday as year-month-day: 2019-04-30.") from None
        profile = replace(profile, birthday=born)
        if (namesake := self.called(profile.name)) and namesake is not person:
            return self._join(replace(person, profile=profile), namesake)
        for other in self.everyone if profile.is_me else ():
            if other.profile.is_me and other is not person:
                self._settle(replace(other, profile=replace(other.profile, is_me=False)))
        return self._settle(replace(person, profile=profile))

    def merge(self, key: str, into: str) -> str:
        return self._join(self.person(key), self.person(into))

    def _join(self, person: Person, other: Person) -> str:
        merged = {k: v or getattr(person.profile, k) for k, v in asdict(other.profile).items()}
        profile = replace(Profile(**merged), is_hidden=other.profile.is_hidden)
        self._library.user.save_notes("person", {person.key: None})
        return self._settle(Person(other.key, profile, (*other.faces, *person.faces)))

    def separate(self, key: str, numbers: Sequence[int], as_new_person: bool) -> str:
        """Takes faces from a person: "not this person", or a split."""
        person = self.person(key)
        key, leaving = self._settle(person), [f for f in person.faces if f.number in numbers]
        self._pin(leaving, uuid.uuid4().hex if as_new_person else NOBODY)
        return key


def forget_faces(library: Library) -> None:
    """Every face, name and correction, the backup's copy included, and the wish to find more."""
    user, index = library.user, library.index
    user.set_setting("faces", False)
    user.save_notes("face", dict.fromkeys(user.notes("face")))
    user.save_notes("person", dict.fromkeys(user.notes("person")))
    user.back_up()
    index.forget_faces()
    for db in (user.db, index.db):
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
