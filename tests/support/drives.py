"""A disk and two cards, and all that can be done to their files. The state machine knows each."""

import os
import tempfile
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path

from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    rule,
)

from photoseeker.indexing.volumes import Volumes
from photoseeker.photos.identity import photo_id
from tests.support.owner import Owner
from tests.support.pictures import retouched, save, unrelated

DISK, CARDS, LETTERS = "disk", ("card 1", "card 2"), ("E", "F")
# Few, so that they are often used again. No step touches a folder's first photo: emptying a
# folder means something else, and has tests of its own.
FOLDERS, NAMES = ("", "sub"), ("IMG_1.jpg", "IMG_2.jpg", "IMG_3.jpg")
any_one = st.integers(0, 1000)
DONE = Counter()


@dataclass(frozen=True)
class Version:
    """`photo` stays the same through edits. Every third one has no date."""

    photo: int
    edits: int = 0

    @property
    def taken(self):
        return str(datetime(2020, 1, 1, 12) + timedelta(self.photo)) if self.photo % 3 else None


def picture(version):
    image = unrelated(version.photo)
    return retouched(image).rotate(180 * version.edits) if version.edits else image


class CardReader(Volumes):
    def __init__(self, machine):
        self._at = {str(machine.top / letter): card for letter, card in machine.plugged.items()}

    def mount_of(self, folder):
        return next((point for point in self._at if Path(folder).is_relative_to(point)), os.sep)

    def at(self, folder, device_number):
        return self._at.get(self.mount_of(folder), DISK).replace(" ", "")

    def is_mounted_at(self, volume, point):
        return self.at(point, 0) == volume and self.mount_of(point) == point

    def points_of(self, volume):
        return [point for point in self._at if self.is_mounted_at(volume, point)]


class Drives(RuleBasedStateMachine):
    """The model is `files`, what each drive holds, and `certain` and `possible`, what the library
    must and may remember of each drive. They differ after changes that no whole scan has seen."""

    def __init__(self):
        super().__init__()
        self.top = Path(tempfile.mkdtemp())
        self.owner = Owner(self.top / "library")
        self.numbers, self.clock = count(1), count(10**9, 7)
        self.files, self.versions, self.plugged, self.card_of = {}, {}, {}, {}
        self.certain = {drive: set() for drive in (DISK, *CARDS)}
        self.possible = {drive: set() for drive in (DISK, *CARDS)}
        self.seen, self.edited = {}, set()

    def path(self, place):
        drive, folder, name = place
        letter = next((letter for letter, card in self.plugged.items() if card == drive), drive)
        return self.top / letter / folder / name

    def write(self, place, version):
        path = self.path(place)
        save(picture(version), path, version.taken, ImageDescription=str(version.edits))
        os.utime(path, (next(self.clock),) * 2)
        self.versions[photo_id(path)] = version
        self.put(place, version)

    def put(self, place, version):
        """None takes the file away."""
        if old := self.files.pop(place, None):
            self.certain[place[0]].discard(old)
        if version:
            self.files[place] = version
            self.possible[place[0]].add(version)
            if place[0] != DISK:
                self.card_of[version.photo] = place[0]

    @property
    def at_hand(self):
        return {DISK, *self.plugged.values()}

    def places(self):
        """An edit is known by its path, so that must stand still until a scan has seen it."""
        every = [(d, f, n) for d in sorted(self.at_hand) for f in FOLDERS for n in NAMES]
        return [place for place in every if place not in self.edited]

    def choose(self, places, number):
        places = list(places)
        return places[number % len(places)] if places else None

    def file(self, number, was_seen=False):
        held = (place for place in self.places() if place in self.files)
        return self.choose(
            (place for place in held if not was_seen or self.seen.get(place) == self.files[place]),
            number,
        )

    @rule(where=any_one)
    def add_or_overwrite(self, where):
        if place := self.choose(self.places(), where):
            self.write(place, Version(next(self.numbers)))
            DONE["add"] += 1

    @rule(which=any_one)
    def edit(self, which):
        if place := self.file(which, was_seen=True):
            self.write(place, Version(self.files[place].photo, self.files[place].edits + 1))
            self.edited.add(place)
            DONE["edit"] += 1

    def exchange(self, a, b):
        """Either may be empty. Cards that are told apart by what they hold share no photo."""
        for source, target in ((a, b), (b, a)) if not self.knows_volumes else ():
            photo = source in self.files and self.files[source].photo
            if photo and target[0] != DISK and self.card_of.get(photo, target[0]) != target[0]:
                return
        DONE["swap" if b in self.files else "rename"] += 1
        spares = {place: self.top / f"spare{n}" for n, place in enumerate((a, b))}
        held = {place: self.files.get(place) for place in (a, b)}
        for place in (place for place in (a, b) if held[place]):
            self.path(place).rename(spares[place])
        for source, target in ((a, b), (b, a)):
            self.put(target, held[source])
            if held[source]:
                spares[source].rename(self.path(target))

    @rule(which=any_one, where=any_one)
    def rename_or_swap(self, which, where):
        if a := self.file(which):
            b = self.choose((place for place in self.places() if place != a), where)
            self.exchange(a, b)

    @rule(which=any_one)
    def delete(self, which):
        if place := self.file(which):
            self.path(place).unlink()
            self.put(place, None)
            DONE["delete"] += 1

    def plug(self, card, letter):
        with suppress(FileNotFoundError):
            (self.top / letter).rmdir()
        (self.top / card).rename(self.top / letter)
        self.plugged[letter] = card

    @rule(
        card=st.sampled_from((None, *CARDS)), letter=st.sampled_from(LETTERS), stays=st.booleans()
    )
    def change_card(self, card, letter, stays):
        """A card comes at another letter only if the library can know it, and E stays in use."""
        for old_letter, old in list(self.plugged.items()):
            (self.top / old_letter).rename(self.top / old)
            del self.plugged[old_letter]
            if stays:
                (self.top / old_letter).mkdir()
            DONE["unplug"] += 1
        if card:
            is_known = self.knows_volumes and self.certain[card]
            self.plug(card, letter if is_known else "E")
            if not is_known:
                self.owner.engine.library.with_repair(
                    lambda: self.owner.engine.library.user.add_folder(self.top / "E")
                )
