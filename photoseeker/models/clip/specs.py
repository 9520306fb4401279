"""The search models on offer, and what their scores mean. Importing this loads no torch."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from photoseeker.errors import PhotoSeekerError
from photoseeker.models.download import Bundle, RemoteFile, fetch
from photoseeker.models.fitted import calibration_path
from photoseeker.paths import models_folder
from photoseeker.progress import Progress

Floats = NDArray[np.float32]
DEFAULT_CLIP = "siglip2"


@dataclass(frozen=True)
class Calibration:
    """From `softness` on, every number is a cosine between two photos, or a difference of such."""

    # For each logistic model, each feature's weight.
    cut: dict[str, dict[str, float]]
    # The strength at which the best photo is as likely as not to show a clue.
    least_clue: float
    softness: float
    # Photos that look like an example.
    similar: float
    least_similar: float
    similar_margin: float
    # One thing on two occasions.
    matched: float
    match_margin: float
    # The very thing that is in an example.
    least_same: float
    surely_same: float
    same_margin: float
    # The best of many crops resembles anything of its kind, so its bar is above `least_same`.
    same_in_crop: float
    crop_gain: float
    worth_cropping: float
    worth_zooming: float
    # With what all of a library's photos share taken out.
    follows_mark: float
    # The hidden units that correct the model "regions": their weights, in its order, and worth.
    units: list[list[float]] = field(default_factory=list)
    unit_weights: list[float] = field(default_factory=list)


@cache
def calibration_of(model: str) -> Calibration:
    return Calibration(**json.loads(calibration_path(model).read_bytes()))


class Encoder(Protocol):
    """Gives unit vectors in one space for pictures and words."""

    @property
    def name(self) -> str: ...
    @property
    def image_side(self) -> int: ...
    @property
    def batch_size(self) -> int: ...
    @property
    def device_label(self) -> str: ...
    @property
    def remarks(self) -> list[str]: ...
    def prepare(self) -> Iterator[Progress]: ...
    def embed_pixels(self, pixels: NDArray[np.uint8]) -> Floats: ...
    def embed_with_regions(self, pixels: NDArray[np.uint8]) -> Floats:
        """Photos x (the whole, then each cell of the grid) x width."""

    def embed_texts(self, texts: list[str]) -> Floats: ...
    def bank(self) -> Floats: ...
    def noun_vectors(self) -> Floats:
        """In the order of the nouns. Only a model with regions has them."""


@dataclass(frozen=True)
class ClipSpec(Bundle):
    """Either `files` in Google's layout (weights, then tokenizer), or open_clip's `pretrained`."""

    architecture: str
    pad_token: int = 1
    pretrained: str = ""
    has_regions: bool = False
    prompts: tuple[str, ...] = ("{}", "a photo of {a} {}", "a photo with {a} {} in it")

    def prompts_for(self, text: str) -> list[str]:
        article = "an" if text.startswith(tuple("aeiou")) else "a"
        return [prompt.format(text, a=article) for prompt in self.prompts]

    @property
    def calibration(self) -> Calibration:
        """A model that has not been measured borrows SigLIP's."""
        return calibration_of(self.name if self.files else "siglip")

    @property
    def folder(self) -> Path:
        digested = hashlib.sha256(self.name.encode(errors="replace")).hexdigest()[:12]
        return models_folder() / (self.name if self.files else f"open-clip-{digested}")

    def install(self) -> Iterator[Progress]:
        return fetch(self.files, self.folder, "the search model")


_SIGLIP, _SIGLIP2 = "google/siglip-base-patch16-224", "google/siglip2-base-patch16-224"
_SIGLIP_REVISION = "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed"
_SIGLIP2_REVISION = "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"
CLIP_SPECS = {
    "siglip": ClipSpec(
        "siglip",
        "SigLIP base (English)",
        (
            RemoteFile(
                _SIGLIP,
                "model.safetensors",
                812_672_320,
                "2c63cb7d1f2e95ba501893cbb8faeb4ea9a3af295498d35097126228659c2af8",
                _SIGLIP_REVISION,
            ),
            RemoteFile(
                _SIGLIP,
                "spiece.model",
                798_330,
                "1e5036bed065526c3c212dfbe288752391797c4bb1a284aa18c9a0b23fcaf8ec",
                _SIGLIP_REVISION,
            ),
        ),
        "ViT-B-16-SigLIP",
    ),
    "siglip2": ClipSpec(
        "siglip2",
        "SigLIP 2 base",
        (
            RemoteFile(
                _SIGLIP2,
                "model.safetensors",
                1_500_800_904,
                "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b",
                _SIGLIP2_REVISION,
            ),
            RemoteFile(
                _SIGLIP2,
                "tokenizer.model",
                4_241_003,
                "61a7b147390c64585d6c3543dd6fc636906c9af3865a5548f27f31aee1d4c8e2",
                _SIGLIP2_REVISION,
            ),
        ),
        "ViT-B-16-SigLIP2",
        pad_token=0,
        has_regions=True,
        # One does as well as three. With the article, even "a snow", it tells best what is absent.
        prompts=("a photo of {a} {}",),
    ),
}


def clip_spec(name: str) -> ClipSpec:
    """A name from the catalogue, or ARCHITECTURE:PRETRAINED as open_clip spells them."""
    if name in CLIP_SPECS:
        return CLIP_SPECS[name]
    architecture, _, pretrained = name.partition(":")
    if not pretrained:
        raise PhotoSeekerError(
            f"There is no search model called {name!r}; choose {', '.join(CLIP_SPECS)} "
            "or an open_clip ARCHITECTURE:PRETRAINED pair."
        )
    return ClipSpec(name, architecture, (), architecture, pretrained=pretrained)
