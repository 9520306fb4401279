"""One kind of note, as typed records."""

import json
from collections.abc import Callable, Iterator, Mapping
from typing import Generic

from photoseeker.library.user import journal
from photoseeker.library.user.journal import Change, taken_back
from photoseeker.library.user.mirrored import Mirrored
from photoseeker.library.user.records import Record, Shape


class Notes(Generic[Record]):
    """A note that cannot be understood is reported to `notify`, passed over and left in place."""

    def __init__(self, file: Mirrored, shape: Shape[Record], notify: Callable[[str], None]) -> None:
        self._file, self._shape, self._notify = file, shape, notify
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
        db, kind, records = self._file.db, self._shape.kind, {}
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
            value = taken_back(*(json.loads(own or "null") for own in (*change, now)))
            earlier[key] = None if value is None else self._shape.read(value)
        self.save(earlier)

    def clear(self) -> None:
        self._file.write("DELETE FROM notes WHERE kind = ?", self._shape.kind)
        self._records = {}
