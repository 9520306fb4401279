"""The real `small` model, through llama.cpp and through a real server."""

import json
import os
import signal
import sys
from dataclasses import replace

import jsonschema
import pytest

from photoseeker.agent import prompting
from photoseeker.app import doctor
from photoseeker.app.settings import Settings
from photoseeker.models import hardware
from photoseeker.models.vlm import llama_loading
from photoseeker.models.vlm.llama_runtime import LlamaRuntime, LoadOptions
from photoseeker.models.vlm.local_vision import LocalVision
from photoseeker.models.vlm.server_vision import ServerVision, privacy_warning
from photoseeker.models.vlm.vision import Message, ModelFailed, Picture
from photoseeker.search.scoring.verifier import QUESTION
from photoseeker.search.step_json import step_from_json
from photoseeker.search.steps import STEP_TYPES
from tests.support.pictures import sample
from tests.support.running import ask, stems
from tests.support.servers import free_port, program, stand_in

CAT = Picture("cat", sample("chelsea.png"))
IS_CAT, IS_BUS = QUESTION.format("a cat"), QUESTION.format("a bus")


def test_a_check_encodes_once_and_both_encoders_agree(small_spec, small, capfd):
    runtime = LlamaRuntime(LoadOptions(small_spec.model, small_spec.projector, 2048, 0, 2))
    yes, no = runtime.check(CAT, IS_CAT), runtime.check(CAT, IS_BUS)
    assert yes > 1 > -1 > no and runtime.encode_count == 1
    assert (
        len(capfd.readouterr().err.splitlines()) < 5
    )  # Chatter would crowd errors out of the log.
    assert [small.check(CAT, q) for q in (IS_CAT, IS_BUS)] == pytest.approx([yes, no], abs=1.5)
    turns = [Message("user", "Count to five. " * 60)]
    turns += [Message("assistant", runtime.chat(turns, None, 8)), Message("user", "Again.")]
    before = runtime.evaluated_count
    runtime.chat(turns, None, 1)
    assert runtime.evaluated_count - before < 30
    runtime.close()


@pytest.mark.parametrize("question", ["cats from the day we saw the rocket", "火箭那天的猫"])
def test_plans_are_valid_under_the_schema(small, question):
    schema = prompting.reply_schema(STEP_TYPES, needs_steps=True)
    messages = [*prompting.preamble(STEP_TYPES), Message("user", f"Question: {question}")]
    reply = json.loads(small.chat(messages, schema, 900))
    jsonschema.validate(reply, schema)
    assert [step_from_json(step).name for step in reply["steps"]]


def test_verification_runs_end_to_end_and_survives_a_crash(engine, small):
    engine.vision = small
    checked = ask(engine, "a spoon", verify=True)
    assert checked.checked > 0 and stems(engine, checked.ids) == ["a4", "c2"]
    os.kill(small.remote.pid, signal.SIGSEGV)
    unchecked = ask(engine, "a saucer", verify=True)
    assert "stopped unexpectedly" in unchecked.notes[0] and unchecked.is_final
    assert small.check(CAT, IS_CAT) > 0


@pytest.mark.parametrize("part", ["model", "projector"])
def test_a_damaged_file_is_named(small_spec, tmp_path, part):
    with getattr(small_spec, part).open("rb") as file:
        (tmp_path / "cut.gguf").write_bytes(file.read(3_000_000))
    with pytest.raises(ModelFailed, match="damaged"):
        LocalVision(replace(small_spec, **{part: tmp_path / "cut.gguf"})).load()


def test_an_unusable_gpu_and_too_little_memory_are_said(small_spec, monkeypatch):
    monkeypatch.setattr(hardware, "find_gpu", lambda: hardware.Gpu("RTX", 2**33, 2**33))
    monkeypatch.setattr(llama_loading.llama_cpp, "llama_supports_gpu_offload", lambda: False)
    runtime = llama_loading.load(replace(small_spec, projector=None))
    runtime.close()
    assert runtime.where() == "CPU (this build of llama.cpp cannot use the RTX)"
    memory = llama_loading.psutil.virtual_memory()._replace(available=10**6)
    monkeypatch.setattr(llama_loading.psutil, "virtual_memory", lambda: memory)
    with pytest.raises(ModelFailed, match="too little free memory"):
        llama_loading.load(small_spec)


def test_doctor_tries_each_model(small_spec, encoders):
    findings = {(f.model, f.task): f for f in doctor.examine(Settings(), encoders)}
    for tried in (("siglip", "embed"), ("small", "check"), ("small", "plan")):
        assert findings[tried].ok and findings[tried].seconds > 0 and findings[tried].device


def test_a_real_openai_server_checks_and_follows_a_schema(small_spec):
    port = free_port()
    command = [sys.executable, "-m", "llama_cpp.server", "--host", "127.0.0.1", "--port", port]
    command += ["--model", small_spec.model, "--clip_model_path", small_spec.projector]
    with program([*command, "--chat_format", "mtmd"], port) as url:
        server = ServerVision(url)
        assert server.check(CAT, IS_CAT) > 0 > server.check(CAT, IS_BUS)
        schema = {"type": "object", "properties": {"n": {"enum": [7, 9]}}, "required": ["n"]}
        assert json.loads(server.chat([Message("user", "Pick one.")], schema, 20))["n"] in (7, 9)
    with pytest.raises(ModelFailed, match="does not answer"):
        server.check(CAT, IS_CAT)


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
