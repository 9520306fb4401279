"""The addresses of a library's photos. Each spot is looked up once, and kept in the index."""

from collections.abc import Iterable
from dataclasses import astuple

import numpy as np

from photoseeker.events.clock import Numbers, Positions, Rows
from photoseeker.events.inheritance import COUNTY, REGION, TOWN, inherit_places
from photoseeker.library.index.index_store import Index
from photoseeker.library.places.gazetteer import Address, Gazetteer
from photoseeker.photos.coordinates import Point

CELLS_A_DEGREE, _ROW = 100, 2**16


def _cells(positions: Positions) -> Numbers:
    north, east = np.round(positions * CELLS_A_DEGREE).astype(np.int64).T
    return np.asarray(north * _ROW + east + _ROW // 2)


def _north_and_east(cell: int) -> tuple[int, int]:
    return cell // _ROW, cell % _ROW - _ROW // 2


def widened(address: Address, depth: int) -> Address:
    """The same place, told only down to that depth."""
    if depth >= TOWN:
        return address
    region, county = address.region * (depth >= REGION), address.county * (depth >= COUNTY)
    label = ", ".join(filter(None, [county or region, address.country_name]))
    return Address("", county, region, address.country, label)


class AddressBook:
    """An address's number is its place in `known`, and 0 is no address."""

    def __init__(self, index: Index, gazetteer: Gazetteer) -> None:
        self._db, self._gazetteer = index.db, gazetteer
        self.known = {Address(): 0}
        self._of_cell: dict[int, int] = {}
        self._codes: dict[str, int] = {}
        self._areas = [[0] * TOWN]

    def _number(self, address: Address) -> int:
        if address not in self.known:
            self.known[address] = len(self.known)
            parts = (address.country, address.region, address.county, address.town)
            self._areas.append([self._codes.setdefault(p, len(self._codes) + 1) for p in parts])
        return self.known[address]

    def _stored(self, cell: int) -> Address | None:
        query = """SELECT town, county, region, country, label FROM addresses
            WHERE north = ? AND east = ?"""
        return next((Address(*row) for row in self._db.rows(query, *_north_and_east(cell))), None)

    def _looked_up(self, cell: int) -> Address:
        north, east = _north_and_east(cell)
        return self._gazetteer.address(north / CELLS_A_DEGREE, east / CELLS_A_DEGREE)

    def learn(self, points: Iterable[Point]) -> None:
        """Done as files are read, so that a catalog seldom has to look anything up."""
        cells = set(_cells(np.array(list(points)).reshape(-1, 2)).tolist())
        rows = [
            (*_north_and_east(cell), *astuple(self._looked_up(cell)))
            for cell in cells
            if not self._stored(cell)
        ]
        self._db.run_each("INSERT OR REPLACE INTO addresses VALUES (?, ?, ?, ?, ?, ?, ?)", rows)

    def numbers(self, positions: Positions, taken: Numbers, trip: Numbers) -> Rows:
        """Each photo's address: its position's, or as much of one as its trip supports."""
        numbers, is_located = np.zeros(len(positions), np.intp), np.isfinite(positions[:, 0])
        cells, cell_of = np.unique(_cells(positions[is_located]), return_inverse=True)
        for cell in set(cells.tolist()) - self._of_cell.keys():
            self._of_cell[cell] = self._number(self._stored(cell) or self._looked_up(cell))
        numbers[is_located] = np.array([self._of_cell[c] for c in cells.tolist()], np.intp)[cell_of]

        rows, lenders, depths = inherit_places(taken, trip, numbers, np.array(self._areas))
        kinds, kind_of = np.unique(lenders * (TOWN + 1) + depths, return_inverse=True)
        addresses = list(self.known)
        inherited = (divmod(kind, TOWN + 1) for kind in kinds.tolist())
        wider = [self._number(widened(addresses[lender], depth)) for lender, depth in inherited]
        numbers[rows] = np.array(wider, np.intp)[kind_of]
        return numbers
