"""What an empty library is told before it begins: what will be fetched, and how long it takes."""

import time
from contextlib import suppress
from pathlib import Path

import numpy as np

from photoseeker.app.views import Outlook
from photoseeker.indexing.volumes import Volumes
from photoseeker.indexing.walk import Walker
from photoseeker.library.library import Library
from photoseeker.models.clip.clip_specs import DEFAULT_CLIP, clip_spec
from photoseeker.models.reader.word_encoder import READER
from photoseeker.setup.machine import this_machine

COUNTING_SECONDS, TRIALS = 5.0, 5
# The search model's sums for one photo. Lower precision and large files move the time either way.
OPERATIONS, SPREAD = 35e9, (0.4, 1.6)


def _seconds_a_photo() -> float:
    """From one of the model's own products, since the model may not have arrived."""
    tokens, weights = np.ones((784, 768), np.float32), np.ones((768, 3072), np.float32)
    times = []
    for _ in range(TRIALS):
        started = time.perf_counter()
        tokens @ weights
        times.append(time.perf_counter() - started)
    return min(times) * OPERATIONS / (2 * tokens.size * weights.shape[1])


def _photos_in(folder: Path, library: Library) -> tuple[int, bool]:
    """Also whether that is all of them."""
    found, deadline = 0, time.monotonic() + COUNTING_SECONDS
    with suppress(OSError):
        for found in Walker([folder], library.folder, Volumes()).walk(folder):
            if time.monotonic() > deadline:
                return found, False
    return found, True


def outlook(library: Library, folder: Path | None) -> Outlook:
    needed = (clip_spec(library.chosen_model() or DEFAULT_CLIP), READER)
    download, seconds = sum(own.size for own in needed if not own.is_installed), _seconds_a_photo()
    least, most = (seconds * factor for factor in SPREAD)
    counted = _photos_in(folder, library) if folder else (0, True)
    return Outlook(download, (least, most), bool(this_machine().nvidia), *counted)
