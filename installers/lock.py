"""Writes photoseeker/setup/locks/ from pyproject.toml. Needs uv.

    python installers/lock.py [--upgrade]

Each lock serves every system, through markers. torch and llama.cpp are left out, with the CUDA
packages that torch pins itself, since their builds are chosen for the machine.
"""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from photoseeker.setup.environment import LOCKS, TORCH  # noqa: E402

CHOSEN_APART = re.compile(r"(torch|torchvision|triton|llama-cpp-python|(nvidia|cuda)-[\w-]+)==")
# Later ones have no wheel for macOS 14.
HELD_BACK = ("opencv-python-headless<5.1; sys_platform == 'darwin'",)
ONLY_AS_SOURCE = ("hnswlib", "llama-cpp-python", "face-recognition-models")


def lock(name: str, pins: list[str], options: list[str]) -> list[str]:
    command = ["uv", "pip", "compile", "pyproject.toml", "--universal", "--python-version=3.11"]
    command += ["--no-header", "--no-annotate", "--quiet", "--constraints=-", *options]
    command += ["--only-binary=:all:", *(f"--no-binary={name}" for name in ONLY_AS_SOURCE)]
    command += ["-o", str(LOCKS / f"{name}.txt")]
    if name != "app":
        command.append(f"--extra={name}")
    subprocess.run(command, cwd=ROOT, input="\n".join(pins), text=True, check=True)
    lines = (LOCKS / f"{name}.txt").read_text().splitlines()
    kept = [line for line in lines if not CHOSEN_APART.match(line)]
    (LOCKS / f"{name}.txt").write_text("\n".join(kept) + "\n")
    return kept


def main() -> None:
    tested = lock("dev", [*TORCH, *HELD_BACK], sys.argv[1:])
    for name in ("web", "app"):
        lock(name, [*TORCH, *tested], [])


if __name__ == "__main__":
    main()
