"""From a clue to the rival people or things that it could mean."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from photoseeker.events.clock import NO_EVENT, Rows
from photoseeker.search.context import Context
from photoseeker.search.referents.by_face import ByFace
from photoseeker.search.referents.by_region import ByRegion
from photoseeker.search.scoring import clues
from photoseeker.search.scoring.cut import Logits
from photoseeker.search.scoring.standing import leading
from photoseeker.search.sets import PhotoSet, Referent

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
    if clues.presence_of_clue(second, context) < 0.5:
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
    for odds, own in sorted(found or _by_one_clue(finder, rows, strength), key=lambda f: -f[0]):
        if len(kept) < clues.RIVALS and not any(finder.are_one(own, other) for _, other in kept):
            kept.append((odds, own))
    if not kept:
        return
    context, all_odds = finder.context, np.array([odds for odds, _ in kept])
    shown = np.array([referent.row for _, referent in kept])
    chances = clues.checked_chances(finder.clue, shown, all_odds, context)
    presence = clues.presence_of_clue(strength, context)
    level = [referent for odds, referent in kept if also and odds >= kept[0][0] - LEVEL_ODDS]
    for (_, referent), chance in zip(kept, chances, strict=True):
        if isinstance(finder, ByFace) and referent in level:
            referent = replace(referent, people=finder.people(level))
        photos = PhotoSet(np.array([referent.row]), np.array([presence]), evidence=presence)
        yield clues.Candidate(replace(photos, referent=referent), float(chance))
