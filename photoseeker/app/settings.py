"""Choices that belong to the machine, not to one library."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, fields

from photoseeker.paths import home, replacing


@dataclass(frozen=True)
class Settings:
    """`vision_model` is a catalogue name, "own", "server", "none", or "" for the best installed."""

    vision_model: str = ""
    own_model: str = ""
    own_projector: str = ""
    server_url: str = ""
    server_model: str = ""
    verify_seconds: int = 30
    agent_seconds: int = 180
    pause_on_battery: bool = True
    theme: str = "system"
    # Outside knowledge: "" (off), "kiwix", "mediawiki" or "ddgs".
    web_service: str = ""
    web_address: str = ""
    web_contact: str = ""
    web_coordinates: bool = False
    web_places: bool = False


def _stored() -> dict[str, object]:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads((home() / "settings.json").read_bytes()))
    return {}


def load_settings() -> Settings:
    """A value of the wrong type falls back to its default, which is always the private one."""
    stored = _stored()
    usable = (f.name for f in fields(Settings) if type(stored.get(f.name)) is type(f.default))
    return Settings(**{name: stored[name] for name in usable})  # type: ignore[arg-type]


def save_settings(settings: Settings) -> None:
    with replacing(home() / "settings.json") as scratch:
        scratch.write_text(json.dumps(_stored() | asdict(settings), indent=2), "utf-8")
