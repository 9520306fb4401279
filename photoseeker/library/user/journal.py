"""What a change to the user's file replaced, so that it can be undone. Loads nothing heavy."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Snapshot:
    """Notes by kind and key, and turns by number, as JSON. None is a note that was not there."""

    notes: dict[str, dict[str, str | None]] = field(default_factory=dict)
    turns: dict[int, str] = field(default_factory=dict)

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


def note_earlier(kind: str, read: Callable[[], Mapping[str, str | None]]) -> None:
    if (snapshot := _open.get()) is not None:
        snapshot.notes[kind] = {**read(), **snapshot.notes.get(kind, {})}


def turn_earlier(turn: int, read: Callable[[], str | None]) -> None:
    if (snapshot := _open.get()) is not None and turn not in snapshot.turns and (old := read()):
        snapshot.turns[turn] = old
