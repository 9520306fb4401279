"""Getting llama.cpp, which can take long, and so happens while the app is in use.

The build for the CPU (with Metal, on a Mac) goes into the environment. Each build for a graphics
card has a folder of its own, so that one which fails costs nothing.

    python -m photoseeker.setup.llama_builds
"""

import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from importlib import invalidate_caches, metadata
from pathlib import Path

from photoseeker.setup.machine import NO_WINDOW, Machine, home, this_machine
from photoseeker.setup.pip_steps import Pip, SetupFailed, Step, only_one

VERSION = "0.3.38"
LLAMA = f"llama-cpp-python=={VERSION}"
LLAMA_INDEX = os.environ.get(
    "PHOTOSEEKER_LLAMA_INDEX", "https://abetlen.github.io/llama-cpp-python/whl"
)
SKIP_TOOLS = "-Ccmake.define.CMAKE_PROJECT_INCLUDE=" + (
    Path(__file__).with_name("skip_tools.cmake").as_posix()
)
BASE, GPU_KINDS = "base", ("CUDA", "Vulkan")
# The CUDA runtime is torch's, so the two must be of one major release.
LLAMA_FOR_CUDA, PASCAL = {12: "cu124", 13: "cu130"}, 6.0
SECONDS_BETWEEN_TRIES = 24 * 3600
LOW_PRIORITY = getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0)


def _folder() -> Path:
    return home() / "llama" / VERSION


def _failure(kind: str) -> Path:
    return _folder() / f"{kind}.failed"


def _prebuilt(*source: str) -> list[str]:
    return ["--no-deps", "--force-reinstall", "--only-binary=:all:", LLAMA, *source]


def base_step(machine: Machine, wheels: Path | None) -> Step:
    """`wheels` are an installer's. Whoever sets CMAKE_ARGS wants a build of their own."""
    if wheels:
        builds = ["avx2", "any-cpu"] if machine.has_avx2 else ["any-cpu"]
        choices = [_prebuilt("--no-index", "--find-links", str(wheels / b)) for b in builds]
    else:
        suits = (machine.has_avx2 or not machine.is_x86) and "CMAKE_ARGS" not in os.environ
        build = "metal" if machine.system == "Darwin" else "cpu"
        choices = [_prebuilt("--index-url", f"{LLAMA_INDEX}/{build}")] if suits else []
        choices.append(
            ["--no-deps", "--force-reinstall", "--no-binary=llama-cpp-python", SKIP_TOOLS, LLAMA]
        )
    check = f"import photoseeker.models.gpu.ggml_trial as t; t.try_processor({VERSION!r})"
    return Step(BASE, "Preparing the vision engine", choices, check, replaces=["llama-cpp-python"])


def _indexes(machine: Machine) -> dict[str, str]:
    """Where each build for its card comes from."""
    card, indexes = machine.nvidia, {}
    if card and not 0 < card.capability < PASCAL:
        indexes["CUDA"] = LLAMA_FOR_CUDA[card.cuda]
    if machine.has_vulkan and machine.has_avx2:
        indexes["Vulkan"] = "vulkan"
    return indexes if machine.is_x86 else {}


def _mark(kind: str, machine: Machine) -> Path:
    """Is there while the build is the one that suits. A new driver can change torch's CUDA."""
    return _folder() / kind / f"from-{_indexes(machine)[kind]}"


def gpu_steps(machine: Machine) -> list[Step]:
    """Whether one runs on the card is found out at each start, since drivers come and go."""
    found = []
    for kind, index in _indexes(machine).items():
        target = ["--upgrade", "--target", str(_folder() / f"{kind}.part")]
        choice = _prebuilt("--index-url", f"{LLAMA_INDEX}/{index}", *target)
        found.append(Step(kind, f"Getting the {kind} build for the graphics card", [choice], ""))
    return found


def has_base() -> bool:
    invalidate_caches()  # It may have arrived since this process began.
    with suppress(metadata.PackageNotFoundError):
        return metadata.version("llama-cpp-python") == VERSION
    return False


def discard(kind: str) -> None:
    """So that it is fetched again, for the card and the torch that are there now."""
    if folder := gpu_builds().get(kind):
        shutil.rmtree(folder, ignore_errors=True)


def gpu_builds() -> dict[str, Path]:
    """Those that are installed, best first."""
    return {kind: _folder() / kind for kind in GPU_KINDS if (_folder() / kind).is_dir()}


def is_under_way() -> bool:
    with suppress(OSError), only_one(_folder() / "lock") as is_alone:
        return not is_alone
    return False


def failures() -> dict[str, str]:
    return {path.stem: path.read_text("utf-8") for path in sorted(_folder().glob("*.failed"))}


def missing_steps(machine: Machine, wheels: Path | None = None) -> list[Step]:
    missing = [] if has_base() else [base_step(machine, wheels)]
    return missing + [step for step in gpu_steps(machine) if not _mark(step.name, machine).exists()]


def forget_failures() -> None:
    for kind in failures():
        _failure(kind).unlink(missing_ok=True)


def _failed_lately(step: Step) -> bool:
    with suppress(OSError):
        return time.time() - _failure(step.name).stat().st_mtime < SECONDS_BETWEEN_TRIES
    return False


def install_missing(machine: Machine, wheels: Path | None = None) -> None:
    """A failure is noted for the app to tell, and is tried again on a later day."""
    todo = [step for step in missing_steps(machine, wheels) if not _failed_lately(step)]
    with only_one(_folder() / "lock") as is_alone:
        pip = Pip(Path(sys.executable), _folder() / "setup.log")
        for step in todo if is_alone else ():
            _failure(step.name).unlink(missing_ok=True)
            try:
                pip.install(step)
                if step.name != BASE:
                    discard(step.name)
                    (_folder() / f"{step.name}.part").rename(_folder() / step.name)
                    _mark(step.name, machine).touch()
            except (SetupFailed, OSError) as error:
                _failure(step.name).write_text(str(error), "utf-8")


def installers_wheels() -> Path | None:
    """They lie beside the Python that the environment was made from."""
    wheels = Path(sys.base_prefix).with_name("wheels")
    return wheels if (wheels / "any-cpu").is_dir() else None


def start(python: Path) -> "subprocess.Popen[bytes]":
    """It goes on if the app is closed, since a compilation cannot resume."""
    return subprocess.Popen(
        [python, "-P", "-m", "photoseeker.setup.llama_builds"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        process_group=None if os.name == "nt" else 0,  # A new session would undo its low priority.
        creationflags=NO_WINDOW | LOW_PRIORITY,
    )


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(15)
    install_missing(this_machine(), installers_wheels())
