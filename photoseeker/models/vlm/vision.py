"""What the rest of the app asks of a vision-language model, wherever it runs."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from PIL import Image

from photoseeker.errors import PhotoSeekerError

PICTURE_SIDE = 512


class ModelFailed(PhotoSeekerError):
    """The model cannot be used; the rule planner and CLIP still can."""


class ContextFull(Exception):
    """The prompt and the room for a reply do not fit the model's context."""


@dataclass(frozen=True)
class Picture:
    """Pictures with the same `key` are the same, so their encoding can be reused."""

    key: str
    image: Image.Image


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    text: str
    pictures: tuple[Picture, ...] = ()


@dataclass(frozen=True)
class VerdictScale:
    """From a model's yes/no logit to the log likelihood ratio that it is worth.

    Inside one event the wrong photos are near misses, and the centre lies `narrow_shift` higher.
    """

    centre: float = 0.0
    slope: float = 1.0
    narrow_shift: float = 0.0


# For a model that has not been measured.
AT_FACE_VALUE = VerdictScale()


@dataclass(frozen=True)
class ModelInfo:
    """`identity` changes whenever the weights may have; verdicts are cached under it."""

    name: str
    identity: str
    can_plan: bool
    can_see: bool
    context_tokens: int = 8192
    tokens_per_picture: int = 256
    verdicts: VerdictScale = AT_FACE_VALUE

    @property
    def can_ground(self) -> bool:
        """Whether it was trained to give boxes from 0 to 1000."""
        return self.can_see and bool(re.search(r"qwen3.?(vl|5)", self.identity.lower()))


class VisionModel(Protocol):
    @property
    def info(self) -> ModelInfo: ...

    @property
    def device_label(self) -> str:
        """Where it runs. Known once it has been used."""

    def load(self) -> None:
        """Optional: the other calls load it too."""

    def check(self, picture: Picture, question: str) -> float:
        """logit(Yes) minus logit(No)."""

    def chat(
        self, messages: Sequence[Message], schema: Mapping[str, Any] | None, max_tokens: int
    ) -> str: ...

    def close(self) -> None: ...
