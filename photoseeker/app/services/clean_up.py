"""Clean Up: the photos and files that the user may not want, in groups to look through."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from photoseeker.app.engine import Engine
from photoseeker.app.exporting.companions import Companions
from photoseeker.app.views import Candidate, Clutter, ClutterKind
from photoseeker.cooperation import checkpoint
from photoseeker.events.clock import Rows
from photoseeker.library.index.shot_names import shot_name
from photoseeker.library.likings import likings
from photoseeker.search import describe
from photoseeker.search.bursts import bursts
from photoseeker.search.duplicates import copy_groups, identical_files
from photoseeker.search.quality_score import blurred, quality_score
from photoseeker.wording import capitalised, count

LARGE_VIDEO_BYTES, MOST_SIDE_BY_SIDE = 200_000_000, 12
FAVOURITE = "A favourite"


class CleanUp:
    """A favourite is always among those to keep."""

    def __init__(self, engine: Engine) -> None:
        self._library = engine.library
        self._catalog = catalog = engine.catalog()
        self._companions = Companions(self._library, catalog)
        self._rows = np.arange(len(catalog))
        self._is_favourite = likings(catalog, self._library.user).is_favourite

    def _candidate(self, row: int, why_kept: str = "", path: str = "") -> Candidate:
        """With a `path`, it is that one file of the photo."""
        catalog, is_favourite = self._catalog, bool(self._is_favourite[row])
        size = width = height = 0
        for file in self._library.index.files.at(path or catalog.paths[row])[:1]:
            with suppress(ValueError):
                size = int(file.signature.partition(":")[0])
            width, height = (file.facts.width, file.facts.height) if file.facts else (0, 0)
        why_kept = why_kept or (FAVOURITE if is_favourite and not path else "")
        where = path or catalog.paths[row]
        return Candidate(catalog.ids[row], where, size, width, height, why_kept, is_favourite)

    def _when(self, rows: Rows) -> str:
        return capitalised(describe.when(self._catalog, rows))

    def _has_company(self, row: int, path: str) -> bool:
        """Its RAW file or a sidecar lies beside it."""
        key = shot_name(os.fsencode(path)).key
        others = (other for other in self._catalog.all_paths(row) if other != path)
        return any(shot_name(os.fsencode(other)).key == key for other in others) or any(
            self._companions.sidecars(Path(path))
        )

    def _copies(self, group: list[int]) -> Clutter:
        """A favourite photo keeps its best file, even where another photo's is better."""
        catalog = self._catalog
        paths = [(r, p) for r in group for p in (catalog.paths[r], *identical_files(catalog, r))]
        files = [
            (row, self._candidate(row, path=path)) for row, path in paths if os.path.isfile(path)
        ]
        merits = {
            file.path: (file.width * file.height, self._has_company(row, file.path), file.size)
            for row, file in files
        }
        files.sort(key=lambda entry: (merits[entry[1].path], -len(entry[1].path)), reverse=True)
        reasons = "The most pixels", "Its RAW file or sidecar is beside it", "The largest file"
        candidates, seen = list[Candidate](), set[int]()
        for row, file in files:
            why = FAVOURITE if file.is_favourite and row not in seen else ""
            if not candidates and len(files) > 1:
                ahead = map(lambda a, b: a > b, merits[file.path], merits[files[1][1].path])
                told = (reason for reason, is_ahead in zip(reasons, ahead, strict=True) if is_ahead)
                why = next(told, "The same as the others, with the shortest path")
            candidates.append(file._replace(why_kept=why))
            seen.add(row)
        return Clutter(f"{count(len(files), 'file')} of one picture", tuple(candidates))

    def _burst(self, rows: Rows) -> Clutter:
        best = rows[quality_score(rows, self._catalog, self._library).argmax()]
        why = {int(best): "The sharpest and best exposed"} if not self._is_favourite[best] else {}
        shots = tuple(self._candidate(row, why.get(row, "")) for row in rows.tolist())
        return Clutter(f"A burst of {len(rows)}, {describe.when(self._catalog, rows)}", shots)

    def _in_handfuls(self, rows: Rows) -> Iterator[Clutter]:
        for start in range(0, len(rows), MOST_SIDE_BY_SIDE):
            some = rows[start : start + MOST_SIDE_BY_SIDE]
            yield Clutter(self._when(np.sort(some)), tuple(map(self._candidate, some.tolist())))

    def _large_videos(self) -> Rows:
        videos = np.flatnonzero(self._catalog.is_video)
        sizes = np.array([self._candidate(row).size for row in videos.tolist()], np.int64)
        order = np.argsort(-sizes, kind="stable")
        return videos[order[sizes[order] >= LARGE_VIDEO_BYTES]]

    def _groups(self, kind: ClutterKind) -> Iterator[Clutter]:
        catalog, rows = self._catalog, self._rows
        match kind:
            case "copies":
                groups = map(self._copies, copy_groups(rows, catalog, self._library))
                return (group for group in groups if len(group.candidates) > 1)
            case "bursts":
                return (self._burst(rows[b.start : b.stop]) for b in bursts(catalog, rows))
            case "blurred":
                is_blurred = blurred(rows, catalog, self._library) & ~catalog.is_video
                return self._in_handfuls(np.flatnonzero(is_blurred)[::-1])
            case "screenshots":
                return self._in_handfuls(np.flatnonzero(catalog.is_screenshot)[::-1])
        return self._in_handfuls(self._large_videos())

    def groups(self, kind: ClutterKind) -> list[Clutter]:
        found = []
        for group in self._groups(kind):
            checkpoint()
            if not all(candidate.why_kept for candidate in group.candidates):
                found.append(group)
        return found
