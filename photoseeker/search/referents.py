"""Who or what a clue picks out in a photo, by face or by region, and the rival candidates."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from photoseeker.events.clock import NO_EVENT, Mask, Rows
from photoseeker.library.index.faces import Face
from photoseeker.library.people import Person
from photoseeker.library.user.records import Profile
from photoseeker.photos.regions import HEAD, UPPER_BODY, around
from photoseeker.search.context import Context
from photoseeker.search.matching import clues
from photoseeker.search.matching.close_ups import crop_vectors
from photoseeker.search.matching.cut import Logits
from photoseeker.search.people import faces_at
from photoseeker.search.scoring.normalisation import leading
from photoseeker.search.sets import PhotoSet, Referent
from photoseeker.search.text.english import own_description, thing_named

MOST_COMPARED, LEAST_AREA = 8, 0.04
# From a cosine to log odds; and people mostly describe whoever is in front.
SHARPNESS, SIZE_WEIGHT = 100.0, 1.0


@dataclass(frozen=True)
class ByRegion:
    """Which part of a photo holds the thing that a description names."""

    clue: str
    context: Context

    def referent(self, row: int, region: tuple[float, ...] = ()) -> Referent:
        boxes = self.context.get_scorer().boxes([thing_named(self.clue)], row)
        box = region or next(iter(boxes), ())
        return Referent(row, box, tuple(other for other in boxes if other != box))

    def in_photo(self, row: int) -> Iterator[tuple[float, Referent]]:
        yield 0.0, self.referent(row)

    def all_in(self, row: int) -> list[Referent]:
        return [self.referent(row)]

    def is_in(self, referent: Referent, rows: Rows) -> Mask:
        scorer = self.context.get_scorer()
        cosines = scorer.photo_vectors(rows) @ scorer.photo_vectors(np.array([referent.row]))[0]
        return np.asarray(cosines >= scorer.calibration.least_same)

    def are_one(self, a: Referent, b: Referent) -> bool:
        scorer = self.context.get_scorer()
        first, second = scorer.photo_vectors(np.array([a.row, b.row]))
        return bool(first @ second >= scorer.calibration.surely_same)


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
            chosen = faces_at(row, region, self.context)
            return self._at(row, chosen[0]) if chosen else Referent(row, region)
        return max(self.in_photo(row), key=lambda found: found[0], default=(0, None))[1]

    def are_one(self, a: Referent, b: Referent) -> bool:
        return self._person(a) is self._person(b)

    def is_in(self, referent: Referent, rows: Rows) -> Mask:
        person = self._person(referent)
        return np.isin(rows, self.context.get_people().rows(person) if person else [])


Finder = ByFace | ByRegion
PHOTOS_TRIED, PHOTOS_TRIED_FOR_TWO = 12, 60
# In strength. A photo this far behind the best is not worth a closer look.
HOPELESS = 1.2
# Whoever is in another photo of the stop was there too.
SAME_STOP_COST = 0.4
LEVEL_ODDS, NO_FACE_ODDS = 1.0, -2.5


def finder(of: str, clue: str, context: Context) -> Finder:
    has_faces = of == "person" and context.get_people().has_faces
    return ByFace(clue, context) if has_faces else ByRegion(clue, context)


def _over_stops(rows: Rows, strength: Logits, context: Context) -> Logits:
    stops = context.catalog.stop[rows]
    known, members = np.unique(stops, return_inverse=True)
    best = np.full(len(known), -np.inf)
    np.maximum.at(best, members, np.where(stops == NO_EVENT, -np.inf, strength))
    return np.asarray(np.maximum(strength, best[members] - SAME_STOP_COST))


def _by_one_clue(finder: Finder, rows: Rows, strength: Logits) -> Iterator[tuple[float, Referent]]:
    """If no face is seen where the clue is, the figure itself is all that there is to follow."""
    tried = leading(strength, PHOTOS_TRIED)
    tried = tried[strength[tried] >= strength.max() - HOPELESS]
    for position in tried:
        found = list(finder.in_photo(int(rows[position])))
        if not found and position == tried[0]:
            found = [(NO_FACE_ODDS, ByRegion(finder.clue, finder.context).referent(rows[position]))]
        for fit, referent in found:
            yield clues.SHARPNESS * strength[position] + fit, referent


def _by_two_clues(
    finder: Finder, rows: Rows, strength: Logits, also: str
) -> Iterator[tuple[float, Referent]]:
    context = finder.context
    everywhere = context.searchable({}, None)
    second = clues.strength_with_labels(also, "", everywhere, context)
    if clues.presence_of_clue(also, second, context) < 0.5:
        return
    if isinstance(finder, ByFace):
        strength = _over_stops(rows, strength, context)
        second = _over_stops(everywhere, second, context)
    ends = leading(second, PHOTOS_TRIED_FOR_TWO)
    ends = ends[second[ends] >= second.max() - HOPELESS]
    for position in leading(strength, PHOTOS_TRIED_FOR_TWO):
        if strength[position] < strength.max() - HOPELESS:
            return
        for referent in finder.all_in(int(rows[position])):
            if (shows := finder.is_in(referent, everywhere[ends])).any():
                yield clues.SHARPNESS * (strength[position] + second[ends][shows].max()), referent


def candidates(
    finder: Finder, rows: Rows, strength: Logits, also: str
) -> Iterator[clues.Candidate]:
    """Each is another person or thing, in the photo where it fits best."""
    found = _by_two_clues(finder, rows, strength, also) if also else None
    kept: list[tuple[float, Referent]] = []
    for odds, candidate in sorted(
        found or _by_one_clue(finder, rows, strength), key=lambda f: -f[0]
    ):
        if len(kept) < clues.RIVALS and not any(
            finder.are_one(candidate, other) for _, other in kept
        ):
            kept.append((odds, candidate))
    if not kept:
        return
    context = finder.context
    all_odds = np.array([odds for odds, _ in kept])
    shown = np.array([referent.row for _, referent in kept])
    presence = clues.presence_of_clue(finder.clue, strength, context)
    chances, presence = clues.checked(finder.clue, shown, all_odds, presence, context)
    level = [referent for odds, referent in kept if also and odds >= kept[0][0] - LEVEL_ODDS]
    for (_, referent), chance in zip(kept, chances, strict=True):
        if isinstance(finder, ByFace) and referent in level:
            referent = replace(referent, people=finder.people(level))
        photos = PhotoSet(np.array([referent.row]), np.array([presence]), evidence=presence)
        yield clues.Candidate(replace(photos, referent=referent), float(chance))
