"""Which frames of a video are worth a look."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from photoseeker.photos.formats import UnreadablePhoto
from photoseeker.photos.video.decoder import NO_PICTURE, Run, VideoDecoder, opened
from photoseeker.photos.video.stretches import GAP, Stretch

Sketch = NDArray[np.int16]
SKETCH_SIDE = 24
# Out of 255: in any cell of the sketch; on average; and between its brightest and darkest.
NEAR_IDENTICAL, NEW_SCENE, BLANK = 14, 28, 12
# Three seconds at 29.97 frames a second are a little more than three.
ROUNDING = 0.02
# A key frame this much early serves, since it costs a fraction of what the frame on time does.
EARLY, GLANCE = 0.5, 0.9
SCENES_A_STRETCH, COVER_TRIES = 3, 5
CHEAP_BYTES, GLANCES, OTHER_SIZE = 40_000, 8, 0.1
# Well inside a decoder's own limit, so that a slow file loses some frames and not all.
MOST_SECONDS = 60


def _sketch(frame: Any) -> Sketch:
    small = frame.reformat(SKETCH_SIDE, SKETCH_SIDE, "rgb24", interpolation="AREA")
    return np.asarray(small.to_ndarray(), np.int16)


def _is_blank(sketch: Sketch) -> bool:
    return bool(np.ptp(sketch, axis=(0, 1)).max() < BLANK)


def _cover(video: VideoDecoder) -> tuple[float, Any]:
    """The first key frame that shows anything, since films fade in."""
    frames = ((run.start, video.key_frame(run)) for run in video.runs(0) if run.has_key)
    first = None
    for second, frame in islice(((at, frame) for at, frame in frames if frame), COVER_TRIES):
        if not _is_blank(_sketch(frame)):
            return second, frame
        first = first or (second, frame)
    if not first:
        raise UnreadablePhoto(NO_PICTURE)
    return first


def _shown_at(run: Run, second: float) -> float:
    return max((at for at, _ in run.packets if at <= second), default=run.start)


def still(path: Path, second: float, longest: int, shortest: int) -> Image.Image:
    """At second 0, and past the end, it is the cover."""
    with opened(path, MOST_SECONDS) as video:
        is_asked = False
        for run in video.runs(second) if second > 0 else ():
            if is_asked and run.has_key:
                break
            is_there = not is_asked and run.end > second + ROUNDING
            if (is_asked := is_asked or is_there) or run.is_split:
                for _, frame in video.frames(
                    run, [_shown_at(run, second + ROUNDING)] if is_there else []
                ):
                    return video.picture(frame, longest, shortest)
        return video.picture(_cover(video)[1], longest, shortest)


class _Cuts:
    """Finds changes of scene among key frames, decoding a large one only if it hints at one."""

    def __init__(self) -> None:
        self.last: Sketch | None = None
        self._before: Run | None = None
        self._glances = GLANCES
        self._scenes = SCENES_A_STRETCH
        self._glanced = -np.inf

    def may_be_at(self, run: Run) -> bool:
        """Another scene packs to another size, and the frame that begins it is a large one."""
        before = self._before
        if not (before and self._scenes) or run.start < self._glanced + GLANCE:
            return False
        (key, *others), key_size = (
            (packet.size for _, packet in before.packets),
            run.packets[0][1].size,
        )
        is_likely = abs(np.log(key_size / key)) > OTHER_SIZE or max(others, default=0) > key / 2
        if key_size > CHEAP_BYTES and not (is_likely and self._glances):
            return False
        self._glances, self._glanced = self._glances - (key_size > CHEAP_BYTES), run.start
        return True

    def follow(self, run: Run) -> None:
        self._before = run

    def is_at(self, sketch: Sketch) -> bool:
        is_new = self.last is not None and bool(np.abs(sketch - self.last).mean() > NEW_SCENE)
        self._scenes -= is_new
        return is_new


def _between_keys(run: Run) -> list[float]:
    """Counted back from the next key frame, so that as little as possible is decoded."""
    seconds, wanted = sorted(at for at, _ in run.packets), [run.end]
    while wanted[-1] - run.start > GAP + ROUNDING:
        earliest = bisect_left(seconds, wanted[-1] - GAP - ROUNDING)
        wanted.append(seconds[min(earliest, bisect_left(seconds, wanted[-1]) - 1)])
    return [second for second in wanted[:0:-1] if second > run.start]


def _closely(video: VideoDecoder, stretch: Stretch) -> Iterator[tuple[float, Any]]:
    """No two are over GAP apart. `due` is the second by which another is needed."""
    due, cuts = stretch.start, _Cuts()
    for run in video.runs(stretch.start):
        if run.start >= stretch.end + (0 if run.has_key else GAP):
            return
        is_long = run.has_key and not run.is_split and run.end - run.start > GAP + ROUNDING
        is_due = due - EARLY <= run.start and due + ROUNDING < run.end
        is_due |= is_long and run.start >= stretch.start
        may_be_cut = (
            run.has_key and run.start >= stretch.start and not is_due and cuts.may_be_at(run)
        )
        if run.has_key and (is_due or may_be_cut) and (frame := video.key_frame(run)):
            if is_due or cuts.is_at(_sketch(frame)):
                due = run.start + GAP
                yield run.start, frame
            cuts.last = _sketch(frame)
        cuts.follow(run)
        wanted = (
            [at for at in _between_keys(run) if stretch.start <= at < stretch.end]
            if is_long
            else []
        )
        due = max(due, run.end) if is_long else due
        while due + ROUNDING < min(run.end, stretch.end):
            wanted.append(_shown_at(run, due + ROUNDING))
            # A screen recording has no frames while nothing moves.
            due = GAP + (wanted[-1] if wanted[-1] > due - EARLY else due)
        if wanted or run.is_split or not run.has_key:
            for second, frame in video.frames(run, wanted):
                cuts.last = _sketch(frame)
                yield second, frame


def _from_afar(video: VideoDecoder, stretch: Stretch) -> Iterator[tuple[float, Any]]:
    for second in np.arange(stretch.start, stretch.end, stretch.gap).tolist():
        runs = (run for run in video.runs(second) if run.has_key and run.packets[0][1].is_keyframe)
        if (run := next(runs, None)) and (frame := video.key_frame(run)):
            yield run.start, frame


def samples(
    path: Path, stretch: Stretch, longest: int, shortest: int
) -> Iterator[tuple[float, Image.Image]]:
    """Without blank frames, and those that repeat the cover or each other."""
    with opened(path, MOST_SECONDS) as video:
        video.skimp()
        second, cover = _cover(video)
        seen = [_sketch(cover)] if second < EARLY else []
        for second, frame in (_from_afar if stretch.is_sparse else _closely)(video, stretch):
            sketch = _sketch(frame)
            is_new = all(np.abs(sketch - other).max() > NEAR_IDENTICAL for other in seen)
            if is_new and second > 0 and not _is_blank(sketch):
                seen.append(sketch)
                yield round(second, 3), video.picture(frame, longest, shortest)
