"""A GGUF model in a process of its own, so that a native crash ends only that."""

from collections.abc import Mapping, Sequence
from typing import Any

from photoseeker.child import ChildDied
from photoseeker.errors import Cancelled
from photoseeker.models.vlm.vision import ContextFull, Message, ModelFailed, Picture
from photoseeker.models.vlm.vision_specs import VisionSpec
from photoseeker.remote import Remote

NOT_LOADED = "not loaded yet"


def _load(spec: VisionSpec) -> object:
    from photoseeker.models.vlm.llama_loading import load

    return load(spec)


class LocalVision:
    """A call that is cancelled leaves the model loaded, or loading."""

    def __init__(self, spec: VisionSpec) -> None:
        self.info, self.device_label = spec.info, NOT_LOADED
        self.remote: Remote | None = None
        self._spec = spec

    def _call(self, method: str, *arguments: object) -> Any:
        remote = self.remote = self.remote or Remote(_load, self._spec)
        try:
            if self.device_label == NOT_LOADED:
                self.device_label = remote.call("where")
            return remote.call(method, *arguments)
        except (Cancelled, ContextFull):
            raise
        except Exception as error:  # A chat template can raise anything.
            if remote is self.remote:
                self.close()
            if isinstance(error, ChildDied):
                raise ModelFailed(
                    f"{self._spec.title} stopped unexpectedly; its file may be damaged, "
                    "or memory ran out."
                ) from None
            if isinstance(error, ModelFailed):
                raise
            raise ModelFailed(f"The model could not be used: {error}") from None

    def load(self) -> None:
        if self.device_label == NOT_LOADED:
            self._call("where")

    def check(self, picture: Picture, question: str) -> float:
        return float(self._call("check", picture, question))

    def chat(
        self, messages: Sequence[Message], schema: Mapping[str, Any] | None, max_tokens: int
    ) -> str:
        return str(self._call("chat", messages, schema, max_tokens))

    def close(self) -> None:
        if self.remote:
            self.remote.close()
        self.remote, self.device_label = None, NOT_LOADED
