"""Who is in which photo: the files' names and the groups of faces, under the user's corrections."""

import copy
import uuid
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date
from functools import cached_property

import numpy as np

from photoseeker.errors import PhotoSeekerError
from photoseeker.events.clock import Rows
from photoseeker.library.catalog import Catalog
from photoseeker.library.details import by_photo
from photoseeker.library.index.faces import Face
from photoseeker.library.index.vectors import Floats
from photoseeker.library.library import Library
from photoseeker.library.user.records import FacePin, Profile

# A face pinned to this stands alone, and draws no others after it.
NOBODY = ""


@dataclass(frozen=True)
class Person:
    """`names` are what the files call them, in lower case, and `named_in` the photos that do."""

    key: str
    profile: Profile
    faces: tuple[Face, ...]
    names: tuple[str, ...] = ()
    named_in: tuple[str, ...] = ()

    @cached_property
    def photo_ids(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*(face.photo_id for face in self.faces), *self.named_in]))


class People:
    """A reading of the library; make a new one after a correction. Most photographed first."""

    def __init__(self, library: Library, catalog: Catalog) -> None:
        self._library, self._catalog = library, catalog
        self._user, self._profiles = library.user, dict(library.user.profiles.all())
        self._faces = library.index.faces.with_groups()
        self._named = list(library.index.files.named_faces()) if self._faces else []
        self._mentions, self._overruled = self._mentions_in(catalog), set[tuple[str, str]]()
        self._by_name = {profile.name.lower(): key for key, profile in self._profiles.items()}
        self._in_photo: dict[str, list[Face]] = defaultdict(list)
        groups: dict[int, list[Face]] = defaultdict(list)
        shown = self._photos_shown(catalog)
        for face, group in self._faces:
            if face.photo_id in shown:
                self._in_photo[face.photo_id].append(face)
                groups[group].append(face)
        pinned, members = self._pins() if groups else {}, defaultdict(list)
        for faces in groups.values():
            for face, key in zip(faces, self._owners(faces, pinned), strict=True):
                members[key or f"group:alone:{face.key}"].append(face)
        names, named_in = defaultdict[str, set[str]](set), defaultdict[str, list[str]](list)
        keys = {name: self._key_of(name) for name in dict.fromkeys(n for _, n in self._mentions)}
        for photo_id, name in self._mentions:
            names[key := keys[name]].add(name.lower())
            # The user's "not this person" on a face that the file named holds for the photo too.
            if (photo_id, key) not in self._overruled:
                named_in[key].append(photo_id)
        found = (
            Person(
                k,
                self._profiles.get(k, Profile()),
                tuple(members[k]),
                tuple(sorted(names[k])),
                tuple(named_in[k]),
            )
            for k in {*members, *named_in}
        )
        self.everyone = sorted(
            (person for person in found if person.photo_ids),
            key=lambda person: (not person.profile.name, -len(person.photo_ids), person.key),
        )

    def _mentions_in(self, catalog: Catalog) -> list[tuple[str, str]]:
        mentions = self._library.index.files.people()
        for key, given in by_photo(self._library.user.details.all(), catalog.aliases).items():
            is_current = key in catalog.row_of and catalog.ids[catalog.row_of[key]] == key
            mentions += [(key, name) for name in given.people if is_current]
        return [
            (catalog.ids[catalog.row_of[key]], name)
            for key, name in mentions
            if key in catalog.row_of
        ]

    def _key_of(self, name: str) -> str:
        """Of the person whom the files call that, though the user may have renamed them."""
        pin = self._user.name_pins.get(lower := " ".join(name.lower().split()))
        key = pin.person if pin and pin.person in self._profiles else self._by_name.get(lower)
        self._profiles.setdefault(key := key or f"named:{lower}", Profile(name))
        return key

    def _photos_shown(self, catalog: Catalog) -> set[str]:
        """Of those with faces."""
        row_of, ids = catalog.row_of if self._faces else {}, catalog.ids
        keys = (face.photo_id for face, _ in self._faces)
        return {key for key in keys if key in row_of and ids[row_of[key]] == key}

    def over(self, catalog: Catalog) -> "People":
        """For a later catalog, while the faces and the user's word on them are as they were."""
        if catalog is self._catalog:
            return self
        if (
            catalog.aliases != self._catalog.aliases
            or self._photos_shown(catalog) != self._in_photo.keys()
            or self._mentions_in(catalog) != self._mentions
            or (self._faces and list(self._library.index.files.named_faces()) != self._named)
        ):
            return People(self._library, catalog)
        moved = copy.copy(self)
        moved._catalog = catalog
        return moved

    @property
    def has_faces(self) -> bool:
        return bool(self._in_photo)

    def faces_in(self, row: int) -> list[Face]:
        return self._in_photo.get(self._catalog.ids[row], []) if row >= 0 else []

    def _face_at(self, photo_id: str, x: float, y: float) -> Face | None:
        around = [f for f in self.faces_in(self._catalog.row_of.get(photo_id, -1)) if f.holds(x, y)]
        return min(around, key=lambda face: face.area, default=None)

    def _pins(self) -> dict[Face, str]:
        """Names from the files' own face regions, then the user's word over those."""
        pins: dict[Face | None, str] = {}
        for photo_id, name, x, y in self._named:
            pins[self._face_at(photo_id, x, y)] = self._key_of(name)
        for note, pin in self._user.face_pins.all().items():
            photo_id, across, down = note.split(":")
            face = self._face_at(photo_id, float(across), float(down))
            if face and pins.get(face, pin.person) != pin.person:
                self._overruled.add((face.photo_id, pins[face]))
            pins[face] = pin.person
        return {face: key for face, key in pins.items() if face}

    def vectors(self, faces: Iterable[Face]) -> Floats:
        return self._library.index.faces.vectors(faces)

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

    @cached_property
    def _by_called(self) -> dict[str, Person]:
        called = {}
        for person in reversed(self.everyone):
            if person.profile.name:
                called[person.profile.name.lower()] = person
            if person.profile.is_me:
                called["me"] = person
        return called

    def called(self, name: str) -> Person | None:
        return self._by_called.get(name.strip().lower())

    def _merged_into(self, key: str) -> str:
        merge = self._user.merges.get(key)
        return merge.person if merge else key

    def keys_of(self, key: str) -> list[str]:
        """That person's key, and then those of the people who were merged into them."""
        key = self._merged_into(key)
        return [
            key,
            *(old for old, merge in self._user.merges.all().items() if merge.person == key),
        ]

    def name_of(self, key: str) -> str | None:
        """What the person who had that key is called now."""
        if profile := self._profiles.get(key := self._merged_into(key)):
            return profile.name or ("me" if profile.is_me else None)
        return key.removeprefix("named:") if key.startswith("named:") else None

    @cached_property
    def _by_face(self) -> dict[Face, Person]:
        return {face: person for person in self.everyone for face in person.faces}

    def owner(self, face: Face) -> Person | None:
        return self._by_face.get(face)

    def rows(self, person: Person) -> Rows:
        return np.sort(self._catalog.rows(person.photo_ids))

    def _pin(self, faces: Iterable[Face], key: str) -> None:
        self._user.face_pins.save({face.key: FacePin(key) for face in faces})

    def _settle(self, person: Person) -> str:
        """Gives a computed group a lasting identity, which holds its present faces."""
        key = uuid.uuid4().hex if person.key.startswith("group:") else person.key
        with self._user.file.changing():
            self._user.profiles.save({key: person.profile})
            self._pin(person.faces, key)
            self._user.name_pins.save(dict.fromkeys(person.names, FacePin(key)))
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
        with self._user.file.changing():
            self._user.profiles.save({person.key: None})
            key = self._settle(
                Person(other.key, profile, other.faces + person.faces, other.names + person.names)
            )
            former = (key for key in self.keys_of(person.key) if not key.startswith("group:"))
            self._user.merges.save({**dict.fromkeys(former, FacePin(key)), key: None})
        return key

    def separate(self, key: str, numbers: Sequence[int], as_new_person: bool) -> str:
        """Takes faces from a person: "not this person", or a split."""
        person = self.person(key)
        key, leaving = self._settle(person), [f for f in person.faces if f.number in numbers]
        self._pin(leaving, uuid.uuid4().hex if as_new_person else NOBODY)
        return key
