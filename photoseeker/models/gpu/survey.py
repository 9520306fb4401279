"""Which of llama.cpp's builds work on this machine. Each is tried once, when first needed."""

import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass

from photoseeker.cooperation import unlocked
from photoseeker.models.gpu.devices import Build, Device, builds_for_cards, cause_of
from photoseeker.models.gpu.ggml_trial import try_largest_card
from photoseeker.remote import Remote
from photoseeker.setup import llama_builds
from photoseeker.setup.machine import this_machine

# A driver may first have to compile the build's code for a newer card.
TRIAL_SECONDS = 120.0


@dataclass(frozen=True)
class Unusable:
    """`what` is a build or a card, and `cause` a clause."""

    what: str
    cause: str

    def __str__(self) -> str:
        return f"{self.what} cannot be used: {self.cause}."


_outcomes: dict[Build, Device | Unusable] = {}
_trying = threading.Lock()


def _try(build: Build) -> Device | Unusable:
    with closing(Remote(try_largest_card, build)) as remote:
        deadline = time.monotonic() + TRIAL_SECONDS
        (alarm := threading.Timer(TRIAL_SECONDS, remote.close)).start()
        try:
            return Device(**remote.attribute("__dict__"))
        except Exception as error:
            has_hung = time.monotonic() >= deadline
            cause = cause_of(error, remote.last_words())
            return Unusable(build.kind, "it did not answer" if has_hung else cause)
        finally:
            alarm.cancel()


def outcomes(given_up: Mapping[Device, Unusable] | None = None) -> Iterator[Device | Unusable]:
    """Best first."""
    builds = builds_for_cards()
    for build in builds:
        with unlocked(), _trying:
            if build not in _outcomes:
                _outcomes[build] = _try(build)
            outcome = _outcomes[build]
        yield (
            given_up.get(outcome, outcome) if given_up and isinstance(outcome, Device) else outcome
        )
    if not builds and (card := this_machine().nvidia):
        state = "is being fetched" if llama_builds.is_under_way() else "is not set up; see Settings"
        yield Unusable(f"The {card.name}", f"the vision engine for it {state}")


def best_device() -> Device | None:
    return next((outcome for outcome in outcomes() if isinstance(outcome, Device)), None)


def room() -> int:
    """In bytes; 0 without a card that works."""
    return device.room if (device := best_device()) else 0


def awaited_room() -> int:
    """As `room`, but a card counts already while no build for it has been tried."""
    card = this_machine().nvidia
    return card.total_bytes if card and not builds_for_cards() else room()


def forget() -> None:
    _outcomes.clear()
