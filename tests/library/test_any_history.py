"""Anything that can happen to a library, in any order, against what its owner should see.

PHOTOSEEKER_SEQUENCES sets how many sequences are tried.
"""

import os
import shutil
import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cache
from itertools import count
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from PIL import Image

from photoseeker.app.requests.albums import AlbumPhotos, ArrangeAlbum, DeleteAlbum, RenameAlbum
from photoseeker.app.requests.kinds import LatestEdit
from photoseeker.app.requests.tidying import Tidy
from photoseeker.app.views import Rearrangement
from photoseeker.library.database import Database
from photoseeker.library.user.command import Command
from photoseeker.photos.identity import photo_id
from tests.support.damage import PAGE, garble
from tests.support.drives import (
    CARDS,
    DISK,
    DONE,
    FOLDERS,
    NAMES,
    CardReader,
    Drives,
    Version,
    any_one,
    picture,
)
from tests.support.exports import record, write
from tests.support.fakes import ColourEncoder
from tests.support.running import finish

STORES = ("index", "user", "backups/user", "backups/files")
# The albums of an export. The user gives these names too.
TITLES = ("Rome", "Oslo")
CORRECTED = datetime(1990, 1, 1)
GIVEN = "Sydney"  # As a tag, a caption, a person and a place.


class Killed(BaseException):
    pass


@dataclass
class KeptAlbum:
    """`key` is None until a scan has imported it."""

    key: str | None = None
    photos: set[int] = field(default_factory=set)
    is_deleted: bool = False


def vector(image):
    pixels = np.array(image.convert("RGB").resize((4, 4)))
    return ColourEncoder().embed_pixels(pixels[None])[0]


@cache
def vector_of(version):
    return vector(picture(version))


class History(Drives):
    """Adds what the user, an export and a mishap do to the library."""

    def __init__(self):
        super().__init__()
        self.corrected = set()
        self.tidied = set()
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

    @rule(which=any_one, does=st.sampled_from(("tag", "caption", "name", "place")))
    def tidy(self, which, does):
        """Each photo is given each once, so that taking it back is plain."""
        place = self.known_file(which, self.owner.photos)
        if place and (entry := (self.files[place].photo, does)) not in self.tidied:
            self.tidied.add(entry)
            change = Tidy(Command(does, (GIVEN,)), (photo_id(self.path(place)),))
            self.edits.append((self.owner.edit(change), lambda: self.tidied.remove(entry)))
            DONE["tidying"] += 1

    def check_tidied(self, key, photo):
        context = self.owner.engine.context()
        catalog, person = context.catalog, context.get_people().called(GIVEN)
        row = catalog.row_of[key]
        has = {
            "tag": GIVEN in catalog.keywords(row),
            "caption": catalog.captions[row] == GIVEN,
            "name": bool(person) and key in person.photo_ids,
            "place": catalog.address(row).town == GIVEN and not catalog.place_is_inferred[row],
        }
        assert has == {does: (photo, does) in self.tidied for does in has}

    @precondition(lambda self: self.edits)
    @rule(is_from_the_log=st.booleans())
    def undo(self, is_from_the_log):
        edit, take_back = self.edits.pop()
        stored = self.owner.do(LatestEdit()) if is_from_the_log else None
        self.owner.undo(stored if stored and stored.key == edit.key else edit)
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
                self.check_tidied(key, version.photo)
            if version in certain or owner.vector_of(key).any():
                assert owner.vector_of(key) @ vector_of(version) > 0.97
            if version in certain or owner.thumbnail_of(key).exists():
                with Image.open(owner.thumbnail_of(key)) as thumbnail:
                    assert vector(thumbnail) @ vector_of(version) > 0.97
        for place, version in self.seen.items():
            paths = [] if version in hidden else [str(self.path(place))]
            assert owner.app.browser.paths([photo_id(self.path(place))]) == paths, version


@pytest.mark.slow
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
