"""Talking to an OpenAI-compatible server, and learning what it leaves out of that protocol."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from photoseeker.cooperation import aside
from photoseeker.errors import PhotoSeekerError
from photoseeker.models.vlm.vision import ContextFull, ModelFailed
from photoseeker.network import http_client, is_about_certificate, is_this_machine

CONNECTING_SECONDS, REPLYING_SECONDS = 5, 600
BAD_REQUEST = (400, 422)
NOT_OPENAI = "The model server's reply is not in the OpenAI format."
ODD_REPLY = (ValueError, LookupError, TypeError, AttributeError, StopIteration)


class Refused(ModelFailed):
    """`said` is the whole of the server's reply."""

    def __init__(self, status: int, said: str) -> None:
        super().__init__(f"The model server answered {status}: {' '.join(said.split())[:160]}")
        self.status, self.said = status, said


@dataclass(frozen=True)
class Abilities:
    """None for what the server does not tell."""

    context_tokens: int | None = None
    can_see: bool | None = None


def api_address(url: str) -> str:
    try:
        parts = urlsplit(url.strip() if "://" in url else f"http://{url.strip()}")
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid:
        raise PhotoSeekerError(f"{url!r} is not a server address like http://localhost:8080.")
    return f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/') or '/v1'}"


def privacy_warning(url: str) -> str:
    """Empty for a server on this machine."""
    host = urlsplit(address := api_address(url)).hostname
    return (
        ""
        if is_this_machine(address)
        else (
            f"{host} is not this machine: questions, photos, and the names, birthdays, dates "
            "and places in your library will be sent to it."
        )
    )


class ServerApi:
    def __init__(self, url: str) -> None:
        self.address = api_address(url)
        self.host = urlsplit(self.address).netloc.rpartition("@")[2]

    def request(self, path: str, body: object = None) -> Any:
        """A path that starts with a slash lies beside the OpenAI ones, not among them."""
        import httpx2

        key, is_beside = os.environ.get("PHOTOSEEKER_API_KEY"), path.startswith("/")
        url = self.address.removesuffix("/v1") + path if is_beside else f"{self.address}/{path}"
        headers = {"Content-Type": "application/json"}
        if key:
            headers["Authorization"] = f"Bearer {key}"
        try:
            # No proxy may come between the app and a server on this machine.
            with aside(), http_client(trust_env=not is_this_machine(self.address)) as client:
                response = client.request(
                    "POST" if body else "GET",
                    url,
                    content=json.dumps(body) if body else None,
                    headers=headers,
                    timeout=httpx2.Timeout(REPLYING_SECONDS, connect=CONNECTING_SECONDS),
                )
        except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
            if is_about_certificate(error):
                raise ModelFailed(f"The certificate of {self.host} is not trusted here.") from None
            raise ModelFailed(f"The model server at {self.host} does not answer.") from None
        if response.status_code == 400 and "context" in response.text.lower():
            raise ContextFull
        if response.status_code != 200:
            raise Refused(response.status_code, response.text)
        try:
            return response.json()
        except ValueError:
            raise ModelFailed(NOT_OPENAI) from None

    def first_model(self) -> str:
        try:
            return str(self.request("models")["data"][0]["id"])
        except ODD_REPLY:
            raise ModelFailed("The model server lists no model.") from None

    def abilities(self, model: str) -> Abilities:
        """Of a model that the server has loaded: until then, Ollama has chosen no context."""
        for ask in self._ways_to_ask(model):
            with suppress(ModelFailed, ContextFull, *ODD_REPLY):
                if (found := ask()).context_tokens:
                    return found
        return Abilities()

    def _ways_to_ask(self, model: str) -> Iterator[Callable[[], Abilities]]:
        def entry(path: str, listing: str, key: str) -> Any:
            names = (model.lower(), f"{model.lower()}:latest")
            return next(e for e in self.request(path)[listing] if e[key].lower() in names)

        def llama_server() -> Abilities:
            about = self.request("/props")
            context = int(about["default_generation_settings"]["n_ctx"])
            return Abilities(context, about.get("modalities", {}).get("vision"))

        def ollama() -> Abilities:
            context = int(entry("/api/ps", "models", "name")["context_length"])
            can = self.request("/api/show", {"model": model}).get("capabilities")
            return Abilities(context, "vision" in can if can else None)

        def lm_studio() -> Abilities:
            about = entry("/api/v0/models", "data", "id")
            return Abilities(int(about["loaded_context_length"]), about["type"] == "vlm")

        def vllm() -> Abilities:
            return Abilities(int(entry("models", "data", "id")["max_model_len"]))

        return iter((llama_server, ollama, lm_studio, vllm))
