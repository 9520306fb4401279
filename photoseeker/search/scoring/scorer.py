"""CLIP scores, put on scales that mean the same for any text, library and model."""

from collections import OrderedDict
from dataclasses import dataclass

import numpy as np

from photoseeker.cooperation import checkpoint
from photoseeker.events.clock import Rows
from photoseeker.library.catalog import Catalog
from photoseeker.library.index.vectors import Floats, Vectors
from photoseeker.models.clip.clip_specs import Encoder, clip_spec

PROMPTS = ("{}", "a photo of {}", "a photo with {} in it")
BANK_BEST, LIBRARY_BEST, SAMPLE, BLOCK = 5, 3, 4000, 8192
REMEMBERED_TEXTS = 48
# In bank deviations. A library may be all cats, so "usual for the library" has a ceiling.
HIGHEST_MEDIAN, USUAL_SPREAD, SPREAD_LIMITS, PRIOR_PHOTOS = 1.0, 0.85, (0.5, 1.2), 20


@dataclass(frozen=True)
class Scores:
    """One text against every photo; each array is by vector slot."""

    among_subjects: Floats  # Deviations above the photo's scores on the bank of everyday subjects.
    over_rivals: Floats  # Margin over the photo's best scores on that bank.
    among_photos: Floats  # Robust deviations above the library's median.
    library_best: float  # `among_subjects` of the library's best few photos.


def _best(values: Floats, count: int) -> float:
    count = min(count, len(values))
    return float(np.partition(values, -count)[-count:].mean()) if count else 0.0


class Scorer:
    def __init__(self, encoder: Encoder, vectors: Vectors) -> None:
        self.encoder, self.vectors = encoder, vectors
        self.calibration = clip_spec(encoder.name).calibration
        self.slots: Rows = np.empty(0, np.intp)
        self._bank_statistics: Floats = np.empty((3, 0), np.float32)
        self._scores: OrderedDict[str, Scores] = OrderedDict()
        self._centre: Floats | None = None

    def attach(self, catalog: Catalog) -> None:
        """Call again whenever the catalog or the vectors change."""
        slot_of = self.vectors.slot_of
        self.slots = np.array([slot_of.get(key, -1) for key in catalog.ids], np.intp)
        self._scores.clear()
        self._centre = None

    def embedded(self, rows: Rows) -> Rows:
        return rows[self.slots[rows] >= 0]

    def photo_vectors(self, rows: Rows) -> Floats:
        return self.vectors.matrix[self.slots[rows]]

    def distinctive_vectors(self, rows: Rows) -> Floats:
        """With what all of the library's photos share taken out."""
        if self._centre is None:
            sample = self.vectors.matrix[:: 1 + len(self.vectors.matrix) // SAMPLE]
            self._centre = sample.sum(axis=0) / (len(sample) + PRIOR_PHOTOS)
        centred = self.photo_vectors(rows) - self._centre
        return np.asarray(centred / np.linalg.norm(centred, axis=1, keepdims=True))

    def text_vector(self, text: str) -> Floats:
        total = self.encoder.embed_texts([prompt.format(text) for prompt in PROMPTS]).sum(axis=0)
        return np.asarray(total / np.linalg.norm(total))

    def _statistics(self) -> Floats:
        matrix, parts = self.vectors.matrix, [self._bank_statistics]
        for start in range(parts[0].shape[1], len(matrix), BLOCK):
            checkpoint()
            scores = matrix[start : start + BLOCK] @ self.encoder.bank().T
            best = np.partition(scores, -BANK_BEST, axis=1)[:, -BANK_BEST:]
            parts.append(np.stack([scores.mean(axis=1), scores.std(axis=1), best.mean(axis=1)]))
        if len(parts) > 1:
            self._bank_statistics = np.concatenate(parts, axis=1)
        return self._bank_statistics

    def scores(self, text: str) -> Scores:
        if text not in self._scores:
            self._scores[text] = self._score(self.text_vector(text))
            if len(self._scores) > REMEMBERED_TEXTS:
                self._scores.popitem(last=False)
        self._scores.move_to_end(text)
        return self._scores[text]

    def _score(self, vector: Floats) -> Scores:
        cosine = self.vectors.matrix @ vector
        mean, spread, rivals = self._statistics()
        every = slice(None, None, 1 + len(cosine) // SAMPLE)
        unit, level = float(spread[every].mean()), float(mean[every].mean())
        sample = (cosine[every] - level) / unit
        trust = len(sample) / (len(sample) + PRIOR_PHOTOS)
        median = float(np.median(sample))
        scatter = float(np.clip(1.48 * np.median(np.abs(sample - median)), *SPREAD_LIMITS))
        centre = level + unit * trust * min(median, HIGHEST_MEDIAN)
        scale = unit * (trust * scatter + (1 - trust) * USUAL_SPREAD)
        among_subjects, over_rivals = (cosine - mean) / spread, (cosine - rivals) / unit
        return Scores(
            among_subjects,
            over_rivals,
            np.asarray((cosine - centre) / scale, np.float32),
            _best(among_subjects, LIBRARY_BEST),
        )
