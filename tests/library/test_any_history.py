"""Anything that can happen to a library, in any order, against what its owner should see.

PHOTOSEEKER_SEQUENCES sets how many sequences are tried.
"""

import os
import shutil
import sqlite3
import tempfile
from collections import Counter
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cache
from itertools import count
from pathlib import Path
from unittest.mock import patch

import numpy as np
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from PIL import Image

from photoseeker.app.arranging import Rearrangement
from photoseeker.app.requests.about_albums import (
    AlbumPhotos,
    ArrangeAlbum,
    DeleteAlbum,
    RenameAlbum,
)
from photoseeker.indexing.volumes import Volumes
from photoseeker.library.database import Database
from photoseeker.photos.identity import photo_id
from tests.support.damage import PAGE, garble
from tests.support.exports import record, write
from tests.support.fakes import ColourEncoder
from tests.support.owner import Owner
from tests.support.pictures import retouched, save, unrelated
from tests.support.running import finish

DISK, CARDS, LETTERS = "disk", ("card 1", "card 2"), ("E", "F")
# Few, so that they are often used again. No step touches a folder's first photo: emptying a
# folder means something else, and has tests of its own.
FOLDERS, NAMES = ("", "sub"), ("IMG_1.jpg", "IMG_2.jpg", "IMG_3.jpg")
STORES = ("index", "user", "backups/user", "backups/files")
# The albums of an export. The user gives these names too.
TITLES = ("Rome", "Oslo")
CORRECTED = datetime(1990, 1, 1)
any_one = st.integers(0, 1000)
DONE = Counter()


class Killed(BaseException):
    pass


@dataclass(frozen=True)
class Version:
    """`photo` stays the same through edits. Every third one has no date."""

    photo: int
    edits: int = 0

    @property
    def taken(self):
        return str(datetime(2020, 1, 1, 12) + timedelta(self.photo)) if self.photo % 3 else None


@dataclass
class KeptAlbum:
    """`key` is None until a scan has imported it."""

    key: str | None = None
    photos: set[int] = field(default_factory=set)
    is_deleted: bool = False


def picture(version):
    image = unrelated(version.photo)
    return retouched(image).rotate(180 * version.edits) if version.edits else image


def vector(image):
    pixels = np.array(image.convert("RGB").resize((4, 4)))
    return ColourEncoder().embed_pixels(pixels[None])[0]


@cache
def vector_of(version):
    return vector(picture(version))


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


class History(RuleBasedStateMachine):
    """The model is `files`, what each drive holds, and `certain` and `possible`, what the library
    must and may remember of each drive. They differ after changes that no whole scan has seen."""

    def __init__(self):
        super().__init__()
        self.top = Path(tempfile.mkdtemp())
        self.owner, self.numbers, self.clock = (
            Owner(self.top / "library"),
            count(1),
            count(10**9, 7),
        )
        self.files, self.versions, self.plugged, self.card_of = {}, {}, {}, {}
        self.certain = {drive: set() for drive in (DISK, *CARDS)}
        self.possible = {drive: set() for drive in (DISK, *CARDS)}
        self.corrected, self.seen, self.edited = set(), {}, set()
        self.albums = {title: KeptAlbum() for title in TITLES}
        # For each hidden photo, the first of its versions that must not be shown.
        self.hidden = {}
        # The user's edits, each with what takes it back in this model.
        self.edits = []
        self.is_damaged = False

    def teardown(self):
        try:
            if self.files:
                self.scan(False)
        finally:
            self.owner.close()
            shutil.rmtree(self.top)
        DONE["sequences"] += 1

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

    @initialize(knows_volumes=st.booleans())
    def begin(self, knows_volumes):
        """Without volumes of their own, the cards are told apart by what they hold."""
        self.knows_volumes = knows_volumes
        if knows_volumes:
            self.owner.find_volumes = lambda: CardReader(self)
        for drive in (DISK, *CARDS):
            for folder in FOLDERS:
                for name in ("IMG_0.jpg", NAMES[0]):
                    self.write((drive, folder, name), Version(next(self.numbers)))
        self.plug(CARDS[0], "E")
        self.owner.scan(self.top / DISK, self.top / "E")
        self.check()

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

    @rule(which=any_one, where=any_one)
    def swap_in_the_middle_of_a_scan(self, which, where):
        self.add_or_overwrite(which)
        work = self.owner.scanning()
        if any(progress.stage == "embedding" for progress in work):
            self.edited.clear()
            self.rename_or_swap(where, which)
            finish(work)
        self.seen = {}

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
                self.owner.engine.library.mending(
                    lambda: self.owner.engine.library.user.add_folder(self.top / "E")
                )

    @rule(which=any_one)
    def keep_in_the_album(self, which):
        if place := self.file(which, was_seen=True):
            self.owner.save_album(name := f"album {next(self.numbers)}", [self.path(place)])
            self.albums[name] = KeptAlbum(self.owner.albums[name], {self.files[place].photo})
            DONE["album"] += 1

    @rule(title=st.sampled_from(TITLES), is_locked=st.booleans(), scans=st.booleans())
    def import_a_photo(self, title, is_locked, scans):
        version = Version(3 * next(self.numbers) + 10_000)
        folder = f"Takeout/Google Photos/{'Locked Folder' if is_locked else title}"
        self.write(place := (DISK, folder, f"{version.photo}.jpg"), version)
        record(self.path(place), version.taken, inLockedFolder=is_locked)
        if is_locked:
            self.hidden[version.photo] = 0
        else:
            write(self.path(place).with_name("metadata.json"), {"title": title})
            self.albums[title].photos.add(version.photo)
        DONE["import"] += 1
        if scans:
            self.scan(False)

    def listed_album(self, number):
        listed = (album for album in self.albums.values() if album.key and not album.is_deleted)
        return self.choose(listed, number)

    @rule(which=any_one, name=st.sampled_from((*TITLES, "Ours")))
    def rename_an_album(self, which, name):
        if (album := self.listed_album(which)) and name not in self.owner.albums:
            self.edits.append((self.owner.edit(RenameAlbum(album.key, name)), lambda: None))
            DONE["album rename"] += 1

    @rule(which=any_one)
    def delete_an_album(self, which):
        if album := self.listed_album(which):
            album.is_deleted = True
            edit = self.owner.edit(DeleteAlbum(album.key))
            self.edits.append((edit, lambda: setattr(album, "is_deleted", False)))
            DONE["album deletion"] += 1

    def known_file(self, number, keys):
        """Of those that are as the last scan saw them, and have one of those ids."""
        same = (p for p, version in self.seen.items() if self.files.get(p) == version)
        at_hand = (place for place in same if place[0] in self.at_hand)
        return self.choose((p for p in at_hand if photo_id(self.path(p)) in keys), number)

    @rule(which=any_one, what=any_one)
    def take_out_of_an_album(self, which, what):
        album = self.listed_album(which)
        if album and (place := self.known_file(what, self.owner.do(AlbumPhotos(album.key)).ids)):
            album.photos.remove(photo := self.files[place].photo)
            removal = Rearrangement(removing=(photo_id(self.path(place)),))
            edit = self.owner.edit(ArrangeAlbum(album.key, removal))
            self.edits.append((edit, lambda: album.photos.add(photo)))
            DONE["removal"] += 1

    @rule(which=any_one)
    def hide(self, which):
        if place := self.known_file(which, self.owner.photos):
            version = self.files[place]
            self.hidden[version.photo] = version.edits
            edit = self.owner.hide(self.path(place))
            self.edits.append((edit, lambda: self.hidden.pop(version.photo)))
            DONE["hide"] += 1

    @rule(which=any_one)
    def unhide(self, which):
        if place := self.known_file(which, self.owner.hidden):
            before = {(photo := self.files[place].photo): self.hidden.pop(photo)}
            edit = self.owner.hide(self.path(place), is_hidden=False)
            self.edits.append((edit, lambda: self.hidden.update(before)))
            DONE["unhide"] += 1

    @precondition(lambda self: self.edits)
    @rule()
    def undo(self):
        edit, take_back = self.edits.pop()
        self.owner.undo(edit)
        take_back()
        DONE["undo"] += 1

    def is_hidden(self, version):
        return version.edits >= self.hidden.get(version.photo, version.edits + 1)

    @invariant()
    def nothing_hidden_is_shown(self):
        """Damage is left for the next step to meet."""
        if self.hidden and not self.is_damaged:
            assert not any(self.is_hidden(self.versions[key]) for key in self.owner.photos)

    @rule(which=any_one)
    def correct_a_date(self, which):
        if (place := self.file(which, was_seen=True)) and not self.is_hidden(self.files[place]):
            photo = self.files[place].photo
            self.owner.correct_time(self.path(place), str(CORRECTED + timedelta(photo)))
            self.corrected.add(photo)
            DONE["correction"] += 1

    @rule(afresh=st.booleans())
    def scan(self, afresh):
        self.owner.scan(afresh=afresh)
        self.check()
        DONE["rebuild" if afresh else "scan"] += 1

    @rule(after=st.integers(0, 30), afresh=st.booleans(), where=any_one)
    def kill(self, after, afresh, where):
        """From one of its transactions on, the scan can write nothing more."""
        self.add_or_overwrite(where)
        after = after if afresh else after % 10
        begun, transaction, library = count(), Database.transaction, self.owner.engine.library

        def until_killed(db):
            if not (db._open and db._open.in_transaction) and next(begun) >= after:
                raise Killed
            return transaction(db)

        with patch.object(Database, "transaction", until_killed), suppress(Killed):
            self.owner.scan(afresh=afresh)
        library._close_files()
        self.owner.open()
        DONE["kill"] += next(begun) > after

    @precondition(lambda self: not self.is_damaged)
    @rule(store=st.sampled_from(STORES), page=any_one, zeros=st.booleans(), reopens=st.booleans())
    def damage(self, store, page, zeros, reopens):
        """One store between whole scans, since each is the other's backup."""
        path = self.top / "library" / f"{store}.sqlite"
        with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(path)) as db:
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        garble(path, 1 + page % (path.stat().st_size // PAGE), bytes(PAGE) if zeros else None)
        self.is_damaged = True
        if reopens:
            self.owner.reopen()
        DONE["damage"] += 1

    def check_albums(self, shown, certain):
        keys = {album.key for album in self.albums.values()}
        for name, key in self.owner.albums.items():
            if key not in keys:
                imported = self.albums[name.partition(" ")[0]]
                assert imported.key is None
                imported.key = key
        names = {key: name for name, key in self.owner.albums.items()}
        for album in self.albums.values():
            assert (album.key in names) == (
                not album.is_deleted and bool(album.key or album.photos)
            )
            if album.key in names:
                photos = {shown[key].photo for key in self.owner.album(names[album.key])}
                assert album.photos & {version.photo for version in certain} <= photos
                assert photos <= album.photos

    def check(self):
        for drive in self.at_hand:
            held = {version for place, version in self.files.items() if place[0] == drive}
            self.certain[drive], self.possible[drive] = held, set(held)
        self.seen = {place: v for place, v in self.files.items() if place[0] in self.at_hand}
        self.edited = {place for place in self.edited if place[0] not in self.at_hand}
        self.is_damaged = False

        owner, shown = self.owner, {key: self.versions[key] for key in self.owner.photos}
        certain = set().union(*self.certain.values())
        hidden = set(filter(self.is_hidden, certain))
        assert hidden <= {self.versions[key] for key in owner.hidden}
        assert not any(map(self.is_hidden, shown.values()))
        certain -= hidden
        assert certain <= set(shown.values()) <= set().union(*self.possible.values())
        self.check_albums(shown, certain)
        for key, version in shown.items():
            is_corrected = owner.time_of(key) == str(CORRECTED + timedelta(version.photo))
            assert is_corrected or not owner.time_of(key).startswith("199")
            if version in certain:
                assert is_corrected == (version.photo in self.corrected)
            if version in certain or owner.vector_of(key).any():
                assert owner.vector_of(key) @ vector_of(version) > 0.97
            if version in certain or owner.thumbnail_of(key).exists():
                with Image.open(owner.thumbnail_of(key)) as thumbnail:
                    assert vector(thumbnail) @ vector_of(version) > 0.97
        for place, version in self.seen.items():
            paths = [] if version in hidden else [str(self.path(place))]
            assert owner.app.browser.paths([photo_id(self.path(place))]) == paths, version


def test_any_history():
    sequences = int(os.environ.get("PHOTOSEEKER_SEQUENCES", 20))
    run_state_machine_as_test(
        History,
        settings=settings(
            max_examples=sequences,
            report_multiple_bugs=False,
            stateful_step_count=30,
            suppress_health_check=list(HealthCheck),
        ),
    )
    print(dict(DONE))
    assert DONE["sequences"] >= sequences
