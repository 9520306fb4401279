"""The search model in a process of its own, where its loading holds up nothing else."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from photoseeker.child import ChildDied
from photoseeker.errors import PhotoSeekerError
from photoseeker.models.clip.clip_specs import Encoder, Floats, clip_spec
from photoseeker.progress import Progress
from photoseeker.remote import Remote

STOPPED = "The search model stopped unexpectedly; memory may have run out. Please try again."


def open_here(name: str) -> Encoder:
    from photoseeker.models.clip.towers import Clip

    return Clip(clip_spec(name))


class HostedEncoder:
    """It starts loading at once, and again on the next call after a crash."""

    def __init__(self, name: str) -> None:
        self.name, self.device_label = name, "starting"
        self.remote: Remote | None = Remote(open_here, name)
        self._bank: Floats | None = None

    @contextmanager
    def _running(self) -> Iterator[Remote]:
        remote = self.remote = self.remote or Remote(open_here, self.name)
        try:
            if self.device_label == "starting":
                self.device_label = remote.attribute("device_label")
            yield remote
        except ChildDied:
            if remote is self.remote:
                self.close()
            raise PhotoSeekerError(STOPPED) from None

    def _number(self, name: str) -> int:
        with self._running() as remote:
            return int(remote.attribute(name))

    def _vectors(self, method: str, *arguments: object) -> Floats:
        with self._running() as remote:
            return np.asarray(remote.call(method, *arguments))

    @cached_property
    def image_side(self) -> int:
        return self._number("image_side")

    @property
    def batch_size(self) -> int:
        return self._number("batch_size")

    def prepare(self) -> Iterator[Progress]:
        with self._running() as remote:
            yield from remote.stream("prepare")

    def embed_pixels(self, pixels: NDArray[np.uint8]) -> Floats:
        return self._vectors("embed_pixels", pixels)

    def embed_texts(self, texts: list[str]) -> Floats:
        return self._vectors("embed_texts", texts)

    def bank(self) -> Floats:
        if self._bank is None:
            self._bank = self._vectors("bank")
        return self._bank

    def close(self) -> None:
        if self.remote:
            self.remote.close()
        self.remote = None
