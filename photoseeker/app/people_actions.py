"""The window's requests about people and named things."""

import io
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict

from PIL import Image

from photoseeker.agent.knowledge import library_sets
from photoseeker.app import browsing
from photoseeker.app.engine import Engine
from photoseeker.app.views import FaceEntry, PersonEntry, Shown
from photoseeker.errors import PhotoSeekerError
from photoseeker.library.people import Face, People, Profile, forget_faces
from photoseeker.photos.regions import crop
from photoseeker.wording import quoted

PORTRAIT_SIDE, PORTRAIT_MARGIN, STRANGERS_SHOWN = 96, 0.25, 300


class PeopleActions:
    def __init__(self, engine: Engine, rescan: Callable[[], None]) -> None:
        self._engine, self._rescan = engine, rescan
        self._user = engine.library.user

    @property
    def _people(self) -> People:
        return self._engine.context().get_people()

    def _portrait(self, face: Face) -> bytes:
        margin_x, margin_y = ((face.box[n + 2] - face.box[n]) * PORTRAIT_MARGIN for n in (0, 1))
        margins = (-margin_x, -margin_y, margin_x, margin_y)
        box = tuple(min(1.0, max(0.0, a + b)) for a, b in zip(face.box, margins, strict=True))
        encoded, path = io.BytesIO(), self._engine.library.thumbnails.path(face.photo_id)
        with suppress(OSError), Image.open(path) as thumbnail:
            crop(thumbnail, box).resize((PORTRAIT_SIDE, PORTRAIT_SIDE)).save(encoded, "JPEG")
        return encoded.getvalue()

    def choices(self) -> dict[str, bool]:
        return {name: bool(self._user.setting(name)) for name in ("text", "faces")}

    def choose(self, name: str, is_on: bool) -> None:
        if bool(self._user.setting(name)) != is_on:
            self._user.set_setting(name, is_on)
            self._rescan()

    def people(self) -> list[PersonEntry]:
        everyone = self._people.everyone
        shown = everyone[: sum(bool(p.profile.name) for p in everyone) + STRANGERS_SHOWN]
        entries = []
        for person in sorted(shown, key=lambda person: person.profile.is_hidden):
            cover = self._portrait(max(person.faces, key=lambda face: face.area))
            entries.append(
                PersonEntry(person.key, len(person.faces), cover, **asdict(person.profile))
            )
        return entries

    def faces(self, key: str, most: int) -> list[FaceEntry]:
        faces = self._people.person(key).faces[:most]
        return [FaceEntry(face.number, self._portrait(face)) for face in faces]

    def person_photos(self, key: str) -> Shown:
        rows = self._people.rows(self._people.person(key))
        return browsing.shown(self._engine.context().catalog, rows)

    def describe_person(self, key: str, name: str, birthday: str, is_me: bool, hide: bool) -> str:
        return self._people.describe(key, Profile(name, birthday.strip(), is_me, hide))

    def merge_people(self, key: str, into: str) -> str:
        return self._people.merge(key, into)

    def separate_faces(self, key: str, numbers: Sequence[int], as_new_person: bool) -> str:
        return self._people.separate(key, numbers, as_new_person)

    def forget_faces(self) -> None:
        self._rescan()  # Ends a pass that is under way.
        forget_faces(self._engine.library)

    def things(self) -> list[str]:
        return list(self._user.notes("thing"))

    def name_thing(self, name: str, photo_id: str, region: Sequence[float], is_place: bool) -> None:
        if not (name := " ".join(name.replace("’", "'").split())):
            raise PhotoSeekerError("Type a name for it.")
        if name.lower() in map(str.lower, library_sets(self._engine.context())):
            raise PhotoSeekerError(f"Something is already called {quoted(name)}.")
        thing = {"photo_id": photo_id, "region": list(region), "is_place": is_place}
        self._user.save_notes("thing", {name: thing})

    def delete_thing(self, name: str) -> None:
        self._user.save_notes("thing", {name: None})
