"""People and named things, as the window shows them."""

import io
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict

from PIL import Image, ImageOps

from photoseeker.agent.knowledge import library_sets
from photoseeker.app.engine import Engine
from photoseeker.app.showing import by_day
from photoseeker.app.views import FaceEntry, PersonEntry, Shown
from photoseeker.cooperation import aside
from photoseeker.errors import PhotoSeekerError
from photoseeker.library.index.faces import Face
from photoseeker.library.people import People
from photoseeker.library.user.records import Profile, Thing
from photoseeker.photos.regions import crop
from photoseeker.wording import quoted

PORTRAIT_SIDE, PORTRAIT_MARGIN, STRANGERS_SHOWN = 96, 0.25, 300


class Roster:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._things = engine, engine.library.user.things

    @property
    def people(self) -> People:
        return self._engine.context().get_people()

    def _portrait(self, face: Face) -> bytes:
        margin_x, margin_y = ((face.box[n + 2] - face.box[n]) * PORTRAIT_MARGIN for n in (0, 1))
        margins = (-margin_x, -margin_y, margin_x, margin_y)
        box = tuple(min(1.0, max(0.0, a + b)) for a, b in zip(face.box, margins, strict=True))
        encoded, path = io.BytesIO(), self._engine.library.thumbnails.path(face.photo_id)
        with aside(), suppress(OSError), Image.open(path) as thumbnail:
            crop(thumbnail, box).resize((PORTRAIT_SIDE, PORTRAIT_SIDE)).save(encoded, "JPEG")
        return encoded.getvalue()

    def _cover(self, photo_id: str) -> bytes:
        """For someone whom only the files name."""
        encoded, path = io.BytesIO(), self._engine.library.thumbnails.path(photo_id)
        with aside(), suppress(OSError), Image.open(path) as thumbnail:
            ImageOps.fit(thumbnail, (PORTRAIT_SIDE, PORTRAIT_SIDE)).save(encoded, "JPEG")
        return encoded.getvalue()

    def entries(self) -> list[PersonEntry]:
        everyone, entries = self.people.everyone, []
        listed = everyone[: sum(bool(p.profile.name) for p in everyone) + STRANGERS_SHOWN]
        for person in sorted(listed, key=lambda person: person.profile.is_hidden):
            face = max(person.faces, key=lambda face: face.area, default=None)
            cover = self._portrait(face) if face else self._cover(person.photo_ids[0])
            entries.append(
                PersonEntry(
                    person.key,
                    len(person.photo_ids),
                    cover,
                    **asdict(person.profile),
                    faces=len(person.faces),
                )
            )
        return entries

    def faces(self, key: str, most: int) -> list[FaceEntry]:
        faces = self.people.person(key).faces[:most]
        return [FaceEntry(face.number, self._portrait(face)) for face in faces]

    def photos(self, key: str) -> Shown:
        context = self._engine.context()
        people = context.get_people()
        return by_day(self._engine, context.catalog, people.rows(people.person(key)))

    def describe(self, key: str, name: str, birthday: str, is_me: bool, is_hidden: bool) -> str:
        return self.people.describe(key, Profile(name, birthday.strip(), is_me, is_hidden))

    def name_thing(self, name: str, photo_id: str, region: Sequence[float], is_place: bool) -> None:
        if not (name := " ".join(name.replace("’", "'").encode(errors="replace").decode().split())):
            raise PhotoSeekerError("Type a name for it.")
        if name.lower() in map(str.lower, library_sets(self._engine.context())):
            raise PhotoSeekerError(f"Something is already called {quoted(name)}.")
        self._things.save({name: Thing(photo_id, tuple(region), is_place)})

    def delete_thing(self, name: str) -> None:
        areas = self._engine.library.user.areas
        if name in self._things.all():
            self._things.save({name: None})
        else:
            areas.save({key: None for key, area in areas.all().items() if area.name == name})
