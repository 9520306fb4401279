"""The user's splits and merges, laid over the events that were found."""

from collections.abc import Mapping
from typing import Literal

import numpy as np

from photoseeker.events.clock import NO_EVENT, Numbers

# "join_if_first" holds only while its photo opens an event; format 1 also undid splits with it.
Action = Literal["split", "join", "join_if_first"]


def renumbered(events: Numbers) -> Numbers:
    """The same events in the same order, counted from 0 without gaps."""
    is_used = np.bincount(events + 1, minlength=1) > 0
    is_used[0] = True
    return np.asarray(np.cumsum(is_used)[events + 1] - 2)


def redrawn(events: Numbers, actions: Mapping[int, Action]) -> tuple[Numbers, list[int]]:
    """The events after each row's action, and the rows whose action changed something."""
    if not (rows := sorted(row for row in actions if events[row] != NO_EVENT)):
        return events, []
    room = len(rows) + 1
    pieces, applied = np.where(events == NO_EVENT, NO_EVENT, events * room), []
    for row in (row for row in rows if actions[row] == "split"):
        own = np.flatnonzero(pieces == pieces[row])
        pieces[own[own >= row]] += int(own[0] < row)
        applied.append(row)
    pieces = renumbered(pieces)
    opens = np.ones(pieces.max() + 1, bool)
    for row in (row for row in rows if actions[row] != "split" and pieces[row] > 0):
        if actions[row] == "join" or np.argmax(pieces == pieces[row]) == row:
            opens[pieces[row]] = False
            applied.append(row)
    return np.where(pieces == NO_EVENT, NO_EVENT, np.cumsum(opens)[pieces] - 1), applied
