"""A GGUF model in a process of its own, so that a native crash ends only that."""

from collections.abc import Mapping, Sequence
from typing import Any

from photoseeker.child import ChildDied
from photoseeker.errors import Cancelled
from photoseeker.models.gpu import survey
from photoseeker.models.gpu.devices import OTHER_PROCESSOR, Device, cause_of, own_build
from photoseeker.models.gpu.survey import Unusable
from photoseeker.models.hardware import spin_briefly
from photoseeker.models.vlm.specs import VisionSpec
from photoseeker.models.vlm.vision import ContextFull, Message, ModelFailed, NoVerdict, Picture
from photoseeker.remote import Remote
from photoseeker.setup import llama_builds

NOT_LOADED = "not loaded yet"
BEING_PREPARED = "The vision engine is still being prepared, which happens once."
NO_ENGINE = "The vision engine is not set up; see Settings > Downloads."


def _load(spec: VisionSpec, device: Device | None) -> object:
    spin_briefly()
    (device.build if device else own_build()).activate()
    from photoseeker.models.vlm.llama_loading import load

    return load(spec, device)


class LocalVision:
    """A call that fails on a card is made again on the next build, and at last on the CPU.

    One that is cancelled leaves the model loaded, or loading.
    """

    def __init__(self, spec: VisionSpec) -> None:
        self.info = spec.info
        self.device_label = NOT_LOADED
        self.remarks = list[str]()
        self.remote: Remote | None = None
        self._spec = spec
        self._device: Device | None = None
        self.given_up: dict[Device, Unusable] = {}
        self._told: list[Unusable] = []

    def _choose(self) -> tuple[Device | None, list[Unusable]]:
        """Also those that it is preferred to."""
        passed = list[Unusable]()
        for outcome in survey.outcomes(self.given_up):
            if isinstance(outcome, Device):
                return outcome, passed
            passed.append(outcome)
        return None, passed

    @property
    def is_fast(self) -> bool:
        device = self._choose()[0]
        return device is not None and device.room >= self._spec.least_gpu_bytes

    def _started(self) -> Remote:
        device = self._device if self.remote and self._device else self._choose()[0]
        if device != self._device:  # A build for the card has arrived meanwhile.
            self.close()
        if not (self.remote or device or llama_builds.has_base()):
            raise ModelFailed(BEING_PREPARED if llama_builds.is_under_way() else NO_ENGINE)
        if not self.remote:
            self.remote, self._device = Remote(_load, self._spec, device), device
        return self.remote

    def _note_place(self, where: str) -> None:
        passed = self._choose()[1]
        self.device_label = f"{where} ({passed[0].cause})" if passed and not self._device else where
        if new := [str(unusable) for unusable in passed if unusable not in self._told]:
            self.remarks.append(" ".join([*new, f"The vision model runs on the {where}."]))
        self._told = passed

    def _sentence(self, error: Exception, cause: str) -> str:
        if cause == OTHER_PROCESSOR:
            return f"The vision engine cannot be used: {cause}."
        if isinstance(error, ChildDied):
            cause = "its file may be damaged, or memory ran out"
            return f"{self._spec.title} stopped unexpectedly; {cause}."
        is_sentence = isinstance(error, ModelFailed)
        return str(error) if is_sentence else f"The model could not be used: {error}"

    def _call(self, method: str, *arguments: object) -> Any:
        blamed = list[Device]()
        while True:
            remote, device = self._started(), self._device
            try:
                is_new = self.device_label == NOT_LOADED
                where = remote.call("where") if is_new else ""
                value = remote.call(method, *arguments)
            except (Cancelled, ContextFull, NoVerdict):
                raise
            except Exception as error:  # A chat template can raise anything.
                if remote is not self.remote:
                    raise ModelFailed("The vision model was closed.") from None
                cause = cause_of(error, remote.last_words())
                self.close()
                if not device:
                    for innocent in blamed:  # It fails on the CPU too.
                        del self.given_up[innocent]
                    raise ModelFailed(self._sentence(error, cause)) from None
                what = f"The {device.name} with {device.build.kind}"
                self.given_up[device] = Unusable(what, cause)
                blamed.append(device)
            else:
                if is_new:
                    self._note_place(where)
                return value

    def load(self) -> None:
        if self.device_label == NOT_LOADED:
            self._call("where")

    def check(self, picture: Picture, question: str) -> float:
        return float(self._call("check", picture, question))

    def size_of(self, messages: Sequence[Message]) -> int:
        return int(self._call("size_of", messages))

    def chat(
        self, messages: Sequence[Message], schema: Mapping[str, Any] | None, max_tokens: int
    ) -> str:
        return str(self._call("chat", messages, schema, max_tokens))

    def close(self) -> None:
        if self.remote:
            self.remote.close()
        self.remote, self.device_label = None, NOT_LOADED
