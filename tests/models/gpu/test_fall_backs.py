"""Whatever is wrong with a card, the answer comes from the CPU, with the true reason."""

import os
import sys
from contextlib import closing
from dataclasses import replace

import pytest
import torch

from photoseeker.app import graphics, model_choice
from photoseeker.app.model_choice import Encoders
from photoseeker.app.settings import Settings
from photoseeker.models.clip.hosted import HostedEncoder, open_here
from photoseeker.models.gpu import devices, survey
from photoseeker.models.gpu.devices import Build, Device, Footprint
from photoseeker.models.vlm.local_vision import LocalVision
from photoseeker.models.vlm.specs import VisionSpec, recommended
from photoseeker.models.vlm.vision import Message, ModelFailed
from photoseeker.setup import llama_builds
from photoseeker.setup.machine import Machine, NvidiaCard
from tests.support.graphics import (
    CRASHES_IN_MID_RUN,
    NO_KERNELS,
    install_build,
    link_to_cuda_runtime,
)
from tests.support.pictures import sample, save
from tests.support.running import ask, found, stems

pytestmark = pytest.mark.slow
GIGABYTE, HELLO = 2**30, [Message("user", "Hello.")]
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="it builds an ELF library")


@pytest.fixture(autouse=True)
def no_real_card(monkeypatch):
    monkeypatch.setattr(devices, "own_build", lambda: Build("CPU"))
    monkeypatch.setattr(survey, "this_machine", lambda: Machine("Linux"))


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        pytest.param(None, "the CUDA runtime is missing", marks=needs_linux),
        (NO_KERNELS, "this build has no code for that card"),
        (CRASHES_IN_MID_RUN, "it crashed (an illegal memory access)"),
    ],
    ids=["no runtime", "no kernels", "crash"],
)
def test_the_answer_is_checked_on_the_cpu(engine, small_spec, tmp_path, fault, reason):
    package = install_build("CUDA", fault or "")
    if not fault:
        link_to_cuda_runtime(package, tmp_path)
    engine.vision, engine.settings = LocalVision(small_spec), Settings(verify_seconds=1)
    answer = ask(engine, "a table", verify=True)
    assert answer.checked and "a4" in stems(engine, answer.ids)
    (note,) = answer.notes
    assert note.endswith(f"CUDA cannot be used: {reason}. The vision model runs on the CPU.")
    assert f"the processor ({reason})" in engine.devices() and not engine.vision.is_fast
    assert ask(engine, "a table", verify=True).notes == ()


@needs_linux
def test_the_cuda_runtime_is_found_among_torchs_packages(tmp_path, monkeypatch):
    link_to_cuda_runtime(install_build("CUDA"), tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    assert graphics.describe().sentence == "Vision models run on the Test Card (12 GB), with CUDA."


def test_vulkan_is_tried_before_the_cpu(tiny):
    install_build("CUDA", CRASHES_IN_MID_RUN)
    install_build("Vulkan")
    with closing(LocalVision(tiny)) as model:
        model.load()
        assert (model.device_label, model.remarks) == ("Test Card (CUDA)", [])
        assert model.chat(HELLO, {"const": "a rather long reply"}, 40) == '"a rather long reply"'
        assert model.device_label == "Test Card (Vulkan)" and model.is_fast
        assert "with CUDA cannot be used: it crashed" in model.remarks[0]
        told = graphics.describe(model.given_up)
        assert "with Vulkan. The Test Card with CUDA" in told.sentence and told.can_try_again


def test_a_build_that_arrives_later_is_used(tiny):
    with closing(LocalVision(tiny)) as model:
        model.load()
        install_build("CUDA")
        model.size_of(HELLO)
        assert model.device_label == "Test Card (CUDA)"


def test_a_damaged_file_is_not_blamed_on_the_card(tiny, tmp_path):
    install_build("CUDA")
    (tmp_path / "cut.gguf").write_bytes(tiny.model.read_bytes()[:200_000])
    model = LocalVision(replace(tiny, model=tmp_path / "cut.gguf"))
    with pytest.raises(ModelFailed, match="damaged"):
        model.load()
    assert model.is_fast and model.remarks == []


def test_a_build_that_hangs_is_given_up(monkeypatch):
    install_build("Vulkan", "import time; time.sleep(600)")
    monkeypatch.setattr(survey, "TRIAL_SECONDS", 0.5)
    assert "Vulkan cannot be used: it did not answer." in graphics.describe().sentence


def test_only_a_card_that_works_chooses_a_larger_model_and_lets_it_plan(owner, monkeypatch):
    monkeypatch.setattr(VisionSpec, "is_installed", True)
    card = NvidiaCard("RTX 4070", 8.9, 580, 12 * GIGABYTE)
    monkeypatch.setattr(survey, "this_machine", lambda: Machine("Linux", nvidia=card))

    def chosen():
        owner.engine.use_settings(Settings())
        advised = [o.name for o in model_choice.offers() if o.is_recommended and "checks" in o.role]
        return owner.engine.vision.info.name, advised[-1], owner.engine.options().prefers_agent

    assert chosen() == ("small", "large", False)
    assert "The RTX 4070 cannot be used" in graphics.describe().sentence
    install_build("CUDA")
    assert chosen() == ("large", "large", True)


def test_a_question_goes_unchecked_while_the_engine_is_built(engine, small_spec, monkeypatch):
    engine.vision = LocalVision(small_spec)
    with monkeypatch.context() as patch:
        patch.setattr(llama_builds, "has_base", lambda: False)
        with llama_builds.only_one(llama_builds._folder() / "lock"):
            assert "still being prepared" in ask(engine, "a table", verify=True).notes[0]
    engine.vision.load()
    assert engine.vision.device_label == "CPU"


def test_torch_without_kernels_for_the_card_uses_the_cpu(encoders, monkeypatch):
    def ones(*shape, device, **options):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", ones)
    encoder = open_here("siglip2")
    assert encoder.device_label.startswith("CPU") and "no code for that card" in encoder.remarks[0]


CRASHING_TORCH = """
import os, sys
from photoseeker.models.clip import towers

def embed(self, *arguments, real=towers.Clip._embed, **options):
    if not self._cause:
        print("CUDA error: unspecified launch failure", file=sys.stderr, flush=True)
        os.abort()
    return real(self, *arguments, **options)

label = towers.Clip.device_label
towers.Clip.device_label = property(lambda self: label.fget(self) if self._cause else "Test Card")
towers.Clip._embed = embed
"""


def test_the_search_model_goes_on_after_a_crash_on_the_card(engine, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(CRASHING_TORCH)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    question, photo = "photos like this", str(save(sample("chelsea.png"), tmp_path / "cat.jpg"))
    cats = found(engine, question, photo=photo)  # Only a picture needs the card.
    with closing(HostedEncoder("siglip2")) as hosted:
        encoders = Encoders(lambda name: hosted)
        with type(engine)(engine.library.folder, engine.settings, encoders) as fresh:
            answer = ask(fresh, question, photo=photo)
    assert " ".join(stems(engine, answer.ids)) == cats != ""
    assert "runs on the CPU" in answer.notes[0] and "unspecified launch failure" in answer.notes[0]


@pytest.mark.parametrize(
    ("kind", "card", "memory", "is_integrated", "name"),
    [
        ("CUDA", 4, 32, False, "small"),
        ("CUDA", 6, 8, False, "medium"),
        ("Vulkan", 8, 32, False, "medium"),
        ("Vulkan", 12, 32, False, "large"),
        ("Vulkan", 16, 32, True, "small"),
        ("Metal", 5.3, 8, False, "small"),
        ("Metal", 10.7, 16, False, "medium"),
        ("Metal", 16, 24, False, "large"),
    ],
)
def test_the_model_follows_the_memory(monkeypatch, kind, card, memory, is_integrated, name):
    sizes = devices.psutil.virtual_memory()._replace(total=memory * GIGABYTE)
    monkeypatch.setattr(devices.psutil, "virtual_memory", lambda: sizes)
    device = Device(Build(kind), "", 0, 0, int(card * GIGABYTE), is_integrated)
    assert recommended(device.room).name == name


def test_layers_count_their_share_of_the_cache():
    header = {"block_count": 36, "attention.head_count": 32, "attention.head_count_kv": 8}
    header = {f"qwen3vl.{k}": str(v) for k, v in (header | {"attention.key_length": 128}).items()}
    header["general.architecture"] = "qwen3vl"
    footprint = Footprint.of(header, [2_497_281_664, 453_974_304], 8192)
    assert footprint.cache == 1152 * 2**20
    assert [footprint.layers_in(free * 2**20) for free in (4500, 3000, 900)] == [-1, 21, 0]
