"""A model behind an OpenAI-compatible server that the user runs."""

import base64
import io
import json
import math
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlsplit

from PIL import Image

from photoseeker.cooperation import unlocked
from photoseeker.errors import PhotoSeekerError
from photoseeker.models.vlm.vision import (
    GLIMPSE_SIDE,
    VERDICT_TOKENS,
    ContextFull,
    Message,
    ModelFailed,
    ModelInfo,
    NoVerdict,
    Picture,
)
from photoseeker.network import http_client, is_about_certificate, is_this_machine

CONNECTING_SECONDS, REPLYING_SECONDS = 5, 600
BAD_REQUEST = (400, 422)
NOT_OPENAI = "The model server's reply is not in the OpenAI format."
ODD_REPLY = (ValueError, LookupError, TypeError, AttributeError, StopIteration)
# Stands in for the logit when a server gives only the word.
WORD_LOGIT = 5.0
NO_THINKING = {"reasoning_effort": "none", "chat_template_kwargs": {"enable_thinking": False}}
ODDS = {"logprobs": True, "top_logprobs": 10}
# Low for English, since JSON and Chinese use more tokens.
BYTES_PER_TOKEN, TOKENS_PER_TURN, USUAL_PICTURE_TOKENS = 3, 5, 256
# llama-cpp-python's server cannot make a grammar for a longer text.
LONGEST_OLD_FORM_TEXT = 200
THOUGHTS = re.compile(r"^\s*<think>.*?(</think>|$)", re.DOTALL)
GREETING = Message("user", "Hello.")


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
            with unlocked(), http_client(trust_env=not is_this_machine(self.address)) as client:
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


@dataclass(frozen=True)
class _Completion:
    """`odds` has each token of the reply, with the log probabilities of its rivals."""

    text: str
    odds: list[tuple[str, list[tuple[str, float]]]]
    prompt_tokens: int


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


def _completion(reply: Any) -> _Completion:
    try:
        choice = reply["choices"][0]
        odds = [
            (t["token"], [(r["token"], float(r["logprob"])) for r in t.get("top_logprobs") or ()])
            for t in (choice.get("logprobs") or {}).get("content") or ()
        ]
        text = THOUGHTS.sub("", choice["message"]["content"] or "").strip()
        return _Completion(text, odds, int((reply.get("usage") or {}).get("prompt_tokens") or 0))
    except ODD_REPLY:
        raise ModelFailed(NOT_OPENAI) from None


def _first_word(text: str) -> str:
    return next(iter(re.findall(r"\w+", text.lower())), "")


def _shortened(schema: Any) -> Any:
    if isinstance(schema, list):
        return list(map(_shortened, schema))
    if not isinstance(schema, Mapping):
        return schema
    return {
        key: min(value, LONGEST_OLD_FORM_TEXT) if key == "maxLength" else _shortened(value)
        for key, value in schema.items()
    }


class ServerVision:
    is_fast = True

    def __init__(self, url: str, model: str = "") -> None:
        self._api = ServerApi(url)
        self._model = model
        self._is_loaded = False
        self._refused: set[str] = set()
        self._picture_tokens = 0
        self.info = ModelInfo(model or "server", self._identity, can_plan=True, can_see=True)
        self.device_label, self.remarks = self._api.host, list[str]()

    @property
    def _identity(self) -> str:
        return f"server|{self._api.address}|{self._model}"

    def _complete(
        self, messages: Sequence[Message], wishes: Mapping[str, Any], **options: Any
    ) -> _Completion:
        """`wishes` are options that are dropped, for good, if the server will not have them."""
        turns = [{"role": message.role, "content": _content(message)} for message in messages]
        body = {"model": self._model, "messages": turns, "temperature": 0, **options}
        wanted = {k: v for k, v in {**NO_THINKING, **wishes}.items() if k not in self._refused}
        asked = set(wanted)
        while True:
            try:
                reply = self._api.request("chat/completions", body | wanted)
            except Refused as refusal:
                named = {key for key in wanted if key.removeprefix("top_") in refusal.said}
                if not (named or (wanted and refusal.status in BAD_REQUEST)):
                    raise
                wanted = {k: v for k, v in wanted.items() if named and k not in named}
            else:
                self._refused |= asked - wanted.keys()
                return _completion(reply)

    def load(self) -> None:
        if self._is_loaded:
            return
        self._model = self._model or self._api.first_model()
        self._complete([GREETING], {}, max_tokens=1)
        can = self._api.abilities(self._model)
        self.info = replace(
            self.info,
            identity=self._identity,
            can_see=can.can_see is not False,
            context_tokens=can.context_tokens or self.info.context_tokens,
        )
        self._is_loaded = True

    def _measure_picture(self) -> int:
        """The same picture takes under a hundred tokens on one server, and 1,024 on another."""
        grey = Picture("", Image.new("RGB", (GLIMPSE_SIDE, GLIMPSE_SIDE), "grey"))
        plain, with_picture = (
            self._complete([message], {}, max_tokens=1).prompt_tokens
            for message in (GREETING, replace(GREETING, pictures=(grey,)))
        )
        return with_picture - plain if with_picture > plain else USUAL_PICTURE_TOKENS

    def size_of(self, messages: Sequence[Message]) -> int:
        self.load()
        pictures = sum(len(message.pictures) for message in messages) * self.info.can_see
        if pictures and not self._picture_tokens:
            self._picture_tokens = self._measure_picture()
        text = sum(len(m.text.encode()) // BYTES_PER_TOKEN + TOKENS_PER_TURN for m in messages)
        return text + pictures * self._picture_tokens

    def check(self, picture: Picture, question: str) -> float:
        self.load()
        if not self.info.can_see:
            raise ModelFailed("The server's model cannot look at pictures.")
        message = Message("user", question, (picture,))
        reply = self._complete([message], ODDS, max_tokens=VERDICT_TOKENS)
        if (word := _first_word(reply.text)) not in ("yes", "no"):
            raise NoVerdict
        rivals = next((rivals for token, rivals in reply.odds if _first_word(token) == word), [])
        if len(rivals) < 2:
            return WORD_LOGIT if word == "yes" else -WORD_LOGIT
        floor = math.exp(min(logprob for _, logprob in rivals)) + 1e-12
        yes, no = (
            sum(math.exp(p) for token, p in rivals if _first_word(token) == answer) or floor
            for answer in ("yes", "no")
        )
        return math.log(yes / no)

    def chat(
        self, messages: Sequence[Message], schema: Mapping[str, Any] | None, max_tokens: int
    ) -> str:
        # Ollama would drop the oldest messages, and say nothing.
        if self.size_of(messages) + max_tokens > self.info.context_tokens:
            raise ContextFull
        if not self.info.can_see:
            messages = [replace(message, pictures=()) for message in messages]
        options: dict[str, Any] = {"max_tokens": max_tokens}
        if schema:
            shape = {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}
            options["response_format"] = shape
        try:
            return self._complete(messages, {}, **options).text
        except Refused as refusal:
            if "response_format" not in refusal.said:
                raise
        # llama-cpp-python's server knows only the older form.
        options["response_format"] = {"type": "json_object", "schema": _shortened(schema)}
        return self._complete(messages, {}, **options).text

    def close(self) -> None:
        """The server is the user's to stop."""
