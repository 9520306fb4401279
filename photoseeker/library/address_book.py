"""The addresses of a library's photos. Each spot is looked up once, and kept in the index.

A photo without a position takes as much of a place as its trip supports.
"""

from collections.abc import Iterable
from itertools import product

import numpy as np

from photoseeker.events.clock import DAY, NO_EVENT, Mask, Numbers, Positions, Rows
from photoseeker.library.catalog import Photos
from photoseeker.library.index.store import Index
from photoseeker.library.places.address import Address
from photoseeker.library.places.gazetteer import Gazetteer
from photoseeker.photos.coordinates import Point

# A depth is how many parts of an address are known, widest first.
COUNTRY, REGION, COUNTY, TOWN = 1, 2, 3, 4
CELLS_A_DEGREE, _ROW = 100, 2**16


def _shared_depth(a: Numbers, b: Numbers) -> Numbers:
    return np.asarray(np.logical_and.accumulate(a == b, axis=1).sum(axis=1))


def inherit_places(
    taken: Numbers, trip: Numbers, address: Rows, areas: Numbers
) -> tuple[Rows, Rows, Numbers]:
    """How much of a place a photo without a position can take from its trip.

    The rows that gain a place, the address that each takes it from, and to what depth.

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


def _cells(positions: Positions) -> Numbers:
    north, east = np.round(positions * CELLS_A_DEGREE).astype(np.int64).T
    return np.asarray(north * _ROW + east + _ROW // 2)


def _north_and_east(cell: int) -> tuple[int, int]:
    return cell // _ROW, cell % _ROW - _ROW // 2


def widened(address: Address, depth: int) -> Address:
    """The same place, told only down to that depth."""
    if depth >= TOWN:
        return address
    region = address.region if depth >= REGION else ""
    county = address.county if depth >= COUNTY else ""
    return Address("", county, region, address.country, address.country_name)


def _as_row(address: Address) -> tuple[str, ...]:
    return address.town, address.county, address.region, address.country, address.label


def _from_row(town: str, county: str, region: str, country: str, label: str) -> Address:
    """The index keeps the country's name and the nearness in one column: "[near ]Town, Country"."""
    locality, _, country_name = label.rpartition(", ")
    is_near = bool(town) and locality == f"near {town}"
    return Address(town, county, region, country, country_name, is_near)


class AddressBook:
    """An address's number is its place in `known`, and 0 is no address."""

    def __init__(self, index: Index, gazetteer: Gazetteer) -> None:
        self._db, self._gazetteer = index.db, gazetteer
        self.known = {Address(): 0}
        self._of_cell: dict[int, int] = {}
        self._on_border: set[int] = set()
        self._codes: dict[str, int] = {}
        self._areas = [[0] * TOWN]

    def _number(self, address: Address) -> int:
        if address not in self.known:
            self.known[address] = len(self.known)
            parts = (address.country, address.region, address.county, address.town)
            self._areas.append([self._codes.setdefault(p, len(self._codes) + 1) for p in parts])
        return self.known[address]

    def _stored(self, cell: int) -> tuple[Address, bool] | None:
        """With whether a country's border runs through the cell."""
        query = """SELECT town, county, region, country, label, is_on_border FROM addresses
            WHERE north = ? AND east = ?"""
        rows = self._db.rows(query, *_north_and_east(cell))
        return next(((_from_row(*parts), bool(is_split)) for *parts, is_split in rows), None)

    def _looked_up(self, cell: int) -> tuple[Address, bool]:
        lat, lon = (steps / CELLS_A_DEGREE for steps in _north_and_east(cell))
        steps = product((-0.5 / CELLS_A_DEGREE, 0, 0.5 / CELLS_A_DEGREE), repeat=2)
        countries = {self._gazetteer.borders.countries_at(lat + a, lon + b) for a, b in steps}
        return self._gazetteer.address(lat, lon), len(countries - {()}) > 1

    def learn(self, points: Iterable[Point]) -> None:
        """Done as files are read, so that a catalog seldom has to look anything up."""
        cells = set(_cells(np.array(list(points)).reshape(-1, 2)).tolist())
        found = ((cell, *self._looked_up(cell)) for cell in cells if not self._stored(cell))
        rows = [
            (*_north_and_east(cell), *_as_row(address), is_split)
            for cell, address, is_split in found
        ]
        self._db.run_each("INSERT OR REPLACE INTO addresses VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)

    def _by_position(self, positions: Positions) -> Rows:
        numbers = np.zeros(len(positions), np.intp)
        located = np.flatnonzero(np.isfinite(positions[:, 0]))
        cells, cell_of = np.unique(_cells(positions[located]), return_inverse=True)
        for cell in set(cells.tolist()) - self._of_cell.keys():
            address, is_split = self._stored(cell) or self._looked_up(cell)
            self._of_cell[cell] = self._number(address)
            if is_split:
                self._on_border.add(cell)
        numbers[located] = np.array([self._of_cell[c] for c in cells.tolist()], np.intp)[cell_of]
        for row in located[np.isin(cells, list(self._on_border))[cell_of]].tolist():
            numbers[row] = self._number(self._gazetteer.address(*positions[row].tolist()))
        return numbers

    def numbers(self, positions: Positions, photos: Photos, trip: Numbers) -> tuple[Rows, Mask]:
        """Each photo's address: its position's, a typed one, or as much as its trip supports.

        Also returns which were typed.
        """
        numbers, is_typed = self._by_position(positions), np.zeros(len(photos), bool)
        for typed, rows_typed in photos.typed_places.items():
            rows_typed = rows_typed[np.isnan(photos.recorded[rows_typed, 0])]
            if len(rows_typed) and (number := self._number(self._gazetteer.typed_address(typed))):
                numbers[rows_typed], is_typed[rows_typed] = number, True

        rows, lenders, depths = inherit_places(photos.taken, trip, numbers, np.array(self._areas))
        kinds, kind_of = np.unique(lenders * (TOWN + 1) + depths, return_inverse=True)
        addresses = list(self.known)
        inherited = (divmod(kind, TOWN + 1) for kind in kinds.tolist())
        wider = [self._number(widened(addresses[lender], depth)) for lender, depth in inherited]
        numbers[rows] = np.array(wider, np.intp)[kind_of]
        return numbers, is_typed
