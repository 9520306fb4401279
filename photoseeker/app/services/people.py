"""People and named things, as the window shows them."""

import io
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace

from PIL import Image, ImageOps

from photoseeker.app.engine import Engine
from photoseeker.app.services.grid import by_day
from photoseeker.app.views import FaceEntry, PersonEntry, Shown
from photoseeker.cooperation import unlocked
from photoseeker.errors import PhotoSeekerError
from photoseeker.library.index.faces import Face
from photoseeker.library.people import People
from photoseeker.library.places.name_keys import bare_key
from photoseeker.library.user.records import Profile, Thing
from photoseeker.library.user.store import new_id
from photoseeker.photos.regions import crop
from photoseeker.text import well_formed
from photoseeker.wording import quoted

PORTRAIT_SIDE, PORTRAIT_MARGIN, STRANGERS_SHOWN = 96, 0.25, 300


class PeopleService:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._things = engine.library.user.things
        self._areas = engine.library.user.areas

    @property
    def people(self) -> People:
        return self._engine.context().get_people()

    def _portrait(self, face: Face) -> bytes:
        margin_x, margin_y = ((face.box[n + 2] - face.box[n]) * PORTRAIT_MARGIN for n in (0, 1))
        margins = (-margin_x, -margin_y, margin_x, margin_y)
        box = tuple(min(1.0, max(0.0, a + b)) for a, b in zip(face.box, margins, strict=True))
        encoded, path = io.BytesIO(), self._engine.library.thumbnails.path(face.photo_id)
        with unlocked(), suppress(OSError), Image.open(path) as thumbnail:
            crop(thumbnail, box).resize((PORTRAIT_SIDE, PORTRAIT_SIDE)).save(encoded, "JPEG")
        return encoded.getvalue()

    def _cover(self, photo_id: str) -> bytes:
        """For someone whom only the files name."""
        encoded, path = io.BytesIO(), self._engine.library.thumbnails.path(photo_id)
        with unlocked(), suppress(OSError), Image.open(path) as thumbnail:
            ImageOps.fit(thumbnail, (PORTRAIT_SIDE, PORTRAIT_SIDE)).save(encoded, "JPEG")
        return encoded.getvalue()

    def entries(self) -> list[PersonEntry]:
        everyone, entries = self.people.everyone, []
        listed = everyone[: sum(bool(p.profile.name) for p in everyone) + STRANGERS_SHOWN]
        catalog = self._engine.catalog()
        for person in sorted(listed, key=lambda person: person.profile.is_hidden):
            fit = (key for key in person.photo_ids if not catalog.is_archived[catalog.row_of[key]])
            faces = (f for f in person.faces if not catalog.is_archived[catalog.row_of[f.photo_id]])
            face = max(faces, key=lambda face: face.area, default=None)
            cover = self._portrait(face) if face else next(map(self._cover, fit), b"")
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

    def _free_name(self, name: str, key: str = "") -> str:
        """An album may have it too, and a question then offers both."""
        if not (name := " ".join(well_formed(name.replace("’", "'")).split())):
            raise PhotoSeekerError("Type a name for it.")
        names = {other_key: thing.name for other_key, thing in self._things.all().items()}
        names |= {other_key: area.name for other_key, area in self._areas.all().items()}
        if name.lower() in (
            other.lower() for other_key, other in names.items() if other_key != key
        ):
            raise PhotoSeekerError(f"Something is already called {quoted(name)}.")
        return name

    def name_thing(self, name: str, photo_id: str, region: Sequence[float], is_place: bool) -> None:
        self._things.save(
            {new_id(): Thing(photo_id, tuple(region), is_place, self._free_name(name))}
        )

    def rename_thing(self, key: str, name: str) -> None:
        """Or a drawn place."""
        name = self._free_name(name, key)
        if thing := self._things.get(key):
            self._things.save({key: replace(thing, name=name)})
        elif not bare_key(name):
            raise PhotoSeekerError("That name needs a word of its own.")
        elif area := self._areas.get(key):
            self._areas.save({key: replace(area, name=name)})

    def delete_thing(self, key: str) -> None:
        (self._things if key in self._things.all() else self._areas).save({key: None})
