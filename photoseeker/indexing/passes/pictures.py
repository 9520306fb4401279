"""Each photo's thumbnail, vector and regions."""

from collections.abc import Generator, Iterator, Mapping
from dataclasses import replace

import numpy as np

from photoseeker.indexing.decoders import Failure
from photoseeker.indexing.passes.protocol import Task
from photoseeker.indexing.scan import Scan, failed
from photoseeker.indexing.thumbnails import Rendered, render
from photoseeker.library.index.files import FileRecord
from photoseeker.library.index.vectors import Floats, pack
from photoseeker.library.index.worklists import Lacking
from photoseeker.models.clip.specs import Encoder, clip_spec
from photoseeker.progress import LOOKING, Progress

THUMBNAILS_AT_ONCE, THUMBNAILS_CHECKED = 64, 5000


class PicturePass:
    """A photo that is away gets its vector from its thumbnail."""

    label, decoders = LOOKING, 0

    def __init__(self, scan: Scan, model: str) -> None:
        self._scan = scan
        self._index = scan.index
        self._thumbnails = scan.library.thumbnails
        self._model, self._has_regions = model, clip_spec(model).has_regions
        self._encoder: Encoder | None = None
        self._needs: dict[str, Lacking] = {}

    @property
    def batch_size(self) -> int:
        return self._encoder.batch_size if self._encoder else THUMBNAILS_AT_ONCE

    def _check_thumbnails(self) -> None:
        """Each scan checks the next few thousand, and all of them if any of those is damaged."""
        state, work = self._index.state, self._index.work
        some = work.thumbnail_sizes(state.thumbnails_checked, THUMBNAILS_CHECKED)
        state.thumbnails_checked = max(some) if len(some) == THUMBNAILS_CHECKED else ""
        if self._thumbnails.damaged(some):
            work.forget_thumbnails(self._thumbnails.damaged(work.thumbnail_sizes()))

    def prepare(self) -> Generator[Progress, None, list[str]]:
        self._check_thumbnails()
        if not self._index.state.model or self._index.vectors.is_empty():
            self._index.state.model = self._model
        self._needs = self._index.work.unfinished(self._model, self._has_regions)
        if not self._needs:
            self._index.work.settle(self._model)
        elif any(needs.wants_model for needs in self._needs.values()):
            self._encoder = yield from self._scan.load_encoder(self._model)
        return list(self._needs)

    def task(self, photo_id: str) -> Task:
        needs = self._needs[photo_id]
        side = self._encoder.image_side if self._encoder and needs.wants_model else None
        from_thumbnail = self._thumbnails.path(photo_id), Task(render, (False, side))
        return Task(render, (needs.thumbnail, side), from_thumbnail if side else None)

    def _embed(self, results: Mapping[str, Rendered]) -> tuple[dict[str, Floats], dict[str, bytes]]:
        """The vectors, and the regions' codes."""
        squares = {key: r.square for key, r in results.items() if r.square is not None}
        if not (self._encoder and squares):
            return {}, {}
        pixels = np.stack(list(squares.values()))
        if not self._has_regions:
            return dict(zip(squares, self._encoder.embed_pixels(pixels), strict=True)), {}
        seen = dict(zip(squares, self._encoder.embed_with_regions(pixels), strict=True))
        vectors = {key: both[0] for key, both in seen.items() if self._needs[key].vector}
        return vectors, {key: pack(both[1:]) for key, both in seen.items()}

    def save(self, results: Mapping[str, Rendered]) -> None:
        vectors, codes = self._embed(results)
        made = {key: r.thumbnail for key, r in results.items() if r.thumbnail}
        for photo_id, encoded in made.items():
            self._thumbnails.save(photo_id, encoded)
        with self._index.db.transaction():
            self._index.work.note_thumbnails({key: len(encoded) for key, encoded in made.items()})
            self._index.vectors.save(self._model, vectors)
            self._index.regions.save(self._model, codes)
        self._scan.report.embedded += len(vectors)

    def fail(self, photo_id: str, file: FileRecord, failure: Failure) -> None:
        """A photo that has never been seen is not shown until it can be."""
        was_seen = self._thumbnails.path(photo_id).exists()
        self._index.files.save([failed(file if was_seen else replace(file, facts=None), failure)])

    def finish(self) -> Iterator[Progress]:
        return iter(())
