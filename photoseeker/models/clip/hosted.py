"""The search model in a process of its own, where its loading holds up nothing else."""

import shutil
import sys
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from photoseeker.child import ChildDied
from photoseeker.errors import PhotoSeekerError
from photoseeker.models.clip.specs import Encoder, Floats, clip_spec
from photoseeker.models.gpu.devices import cause_of
from photoseeker.models.hardware import spin_briefly
from photoseeker.progress import Progress
from photoseeker.remote import Remote

STOPPED = "The search model stopped unexpectedly; memory may have run out. Please try again."
STARTING = "starting"


def open_here(name: str, cause: str = "") -> Encoder:
    spin_briefly()
    from photoseeker.models.clip.towers import Clip

    return Clip(clip_spec(name), cause)


def _may_have_card() -> bool:
    return sys.platform == "darwin" or any(map(shutil.which, ("nvidia-smi", "rocm-smi")))


def open_safely(name: str) -> Encoder:
    """A card's driver can take its process down with it."""
    return HostedEncoder(name) if _may_have_card() else open_here(name)


class HostedEncoder:
    """It starts loading at once. A call that fails on a card is made again on the CPU."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.device_label = STARTING
        self.remarks = list[str]()
        self.remote: Remote | None = Remote(open_here, name)
        self._bank: Floats | None = None
        self._cause = ""

    def _note_place(self, remote: Remote) -> None:
        remarks, label = remote.attribute("remarks"), remote.attribute("device_label")
        if self.device_label == STARTING:
            self.remarks += remarks
        self.device_label = label

    def _results(self, ask: Callable[[Remote], Iterator[Any]]) -> Iterator[Any]:
        while True:
            remote = self.remote = self.remote or Remote(open_here, self.name, self._cause)
            try:
                if self.device_label == STARTING:
                    self._note_place(remote)
                yield from ask(remote)
                return
            except (ChildDied, RuntimeError) as error:
                if remote is not self.remote:
                    continue  # Another caller has met the same failure.
                is_unknown = self.device_label == STARTING and not _may_have_card()
                if self._cause or is_unknown or self.device_label.startswith("CPU"):
                    self.close()
                    raise PhotoSeekerError(STOPPED) from error
                self._cause = cause_of(error, remote.last_words())
                self.close()

    def _call(self, method: str, *arguments: object) -> Any:
        (value,) = self._results(lambda remote: iter([remote.call(method, *arguments)]))
        return value

    def _number(self, name: str) -> int:
        return int(self._call("__getattribute__", name))

    def _vectors(self, method: str, *arguments: object) -> Floats:
        vectors = np.asarray(self._call(method, *arguments))
        if self.remote and self.device_label.startswith("CPU"):  # Its first photo sets a precision.
            self.device_label = self._call("__getattribute__", "device_label")
        return vectors

    @cached_property
    def image_side(self) -> int:
        return self._number("image_side")

    @property
    def batch_size(self) -> int:
        return self._number("batch_size")

    def prepare(self) -> Iterator[Progress]:
        return self._results(lambda remote: remote.stream("prepare"))

    def embed_pixels(self, pixels: NDArray[np.uint8]) -> Floats:
        return self._vectors("embed_pixels", pixels)

    def embed_with_regions(self, pixels: NDArray[np.uint8]) -> Floats:
        return self._vectors("embed_with_regions", pixels)

    def embed_texts(self, texts: list[str]) -> Floats:
        return self._vectors("embed_texts", texts)

    def bank(self) -> Floats:
        if self._bank is None:
            self._bank = self._vectors("bank")
        return self._bank

    def noun_vectors(self) -> Floats:
        return self._vectors("noun_vectors")

    def close(self) -> None:
        if self.remote:
            self.remote.close()
        self.remote, self.device_label = None, STARTING
