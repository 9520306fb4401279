"""Which face of a photo a description means: the one with that hat above, or that coat below."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from photoseeker.events.clock import Mask, Rows
from photoseeker.library.index.faces import Face
from photoseeker.library.people import Person
from photoseeker.library.user.records import Profile
from photoseeker.search import who
from photoseeker.search.context import Context
from photoseeker.search.referents.figures import HEAD, UPPER_BODY, around
from photoseeker.search.scoring.close_ups import crop_vectors
from photoseeker.search.scoring.cut import Logits
from photoseeker.search.sets import Referent
from photoseeker.search.text.noun_phrases import own_description

MOST_COMPARED, LEAST_AREA = 8, 0.04
# From a cosine to log odds; and people mostly describe whoever is in front.
SHARPNESS, SIZE_WEIGHT = 100.0, 1.0


@dataclass(frozen=True)
class ByFace:
    clue: str
    context: Context

    def _faces(self, row: int) -> list[Face]:
        """Largest first."""
        return sorted(self.context.get_people().faces_in(row), key=lambda face: -face.area)

    def _person(self, referent: Referent) -> Person | None:
        people = self.context.get_people()
        at_box = (face for face in people.faces_in(referent.row) if face.box == referent.box)
        return next(map(people.owner, at_box), None)

    def _at(self, row: int, face: Face) -> Referent:
        others = tuple(other.box for other in self._faces(row) if other != face)
        return Referent(row, face.box, others, self.people([Referent(row, face.box)]))

    def people(self, referents: Sequence[Referent]) -> tuple[Profile, ...]:
        return tuple(person.profile for person in map(self._person, referents) if person)

    def _fits(self, row: int, faces: Sequence[Face]) -> Logits:
        if len(faces) < 2:
            return np.zeros(len(faces))
        views = tuple(around(face.box, reach) for face in faces for reach in (HEAD, UPPER_BODY))
        wanted = self.context.get_scorer().text_vector(own_description(self.clue))
        cosines = (crop_vectors(self.context, row, views) @ wanted).reshape(len(faces), -1)
        odds = SHARPNESS * cosines.mean(axis=1) + SIZE_WEIGHT * np.log([f.area for f in faces])
        return np.asarray(odds - odds.max())

    def in_photo(self, row: int) -> Iterator[tuple[float, Referent]]:
        """Each with its log odds against the best."""
        faces = self._faces(row)[:MOST_COMPARED]
        faces = [face for face in faces if face.area >= LEAST_AREA * faces[0].area]
        for face, fit in zip(faces, self._fits(row, faces), strict=True):
            yield float(fit), self._at(row, face)

    def all_in(self, row: int) -> list[Referent]:
        return [self._at(row, face) for face in self._faces(row)]

    def referent(self, row: int, region: tuple[float, ...]) -> Referent | None:
        if region:
            chosen = who.faces_at(row, region, self.context)
            return self._at(row, chosen[0]) if chosen else Referent(row, region)
        return max(self.in_photo(row), key=lambda found: found[0], default=(0, None))[1]

    def are_one(self, a: Referent, b: Referent) -> bool:
        return self._person(a) is self._person(b)

    def is_in(self, referent: Referent, rows: Rows) -> Mask:
        person = self._person(referent)
        return np.isin(rows, self.context.get_people().rows(person) if person else [])
