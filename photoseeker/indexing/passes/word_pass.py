"""The words written in each photo."""

from collections.abc import Generator
from pathlib import Path
from typing import Any

import numpy as np

from photoseeker.indexing.passes.detail_pass import DetailPass
from photoseeker.indexing.passes.protocol import Task
from photoseeker.indexing.passes.wordless import is_wordless
from photoseeker.models.clip.clip_specs import DEFAULT_CLIP
from photoseeker.models.ocr.line_reader import READING_SIDE, read_lines
from photoseeker.photos import pixels
from photoseeker.progress import Progress

GATE_BATCH = 1024


def _read_words(path: Path) -> Any:
    return read_lines(pixels.load(path, READING_SIDE))


class WordPass(DetailPass):
    stage, label = "text", "Reading words"

    def prepare(self) -> Generator[Progress, None, list[str]]:
        """Passes over the photos that plainly hold no words."""
        index, waiting, wordless = self._index, self._waiting(), set[str]()
        for start in range(0, len(waiting), GATE_BATCH):
            encoder = yield from self._scan.load_encoder(index.state.model or DEFAULT_CLIP)
            vectors = index.vectors.of(encoder.name, waiting[start : start + GATE_BATCH])
            skips = is_wordless(np.array(list(vectors.values())), encoder) if vectors else ()
            skipped = [key for key, skip in zip(vectors, skips, strict=True) if skip]
            index.work.mark_scanned("text", skipped)
            wordless.update(skipped)
            yield Progress("preparing", "Looking for photos with words")
        self._scan.report.wordless += len(wordless)
        return [photo_id for photo_id in waiting if photo_id not in wordless]

    def task(self, photo_id: str) -> Task:
        return Task(_read_words)

    def _store(self, photo_id: str, found: Any) -> None:
        self._index.words.save(photo_id, found)
