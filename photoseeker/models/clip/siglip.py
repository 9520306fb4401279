"""A search model from the catalogue. A question needs only numpy; the first picture loads torch."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from photoseeker.models.clip.specs import ClipSpec, Encoder, Floats
from photoseeker.models.clip.texts import TextEncoder, TextTower, damaged


class Siglip(TextEncoder):
    """`open_whole` gives the same model in torch, which sees the pictures."""

    image_side = 224

    def __init__(self, spec: ClipSpec, open_whole: Callable[[str], Encoder]) -> None:
        super().__init__(spec)
        self._open_whole = open_whole
        self._tower: TextTower | None = None
        self._whole: Encoder | None = None
        self._remarks: list[str] = []

    def _encode(self, texts: list[str]) -> Floats:
        try:
            self._tower = self._tower or TextTower(self._spec)
            return np.asarray_chkfinite(self._tower(texts))
        except (OSError, ValueError, LookupError, RuntimeError) as error:
            self._tower = None  # So that its file can be replaced, and the new one is read.
            raise damaged(self._spec) from error

    @property
    def _pictures(self) -> Encoder:
        if self._whole is None:
            self._whole = self._open_whole(self.name)
            self._whole.remarks.extend(self._remarks)
        return self._whole

    @property
    def remarks(self) -> list[str]:
        return self._whole.remarks if self._whole else self._remarks

    @property
    def device_label(self) -> str:
        """Where it sees pictures, which is not known before the first."""
        return self._whole.device_label if self._whole else ""

    @property
    def batch_size(self) -> int:
        return self._pictures.batch_size

    def embed_pixels(self, pixels: NDArray[np.uint8]) -> Floats:
        return self._pictures.embed_pixels(pixels)

    def embed_with_regions(self, pixels: NDArray[np.uint8]) -> Floats:
        return self._pictures.embed_with_regions(pixels)
