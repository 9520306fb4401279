"""Photos that the library holds more than once."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from photoseeker.cooperation import checkpoint
from photoseeker.events.clock import HOUR, Rows
from photoseeker.library.catalog import Catalog
from photoseeker.library.index.shot_names import is_companion, is_original_of
from photoseeker.library.library import Library
from photoseeker.photos.quality import are_one_picture

MOST_BITS_APART, NEIGHBOURS_TRIED, SAME_LENGTH = 8, 12, 0.2
# Fingerprints are sorted after each of these turns, so that near ones meet in some order.
TURNS = range(0, 64, 4)


def identical_files(catalog: Catalog, row: int) -> list[str]:
    """With its smaller copies, but not its RAW twin or an edit's original."""
    first, *others = catalog.all_paths(row)
    spare = (path for path in others if not is_companion(path, first))
    return [path for path in spare if not any(is_original_of(path, other) for other in others)]


def _near_pairs(prints: NDArray[np.uint64]) -> set[tuple[int, int]]:
    pairs: set[tuple[int, int]] = set()
    for turn in TURNS:
        order = np.argsort(prints << np.uint64(turn) | prints >> np.uint64(64 - turn))
        for gap in range(1, NEIGHBOURS_TRIED):
            a, b = order[:-gap], order[gap:]
            near = np.bitwise_count(prints[a] ^ prints[b]) <= MOST_BITS_APART
            pairs.update(map(tuple, np.sort([a[near], b[near]], axis=0).T.tolist()))
        checkpoint()
    return pairs


def _are_two_shots(catalog: Catalog, a: int, b: int) -> bool:
    """From a tripod they look the same, but a camera gave each its own time."""
    if np.ptp(np.nan_to_num(catalog.duration[[a, b]], nan=-1)) > SAME_LENGTH:
        return True  # Only a video's cover is compared.
    apart = int(catalog.taken[a] - catalog.taken[b])
    is_timed = all(catalog.cameras[row] and not catalog.lacks_day[row] for row in (a, b))
    return is_timed and apart % HOUR != 0  # An export may have moved it to another time zone.


def copy_groups(rows: Rows, catalog: Catalog, library: Library) -> Iterator[list[int]]:
    """Those of `rows` that are one picture. A photo that is in identical files is a group too."""
    known = library.qualities.of(ids := catalog.ids_of(rows))
    # A blank picture has no fingerprint, and looks like every other.
    pairs = zip(rows.tolist(), ids, strict=True)
    measured = [row for row, key in pairs if key in known and known[key].fingerprint]
    prints = np.array([known[catalog.ids[row]].fingerprint for row in measured], np.int64)
    groups = {row: [row] for row in rows.tolist()}
    for a, b in ((measured[m], measured[n]) for m, n in sorted(_near_pairs(prints.view("u8")))):
        if groups[a] is not groups[b] and not _are_two_shots(catalog, a, b):
            checkpoint()
            with suppress(OSError):
                if are_one_picture(*(library.thumbnails.path(catalog.ids[r]) for r in (a, b))):
                    groups |= dict.fromkeys(joined := sorted(groups[a] + groups[b]), joined)
    for row, group in groups.items():
        is_in_files = catalog.ids[row] in catalog.other_paths and identical_files(catalog, row)
        if row == group[0] and (len(group) > 1 or is_in_files):
            yield group
