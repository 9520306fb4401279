"""The frames of videos in a search: which stands for each video, and when it matches."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from photoseeker.events.clock import Rows
from photoseeker.library.index.frames import Frames, FrameTable
from photoseeker.library.index.vectors import Floats
from photoseeker.search.scoring.normalisation import leading
from photoseeker.search.scoring.region_scores import ReadCodes, best_cells, read_cells

# Regions are read from disk, so only for the frames that fit best as a whole.
CLOSELY_READ = 2000
# In deviations under a video's best frame.
NEARLY_AS_GOOD, MOST_MOMENTS = 0.5, 12


@dataclass(frozen=True, eq=False)
class Chosen:
    """For one text. `shown` has, by slot, the frame that fits better than the cover."""

    shown: dict[int, int] = field(default_factory=dict)
    frame_fit: Floats = field(default_factory=lambda: np.empty(0, np.float32))
    cover_fit: dict[int, float] = field(default_factory=dict)


def _fit(whole: Floats, numbers: Rows, vector: Floats | None, read: ReadCodes) -> Floats:
    """Half by the whole picture and half by its best regions, where those are read."""
    fit = whole.copy()
    if vector is not None:
        some = leading(whole, CLOSELY_READ)
        positions, cells = read_cells(read, numbers[some], vector)
        fit[some[positions]] = (whole[some[positions]] + best_cells(cells)) / 2
    return fit


class VideoFrames:
    """`positions` are those of each video's frames in `matrix`, by the slot of its cover."""

    def __init__(self, space: str, table: FrameTable) -> None:
        self._table = table
        self._frames = Frames(space)
        self.positions: dict[int, Rows] = {}

    @property
    def matrix(self) -> Floats:
        return self._frames.matrix

    def refresh(self) -> int:
        return self._frames.refresh(self._table)

    def attach(self, slot_of: Mapping[str, int]) -> None:
        found: dict[int, list[int]] = {}
        for position, photo_id in enumerate(self._frames.photo_ids):
            if photo_id in slot_of:
                found.setdefault(slot_of[photo_id], []).append(position)
        self.positions = {slot: np.array(positions, np.intp) for slot, positions in found.items()}

    def codes(self, positions: Mapping[int, int]) -> dict[int, bytes]:
        """The regions of the frames at those positions, under the same keys."""
        return self._table.codes({key: self._frames.numbers[at] for key, at in positions.items()})

    def choose(
        self, covers: Floats, frames: Floats, vector: Floats | None, read_covers: ReadCodes
    ) -> Chosen:
        """From how well each slot and each frame fits as a whole. `vector` is for regions."""
        positions = {
            slot: positions[positions < len(frames)] for slot, positions in self.positions.items()
        }
        slots = np.array(
            [s for s, of_video in positions.items() if len(of_video) and s < len(covers)], np.intp
        )
        fit = _fit(
            frames,
            np.arange(len(frames)),
            vector,
            lambda at: self.codes({n: n for n in at.tolist()}),
        )
        cover_fit = dict(
            zip(
                slots.tolist(),
                _fit(covers[slots], slots, vector, read_covers).tolist(),
                strict=True,
            )
        )
        best = {slot: int(positions[slot][fit[positions[slot]].argmax()]) for slot in cover_fit}
        return Chosen({s: at for s, at in best.items() if fit[at] > cover_fit[s]}, fit, cover_fit)

    def moments(self, chosen: Chosen, slot: int) -> tuple[float, ...]:
        of_video = (at for at in self.positions.get(slot, ()) if at < len(chosen.frame_fit))
        fits = {self._frames.seconds[at]: float(chosen.frame_fit[at]) for at in of_video}
        fits[0.0] = chosen.cover_fit.get(slot, 0.0)
        ranked = sorted(fits, key=lambda second: -fits[second])[:MOST_MOMENTS]
        return tuple(
            second for second in ranked if fits[second] >= fits[ranked[0]] - NEARLY_AS_GOOD
        )
