"""A model behind an OpenAI-compatible server that the user runs."""

import base64
import io
import ipaddress
import math
import os
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import urlsplit

from photoseeker.cooperation import aside
from photoseeker.errors import PhotoSeekerError
from photoseeker.models.vlm.vision import ContextFull, Message, ModelFailed, ModelInfo, Picture

TIMEOUTS = (5, 600)
# Stands in for the logit when a server gives only the word.
WORD_LOGIT = 5.0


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
    host = urlsplit(api_address(url)).hostname or ""
    try:
        is_local = ipaddress.ip_address(host).is_loopback
    except ValueError:
        is_local = host == "localhost"
    return (
        ""
        if is_local
        else (
            f"{host} is not this machine: questions, photos, and the names, birthdays, dates "
            "and places in your library will be sent to it."
        )
    )


def _content(message: Message) -> Any:
    if not message.pictures:
        return message.text
    parts: list[dict[str, Any]] = []
    for picture in message.pictures:
        encoded = io.BytesIO()
        picture.image.save(encoded, "JPEG", quality=90)
        url = f"data:image/jpeg;base64,{base64.b64encode(encoded.getvalue()).decode()}"
        parts.append({"type": "image_url", "image_url": {"url": url}})
    return [*parts, {"type": "text", "text": message.text}]


class ServerVision:
    def __init__(self, url: str, model: str = "") -> None:
        self._address, self._model = api_address(url), model
        self.info = ModelInfo(
            model or "server", f"{self._address}|{model}", can_plan=True, can_see=True
        )
        self.device_label = urlsplit(self._address).netloc.rpartition("@")[2]

    def _request(self, path: str, body: object = None) -> Any:
        import requests

        key = os.environ.get("PHOTOSEEKER_API_KEY")
        try:
            with aside(), requests.Session() as session:
                session.trust_env = bool(privacy_warning(self._address))  # No proxy for localhost.
                response = session.request(
                    "POST" if body else "GET",
                    f"{self._address}/{path}",
                    json=body,
                    headers={"Authorization": f"Bearer {key}"} if key else {},
                    timeout=TIMEOUTS,
                    allow_redirects=False,
                )
        except requests.RequestException:
            raise ModelFailed(f"The model server at {self.device_label} does not answer.") from None
        if response.status_code == 400 and "context" in response.text.lower():
            raise ContextFull
        if response.status_code != 200:
            detail = " ".join(response.text.split())[:160]
            raise ModelFailed(f"The model server answered {response.status_code}: {detail}")
        return response.json()

    def _complete(self, messages: Sequence[Message], **options: Any) -> dict[str, Any]:
        turns = [{"role": message.role, "content": _content(message)} for message in messages]
        try:
            self.load()
            body = {"model": self._model, "messages": turns, "temperature": 0, **options}
            choice = self._request("chat/completions", body)["choices"][0]
            first = ((choice.get("logprobs") or {}).get("content") or [{}])[0]
            tokens = [(str(t["token"]), float(t["logprob"])) for t in first.get("top_logprobs", [])]
            return {"text": str(choice["message"]["content"] or ""), "tokens": tokens}
        except (ValueError, LookupError, TypeError, AttributeError):
            raise ModelFailed("The model server's reply is not in the OpenAI format.") from None

    def load(self) -> None:
        if not self._model:
            try:
                self._model = self._request("models")["data"][0]["id"]
            except (ValueError, LookupError, TypeError):
                raise ModelFailed("The model server lists no model.") from None

    def check(self, picture: Picture, question: str) -> float:
        message = Message("user", question, (picture,))
        reply = self._complete([message], max_tokens=1, logprobs=True, top_logprobs=10)
        if not reply["tokens"]:
            word = str(reply["text"]).strip().lower()
            return WORD_LOGIT * (word.startswith("yes") - word.startswith("no"))
        floor = math.exp(min(logprob for _, logprob in reply["tokens"])) + 1e-12
        yes, no = (
            sum(math.exp(p) for token, p in reply["tokens"] if token.strip().lower() == word)
            or floor
            for word in ("yes", "no")
        )
        return math.log(yes / no)

    def chat(
        self, messages: Sequence[Message], schema: Mapping[str, Any] | None, max_tokens: int
    ) -> str:
        options: dict[str, Any] = {"max_tokens": max_tokens}
        if schema:
            shape = {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}
            options["response_format"] = shape
        try:
            return str(self._complete(messages, **options)["text"].strip())
        except ModelFailed as error:
            if "response_format" not in str(error):
                raise
        # llama-cpp-python's server knows only the older form.
        options["response_format"] = {"type": "json_object", "schema": schema}
        return str(self._complete(messages, **options)["text"].strip())

    def close(self) -> None:
        """The server is the user's to stop."""
