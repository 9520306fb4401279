"""The frames of each video, once every photo and every video's cover has been seen."""

from collections.abc import Generator, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from photoseeker.indexing.decoders import Cause, Failure
from photoseeker.indexing.passes.protocol import Task
from photoseeker.indexing.scan import Scan
from photoseeker.indexing.thumbnails import WORKING_SIDE, Rendered, render, rendered
from photoseeker.library.index.files import FileRecord
from photoseeker.library.index.frames import Frame
from photoseeker.library.index.vectors import pack
from photoseeker.library.index.worklists import FRAMES
from photoseeker.models.clip.specs import DEFAULT_CLIP, Encoder, clip_spec
from photoseeker.photos.video.stretches import Stretch
from photoseeker.progress import Progress


def _render(path: Path, stretch: Stretch, side: int) -> dict[float, Rendered]:
    from photoseeker.photos.video.sampling import samples

    found = samples(path, stretch, WORKING_SIDE, side)
    return {second: rendered(picture, True, side) for second, picture in found}


def _render_stored(cover: Path, frames: Mapping[float, Path], side: int) -> dict[float, Rendered]:
    return {second: render(path, False, side) for second, path in frames.items()}


class FramePass:
    """Each stretch is its own transaction. A failure here never hides the video.

    A video that is away gets its frames from their thumbnails, as after a change of search model.
    """

    label, decoders, batch_size = "Looking through videos", 0, 1
    _encoder: Encoder

    def __init__(self, scan: Scan) -> None:
        self._scan, self._index = scan, scan.index
        self._waiting: dict[str, tuple[str, int, Stretch]] = {}
        self._given_up: set[str] = set()

    def _stored(self, photo_id: str, stretch: Stretch) -> dict[float, Path]:
        frames = self._scan.library.thumbnails.frames(photo_id).items()
        return {second: path for second, path in frames if stretch.start <= second < stretch.end}

    def prepare(self) -> Generator[Progress, None, list[str]]:
        self._model = self._index.state.model or DEFAULT_CLIP
        waiting = self._index.frames.waiting(self._model, self._index.work.videos())
        if videos := self._index.work.videos_away():
            away = self._index.frames.waiting(self._model, videos)
            waiting += [entry for entry in away if self._stored(entry[0], entry[2])]
        self._waiting = {f"{entry[0]}:{entry[1]}": entry for entry in waiting}
        if self._waiting:
            self._encoder = yield from self._scan.load_encoder(self._model)
        return list(self._waiting)

    def task(self, key: str) -> Task | None:
        photo_id, _, stretch = self._waiting[key]
        side = self._encoder.image_side
        task = Task(_render, (stretch, side), photo_id=photo_id)
        if stored := self._stored(photo_id, stretch):
            cover = self._scan.library.thumbnails.path(photo_id)
            task = replace(task, fallback=(cover, Task(_render_stored, (stored, side))))
        return None if photo_id in self._given_up else task

    def _frames(self, seen: Mapping[float, Rendered]) -> Iterator[Frame]:
        seconds, size = list(seen), self._encoder.batch_size
        squares = [frame.square for frame in seen.values() if frame.square is not None]
        for start in range(0, len(seconds), size):
            pixels, times = np.stack(squares[start : start + size]), seconds[start : start + size]
            if clip_spec(self._model).has_regions:
                for second, both in zip(
                    times, self._encoder.embed_with_regions(pixels), strict=True
                ):
                    yield Frame(second, both[0], pack(both[1:]))
            else:
                vectors = zip(times, self._encoder.embed_pixels(pixels), strict=True)
                yield from (Frame(second, vector, None) for second, vector in vectors)

    def save(self, results: Mapping[str, Mapping[float, Rendered]]) -> None:
        for key, seen in results.items():
            (photo_id, number, _), frames = self._waiting[key], list(self._frames(seen))
            for second, frame in seen.items():
                if frame.thumbnail:
                    self._scan.library.thumbnails.save(photo_id, frame.thumbnail, second)
            self._index.frames.save(self._model, photo_id, number, frames)
            self._scan.report.frames += len(frames)

    def fail(self, key: str, file: FileRecord, failure: Failure) -> None:
        photo_id = self._waiting[key][0]
        if failure.cause is Cause.CONTENT:
            self.save({key: {}})
        elif photo_id not in self._given_up:
            self._given_up.add(photo_id)
            self._scan.report.warnings.append(f"{file.path} was not seen whole: {failure.reason}")
            if failure.cause is Cause.DECODER:
                self._index.work.mark_failed(FRAMES, photo_id)

    def finish(self) -> Iterator[Progress]:
        return iter(())
