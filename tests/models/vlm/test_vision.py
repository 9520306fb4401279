"""The real `small` model, through llama.cpp."""

import json
import os
import signal
from dataclasses import replace

import jsonschema
import pytest

from photoseeker.agent import prompting
from photoseeker.app import doctor
from photoseeker.app.settings import Settings
from photoseeker.models.vlm import llama_loading
from photoseeker.models.vlm.llama_runtime import LlamaRuntime, LoadOptions
from photoseeker.models.vlm.local_vision import LocalVision
from photoseeker.models.vlm.vision import Message, ModelFailed, Picture
from photoseeker.search.scoring.verifier import QUESTION
from photoseeker.search.step_json import step_from_json
from photoseeker.search.steps import STEP_TYPES
from tests.support.pictures import sample
from tests.support.running import ask, stems

pytestmark = pytest.mark.slow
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
    checked = ask(engine, "a table", verify=True)
    assert checked.checked > 0 and stems(engine, checked.ids) == ["a4", "c2"]
    assert ask(engine, "a table", verify=True).ids == checked.ids
    os.kill(small.remote.pid, signal.SIGSEGV)
    unchecked = ask(engine, "a bench", verify=True)
    assert "stopped unexpectedly" in unchecked.notes[0] and unchecked.is_final
    assert small.check(CAT, IS_CAT) > 0


@pytest.mark.parametrize("part", ["model", "projector"])
def test_a_damaged_file_is_named(small_spec, tmp_path, part):
    with getattr(small_spec, part).open("rb") as file:
        (tmp_path / "cut.gguf").write_bytes(file.read(3_000_000))
    with pytest.raises(ModelFailed, match="damaged"):
        LocalVision(replace(small_spec, **{part: tmp_path / "cut.gguf"})).load()


def test_too_little_memory_is_said(small_spec, monkeypatch):
    memory = llama_loading.psutil.virtual_memory()._replace(available=10**6)
    monkeypatch.setattr(llama_loading.psutil, "virtual_memory", lambda: memory)
    with pytest.raises(ModelFailed, match="too little free memory"):
        llama_loading.load(small_spec)


def test_doctor_tries_each_model(small_spec, encoders):
    findings = {(f.model, f.task): f for f in doctor.examine(Settings(), encoders)}
    for tried in (("siglip2", "embed"), ("small", "check"), ("small", "plan")):
        assert findings[tried].ok and findings[tried].seconds > 0 and findings[tried].device
