"""A GGUF model in a process of its own: a native crash ends only that, and Stop can kill it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from photoseeker.child import Child, ChildDied
from photoseeker.models.vlm.vision import ContextFull, Message, ModelFailed, Picture
from photoseeker.models.vlm.vision_specs import VisionSpec

POLL_SECONDS = 0.1


class LocalVision:
    def __init__(
        self, spec: VisionSpec, check_cancelled: Callable[[], None] = lambda: None
    ) -> None:
        self.info = spec.info
        self.device_label = "not loaded yet"
        self.child: Child | None = None
        self._spec, self._check_cancelled = spec, check_cancelled

    def _exchange(self, child: Child, message: object) -> Any:
        child.send(message)
        try:
            while True:
                try:
                    reply = child.receive(POLL_SECONDS)
                except TimeoutError:
                    self._check_cancelled()
                    continue
                if isinstance(reply, Exception):
                    raise reply
                return reply
        except ContextFull:
            raise
        except BaseException as error:
            self.close()
            if isinstance(error, ChildDied):
                raise ModelFailed(
                    f"{self._spec.title} stopped unexpectedly; its file may be damaged, "
                    "or memory ran out."
                ) from None
            raise

    def load(self) -> None:
        if self.child is None:
            self.child = Child("photoseeker.models.vlm.llama_process")
            self.device_label = self._exchange(self.child, self._spec)

    def _call(self, method: str, *arguments: object) -> Any:
        self.load()
        assert self.child
        return self._exchange(self.child, (method, arguments))

    def check(self, picture: Picture, question: str) -> float:
        return float(self._call("check", picture, question))

    def chat(
        self, messages: Sequence[Message], schema: Mapping[str, Any] | None, max_tokens: int
    ) -> str:
        return str(self._call("chat", messages, schema, max_tokens))

    def close(self) -> None:
        if self.child:
            self.child.kill()
            self.child = None
