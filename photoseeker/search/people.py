"""The steps' use of faces: photos of named people, and of whoever is in another photo."""

from collections.abc import Sequence

import numpy as np

from photoseeker.cooperation import unlocked
from photoseeker.events.clock import Mask
from photoseeker.library.index.faces import Face
from photoseeker.library.people import People, Person
from photoseeker.models.faces import FACE_MODELS, FINDING_SIDE, find_faces
from photoseeker.photos import pixels
from photoseeker.search.context import Context
from photoseeker.search.plan import InvalidStep
from photoseeker.search.sets import PhotoSet

# A face this much smaller than the photo's main one is a passer-by.
BYSTANDER_AREA = 0.15
FACES_COMPARED = 30


def with_people(names: Sequence[str], nobody_else: bool, context: Context) -> Mask:
    people = context.get_people()
    wanted = np.ones(len(context.catalog), bool)
    named_faces = set()
    others = list(people.everyone)
    for name in names:
        if not (person := people.called(name)):
            raise InvalidStep(f"Nobody is called {name!r}; name them under People first.")
        named_faces |= set(person.faces)
        others = [other for other in others if other is not person]
        wanted &= PhotoSet.certain(people.rows(person)).mask(len(wanted))
    if nobody_else:
        wanted[context.catalog.rows(key for other in others for key in other.named_in)] = False
        for row in np.flatnonzero(wanted).tolist():
            faces = people.faces_in(row)
            least = BYSTANDER_AREA * max((face.area for face in faces), default=0)
            strangers = [face for face in faces if face not in named_faces and face.area >= least]
            # Someone whom only the file names is one of the faces that have no name.
            wanted[row] = len(strangers) <= max(
                0, len(names) - len(named_faces.intersection(faces))
            )
    return wanted


def _is_in(box: tuple[float, ...], region: tuple[float, ...]) -> bool:
    x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    return not region or (region[0] <= x <= region[2] and region[1] <= y <= region[3])


def _stranger(source: PhotoSet, people: People, context: Context) -> Person | None:
    """Who is in an attached photo that the library does not have."""
    assert source.outside
    if not (model := context.library.index.state.face_model):
        return None
    with unlocked():
        picture = pixels.load(source.outside.path, FINDING_SIDE)
        found = find_faces(picture, model)
    found = [face for face in found if _is_in(face[0], source.outside.region)]
    if not found:
        return None
    _, vector = max(found, key=lambda face: face[0][2] - face[0][0])
    known = [person for person in people.everyone if person.faces]
    fits = [(people.vectors(p.faces[:FACES_COMPARED]) @ vector).mean() for p in known]
    limits = FACE_MODELS[model]
    is_known = max(fits, default=-1) >= limits.same_person - limits.allowance
    return known[int(np.argmax(fits))] if is_known else None


def faces_at(row: int, region: tuple[float, ...], context: Context) -> list[Face]:
    """The one with just that box, or else those in the region, largest first."""
    faces = sorted(context.get_people().faces_in(row), key=lambda face: -face.area)
    return [f for f in faces if f.box == region] or [f for f in faces if _is_in(f.box, region)]


def present(source: PhotoSet, region: tuple[float, ...], context: Context) -> list[Person]:
    """Those in the source's best photo with a face: who is most often in it, then the largest."""
    people = context.get_people()
    region = source.outside.region if source.outside else region
    if source.outside and not len(source) and people.has_faces:
        return list(filter(None, [_stranger(source, people, context)]))
    for row in source.ranked().tolist():
        if found := list(filter(None, map(people.owner, faces_at(row, region, context)))):
            ids = set(context.catalog.ids_of(source.rows))
            return sorted(found, key=lambda person: -len({f.photo_id for f in person.faces} & ids))
        key = context.catalog.ids[row]
        if not region and (
            named := [person for person in people.everyone if key in person.named_in]
        ):
            return named
    return []
