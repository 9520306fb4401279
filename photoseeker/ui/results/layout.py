"""Where each photo goes, in rows that fill the width without cropping any. It knows no Qt.

A cell is a photo that can be seen: a folded burst has one, for its best shot.
"""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator
from itertools import accumulate, pairwise

from photoseeker.app.views import Section, Shown

MARGIN, GAP, HEADING, CHAPTER = 12, 4, 34, 38
ROWS_AT_ONCE = 4000
# Beyond the first, a thumbnail would look soft.
FULLEST, FILLING_STEP, MOST_FILLED = 360, 6, 120
Place = tuple[int, int, int, int]  # Left, top, width and height.


class Cells:
    """`opened` has the first photo of each burst that is opened out."""

    def __init__(self, shown: Shown, opened: Collection[str] = ()) -> None:
        self.shown = shown
        self.positions = array("i")
        self.ids = list[str]()
        # Each burst, by the cell that bears its badge.
        self.bursts: dict[int, range] = {}
        self.opened_out: set[int] = set()
        every = array("f", shown.aspects)
        aspects = array("f")
        done = 0

        def add(start: int, end: int) -> None:
            self.positions.extend(range(start, end))
            self.ids += shown.ids[start:end]
            aspects.extend(every[start:end])

        for best, burst in shown.stacks.items():
            add(done, burst.start)
            self.bursts[len(self)], done = burst, burst.stop
            if shown.ids[burst.start] in opened:
                self.opened_out.update(range(len(self), len(self) + len(burst)))
                add(burst.start, burst.stop)
            else:
                add(best, best + 1)
        add(done, len(shown.ids))
        self.sums = array("d", accumulate(aspects, initial=0.0))
        self.section_starts = [
            bisect_left(self.positions, section.start) for section in shown.sections
        ]

    def __len__(self) -> int:
        return len(self.ids)

    def cell_of(self, photo_id: str) -> int | None:
        """For a folded shot, that of its burst."""
        try:
            position = self.shown.ids.index(photo_id)
        except ValueError:
            return None
        cell = bisect_left(self.positions, position)
        is_folded = position not in self.positions[cell : cell + 1]
        return cell - (is_folded and position in self.bursts.get(cell - 1, ()))

    def folded_at(self, cell: int) -> tuple[str, ...]:
        burst = self.bursts[cell]
        return () if cell in self.opened_out else self.shown.ids[burst.start : burst.stop]

    def burst_at(self, cell: int) -> range | None:
        position = self.positions[cell]
        return next((stack for stack in self.shown.stacks.values() if position in stack), None)

    def of_section(self, number: int) -> range:
        return range(*[*self.section_starts, len(self)][number : number + 2])

    def section_of(self, cell: int) -> Section | None:
        number = bisect_right(self.section_starts, cell) - 1
        return self.shown.sections[number] if number >= 0 else None


def side_that_fills(cells: Cells, width: int, height: int, least: int) -> int:
    """The largest at which every photo is still in view, or all but its lower edge."""
    for side in range(FULLEST, least, -FILLING_STEP) if len(cells) <= MOST_FILLED else ():
        rows = Rows(cells)
        list(rows.filling(width, side))
        if rows.height <= height + side // 5:
            return side
    return least


class Rows:
    """Use it only once `filling` has run out. Rows that `are_even` leave no photo over."""

    def __init__(self, cells: Cells, are_even: bool = False) -> None:
        self._are_even = are_even
        self.cells, self.section_tops = cells, list[int]()
        self._starts = list[int]()
        self._tops = list[int]()
        self._heights = list[float]()
        self.height = 0 if cells.section_starts else GAP

    def filling(self, width: int, side: int) -> Iterator[None]:
        """`side` is the height that a row aims at."""
        width = max(side, width - 2 * MARGIN)
        sections, edges = self.cells.shown.sections, self.cells.section_starts or [0]
        for number, (start, end) in enumerate(pairwise([*edges, len(self.cells)])):
            if sections:
                self.section_tops.append(self.height)
                self.height += HEADING + (CHAPTER if sections[number].chapter else 0)
            yield from self._fill(start, end, width, side)
        self._starts.append(len(self.cells))
        self.height += MARGIN - GAP

    def _fill(self, start: int, end: int, width: int, side: int) -> Iterator[None]:
        sums, room = self.cells.sums, width / (side + GAP)
        if self._are_even and (whole := sums[end] - sums[start]) > room:
            room = whole / round(whole / room)
        while start < end:
            goal = sums[start] + room
            stop = bisect_left(sums, goal, start + 1, end)
            if stop > start + 1 and sums[stop] - goal > goal - sums[stop - 1]:
                stop -= 1
            height = (width - GAP * (stop - start - 1)) / (sums[stop] - sums[start])
            is_short = stop == end and height > (1.7 if self._are_even else 1.2) * side
            height = side if is_short else min(height, 2 * side)
            self._starts.append(start)
            self._tops.append(self.height)
            self._heights.append(height)
            self.height += round(height) + GAP
            start = stop
            if not len(self._tops) % ROWS_AT_ONCE:
                yield

    def row_of(self, cell: int) -> int:
        return bisect_right(self._starts, cell) - 1

    def row_at(self, y: int) -> int:
        """The first that ends below it, or else the last."""
        row = max(0, bisect_right(self._tops, y) - 1)
        return row + (row + 1 < len(self._tops) and y >= self._tops[row] + self._heights[row])

    def places(self, row: int) -> Iterator[tuple[int, Place]]:
        start = self._starts[row]
        height = self._heights[row]
        sums = self.cells.sums
        for cell in range(start, self._starts[row + 1]):
            left, right = (round((sums[n] - sums[start]) * height) for n in (cell, cell + 1))
            yield (
                cell,
                (
                    MARGIN + left + GAP * (cell - start),
                    self._tops[row],
                    right - left,
                    round(height),
                ),
            )

    def place(self, cell: int) -> Place:
        return dict(self.places(self.row_of(cell)))[cell]

    def between(self, top: int, bottom: int) -> Iterator[tuple[int, Place]]:
        for row in range(self.row_at(top), bisect_right(self._tops, bottom)):
            yield from self.places(row)

    def nearest(self, row: int, x: float) -> int:
        """A row beyond either end counts as the one at that end."""
        places = self.places(max(0, min(row, len(self._tops) - 1)))
        return min(places, key=lambda place: max(place[1][0] - x, x - place[1][0] - place[1][2]))[0]

    def sections_between(self, top: int, bottom: int) -> range:
        first = bisect_left(self.section_tops, top - HEADING - CHAPTER)
        return range(first, bisect_right(self.section_tops, bottom))

    def section_at(self, y: int) -> int:
        return max(0, bisect_right(self.section_tops, y) - 1)
