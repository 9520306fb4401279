"""What the rest of the app asks of a vision-language model, wherever it runs."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from PIL import Image

from photoseeker.errors import PhotoSeekerError

# For a close look, and for one of many pictures shown together.
PICTURE_SIDE, GLIMPSE_SIDE = 512, 336
# A yes or a no may come after some punctuation, such as Markdown's stars.
VERDICT_TOKENS = 3


def object_schema(properties: dict[str, Any], required: list[str]) -> dict[str, Any]:
    """The JSON schemas that a model's reply is held to."""
    closed = {"required": required, "additionalProperties": False}
    return {"type": "object", "properties": properties, **closed}


class ModelFailed(PhotoSeekerError):
    """The model cannot be used; the built-in planner and CLIP still can."""


class NoVerdict(ModelFailed):
    def __init__(self, message: str = "The vision model answers neither yes nor no.") -> None:
        super().__init__(message)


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
class ModelInfo:
    """`identity` changes whenever the weights may have; verdicts are cached under it.

    A server's is a guess until it has been loaded.
    """

    name: str
    identity: str
    can_plan: bool
    can_see: bool
    context_tokens: int = 8192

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

    @property
    def is_fast(self) -> bool:
        """Enough to plan every question."""

    @property
    def remarks(self) -> list[str]:
        """Sentences on why it runs where it does. Whoever shows them clears the list."""

    def load(self) -> None:
        """Optional: the other calls load it too."""

    def check(self, picture: Picture, question: str) -> float:
        """logit(Yes) minus logit(No). Raises NoVerdict."""

    def size_of(self, messages: Sequence[Message]) -> int:
        """In tokens."""

    def chat(
        self, messages: Sequence[Message], schema: Mapping[str, Any] | None, max_tokens: int
    ) -> str: ...

    def close(self) -> None: ...
