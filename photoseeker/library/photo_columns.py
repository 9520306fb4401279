"""Building the catalog's columns, and replacing some of their rows."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from operator import attrgetter
from typing import Any

import numpy as np

from photoseeker.events.clock import Rows
from photoseeker.library.catalog import Photos
from photoseeker.library.index.shots import Shot
from photoseeker.photos.facts import TimeSource

NEW_ROW = -1
_OF_ALL = ("edition", "other_paths", "aliases", "hidden")
_BY_ROW = [field.name for field in fields(Photos) if field.name not in _OF_ALL]


def as_columns(
    records: Sequence[Shot],
    first_serial: int,
    other_paths: Mapping[str, list[str]],
    aliases: Mapping[str, str],
    hidden: frozenset[str],
) -> Photos:
    ordered = sorted(records, key=attrgetter("taken", "path", "photo_id"))

    def values(name: str) -> list[Any]:
        return list(map(attrgetter(name), ordered))

    columns: dict[str, Any] = {}
    for column in fields(Shot):
        name, dtype = column.metadata["in_catalog"], column.metadata["dtype"]
        if name:
            columns[name] = np.array(values(column.name), dtype) if dtype else values(column.name)
    return Photos(
        edition=object(),
        other_paths=other_paths,
        aliases=aliases,
        hidden=hidden,
        serial=first_serial + np.arange(len(ordered)),
        is_guess=np.array(values("time_source"), np.int64) >= TimeSource.MODIFIED,
        recorded=np.array([values("lat"), values("lon")], float).T,
        **columns,
    )


def _places_in(old: Photos, added: Photos) -> Rows:
    """The row of `old` that each added photo goes before."""

    def key(row: int) -> tuple[str, str]:
        return old.paths[row], old.ids[row]

    starts = np.searchsorted(old.taken, added.taken, "left")
    ends = np.searchsorted(old.taken, added.taken, "right")
    places = (
        bisect_left(range(len(old)), (path, photo_id), start, end, key=key)
        for start, end, path, photo_id in zip(starts, ends, added.paths, added.ids, strict=True)
    )
    return np.fromiter(places, np.intp)


def spliced(old: Photos, removed: Rows, added: Photos) -> tuple[Photos, Rows]:
    """Also returns each photo's row in `old`, or NEW_ROW. What has no rows is from `added`."""
    order = np.insert(np.arange(len(old)), _places_in(old, added), len(old) + np.arange(len(added)))
    order = order[~np.isin(order, removed)]
    columns = {}
    for name in _BY_ROW:
        before, more = getattr(old, name), getattr(added, name)
        if isinstance(before, list):
            columns[name] = np.fromiter(before + more, object)[order].tolist()
        else:
            columns[name] = np.concatenate([before, more])[order]
    return replace(added, edition=old.edition, **columns), np.where(
        order < len(old), order, NEW_ROW
    )
