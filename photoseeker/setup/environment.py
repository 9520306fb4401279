"""The private environment that the app runs in, from a checkout or from an installer alike."""

import hashlib
import os
import re
import shutil
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from photoseeker.setup.machine import Machine
from photoseeker.setup.pip_steps import Pip, SetupFailed, Step

TORCH_INDEX = os.environ.get("PHOTOSEEKER_TORCH_INDEX", "https://download.pytorch.org/whl")
# The last release with a build for cards older than Turing.
TORCH = ("torch==2.14.1", "torchvision==0.29.1")
TORCH_FOR_CUDA = {12: "cu126", 13: "cu130"}
# Older ones neither resume a download nor use the system's certificates.
PIP_RELEASE = "pip==26.3.1"
LOCKS, NEEDED_BYTES = Path(__file__).with_name("locks"), 8 * 10**9


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:12]


def _torch_choices(build: str) -> list[Sequence[str]]:
    return [
        [*(f"{name}+{build}" for name in TORCH), "--index-url", f"{TORCH_INDEX}/{build}"],
        TORCH,
    ]


def torch_step(machine: Machine) -> Step:
    """A card may be silent at one launch, after a new driver, and its build then stays."""
    build = TORCH_FOR_CUDA[machine.nvidia.cuda] if machine.nvidia else "cpu"
    return Step(
        "torch",
        "Getting the engine that runs the search model",
        [TORCH] if machine.system == "Darwin" else _torch_choices(build),
        "import torch, torchvision; torch.ones(2, 2) @ torch.ones(2, 2)",
        replaces=("torch", "torchvision"),
        as_good=() if machine.nvidia else tuple(map(_torch_choices, TORCH_FOR_CUDA.values())),
    )


def steps(
    machine: Machine, lock: str, app: Sequence[str], wheels: Path | None = None
) -> list[Step]:
    """`app` is how pip installs PhotoSeeker itself. `wheels` holds those that PyPI lacks."""
    path = LOCKS / f"{lock}.txt"
    locked = ["--no-deps", "-r", str(path)]
    if machine.is_dated:  # The newest of each that it can have.
        lines = path.read_text().splitlines()
        locked = ["--prefer-binary", *(line.replace("==", "<=", 1) for line in lines)]
    if wheels:
        locked += ["--find-links", str(wheels), "--only-binary=hnswlib"]
    libraries = Step(
        "libraries", "Getting the libraries", [locked], "import hnswlib, PySide6.QtCore"
    )
    # Unlocked, the libraries would bring PyPI's torch; locked, torch would bring other libraries.
    both = [libraries, torch_step(machine)][:: -1 if machine.is_dated else 1]
    newer_pip = [[PIP_RELEASE], [PIP_RELEASE, "--use-feature=truststore"]]
    if wheels:
        newer_pip.insert(0, [PIP_RELEASE, "--no-index", "--find-links", str(wheels)])
    return [
        Step("pip", "Preparing", newer_pip, "import pip"),
        *both,
        Step("app", "Installing PhotoSeeker", [["--no-deps", *app]], "import photoseeker.cli.main"),
    ]


class Environment:
    """Each finished step leaves a mark, so that only what is unfinished or has changed runs.

    `release` tells one PhotoSeeker from another.
    """

    def __init__(self, folder: Path, todo: Sequence[Step], release: str = "") -> None:
        self.folder = folder
        self.steps = todo
        self._release = release
        self.python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        self.pip = Pip(self.python, folder / "setup.log")

    def _mark(self, step: Step) -> Path:
        """Files count by their content, since an installer's folder may move."""
        paths = [Path(word) for choice in step.choices for word in choice]
        words = [p.name if p.is_absolute() else str(p) for p in paths]
        contents = [p.read_bytes() for p in paths if p.is_absolute() and p.is_file()]
        release = self._release if step.name == "app" else ""
        return self.folder / f"done-{step.name}-{_digest(words, contents, release)}"

    def _is_done(self, step: Step) -> bool:
        marks = (self._mark(replace(step, choices=other)) for other in step.as_good)
        return any(mark.exists() for mark in (self._mark(step), *marks))

    @property
    def _python_mark(self) -> Path:
        base = getattr(sys, "_base_executable", sys.executable)
        return self.folder / f"done-python-{_digest(os.path.realpath(base))}"

    @property
    def is_complete(self) -> bool:
        has_python = self.python.exists() and self._python_mark.exists()
        return has_python and all(map(self._is_done, self.steps))

    def _leave(self, mark: Path, text: str = "") -> None:
        for older in self.folder.glob(f"{mark.name.rpartition('-')[0]}-*"):
            older.unlink()
        mark.write_text(text)

    def _link_python(self) -> None:
        """What is installed is kept, unless it was for another version of Python, now gone."""
        config = self.folder / "pyvenv.cfg"
        version = r"version(_info)? = {}\.{}\b".format(*sys.version_info)
        if any(self.folder.glob("done-*-environment")):  # The first release's, with other builds.
            shutil.rmtree(self.folder)
        if config.exists() and not re.search(version, config.read_text("utf-8", "replace")):
            if self.python.exists() and self.pip.succeeds([self.python, "-m", "ensurepip"]):
                return self._leave(self._python_mark)
            shutil.rmtree(self.folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        if not config.exists() and shutil.disk_usage(self.folder).free < NEEDED_BYTES:
            raise SetupFailed(f"PhotoSeeker needs {NEEDED_BYTES // 10**9} GB of free space.")
        base = getattr(sys, "_base_executable", sys.executable)
        for link in self.folder.glob("bin/python*"):
            link.unlink()
        if not self.pip.succeeds([base, "-m", "venv", self.folder]):
            raise SetupFailed(f"Python could not make an environment; see {self.pip.log}.")
        return self._leave(self._python_mark)

    def set_up(self, report: Callable[[int, str, str], None]) -> None:
        """`report` is given the step's number, its title, and pip's latest line."""
        if not (self._python_mark.exists() and self.python.exists()):
            self._link_python()
        for number, step in enumerate(self.steps):
            if not self._is_done(step):
                report(number, step.title, "")
                choice = self.pip.install(step, partial(report, number, step.title))
                self._leave(self._mark(step), "fall-back" if choice else "")


def fallen_back_torch(folder: Path) -> Path | None:
    """The mark of a torch that is not the first choice. Without it, the next launch tries again."""
    return next((mark for mark in folder.glob("done-torch-*") if mark.read_text()), None)
