import hashlib
import os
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
