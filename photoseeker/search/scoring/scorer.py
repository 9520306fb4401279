"""CLIP scores, put on scales that mean the same for any text, library and model."""

from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from photoseeker.cooperation import checkpoint
from photoseeker.events.clock import Rows
from photoseeker.library.catalog import Catalog
from photoseeker.library.index.vectors import Floats, Matrix, RegionTable, Vectors
from photoseeker.models.clip.specs import Encoder, clip_spec
from photoseeker.photos.regions import matching_boxes
from photoseeker.search.scoring.normalisation import PRIOR_PHOTOS, Usual
from photoseeker.search.scoring.nouns import Nouns, Relatives
from photoseeker.search.scoring.region_scores import RegionScores
from photoseeker.search.scoring.video_frames import Chosen, VideoFrames
from photoseeker.search.text.english import canonical

BANK_BEST, SAMPLE, BLOCK = 5, 4000, 8192
# A text's scores take 50 bytes a photo, so a large library remembers fewer texts.
REMEMBERED_TEXTS, REMEMBERED_SCORES, LEAST_REMEMBERED = 48, 5_000_000, 5
# In bank deviations: two spreads above the best region of a usual photo, which fits by chance.
LEAST_FIT, NEARLY_AS_FIT = 3.2, 0.75
USUAL = Usual(median=0.0, spread=0.85, highest_median=1.0)


@dataclass(frozen=True)
class Scores:
    """One text against every photo; each array is by vector slot."""

    cosine: Floats  # In bank deviations. SigLIP was trained to make it mean the same everywhere.
    among_subjects: Floats  # Deviations above the photo's scores on the bank of everyday subjects.
    over_rivals: Floats  # Margin over the photo's best scores on that bank.
    among_photos: Floats  # Robust deviations above the library's median.
    frames: Chosen  # A video scores as its best frame.

    def strength(self, slots: Rows | slice = slice(None)) -> Floats:
        return (self.among_subjects[slots] + self.among_photos[slots]) / 2


class Scorer:
    def __init__(
        self,
        encoder: Encoder,
        vectors: Vectors,
        region_table: RegionTable,
        video_frames: VideoFrames,
    ) -> None:
        self.video_frames = video_frames
        self._frame_statistics: Floats = np.empty((3, 0), np.float32)
        self.encoder = encoder
        self.vectors = vectors
        self._region_table = region_table
        self._spec = clip_spec(encoder.name)
        self.calibration = self._spec.calibration
        self.has_regions = self._spec.has_regions
        self.slots: Rows = np.empty(0, np.intp)
        self._bank_statistics: Floats = np.empty((3, 0), np.float32)
        self._scores: OrderedDict[str, Scores] = OrderedDict()
        self._regions: dict[str, RegionScores] = {}
        self._ids: list[str] = []
        self._loaded_nouns: Nouns | None = None
        self._centre: Floats | None = None

    def attach(self, catalog: Catalog) -> None:
        """Call again whenever the catalog or the vectors change."""
        slot_of = self.vectors.slot_of
        self.slots = np.array([slot_of.get(key, -1) for key in catalog.ids], np.intp)
        self._ids = list(slot_of)
        self.video_frames.attach(slot_of)
        self._scores.clear()
        self._regions = {}
        self._centre = None

    def embedded(self, rows: Rows) -> Rows:
        return rows[self.slots[rows] >= 0]

    def frame_counts(self, rows: Rows) -> Rows:
        counts = np.zeros(len(self.vectors.matrix), np.intp)
        counts[list(self.video_frames.positions)] = list(
            map(len, self.video_frames.positions.values())
        )
        return counts[self.slots[rows]]

    def photo_vectors(self, rows: Rows) -> Floats:
        return self.vectors.matrix[self.slots[rows]]

    @property
    def centre(self) -> Floats:
        """What all of the library's photos share."""
        if self._centre is None:
            sample = self.vectors.matrix[:: 1 + len(self.vectors.matrix) // SAMPLE]
            self._centre = sample.sum(axis=0) / (len(sample) + PRIOR_PHOTOS)
        return self._centre

    def shown_vectors(self, rows: Rows, text: str) -> Floats:
        """A video has the vector of the frame that fits the text."""
        vectors = self.photo_vectors(rows)
        if shown := self.scores(text).frames.shown:
            for number, slot in enumerate(self.slots[rows].tolist()):
                if slot in shown:
                    vectors[number] = self.video_frames.matrix[shown[slot]]
        return vectors

    def distinctive_vectors(self, rows: Rows, text: str = "") -> Floats:
        centred = (
            self.shown_vectors(rows, text) if text else self.photo_vectors(rows)
        ) - self.centre
        return np.asarray(centred / np.linalg.norm(centred, axis=1, keepdims=True))

    @property
    def _nouns(self) -> Nouns:
        # Loading gives way to other work, which would wait for ever on a cached_property's lock.
        if self._loaded_nouns is None:
            self._loaded_nouns = Nouns(self.encoder.noun_vectors())
        return self._loaded_nouns

    def _embedded(self, text: str) -> Floats:
        if self.has_regions and (known := self._nouns.vector(text)) is not None:
            return known
        total = self.encoder.embed_texts(self._spec.prompts_for(text)).sum(axis=0)
        return np.asarray(total / np.linalg.norm(total))

    def _wording(self, text: str) -> str:
        """One for "the dogs", "a dog" and "Hund"."""
        text = canonical(text)
        return self._nouns.in_english(text, self._embedded(text)) if self.has_regions else text

    def text_vector(self, text: str) -> Floats:
        return self._embedded(self._wording(text))

    def relatives(self, text: str) -> Relatives:
        return self._nouns.relatives(self._wording(text), self.text_vector(text))

    def kinds_of(self, text: str) -> list[str]:
        return self._nouns.kinds_of(self._wording(text)) if self.has_regions else []

    def nearest_nouns(self, rows: Rows) -> list[str]:
        """None with a search model that has no vectors for them."""
        return self._nouns.nearest(self.photo_vectors(rows)) if self.has_regions else []

    def cosines(self, rows: Rows, text: str, vectors: Floats) -> Floats:
        """Rows x `vectors`, on the scale of the text's own `cosine`."""
        return np.asarray(self.shown_vectors(rows, text) @ vectors.T / self._bank_scale()[1])

    def _against_bank(self, matrix: Floats | Matrix, known: Floats) -> Floats:
        """The mean, deviation and best few of some more vectors' scores, after those `known`."""
        scores = matrix[known.shape[1] : known.shape[1] + BLOCK] @ self.encoder.bank().T
        best = np.partition(scores, -BANK_BEST, axis=1)[:, -BANK_BEST:]
        return np.hstack([known, [scores.mean(axis=1), scores.std(axis=1), best.mean(axis=1)]])

    def _statistics(self) -> Floats:
        """Of every photo and frame. They are kept block by block, for work that overtakes this."""
        while self._frame_statistics.shape[1] < len(frames := self.video_frames.matrix):
            self._frame_statistics = self._against_bank(frames, self._frame_statistics)
            checkpoint()
        while self._bank_statistics.shape[1] < len(photos := self.vectors.matrix):
            self._bank_statistics = self._against_bank(photos, self._bank_statistics)
            checkpoint()
        return self._bank_statistics

    def scores(self, text: str) -> Scores:
        if text not in self._scores:
            self._scores[text] = self._score(self.text_vector(text))
            room = max(LEAST_REMEMBERED, REMEMBERED_SCORES // (1 + len(self.vectors.matrix)))
            if len(self._scores) > min(room, REMEMBERED_TEXTS):
                self._regions.pop(self._scores.popitem(last=False)[0], None)
        self._scores.move_to_end(text)
        return self._scores[text]

    def _bank_scale(self) -> tuple[float, float]:
        """The mean and the deviation of a usual photo's scores on the bank."""
        mean, spread, _ = self._statistics()[:, :: 1 + len(self.vectors.matrix) // SAMPLE]
        return float(mean.mean()), float(spread.mean())

    def _region_vector(self, vector: Floats) -> Floats:
        """Some regions score high on any text, so the mean subject is taken out."""
        return np.asarray((vector - self.encoder.bank().mean(axis=0)) / self._bank_scale()[1])

    def _score(self, vector: Floats) -> Scores:
        video_frames, (level, unit) = self.video_frames, self._bank_scale()
        statistics = self._statistics()
        cosine = self.vectors.matrix @ vector
        sample = (cosine[:: 1 + len(cosine) // SAMPLE] - level) / unit
        centre, scatter = USUAL.in_library(np.asarray(sample, np.float32))

        def columns(cosine: Floats, statistics: Floats) -> Floats:
            mean, spread, rivals = statistics
            among_photos = ((cosine - level) / unit - centre) / scatter
            among_subjects = (cosine - mean) / spread
            return np.stack([among_subjects, (cosine - rivals) / unit, among_photos, cosine / unit])

        computed = columns(cosine, statistics).astype(np.float32)
        chosen = Chosen()
        if video_frames.positions:
            frames = columns(
                video_frames.matrix @ vector, self._frame_statistics[:, : len(video_frames.matrix)]
            )
            region_vector = self._region_vector(vector) if self.has_regions else None
            of_covers, of_frames = ((both[0] + both[2]) / 2 for both in (computed, frames))
            chosen = video_frames.choose(of_covers, of_frames, region_vector, self.region_codes)
            computed[:, list(chosen.shown)] = frames[:, list(chosen.shown.values())]
        return Scores(computed[3], computed[0], computed[1], computed[2], chosen)

    def region_codes(self, slots: Rows) -> dict[int, bytes]:
        """Of those that have them."""
        ids = (self._ids[slot] for slot in slots.tolist())
        stored = self._region_table.of(self.vectors.space, ids)
        return {self.vectors.slot_of[photo_id]: code for photo_id, code in stored.items()}

    def _shown_codes(self, shown: dict[int, int], slots: Rows) -> dict[int, bytes]:
        frames = {slot: shown[slot] for slot in slots.tolist() if slot in shown} if shown else {}
        return self.region_codes(slots) | self.video_frames.codes(frames)

    def moments(self, wordings: Sequence[str], row: int) -> tuple[float, ...]:
        """The seconds at which a video fits any of them, best first. 0 is its cover."""
        slot = int(self.slots[row])
        if slot < 0 or not wordings:
            return ()
        best = max(
            (self.scores(text) for text in wordings), key=lambda s: s.strength(np.array([slot]))[0]
        )
        return self.video_frames.moments(best.frames, slot)

    def regions(self, text: str) -> RegionScores | None:
        """None for a model without regions."""
        if not self.has_regions:
            return None
        known = self._regions  # Reading gives way to other work, which may attach anew.
        if text not in known:
            scores = self.scores(text)
            vector = self._region_vector(self.text_vector(text))
            read = partial(self._shown_codes, scores.frames.shown)
            family, unit = self.relatives(text).family, self._bank_scale()[1]
            known[text] = RegionScores(
                vector,
                read,
                scores.strength(),
                lambda looks: family.margins(looks @ family.vectors.T / unit),
            )
        return known[text]

    def boxes(self, wordings: Sequence[str], row: int) -> list[tuple[float, ...]]:
        """The parts of the photo that fit any of them, best first."""
        found = [self.regions(text) for text in wordings] if self.slots[row] >= 0 else []
        each = [regions.cells(self.slots[row]) for regions in found if regions]
        best = max((cells for cells in each if cells is not None), key=np.max, default=None)
        if best is None or best.max() < LEAST_FIT:
            return []
        return matching_boxes(best, max(LEAST_FIT, NEARLY_AS_FIT * float(best.max())))

    def box(self, wordings: Sequence[str], row: int) -> tuple[float, ...]:
        return next(iter(self.boxes(wordings, row)), ())
