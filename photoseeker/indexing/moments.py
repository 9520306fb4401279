"""Giving each photo of a catalog its events and its place name."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from photoseeker.events.timeline import Numbers, Timeline, find_events
from photoseeker.library.catalog import NO_EVENT, Catalog, load_catalog
from photoseeker.library.library import Library
from photoseeker.library.places.gazetteer import Address, Gazetteer


def _redraw(events: Numbers, starts: Mapping[int, bool]) -> Numbers:
    """Makes each given row begin a new event, or carry on the one before."""
    for row, begins in sorted(starts.items()):
        event, rows = events[row], np.arange(len(events))
        if event == NO_EVENT:
            continue
        if not begins and event > 0 and not (events[:row] == event).any():
            events = np.where(events >= event, events - 1, events)
        elif begins and (events[:row] == event).any():
            events = np.where(
                (events > event) | ((events == event) & (rows >= row)), events + 1, events
            )
    return events


def with_events(
    catalog: Catalog, gazetteer: Gazetteer, boundaries: Mapping[str, bool] | None = None
) -> Catalog:
    """`boundaries` holds the user's splits (True) and merges (False), keyed "level:photo id"."""
    found = find_events(
        Timeline(
            catalog.taken,
            ~catalog.is_guess,
            catalog.hour_is_known,
            catalog.offset_minutes,
            catalog.recorded,
        )
    )
    starts: dict[str, dict[int, bool]] = {"stop": {}, "trip": {}}
    for key, begins in (boundaries or {}).items():
        level, _, photo_id = key.partition(":")
        if photo_id in catalog.row_of:
            starts[level][catalog.row_of[photo_id]] = begins
    is_located = np.isfinite(found.position[:, 0])
    numbers = {Address(): 0}
    address_number = np.zeros(len(catalog), np.intp)
    address_number[is_located] = [
        numbers.setdefault(gazetteer.address(lat, lon), len(numbers))
        for lat, lon in found.position[is_located].tolist()
    ]
    return replace(
        catalog,
        stop=_redraw(found.stop, starts["stop"]),
        day=found.day,
        trip=_redraw(found.trip, starts["trip"]),
        position=found.position,
        place_is_inferred=is_located & np.isnan(catalog.recorded[:, 0]),
        address_number=address_number,
        addresses=list(numbers),
    )


def _moment_rows(catalog: Catalog) -> Iterator[tuple[Any, ...]]:
    addresses = [tuple(vars(address).values()) for address in catalog.addresses]
    columns = (catalog.stop, catalog.day, catalog.trip, *catalog.position.T)
    for photo_id, number, *values in zip(
        catalog.ids,
        catalog.address_number.tolist(),
        *(column.tolist() for column in (*columns, catalog.place_is_inferred)),
        strict=True,
    ):
        yield (photo_id, *values, *addresses[number])


def update_moments(library: Library, gazetteer: Gazetteer) -> None:
    catalog = with_events(load_catalog(library), gazetteer, library.user.notes("boundary"))
    library.index.save_moments(_moment_rows(catalog))
