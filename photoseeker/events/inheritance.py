"""How much of a place a photo without a position can take from its trip."""

import numpy as np

from photoseeker.events.clock import DAY, NO_EVENT, Numbers, Rows

# A depth is how many parts of an address are known, widest first.
COUNTRY, REGION, COUNTY, TOWN = 1, 2, 3, 4


def _shared_depth(a: Numbers, b: Numbers) -> Numbers:
    return np.asarray(np.logical_and.accumulate(a == b, axis=1).sum(axis=1))


def inherit_places(
    taken: Numbers, trip: Numbers, address: Rows, areas: Numbers
) -> tuple[Rows, Rows, Numbers]:
    """The rows that gain a place, the address that each takes it from, and to what depth.

    `address` indexes `areas`, which has a code for each part of each address; 0 is no address.
    A photo gets what the located photos before and after it agree on, but a town only within a
    day of both, or if the whole trip stayed there. Before the first or after the last, it gets at
    most the trip's region, and further out than those two lie apart, only its country.
    """
    located = np.flatnonzero((trip != NO_EVENT) & (address != 0))
    rows = np.flatnonzero((address == 0) & np.isin(trip, trip[located]))
    if not len(rows):
        return rows, rows, np.empty(0, np.int64)
    following = np.searchsorted(located, rows)
    before, after = located[(following - 1).clip(min=0)], located[following % len(located)]
    has_before = (following > 0) & (trip[before] == trip[rows])
    has_after = (following < len(located)) & (trip[after] == trip[rows])
    before, after = np.where(has_before, before, after), np.where(has_after, after, before)

    visits = np.unique(trip[located] * len(areas) + address[located])
    trips, addresses = np.divmod(visits, len(areas))
    first = addresses[np.searchsorted(trips, trips)]
    whole_trip = np.full(trip.max() + 1, TOWN)
    np.minimum.at(whole_trip, trips, _shared_depth(areas[addresses], areas[first]))

    apart, agreed = np.abs(taken[[before, after]] - taken[rows]).max(axis=0), whole_trip[trip[rows]]
    first_seen, last_seen = np.zeros((2, len(whole_trip)), np.int64)
    first_seen[trip[located[::-1]]], last_seen[trip[located]] = taken[located[::-1]], taken[located]
    is_close, is_in_reach = apart <= DAY, apart <= DAY + (last_seen - first_seen)[trip[rows]]
    between = np.where(is_close, TOWN, np.maximum(agreed, REGION))
    outside = np.minimum(np.maximum(agreed, is_close), np.where(is_in_reach, REGION, COUNTRY))
    depth = np.minimum(
        _shared_depth(areas[address[before]], areas[address[after]]),
        np.where(has_before & has_after, between, outside),
    )
    gains = (depth > 0) & (has_before | has_after)
    return rows[gains], address[before[gains]], depth[gains]
