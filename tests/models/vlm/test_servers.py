"""Real servers with the `small` model, and stand-ins for what other servers are known to do."""

import json
import shutil
import sys
from contextlib import contextmanager
from dataclasses import replace

import pytest

from photoseeker.agent.prompting import SUMMARY_SCHEMA
from photoseeker.app.settings import Settings
from photoseeker.models.vlm.server_vision import ServerVision, privacy_warning
from photoseeker.models.vlm.vision import ContextFull, Message, ModelFailed, NoVerdict, Picture
from photoseeker.search.scoring.verifier import QUESTION
from tests.support.pictures import sample
from tests.support.running import ask, wait_until
from tests.support.servers import free_port, program, stand_in

CAT = Picture("cat", sample("chelsea.png"))
IS_CAT, IS_BUS = QUESTION.format("a cat"), QUESTION.format("a bus")
PICK = [Message("user", "Pick one.")]
CHOICE = {"type": "object", "properties": {"n": {"enum": [7, 9]}}, "required": ["n"]}


def test_llama_cpp_pythons_server_checks_and_follows_a_schema(small_spec):
    port = free_port()
    command = [sys.executable, "-m", "llama_cpp.server", "--host", "127.0.0.1", "--port", port]
    command += ["--model", small_spec.model, "--clip_model_path", small_spec.projector]
    with program([*command, "--chat_format", "mtmd"], port) as url:
        server = ServerVision(url)
        assert server.check(CAT, IS_CAT) > 0 > server.check(CAT, IS_BUS)
        assert json.loads(server.chat(PICK, CHOICE, 20))["n"] in (7, 9)
        assert server.chat(PICK, SUMMARY_SCHEMA, 8).startswith("{")
    with pytest.raises(ModelFailed, match="does not answer"):
        server.check(CAT, IS_CAT)


@pytest.mark.skipif(not shutil.which("llama-server"), reason="needs conda-forge's llama.cpp")
def test_llama_server_tells_its_context_and_gives_odds(small_spec):
    port = free_port()
    command = ["llama-server", "--host", "127.0.0.1", "--port", port, "-c", 3072, "-np", 1]
    with program([*command, "-m", small_spec.model, "--mmproj", small_spec.projector], port) as url:
        server = ServerVision(url)

        def is_ready():
            try:
                return server.load() is None
            except ModelFailed as error:
                assert "503" in str(error)

        wait_until(is_ready)
        assert server.info.context_tokens == 3072 and "model.gguf" in server.info.identity
        yes, no = server.check(CAT, IS_CAT), server.check(CAT, IS_BUS)
        assert yes > 1 > -1 > no and yes != -no
        assert json.loads(server.chat(PICK, CHOICE, 20))["n"] in (7, 9)
        assert server.chat(PICK, SUMMARY_SCHEMA, 8).startswith("{")


@contextmanager
def serving(say, pages=None, refuses=()):
    """`say(body)` is the reply's text. A picture takes 1,024 tokens, and there are no logprobs."""

    def respond(request):
        if request.path != "/v1/chat/completions":
            page = (pages or {}).get(request.path)
            return 200 if page else 404, {}, json.dumps(page).encode()
        body = json.loads(request.body)
        if unknown := body.keys() & refuses:
            return 400, {}, f"Unknown field {min(unknown)}".encode()
        usage = {"prompt_tokens": 9 + 1024 * request.body.count(b"data:image")}
        reply = {"choices": [{"message": {"content": say(body)}}], "usage": usage}
        return 200, {}, json.dumps(reply).encode()

    with stand_in(respond) as server:
        yield ServerVision(server.url, "eye"), server.requests


def test_thinking_is_switched_off_and_a_plain_word_counts_the_same_either_way():
    def say(body):
        thinks = body.get("reasoning_effort") != "none"
        return "" if thinks else "**No**." if "bus" in str(body) else "<think>\n</think>Yes"

    with serving(say, refuses={"logprobs", "chat_template_kwargs"}) as (server, requests):
        assert server.check(CAT, IS_CAT) > 0
        sent = len(requests)
        assert server.check(CAT, IS_BUS) == -server.check(CAT, IS_CAT)
        assert len(requests) == sent + 2


@pytest.mark.parametrize("said", ["", "Nothing like it", "Not sure", "<think>Yes"])
def test_a_reply_that_is_neither_is_no_verdict(said):
    with serving(lambda body: said) as (server, _), pytest.raises(NoVerdict):
        server.check(CAT, IS_CAT)


def test_a_model_that_gives_no_verdicts_changes_nothing_and_leaves_none_behind(engine):
    unchecked, said = ask(engine, "a bench"), ["I cannot help with that."]
    with serving(lambda body: said[0]) as (engine.vision, _):
        answer = ask(engine, "a bench", verify=True, planner="rules")
        assert (answer.ids, answer.checked) == (unchecked.ids, 0)
        assert "neither yes nor no" in answer.notes[-1]
        said[0] = "No"
        assert ask(engine, "a bench", verify=True, planner="rules").checked >= 3


@pytest.mark.parametrize(
    "pages",
    [
        {
            "/api/ps": {"models": [{"name": "eye:latest", "context_length": 4096}]},
            "/api/show": {"capabilities": ["completion", "vision"]},
        },
        {"/api/v0/models": {"data": [{"id": "eye", "type": "vlm", "loaded_context_length": 4096}]}},
        {"/v1/models": {"data": [{"id": "other"}, {"id": "eye", "max_model_len": 4096}]}},
    ],
    ids=["Ollama", "LM Studio", "vLLM"],
)
def test_the_real_context_and_a_pictures_cost_are_learned(pages):
    with serving(lambda body: "Cats.", pages) as (server, _):
        assert server.chat([Message("user", "Look.", (CAT,) * 3)], None, 900) == "Cats."
        with pytest.raises(ContextFull):
            server.chat([Message("user", "Look.", (CAT,) * 4)], None, 900)


def test_saving_other_settings_keeps_the_server_that_is_in_use(owner):
    with serving(lambda body: "", {"/props": {"default_generation_settings": {"n_ctx": 99}}}) as (
        server,
        _,
    ):
        settings = Settings("server", server_url=server._api.address, server_model="eye")
        owner.engine.use_settings(settings)
        (in_use := owner.engine.vision).load()
        owner.engine.use_settings(replace(settings, theme="dark"))
    assert owner.engine.vision is in_use and in_use.info.context_tokens == 99


@pytest.mark.parametrize(("status", "message"), [(500, "answered 500"), (200, "OpenAI format")])
def test_a_wrong_server_is_explained(status, message):
    with (
        stand_in(lambda r: (status, {}, b"<html>")) as server,
        pytest.raises(ModelFailed, match=message),
    ):
        ServerVision(server.url, "any").check(CAT, IS_CAT)


def test_only_another_machine_gets_a_warning():
    assert not any(map(privacy_warning, ["localhost:11434", "http://[::1]:80", "http://127.0.0.1"]))
    assert "not this machine" in privacy_warning("http://localhost.example.org/v1")
