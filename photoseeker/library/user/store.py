"""user.sqlite, and each kind of note in it as typed records."""

import json
import os
import uuid
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Generic, Literal

from photoseeker.errors import PhotoSeekerError
from photoseeker.library.database import Unwritable
from photoseeker.library.user import journal, records
from photoseeker.library.user.backups import Mirrored
from photoseeker.library.user.journal import Change, Snapshot, taken_back
from photoseeker.library.user.records import Record, RecordSchema
from photoseeker.library.user.turns import Turns
from photoseeker.library.user.undo_log import UndoLog
from photoseeker.text import well_formed
from photoseeker.wording import quoted

Switch = Literal["text", "faces"]


class Notes(Generic[Record]):
    """One kind of note, as typed records.

    A note that cannot be understood is reported to `notify`, passed over and left in place.
    """

    def __init__(
        self, file: Mirrored, shape: RecordSchema[Record], notify: Callable[[str], None]
    ) -> None:
        self._file = file
        self._shape = shape
        self._notify = notify
        self._records: dict[str, Record] = {}
        self._edition: object = None
        self.kind = shape.kind

    def all(self) -> Mapping[str, Record]:
        """In the order made. It is the same object for as long as none of them changes."""
        if (edition := self._file.edition) != self._edition:
            if list((records := self._read()).items()) != list(self._records.items()):
                self._records = records
            self._edition = edition
        return self._records

    def _read(self) -> dict[str, Record]:
        db = self._file.db
        kind = self._shape.kind
        records = {}
        for key, value in db.rows(
            "SELECT key, value FROM notes WHERE kind = ? ORDER BY rowid", kind
        ):
            with db.decoding():
                stored = json.loads(value)
            try:
                records[key] = self._shape.read(stored)
            except ValueError:
                self._notify(f"The saved {kind} {key!r} cannot be read; it is left as it is.")
        return records

    def get(self, key: str) -> Record | None:
        return self.all().get(key)

    def save(self, changes: Mapping[str, Record | None]) -> None:
        """None removes a note."""
        known, kind = self.all(), self._shape.kind
        if not (changes := {k: new for k, new in changes.items() if known.get(k) != new}):
            return
        with self._file.changing():
            for key, record in changes.items():
                if record is None:
                    self._file.write("DELETE FROM notes WHERE kind = ? AND key = ?", kind, key)
                else:
                    self._file.write(
                        "INSERT INTO notes VALUES (?, ?, ?)"
                        " ON CONFLICT DO UPDATE SET value = excluded.value",
                        *(kind, key, self._as_json(record)),
                    )
        journal.note_changes(kind, lambda: dict(self._as_changes(known, changes)))
        merged = {**known, **changes}
        self._records = {key: record for key, record in merged.items() if record is not None}

    def _as_json(self, record: Record | None) -> str | None:
        return json.dumps(self._shape.write(record)) if record else None

    def _as_changes(
        self, known: Mapping[str, Record], changes: Mapping[str, Record | None]
    ) -> Iterator[tuple[str, Change]]:
        for key, record in changes.items():
            yield key, Change(self._as_json(known.get(key)), self._as_json(record))

    def put_back(self, changes: Mapping[str, Change]) -> None:
        """Takes back those changes alone, and keeps what has been changed since."""
        known, earlier = self.all(), dict[str, Record | None]()
        for key, change in changes.items():
            now = self._as_json(known.get(key))
            value = taken_back(*(json.loads(stored or "null") for stored in (*change, now)))
            earlier[key] = None if value is None else self._shape.read(value)
        self.save(earlier)

    def clear(self) -> None:
        self._file.write("DELETE FROM notes WHERE kind = ?", self._shape.kind)
        self._records = {}


def new_id() -> str:
    return uuid.uuid4().hex


def unused_name(name: str, taken: Collection[str]) -> str:
    names = (f"{name} ({number})" if number > 1 else name for number in count(1))
    return next(name for name in names if name not in taken)


class UserData:
    """What the user made. Albums, things, areas and people are keyed by ids, never by names.

    Event names and boundaries are keyed "level:photo id", and face pins "photo id:x:y".
    """

    def __init__(
        self, folder: Path, notify: Callable[[str], None], was_in_use: Callable[[], bool]
    ) -> None:
        self.file = file = Mirrored(folder, was_in_use)
        self.turns = Turns(file)
        self.undo_log = UndoLog(file)
        self.albums = Notes(file, records.ALBUMS, notify)
        self.imported_albums = Notes(file, records.IMPORTED_ALBUMS, notify)
        self.areas = Notes(file, records.AREAS, notify)
        self.likings = Notes(file, records.LIKINGS, notify)
        self.hidings = Notes(file, records.HIDINGS, notify)
        self.dismissals = Notes(file, records.DISMISSALS, notify)
        self.lessons = Notes(file, records.LESSONS, notify)
        self.anchors = Notes(file, records.ANCHORS, notify)
        self.things = Notes(file, records.THINGS, notify)
        self.event_names = Notes(file, records.EVENT_NAMES, notify)
        self.boundaries = Notes(file, records.BOUNDARIES, notify)
        self.times = Notes(file, records.TIMES, notify)
        self.details = Notes(file, records.DETAILS, notify)
        self.homes = Notes(file, records.HOMES, notify)
        self.profiles = Notes(file, records.PROFILES, notify)
        self.face_pins = Notes(file, records.FACE_PINS, notify)
        self.name_pins = Notes(file, records.NAME_PINS, notify)
        self.merges = Notes(file, records.MERGES, notify)
        self.former_people = Notes(file, records.FORMER_PEOPLE, notify)
        self.former_areas = Notes(file, records.FORMER_AREAS, notify)
        self.drives = Notes(file, records.DRIVES, notify)
        self._choices = Notes(file, records.CHOICES, notify)
        self._successors: tuple[object, dict[str, str]] = (None, {})

    def back_up(self) -> None:
        """Raises Damaged if the file is. A disk with no room for a backup stops nothing."""
        with suppress(Unwritable, OSError):
            self.file.back_up()

    def folders(self) -> list[Path]:
        paths = self.file.db.column("SELECT path FROM folders ORDER BY path")
        return [Path(os.fsdecode(path)) for path in paths]

    def add_folder(self, folder: Path) -> None:
        if folder not in self.folders():
            self.file.write("INSERT OR IGNORE INTO folders VALUES (?)", os.fsencode(folder))

    def remove_folder(self, folder: Path) -> None:
        drives = self.drives.all()
        with self.file.changing():
            self.file.write("DELETE FROM folders WHERE path = ?", os.fsencode(folder))
            self.drives.save({key: None for key, d in drives.items() if d.folder == str(folder)})

    def album_names(self) -> dict[str, str]:
        """By id, of those that are listed."""
        return {key: album.name for key, album in self.albums.all().items() if album.name}

    def free_album_name(self, name: str, key: str = "") -> str:
        """For the album with that id, or a new one. A question cannot tell capitals apart."""
        if not (name := well_formed(" ".join(name.split()))):
            raise PhotoSeekerError("An album needs a name.")
        if name.lower() in (
            other.lower() for other_key, other in self.album_names().items() if other_key != key
        ):
            raise PhotoSeekerError(f"There is already an album called {quoted(name)}.")
        return name

    def add_album(self, name: str, album: records.Album) -> str:
        """Returns its id."""
        self.albums.save({(key := new_id()): replace(album, name=self.free_album_name(name))})
        return key

    def _keep_names_apart(self, restored: Collection[str]) -> None:
        """An import may have taken the name of an album while that was deleted or renamed."""
        names = self.album_names()
        taken = {name for key, name in names.items() if key not in restored}
        for key in filter(names.__contains__, restored):
            taken.add(name := unused_name(names[key], taken))
            self.albums.save({key: replace(self.albums.all()[key], name=name)})

    def put_back(self, earlier: Snapshot) -> None:
        """A turn whose conversation has been deleted stays deleted."""
        kinds = {notes.kind: notes for notes in vars(self).values() if isinstance(notes, Notes)}
        with self.file.changing():
            for kind, notes in earlier.notes.items():
                kinds[kind].put_back(notes)
            self._keep_names_apart(earlier.notes.get(self.albums.kind, {}))
            for turn, record in earlier.turns.items():
                self.turns.put_back(turn, record)
            self.undo_log.remove(earlier.key)

    def undoably(self, change: Callable[[], str]) -> tuple[str, Snapshot]:
        """Makes the whole of a change or none of it. It returns its own words, for the undo log."""
        with self.file.changing(), journal.recording() as edit:
            words = change()
            return words, self.undo_log.add(words, edit)

    def undo_latest(self) -> Snapshot | None:
        """Returns the edit that it took back."""
        if edit := self.undo_log.latest():
            self.put_back(edit)
        return edit

    def is_on(self, switch: Switch) -> bool | None:
        """None until the user has chosen."""
        choice = self._choices.get(switch)
        return bool(choice.value) if choice else None

    def switch(self, switch: Switch, is_on: bool) -> None:
        self._choices.save({switch: records.Choice(is_on)})

    @property
    def search_model(self) -> str | None:
        choice = self._choices.get("clip")
        return str(choice.value) if choice else None

    @search_model.setter
    def search_model(self, name: str) -> None:
        self._choices.save({"clip": records.Choice(name)})

    @property
    def library_id(self) -> str:
        """What this library's sidecars know it by. It has none until it first writes some."""
        choice = self._choices.get("id")
        return str(choice.value) if choice else ""

    def ensure_library_id(self) -> str:
        self._choices.save({"id": records.Choice(self.library_id or new_id())})
        return self.library_id

    def successors(self) -> Mapping[str, str]:
        """Editing a file gives its photo a new id; this leads from the old one.

        It is the same object for as long as it does not change.
        """
        if (edition := self.file.edition) != self._successors[0]:
            found = dict(self.file.db.rows("SELECT old_id, new_id FROM successors"))
            known = self._successors[1]
            self._successors = edition, known if found == known else found
        return self._successors[1]

    def record_edits(self, new_ids: Mapping[str, str]) -> None:
        with self.file.changing():
            for old, new in new_ids.items():
                self.file.write("DELETE FROM successors WHERE old_id = ?", new)  # An undone edit.
                self.file.write("UPDATE successors SET new_id = ? WHERE new_id = ?", new, old)
                self.file.write("INSERT OR REPLACE INTO successors VALUES (?, ?)", old, new)
        self._successors = None, self._successors[1]

    def close(self) -> None:
        self.file.backups.mirror.close()
        self.file.db.close()
