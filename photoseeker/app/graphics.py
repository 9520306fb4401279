"""What the user is told about the graphics card, and setting it up again."""

import sys
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

from photoseeker.app.views import Graphics
from photoseeker.cooperation import unlocked
from photoseeker.errors import PhotoSeekerError
from photoseeker.models.gpu import survey
from photoseeker.models.gpu.devices import Device
from photoseeker.models.gpu.survey import Unusable
from photoseeker.progress import Progress
from photoseeker.setup import llama_builds
from photoseeker.setup.environment import fallen_back_torch
from photoseeker.setup.machine import this_machine

POLL_SECONDS = 0.3
PREPARING = Progress("preparing", "Preparing the vision engine")
OTHER_TORCH = "The search model's engine for this card could not be fetched."


def _wrong_torch() -> Path | None:
    return fallen_back_torch(Path(sys.prefix)) if this_machine().nvidia else None


def describe(given_up: Mapping[Device, Unusable] | None = None) -> Graphics:
    """`given_up` are the cards that the vision model has failed on."""
    if llama_builds.is_under_way():
        return Graphics("The vision engine is being prepared. Search works meanwhile.", False)
    problems, place = list(llama_builds.failures().values()), "the CPU"
    for outcome in survey.outcomes(given_up):
        if isinstance(outcome, Device):
            size = f"{outcome.total_bytes / 2**30:.0f} GB"
            place = f"the {outcome.name} ({size}), with {outcome.build.kind}"
            break
        problems.append(str(outcome))
    if _wrong_torch():
        problems.append(OTHER_TORCH)
    missing = llama_builds.missing_steps(this_machine())
    has_engine = llama_builds.has_base() or survey.best_device()
    state = f"Vision models run on {place}." if has_engine else "The vision engine is not set up."
    return Graphics(" ".join([state, *problems]), can_try_again=bool(problems or missing))


def set_up_again() -> Iterator[Progress]:
    """Cancelling stops only the waiting."""
    llama_builds.forget_failures()
    fetchable = {step.name for step in llama_builds.gpu_steps(this_machine())}
    for outcome in list(survey.outcomes()):
        if isinstance(outcome, Unusable) and outcome.what in fetchable:
            llama_builds.discard(outcome.what)
    if wrong := _wrong_torch():  # It is in use, so the next launch replaces it.
        wrong.unlink()
    process = llama_builds.start(Path(sys.executable))
    while process.poll() is None or llama_builds.is_under_way():
        yield PREPARING
        with unlocked():
            time.sleep(POLL_SECONDS)
    survey.forget()
    if failures := llama_builds.failures():
        raise PhotoSeekerError(" ".join(failures.values()))
