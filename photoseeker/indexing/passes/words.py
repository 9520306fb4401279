"""The words written in each photo. One whose vector plainly shows none is passed by."""

from collections.abc import Generator
from pathlib import Path
from typing import Any

import numpy as np

from photoseeker.indexing.passes.protocol import DetailPass, Task
from photoseeker.models.clip.specs import DEFAULT_CLIP, Encoder, Floats
from photoseeker.models.ocr import READING_SIDE, read_lines
from photoseeker.photos import pixels
from photoseeker.progress import Progress

WITH_WORDS = (
    "a sign with words on it",
    "text",
    "a screenshot",
    "a shop",
    "a city street",
    "a building",
    "a vehicle",
    "a product with a label",
    "a room",
    "people",
)
WITHOUT_WORDS = (
    "a natural landscape",
    "an animal",
    "plants and flowers",
    "the sky",
    "water",
    "rocks",
    "a forest",
)
# In deviations of the photo's scores on everyday subjects.
MARGIN = 1.0
GATE_BATCH = 1024


def wordlessness(vectors: Floats, encoder: Encoder) -> Floats:
    words, nature = (
        (vectors @ encoder.embed_texts([f"a photo of {text}" for text in texts]).T).max(axis=1)
        for texts in (WITH_WORDS, WITHOUT_WORDS)
    )
    return np.asarray((nature - words) / (vectors @ encoder.bank().T).std(axis=1))


def _read_words(path: Path) -> Any:
    return read_lines(pixels.load(path, READING_SIDE))


class WordPass(DetailPass):
    stage, label = "text", "Reading words"

    def prepare(self) -> Generator[Progress, None, list[str]]:
        """Passes over the photos that plainly hold no words, and puts the likeliest first."""
        index = self._index
        waiting = self._waiting()
        scores = dict.fromkeys(waiting, 0.0)
        for start in range(0, len(waiting), GATE_BATCH):
            encoder = yield from self._scan.load_encoder(index.state.model or DEFAULT_CLIP)
            vectors = index.vectors.of(encoder.name, waiting[start : start + GATE_BATCH])
            if vectors:
                found = wordlessness(np.array(list(vectors.values())), encoder)
                scores.update(zip(vectors, found.tolist(), strict=True))
            skipped = [key for key in vectors if scores[key] > MARGIN]
            index.work.mark_scanned("text", skipped)
            self._scan.report.wordless += len(skipped)
            yield Progress("preparing", "Looking for photos with words")
        return sorted((key for key in waiting if scores[key] <= MARGIN), key=scores.__getitem__)

    def task(self, photo_id: str) -> Task:
        return Task(_read_words)

    def _store(self, photo_id: str, found: Any) -> None:
        self._index.words.save(photo_id, found)
