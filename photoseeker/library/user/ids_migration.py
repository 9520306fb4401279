"""From format 2 of the user's file, which knew things by their names, to ids.

The file and each of its backups are migrated apart, and must come out alike, so an id is derived
from the old name. This reads JSON as format 2 wrote it, and so must never change.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from photoseeker.library.places.name_keys import bare_key
from photoseeker.photos.identity import digest

if TYPE_CHECKING:
    from sqlite3 import Connection

Record = dict[str, Any]
SET_FIELDS = ("within", "source", "photos", "a", "b")
WITH_FACES = "faces: "
# A record that makes no sense is left as it is.
NONSENSE = (ValueError, TypeError, LookupError, AttributeError)


def _notes(connection: "Connection", kind: str) -> dict[str, Any]:
    found = {}
    query = "SELECT key, value FROM notes WHERE kind = ? ORDER BY rowid"
    for key, value in connection.execute(query, (kind,)).fetchall():
        with suppress(*NONSENSE):
            found[key] = json.loads(value)
    return found


def _records(connection: "Connection", kind: str) -> dict[str, Record]:
    return {key: own for key, own in _notes(connection, kind).items() if isinstance(own, dict)}


def _move(connection: "Connection", kind: str, key: str, new_key: str, record: Record) -> None:
    update = "UPDATE OR REPLACE notes SET key = ?, value = ? WHERE kind = ? AND key = ?"
    connection.execute(update, (new_key, json.dumps(record), kind, key))


class _Names:
    """The id that each name stood for."""

    def __init__(self, connection: "Connection") -> None:
        self.sets = {
            str(named.get("name") if isinstance(named, dict) else named): f"event:{key}"
            for key, named in _notes(connection, "event_name").items()
        }
        for kind in ("thing", "album"):
            self.sets |= {name: f"{kind}:{digest(name)}" for name in _notes(connection, kind)}
        self.areas = {key: digest(key) for key in _notes(connection, "area")}
        self.people = {}
        for key, profile in _records(connection, "person").items():
            if name := profile.get("name"):
                self.people[str(name).lower()] = key
            if profile.get("is_me"):
                self.people["me"] = key

    def _used_by(self, step: Record, own_sets: set[str]) -> Iterator[tuple[str, str, str]]:
        for name in (step.get(field) for field in SET_FIELDS):
            if name in self.sets and name not in own_sets:
                yield "set", name, self.sets[name]
        for name in step.get("people", ()):
            yield "person", name, self.people.get(name.lower(), f"named:{name.lower()}")
        if (place := step.get("place")) and bare_key(place) in self.areas:
            yield "area", place, self.areas[bare_key(place)]

    def references(self, steps: Iterable[Record], own_sets: set[str]) -> list[Record]:
        used = dict.fromkeys(own for step in steps for own in self._used_by(step, own_sets))
        return [{"kind": kind, "name": name, "id": key} for kind, name, key in used]


def _heir(name: str, ids: set[str], albums: Mapping[str, Record]) -> str:
    """The album that an import made, which may have been renamed since."""
    for other in sorted(albums, key=lambda own: own != name):
        with suppress(*NONSENSE):
            own = set(albums[other]["ids"])
            is_much_the_same = 2 * len(own & ids) > len(own | ids) and not albums[other].get(
                "steps"
            )
            if is_much_the_same or (other == name and own & ids):
                return other
    return name


def _lessons(connection: "Connection") -> None:
    """Their keys were words. The names in those are kept apart, so that a key can be made again."""
    for kind in ("lesson", "anchor"):
        for words, record in _records(connection, kind).items():
            start = WITH_FACES if words.startswith(WITH_FACES) else ""
            _move(connection, kind, words, start + digest(words.removeprefix(start)), record)
    for kind in ("person", "area") if _notes(connection, "lesson") else ():
        for key, record in _records(connection, kind).items():
            if name := record.get("name"):
                insert = "INSERT INTO notes (kind, key, value) VALUES (?, ?, ?)"
                connection.execute(insert, (f"former_{kind}", key, json.dumps({"name": name})))


def _albums(connection: "Connection", names: _Names) -> None:
    albums = _records(connection, "album")
    imports = _records(connection, "imported_album")
    titled = set()
    imported_as = {str(own.get("name")) for own in imports.values()}
    for title, imported in imports.items():
        name = str(imported.pop("name", ""))
        with suppress(*NONSENSE):
            free = {
                key: own for key, own in albums.items() if key == name or key not in imported_as
            }
            name = _heir(name, set(imported["ids"]), free)
        if re.fullmatch(rf"{re.escape(title)}( \(\d+\))?", name):
            titled.add(name)
        imported["album"] = digest(name)
        _move(connection, "imported_album", title, digest(title), imported)
    for name, album in albums.items():
        album |= {"name": name, "has_exports_title": name in titled}
        with suppress(*NONSENSE):
            steps = album.get("steps", ())
            album["references"] = names.references(steps, {step["name"] for step in steps})
        _move(connection, "album", name, digest(name), album)


def _turns(connection: "Connection", names: _Names) -> None:
    made = """SELECT name FROM turn_sets JOIN turns ON turn = id
        WHERE conversation = ? AND id <= ?"""
    for turn, conversation in connection.execute("SELECT id, conversation FROM turns").fetchall():
        (stored,) = connection.execute("SELECT record FROM turns WHERE id = ?", (turn,)).fetchone()
        own_sets = {name for (name,) in connection.execute(made, (conversation, turn))}
        with suppress(*NONSENSE):
            record = json.loads(stored)
            steps = [entry["step"] for entry in record["sets"]]
            for reading in record.get("other_readings", ()):
                steps += json.loads(reading["steps"])
            if references := names.references(steps, own_sets):
                stored = json.dumps(record | {"references": references})
                connection.execute("UPDATE turns SET record = ? WHERE id = ?", (stored, turn))


def give_ids(connection: "Connection") -> None:
    names = _Names(connection)
    _turns(connection, names)
    _albums(connection, names)
    for name, thing in _records(connection, "thing").items():
        _move(connection, "thing", name, digest(name), thing | {"name": name})
    for key, area in _records(connection, "area").items():
        _move(connection, "area", key, digest(key), area)
    _lessons(connection)
