import hashlib
import os
import subprocess
import sys
from pathlib import Path

import pytest

from photoseeker.app import graphics
from photoseeker.setup import llama_builds
from photoseeker.setup.llama_builds import VERSION, base_step, gpu_steps
from photoseeker.setup.machine import Machine, NvidiaCard
from tests.support.servers import stand_in
from tests.support.wheels import wheel

RADEON = Machine("Linux", has_vulkan=True)


def sources(step):
    return [
        c[c.index("--index-url") + 1].rpartition("/")[2] for c in step.choices if "--index-url" in c
    ]


@pytest.mark.parametrize(
    ("machine", "builds"),
    [
        (Machine("Linux"), ["cpu"]),
        (Machine("Linux", has_avx2=False, has_vulkan=True), []),
        (RADEON, ["cpu", "vulkan"]),
        (Machine("Windows", True, True, NvidiaCard("", 5.2, 580), True), ["cpu", "vulkan"]),
        (
            Machine("Windows", True, True, NvidiaCard("", 6.1, 580), True),
            ["cpu", "cu124", "vulkan"],
        ),
        (Machine("Linux", nvidia=NvidiaCard("", 8.9, 590)), ["cpu", "cu130"]),
        (Machine("Darwin", is_x86=False, has_avx2=False), ["metal"]),
    ],
)
def test_prebuilt_wheels_are_chosen_for_the_machine_and_compiling_comes_last(machine, builds):
    base = base_step(machine, None)
    assert [name for step in (base, *gpu_steps(machine)) for name in sources(step)] == builds
    assert "--no-binary=llama-cpp-python" in base.choices[-1]


def test_an_installers_own_wheels_need_no_compiler():
    folders = [Path(choice[-1]).name for choice in base_step(RADEON, Path("wheels")).choices]
    assert folders == ["avx2", "any-cpu"]


def test_a_driver_that_changes_torchs_cuda_has_the_build_fetched_again(monkeypatch):
    def install(pip, step):
        (choice,) = step.choices
        Path(choice[-1]).mkdir()
        Path(choice[-1], sources(step)[0]).touch()

    monkeypatch.setattr(llama_builds, "has_base", lambda: True)
    monkeypatch.setattr(llama_builds.Pip, "install", install)
    for driver, build in ((575, "cu124"), (580, "cu130")):
        machine = Machine("Linux", nvidia=NvidiaCard("", 8.9, driver))
        llama_builds.install_missing(machine)
        assert [path.name for path in llama_builds.gpu_builds()["CUDA"].glob("cu*")] == [build]
        assert llama_builds.missing_steps(machine) == []


@pytest.mark.slow
@pytest.mark.parametrize("computes", [True, False])
def test_a_build_for_the_processor_counts_only_if_it_computes(computes):
    crash = (
        "import os, photoseeker.models.gpu.ggml_trial as t; real = t._ggml;"
        "t._ggml = lambda name: os.abort() if name == 'backend_graph_compute' else real(name);"
    )
    code = ("" if computes else crash) + base_step(RADEON, None).check
    ended = subprocess.run([sys.executable, "-I", "-c", code], capture_output=True, check=False)
    assert (ended.returncode == 0) == computes


@pytest.mark.slow
def test_a_failed_step_is_told_and_can_be_tried_again(tmp_path, monkeypatch):
    made = wheel(tmp_path, "llama_cpp_python", VERSION)
    content = [made.read_bytes()[:-1] + b"?"]
    link = f'<a href="/{made.name}#sha256={hashlib.sha256(made.read_bytes()).hexdigest()}">x</a>'

    def respond(request):
        is_wheel = request.path.endswith(".whl")
        return (
            200,
            {} if is_wheel else {"Content-Type": "text/html"},
            content[0] if is_wheel else link.encode(),
        )

    monkeypatch.setattr(graphics, "this_machine", lambda: RADEON)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    with stand_in(respond) as index:
        monkeypatch.setattr(llama_builds, "LLAMA_INDEX", index.url)
        llama_builds.install_missing(RADEON)
        told, asked = graphics.describe(), len(index.requests)
        assert "Getting the Vulkan build for the graphics card did not work" in told.sentence
        assert told.can_try_again and llama_builds.gpu_builds() == {}
        content[0] = made.read_bytes()
        llama_builds.install_missing(RADEON)
        assert len(index.requests) == asked
        llama_builds.forget_failures()
        llama_builds.install_missing(RADEON)
    assert (llama_builds.gpu_builds()["Vulkan"] / "llama_cpp_python.py").exists()
    assert llama_builds.failures() == {} and not llama_builds.is_under_way()
