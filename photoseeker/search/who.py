"""The steps' use of faces: photos of named people, and of whoever is in another photo."""

from collections.abc import Sequence

import numpy as np

from photoseeker.cooperation import aside
from photoseeker.events.clock import Mask
from photoseeker.library.people import People, Person
from photoseeker.models.faces import face_finder
from photoseeker.photos import pixels
from photoseeker.search.context import Context
from photoseeker.search.plan import InvalidStep
from photoseeker.search.sets import PhotoSet
from photoseeker.wording import listed

# A face this much smaller than the photo's main one is a passer-by.
BYSTANDER_AREA = 0.15
FACES_COMPARED = 30


def with_people(names: Sequence[str], nobody_else: bool, context: Context) -> Mask:
    people, wanted = context.get_people(), np.ones(len(context.catalog), bool)
    named_faces = set()
    for name in names:
        if not (person := people.called(name)):
            raise InvalidStep(f"Nobody is called {name!r}; name them under People first.")
        named_faces |= set(person.faces)
        wanted &= PhotoSet.certain(people.rows(person)).mask(len(wanted))
    for row in np.flatnonzero(wanted).tolist() if nobody_else else ():
        present = people.faces_in(row)
        least = BYSTANDER_AREA * max(face.area for face in present)
        wanted[row] = all(face in named_faces or face.area < least for face in present)
    return wanted


def _is_in(box: tuple[float, ...], region: tuple[float, ...]) -> bool:
    x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    return not region or (region[0] <= x <= region[2] and region[1] <= y <= region[3])


def _stranger(source: PhotoSet, people: People, context: Context) -> Person | None:
    """Who is in an attached photo that the library does not have."""
    assert source.outside
    if not (model := context.library.index.state.face_model):
        return None
    with aside():
        picture = pixels.load(source.outside.path, face_finder.FINDING_SIDE)
        found = face_finder.find_faces(picture, model)
    found = [face for face in found if _is_in(face[0], source.outside.region)]
    if not found:
        return None
    _, vector = max(found, key=lambda face: face[0][2] - face[0][0])
    fits = [(people.vectors(p.faces[:FACES_COMPARED]) @ vector).mean() for p in people.everyone]
    limits = face_finder.FACE_MODELS[model]
    is_known = max(fits) >= limits.same_person - limits.allowance
    return people.everyone[int(np.argmax(fits))] if is_known else None


def _present(source: PhotoSet, region: tuple[float, ...], context: Context) -> list[Person]:
    """Largest face first, in the source's best photo that has one."""
    people = context.get_people()
    region = source.outside.region if source.outside else region
    if source.outside and not len(source) and people.everyone:
        return list(filter(None, [_stranger(source, people, context)]))
    for row in source.ranked().tolist():
        if present := [face for face in people.faces_in(row) if _is_in(face.box, region)]:
            return list(filter(None, map(people.owner, sorted(present, key=lambda f: -f.area))))
    return []


def same_person(source: PhotoSet, region: tuple[float, ...], context: Context) -> PhotoSet:
    present = _present(source, region, context)
    return PhotoSet.certain(context.get_people().rows(present[0])) if present else PhotoSet()


def who(source: PhotoSet, region: tuple[float, ...], context: Context) -> str:
    names = [p.profile.name for p in _present(source, region, context) if p.profile.name]
    return f"{listed(names)}." if names else "Nobody that you have named under People."
