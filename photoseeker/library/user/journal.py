"""What an edit changed in the user's file, so that it can be undone. Loads nothing heavy."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Change(NamedTuple):
    """A note's JSON on either side of an edit. None is a note that was not there."""

    before: str | None
    after: str | None


@dataclass(frozen=True)
class Snapshot:
    """The changes to notes by kind and key, and the earlier JSON of turns by number.

    One that is in the undo log has its `key` there, and `words` for what was done.
    """

    notes: dict[str, dict[str, Change]] = field(default_factory=dict)
    turns: dict[int, str] = field(default_factory=dict)
    words: str = ""
    key: str = ""

    def __bool__(self) -> bool:
        return bool(self.notes or self.turns)


# Each task has a thread, so one that overtakes another is not recorded with it.
_open: ContextVar[Snapshot | None] = ContextVar("journal", default=None)


@contextmanager
def recording() -> Iterator[Snapshot]:
    token = _open.set(snapshot := Snapshot())
    try:
        yield snapshot
    finally:
        _open.reset(token)


def note_changes(kind: str, read: Callable[[], Mapping[str, Change]]) -> None:
    if (snapshot := _open.get()) is not None:
        known = snapshot.notes.setdefault(kind, {})
        for key, change in read().items():
            known[key] = Change(known.get(key, change).before, change.after)


def turn_earlier(turn: int, read: Callable[[], str | None]) -> None:
    if (snapshot := _open.get()) is not None and turn not in snapshot.turns and (old := read()):
        snapshot.turns[turn] = old


def _is_list_of_ids(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def taken_back(before: Any, after: Any, now: Any) -> Any:
    """The JSON value `now`, less the edit from `before` to `after`. Later changes stay."""
    if before == after:
        return now
    values = before, after, now
    if all(isinstance(value, dict) for value in values):
        parts = {key: taken_back(*(value.get(key) for value in values)) for key in before | now}
        return {key: part for key, part in parts.items() if part is not None}
    if all(map(_is_list_of_ids, values)):
        added, removed = set(now) - set(after), set(after) - set(now)
        kept = [key for key in before if key not in removed]
        return list(dict.fromkeys([*kept, *(key for key in now if key in added)]))
    return before
