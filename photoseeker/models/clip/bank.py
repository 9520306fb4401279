"""Everyday subjects. A photo's scores on these say how high a score must be to mean something."""

import hashlib
from collections.abc import Callable, Generator
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

import numpy as np

from photoseeker.models.clip.specs import Floats
from photoseeker.paths import replacing
from photoseeker.progress import Meter, Progress

AT_ONCE = 16


def bank_subjects() -> list[str]:
    text = files("photoseeker.models.clip").joinpath("bank.txt").read_text("utf-8")
    return [subject.strip() for line in text.splitlines() for subject in line.split(",")]


def bank_prompts() -> list[str]:
    return [f"a photo of {subject}" for subject in bank_subjects()]


def load_bank(
    shipped: Path, cache: Path, embed: Callable[[list[str]], Floats]
) -> Generator[Progress, None, Floats]:
    """A model whose bank is not shipped embeds it once, into the folder `cache`."""
    prompts, parts = bank_prompts(), []
    digest = hashlib.sha256("\n".join(prompts).encode()).hexdigest()[:12]
    for path in (shipped, cached := cache / f"bank-{digest}.npy"):
        with suppress(OSError, ValueError, EOFError):
            return np.asarray(np.load(path), np.float32)
    meter = Meter("preparing", "Preparing the search model", len(prompts))
    for start in range(0, len(prompts), AT_ONCE):
        parts.append(embed(prompts[start : start + AT_ONCE]))
        yield meter.advance(len(parts[-1]))
    bank = np.concatenate(parts)
    with suppress(OSError), replacing(cached) as scratch:
        np.save(scratch, bank)
    return bank
