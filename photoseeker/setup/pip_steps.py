"""Running pip, with fall-backs, and with a check that what it installed works."""

import re
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from photoseeker.setup.machine import NO_WINDOW

Report = Callable[[str], None]
# Python compiles each module when it is first imported, and most never are.
PIP = ("-I", "-m", "pip", "install", "--no-compile", "--no-input", "--disable-pip-version-check")
# What pip or a compiler prints, and what to tell the user. The first that fits is the cause.
CAUSES = {
    r"No space left on device|not enough space on the disk": "The disk is full.",
    r"Microsoft Visual C\+\+ [\d.]+ or greater is required": (
        "It needs a C++ compiler: install Microsoft's C++ Build Tools, then try again."
    ),
    r"xcrun: error|xcode-select: (note|error)": (
        "It needs a C++ compiler: run 'xcode-select --install', then try again."
    ),
    r"Unsupported compiler|CMAKE_C(XX)?_COMPILER (not set|could be found)": (
        "It needs a C++ compiler: install one, then try again."
    ),
    r"Retrying \(|Connection ?Error|timed out|Failed to (resolve|establish)|ProxyError|SSLError": (
        "Check the internet connection, then try again."
    ),
    r"No matching distribution|not a supported wheel|requires a different Python": (
        "A library that it needs has no build for this system and this version of Python."
    ),
}


class SetupFailed(Exception):
    """The message can be shown as it is."""


@dataclass(frozen=True)
class Step:
    """`choices` are pip's arguments, best first. One counts only if `check` then runs.

    Else the packages in `replaces` are removed, so that they do not pass for installed. It need
    not run where one with choices that are `as_good` has.
    """

    name: str
    title: str
    choices: Sequence[Sequence[str]]
    check: str
    replaces: Sequence[str] = ()
    as_good: Sequence[Sequence[Sequence[str]]] = ()


@contextmanager
def only_one(path: Path) -> Iterator[bool]:
    """Whether no other process is inside such a block. The lock ends with its holder."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab") as file:
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            is_alone = True
        except OSError:
            is_alone = False
        yield is_alone


def cause_of_failure(output: str) -> str:
    return next((cause for sign, cause in CAUSES.items() if re.search(sign, output)), "")


class Pip:
    def __init__(self, python: Path, log: Path) -> None:
        self.python, self.log = python, log
        self._process: subprocess.Popen[bytes] | None = None
        self._is_stopped = False

    def succeeds(self, command: Sequence[str | Path], report: Report = lambda line: None) -> bool:
        if self._is_stopped:
            raise SetupFailed("Stopped.")
        with (
            self.log.open("ab", buffering=0) as log,
            subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                creationflags=NO_WINDOW,
            ) as self._process,
        ):
            for line in self._process.stdout or ():
                log.write(line)
                if line.strip():
                    report(line.decode(errors="replace").strip())
        return self._process.returncode == 0

    def install(self, step: Step, report: Report = lambda line: None) -> int:
        """Returns which of its choices worked."""
        output: list[str] = []

        def keep(line: str) -> None:
            output.append(line)
            report(line)

        for number, choice in enumerate(step.choices):
            output.clear()  # That an earlier choice was out of reach is not why the last failed.
            # The second try mends what an interruption left half written, and nothing else.
            for again in ([], ["--force-reinstall", "--no-deps"]):
                if not self.succeeds([self.python, *PIP, "--retries=2", *again, *choice], keep):
                    break
                if self.succeeds([self.python, "-I", "-c", step.check], report):
                    return number
            else:
                if step.replaces:
                    self.succeeds(
                        [self.python, "-I", "-m", "pip", "uninstall", "-y", *step.replaces]
                    )
        cause = cause_of_failure("\n".join(output))
        sentences = f"{step.title} did not work.", cause, f"The details are in {self.log}."
        raise SetupFailed(" ".join(filter(None, sentences)))

    def stop(self) -> None:
        """May be called from another thread."""
        self._is_stopped = True
        if self._process:
            self._process.kill()
