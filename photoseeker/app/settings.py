"""Choices that belong to the machine, not to one library."""

import json
import shutil
import time
from dataclasses import asdict, dataclass, fields
from pathlib import Path

import json5

from photoseeker.paths import home, replacing
from photoseeker.text import as_text
from photoseeker.wording import listed


@dataclass(frozen=True)
class Settings:
    """`vision_model` is a catalogue name, "own", "server", "none", or "" for the best installed."""

    vision_model: str = ""
    own_model: str = ""
    own_projector: str = ""
    server_url: str = ""
    server_model: str = ""
    declined_offer: str = ""
    verify_seconds: int = 30
    agent_seconds: int = 180
    pause_on_battery: bool = True
    reads_text: bool = True  # For a library that has not been told yet.
    theme: str = "system"
    # Outside knowledge: "" (off), "kiwix", "mediawiki" or "ddgs".
    web_service: str = ""
    web_address: str = ""
    web_contact: str = ""
    web_coordinates: bool = False
    web_places: bool = False
    web_nominatim: str = ""

    @property
    def server(self) -> tuple[str, str] | None:
        """The address and the model, if a server is what is used."""
        return (self.server_url, self.server_model) if self.vision_model == "server" else None


def _path() -> Path:
    return home() / "settings.json"


def _read() -> tuple[dict[str, object], str]:
    """What is stored, and what is wrong with it."""
    try:
        # JSON5 takes what a person editing by hand leaves: a last comma, a comment.
        stored = json5.loads(as_text(_path().read_bytes()))
    except FileNotFoundError:
        return {}, ""
    except (OSError, ValueError, RecursionError) as error:
        reason = getattr(error, "strerror", None) or str(error).replace("<string>:", "line ")
        return {}, f"cannot be read ({reason}), so the usual settings are in use"
    if not isinstance(stored, dict):
        return {}, "holds no settings, so the usual ones are in use"
    wrong = [
        f.name
        for f in fields(Settings)
        if type(stored.get(f.name, f.default)) is not type(f.default)
    ]
    usable = {name: value for name, value in stored.items() if name not in wrong}
    return usable, f"has the wrong kind of value for {listed(wrong)}" if wrong else ""


def load_settings() -> Settings:
    """What cannot be read falls back to its default, which is always the private one."""
    stored, _ = _read()
    return Settings(**{f.name: stored[f.name] for f in fields(Settings) if f.name in stored})  # type: ignore[arg-type]


def settings_problem() -> str:
    """A sentence, or nothing if all is well."""
    _, problem = _read()
    return problem and f"{_path()} {problem}. A copy is kept if the settings are saved again."


def save_settings(settings: Settings) -> None:
    stored, problem = _read()
    if problem:
        kept = _path().with_name(f"settings.damaged-{time.time_ns()}.json")
        with replacing(kept, is_private=True) as scratch:
            shutil.copyfile(_path(), scratch)
    with replacing(_path(), is_private=True) as scratch:
        scratch.write_text(json.dumps(stored | asdict(settings), indent=2), "utf-8")
