"""Whether new content is an edit of a photo that was there, and so takes that photo's place."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import filterfalse, product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from photoseeker.events.clock import DAY, to_seconds
from photoseeker.indexing.thumbnails import WORKING_SIDE, as_thumbnail
from photoseeker.library.index.file_groups import groups_around
from photoseeker.library.index.files import FileKey
from photoseeker.library.index.store import Index
from photoseeker.library.index.tombstones import Former, time_digest
from photoseeker.library.thumbnails import Thumbnails
from photoseeker.library.user.records import Hiding
from photoseeker.library.user.store import UserData
from photoseeker.photos import pixels
from photoseeker.photos.facts import Facts
from photoseeker.photos.formats import UnreadablePhoto
from photoseeker.photos.identity import signature, unchanging
from photoseeker.photos.metadata import read_facts
from photoseeker.photos.quality import fingerprint
from photoseeker.photos.sidecars import Surroundings

MINIATURE_SIDE, EDGE_SIDE = 32, 16
# Of a fingerprint's 64. Unrelated pictures differ in about half.
SAME_BITS, NEAR_BITS = 2, 10
# Out of 255, in any pixel; and the correlation of edges. See docs/benchmarks.md.
SAME_PIXELS, NEAR_EDGES = 12, 0.7
CROPS = [(0.0, 1.0)] + [
    ((1 - size) * start, size + (1 - size) * start)
    for size, start in product((0.9, 0.8, 0.7), (0, 0.25, 0.5, 0.75, 1))
]
# A shot, its RAW and an export share a time. More than that is a stamp given to a batch of scans.
MOST_AT_ONE_TIME = 3
BATCH = 500


def miniature(thumbnail: Image.Image) -> bytes:
    return thumbnail.resize((MINIATURE_SIDE, MINIATURE_SIDE), Image.Resampling.BOX).tobytes()


def stored_miniature(thumbnail: Path) -> bytes | None:
    with suppress(OSError, ValueError), Image.open(thumbnail) as picture:
        return miniature(picture.convert("RGB"))
    return None


def _edges(grey: Image.Image, box: tuple[float, ...] = (0, 0, 1, 1)) -> NDArray[np.float32]:
    """With whole rows and columns taken out, since every landscape has a horizon."""
    left, top, right, bottom = (min(1.0, side) * MINIATURE_SIDE for side in box)
    small = grey.resize((EDGE_SIDE,) * 2, Image.Resampling.BILINEAR, (left, top, right, bottom))
    steps = [np.diff(np.asarray(small), axis=axis) for axis in (0, 1)]
    edges = np.concatenate(
        [(s - s.mean(axis=1 - n, keepdims=True)).ravel() for n, s in enumerate(steps)]
    )
    edges = np.sign(edges) * np.sqrt(np.abs(edges) * (np.abs(edges) > 0.01))
    return np.asarray(edges / (np.linalg.norm(edges) + 1e-6))


def is_same_picture(old: bytes, new: bytes) -> bool:
    a, b = (np.frombuffer(values, np.uint8).astype(int) for values in (old, new))
    return bool(np.abs(a - b).max() <= SAME_PIXELS)


def is_near_picture(old: bytes, new: bytes) -> bool:
    """Allows for colour, exposure, a turn or a flip, and a crop that keeps most of it."""
    before, after = (
        Image.frombytes("RGB", (MINIATURE_SIDE,) * 2, values).convert("F") for values in (old, new)
    )
    views = [_edges(before, (x[0], y[0], x[1], y[1])) for x, y in product(CROPS, CROPS)]
    views += [_edges(before.transpose(turn)) for turn in Image.Transpose]
    return is_same_picture(old, new) or bool((views @ _edges(after)).max() >= NEAR_EDGES)


def _looks_like(former: Former, new: Image.Image, thumbnails: Thumbnails, exactly: bool) -> bool:
    """By its thumbnail, or once that has been erased by its fingerprint, which no crop keeps."""
    if old := stored_miniature(thumbnails.path(former.photo_id)):
        return (is_same_picture if exactly else is_near_picture)(old, miniature(new))
    if not former.fingerprint:
        return False
    grey = new.convert("L")
    views = [grey] if exactly else [grey, *map(grey.transpose, Image.Transpose)]
    bits = min(((former.fingerprint ^ fingerprint(view)) % 2**64).bit_count() for view in views)
    return bits <= (SAME_BITS if exactly else NEAR_BITS)


def _is_same_shot(former: Former, facts: Facts) -> bool | None:
    """None unless both tell when they were taken."""
    taken = to_seconds(facts.taken)
    if not (former.time_digest and (digested := time_digest(taken, facts.time_source))):
        return None
    same_camera = former.camera == facts.camera or not (former.camera and facts.camera)
    if former.time_digest != digested or not same_camera:
        return False
    # Midnight is what a scan is stamped with, and where a clock that was reset begins.
    return True if facts.hour_is_known and taken % DAY else None


@dataclass(frozen=True)
class Evidence:
    """That a file is an edit of `former`: a near picture, or else the same capture time."""

    former: Former
    is_near: bool


def _weigh(
    path: Path, volume: str, facts: Facts, formers: Sequence[Former], thumbnails: Thumbnails
) -> Iterator[Evidence]:
    new = None
    for former in (former for former in formers if former.photo_id != facts.photo_id):
        is_same_shot, is_near = _is_same_shot(former, facts), False
        # Another volume shares its paths by chance, so there one sign alone is not enough.
        needs_both = former.volume not in ("", volume)
        if needs_both and not is_same_shot:
            continue
        with suppress(UnreadablePhoto):
            new = new or Image.open(as_thumbnail(pixels.load(path, WORKING_SIDE)))
            # With another time it is an edit only if nothing but the time was changed.
            is_near = _looks_like(former, new, thumbnails, exactly=is_same_shot is False)
        if is_near or (is_same_shot and not needs_both):
            yield Evidence(former, is_near)


def read_file(
    path: Path,
    volume: str,
    around: Surroundings,
    formers: Sequence[Former],
    thumbnails: Thumbnails,
) -> tuple[Facts, list[Evidence], str]:
    """A decoder's task: the facts, the photos that it may be an edit of, and its size and date."""
    with unchanging(path):
        facts = read_facts(path, around)
        evidence = list(_weigh(path, volume, facts, formers, thumbnails))
        return facts, evidence, signature(path.stat())


class EditTracker:
    """Deciding, from the evidence and the rest of the library, which edits take a photo's place."""

    def __init__(self, index: Index, user: UserData) -> None:
        self._index, self._user = index, user
        self._doubtful: dict[str, str] = {}

    def _is_elsewhere(self, photo_id: str, path: str) -> bool:
        return any(file.path != path for file in self._index.files.of_photo(photo_id))

    def edits(self, path: str, facts: Facts, evidence: Iterable[Evidence]) -> dict[str, str]:
        """The new id for each old one. Call it before the file is saved in the index."""
        index = self._index
        photo_id = facts.photo_id
        found = {}
        for sign in evidence:
            old = sign.former.photo_id
            if (heir := self._user.successors().get(old)) and self._is_elsewhere(heir, path):
                continue  # Another copy was edited first.
            if self._is_elsewhere(photo_id, path) or index.tombstones.was_elsewhere(photo_id, path):
                self._doubtful |= {old: photo_id} if sign.is_near else {}
            elif sign.is_near or index.files.photos_at(to_seconds(facts.taken)) <= MOST_AT_ONE_TIME:
                found[old] = photo_id
        return found

    def leave_to_twins(self, deleted: Sequence[FileKey]) -> Iterator[None]:
        """What was done to a shot stays with its other files. Call it before those are removed."""
        paths = {file.path for file in deleted}

        def stays(photo_id: str) -> bool:
            return any(file.path not in paths for file in self._index.files.of_photo(photo_id))

        ids = sorted({file.photo_id or "" for file in deleted} - {"", *self._user.successors()})
        for start in range(0, len(ids), BATCH):
            shots, heirs = defaultdict(list), dict[str, str]()
            twins = groups_around(self._index.db, ids[start : start + BATCH], ())[0].twins
            for twin, shown in twins.items():
                shots[shown].append(twin)
            for shown, others in shots.items():
                if heir := next(filter(stays, [shown, *others]), None):
                    heirs |= dict.fromkeys(filterfalse(stays, [shown, *others]), heir)
            if heirs:
                notes = self._user.hidings.all()
                hidden = (old for old in heirs.keys() & notes.keys() if notes[old].is_hidden)
                self._user.hidings.save({heirs[old]: Hiding(True) for old in hidden})
                self._user.record_edits(heirs)
            yield

    def settle(self) -> None:
        """A known photo moved over a like one replaces it only if that one did not just move on."""
        doubtful, self._doubtful = self._doubtful, {}
        if edits := {
            old: new for old, new in doubtful.items() if not self._index.files.of_photo(old)
        }:
            self._user.record_edits(edits)
