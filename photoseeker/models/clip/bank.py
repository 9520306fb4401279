"""The words whose vectors ship with a search model.

A photo's scores on the bank, a few hundred everyday subjects, say how high a score must be to mean
something. The nouns are thousands, and hold the look-alikes of whatever is asked for.
"""

import hashlib
import re
from collections.abc import Callable, Generator
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

import numpy as np

from photoseeker.models.clip.specs import Floats
from photoseeker.paths import replacing
from photoseeker.progress import Meter, Progress

AT_ONCE = 16


def _lines(name: str) -> list[list[str]]:
    text = files("photoseeker.models.clip").joinpath(name).read_text("utf-8")
    return [re.split("[,:] ", line) for line in text.splitlines()]


def bank_subjects() -> list[str]:
    return [subject for line in _lines("bank.txt") for subject in line]


def bank_subjects_like(subject: str) -> list[str]:
    """Those on its line, which are of one kind: rooms, furniture, papers."""
    return next(line for line in _lines("bank.txt") if subject in line)


def nouns() -> list[str]:
    return list(dict.fromkeys(noun for line in _lines("nouns.txt") for noun in line))


def kinds_of_nouns() -> dict[str, list[str]]:
    """The kinds of bird, of dessert and so on. The last line has general words, in no family."""
    return {general: kinds for general, *kinds in _lines("nouns.txt")[:-1]}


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
