"""Building the catalog's columns, and replacing some of their rows."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

import numpy as np

from photoseeker.events.clock import Rows
from photoseeker.library.catalog import Photos
from photoseeker.library.index import shots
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
    ordered = sorted(records, key=lambda shot: (shot[shots.TAKEN], shot[shots.PATH], shot[0]))
    column: list[Any] = list(zip(*ordered, strict=True)) or [()] * shots.WIDTH
    return Photos(
        edition=object(),
        other_paths=other_paths,
        aliases=aliases,
        hidden=hidden,
        serial=first_serial + np.arange(len(ordered)),
        ids=list(column[shots.ID]),
        paths=list(column[shots.PATH]),
        is_away=np.array(column[shots.ABSENCE], bool),
        taken=np.array(column[shots.TAKEN], np.int64),
        is_guess=np.array(column[shots.SOURCE], np.int64) >= TimeSource.MODIFIED,
        hour_is_known=np.array(column[shots.HOUR_IS_KNOWN], bool),
        offset_minutes=np.array(column[shots.OFFSET], float),
        recorded=np.array([column[shots.LAT], column[shots.LON]], float).T,
        cameras=list(column[shots.CAMERA]),
        captions=list(column[shots.CAPTION]),
        keywords_json=list(column[shots.KEYWORDS]),
        rating=np.array(column[shots.RATING], np.int64),
        is_screenshot=np.array(column[shots.IS_SCREENSHOT], bool),
        aspect=np.array(column[shots.ASPECT], np.float32),
        precision=np.array(column[shots.PRECISION], np.int8),
        duration=np.array(column[shots.DURATION], np.float32),
        typed_places_json=list(column[shots.TYPED_PLACE]),
        is_favourite=np.array(column[shots.IS_FAVOURITE], bool),
        visibility=np.array(column[shots.VISIBILITY], np.int8),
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
