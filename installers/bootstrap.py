"""Sets up PhotoSeeker's private environment. Uses only the standard library.

A package holds a Python, this file, and the wheels that PyPI lacks. Everything else is fetched
on first launch, in builds that suit the machine.
"""

import ctypes
import hashlib
import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

# Either can name a mirror.
TORCH_INDEX = os.environ.get("PHOTOSEEKER_TORCH_INDEX", "https://download.pytorch.org/whl")
LLAMA_INDEX = os.environ.get(
    "PHOTOSEEKER_LLAMA_INDEX", "https://abetlen.github.io/llama-cpp-python/whl"
)
TORCH, LLAMA = ("torch>=2.9", "torchvision>=0.24"), "llama-cpp-python==0.3.38"
TORCH_WORKS = "import torch, torchvision; torch.ones(2, 2) @ torch.ones(2, 2)"
LLAMA_WORKS = "import torch, llama_cpp; llama_cpp.llama_backend_init()"
NEEDED_BYTES, WINDOWS_AVX2 = 8 * 10**9, 40
NO_WINDOW = getattr(subprocess, "CREATE_NO_WINDOW", 0)


class SetupFailed(Exception):
    """The message can be shown as it is."""


@dataclass(frozen=True)
class Machine:
    has_nvidia: bool
    has_avx2: bool
    is_mac: bool = False


@dataclass(frozen=True)
class Step:
    """`choices` are pip's arguments, best first. One counts only if `check` then runs."""

    title: str
    choices: Sequence[Sequence[str]]
    check: str


def home() -> Path:
    """The same folder as the app's own."""
    if chosen := os.environ.get("PHOTOSEEKER_HOME"):
        return Path(chosen)
    if platform.system() == "Windows":
        return Path(os.environ["LOCALAPPDATA"], "PhotoSeeker")
    if platform.system() == "Darwin":
        return Path.home() / "Library/Application Support/PhotoSeeker"
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share", "PhotoSeeker")


def this_machine() -> Machine:
    has_avx2 = False
    if sys.platform == "win32":
        has_avx2 = bool(ctypes.windll.kernel32.IsProcessorFeaturePresent(WINDOWS_AVX2))
    elif (cpu := Path("/proc/cpuinfo")).exists():
        has_avx2 = {"avx2", "fma", "f16c", "bmi2"} <= set(cpu.read_text().split())
    return Machine(bool(shutil.which("nvidia-smi")), has_avx2, platform.system() == "Darwin")


def steps(wheels: Path, machine: Machine) -> list[Step]:
    torch_builds = [] if machine.is_mac else ["cu128"] if machine.has_nvidia else ["cpu"]
    torch = [[*TORCH, "--index-url", f"{TORCH_INDEX}/{build}"] for build in torch_builds]
    again = ["--force-reinstall", "--no-deps", "--only-binary=:all:", LLAMA]
    llama = [[*again, "--index-url", f"{LLAMA_INDEX}/cu124"]] * machine.has_nvidia
    for build in ["avx2"] * machine.has_avx2 + ["any-cpu"]:
        llama.append([*again, "--no-index", "--find-links", str(wheels / build)])
    app = [f"{next(wheels.glob('photoseeker-*.whl'))}[web]", "--prefer-binary"]
    app += ["--only-binary=hnswlib,llama-cpp-python"]
    app += ["--find-links", str(wheels), "--find-links", str(wheels / "any-cpu")]
    return [
        Step("Getting the engine that runs the models", [*torch, TORCH], TORCH_WORKS),
        Step("Getting PhotoSeeker", [app], "import hnswlib, photoseeker.ui.window"),
        Step("Fitting the vision engine to this machine", llama, LLAMA_WORKS),
    ]


class Setup:
    """Each finished step leaves a mark, so an interrupted set-up resumes."""

    def __init__(self, folder: Path, todo: Sequence[Step], identity: str) -> None:
        self.folder, self.log, self._steps = folder, folder.with_suffix(".log"), todo
        self.python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        self._identity = hashlib.sha256(os.fsencode(identity)).hexdigest()[:12]
        self._process: subprocess.Popen[bytes] | None = None
        self._is_stopped = False

    def _mark(self, name: object) -> Path:
        return self.folder / f"done-{self._identity}-{name}"

    @property
    def is_complete(self) -> bool:
        return all(self._mark(number).exists() for number in range(len(self._steps)))

    def _succeeds(self, command: Sequence[str | Path], report: Callable[[str], None]) -> bool:
        if self._is_stopped:
            raise SetupFailed("Stopped.")
        with (
            self.log.open("ab", buffering=0) as log,
            subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, creationflags=NO_WINDOW
            ) as self._process,
        ):
            for line in self._process.stdout or ():
                log.write(line)
                report(line.decode(errors="replace").strip())
        return self._process.returncode == 0

    def run(self, report: Callable[[int, str, str], None]) -> None:
        """`report` is given the step's number, its title, and pip's latest line."""
        self.folder.mkdir(parents=True, exist_ok=True)
        if not self._mark("environment").exists():
            is_new = not self.python.exists()
            if is_new and shutil.disk_usage(self.folder).free < NEEDED_BYTES:
                raise SetupFailed(f"PhotoSeeker needs {NEEDED_BYTES // 10**9} GB of free space.")
            if not self._succeeds(
                [sys.executable, "-m", "venv", "--clear", self.folder], lambda line: None
            ):
                raise SetupFailed(f"Could not write to {self.folder}.")
            self._mark("environment").touch()
        for number, step in enumerate(self._steps):
            if not self._mark(number).exists():
                self._install(step, partial(report, number, step.title))
                self._mark(number).touch()

    def _install(self, step: Step, report: Callable[[str], None]) -> None:
        pip: list[str | Path] = [self.python, "-I", "-m", "pip", "install", "--retries=2"]
        pip += ["--disable-pip-version-check", "--no-input"]
        report("")
        # The second round mends what an interruption left half written.
        for extra in ([], ["--force-reinstall"]):
            for choice in step.choices:
                is_installed = self._succeeds([*pip, *extra, *choice], report)
                if is_installed and self._succeeds([self.python, "-I", "-c", step.check], report):
                    return
        raise SetupFailed(
            f"{step.title} did not work. Check the internet connection and the free space, "
            f"then try again. The details are in {self.log}."
        )

    def stop(self) -> None:
        """May be called from another thread."""
        self._is_stopped = True
        if self._process:
            self._process.kill()


def for_package(package: Path) -> Setup:
    """Another release, or a package that was moved, gets a new environment."""
    wheels = package / "wheels"
    release = hashlib.sha256(next(wheels.glob("photoseeker-*.whl")).read_bytes()).hexdigest()
    return Setup(home() / "runtime", steps(wheels, this_machine()), release + sys.executable)
