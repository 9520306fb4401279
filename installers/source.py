"""Runs PhotoSeeker from a checkout, setting up `.venv` first when it has to.

python3 installers/source.py                  open the app
python3 installers/source.py test [PYTEST...] run the tests
python3 installers/source.py setup            only install, with the development tools

PHOTOSEEKER_VENV names another folder for the environment, to keep one for each Python.
"""

import ctypes
import hashlib
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

if not (3, 11) <= sys.version_info[:2] <= (3, 14):
    sys.exit(
        f"PhotoSeeker needs Python 3.11 to 3.14, and this is {platform.python_version()}. "
        "torch, ONNX Runtime or another library that it needs has no build for other versions."
    )
ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from photoseeker.setup import llama_builds  # noqa: E402
from photoseeker.setup.environment import Environment, steps  # noqa: E402
from photoseeker.setup.machine import this_machine  # noqa: E402
from photoseeker.setup.pip_steps import SetupFailed  # noqa: E402

FOLDER = Path(os.environ.get("PHOTOSEEKER_VENV") or ROOT / ".venv").absolute()
IN_PARALLEL = ("-n", "2", "--dist", "worksteal")
QUICK_TESTS = "not slow"
INTEL_MAC = (
    "PhotoSeeker needs a Mac with Apple silicon, and a Python that is built for it: "
    "torch has no current build for Intel Macs."
)
# What Qt loads on Linux, and the Debian or Ubuntu package that holds it.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
}
X11_LIBRARIES = {
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
}
# The tests take page screenshots with Qt WebEngine.
WEB_ENGINE_LIBRARIES = {
    "libnss3.so": "libnss3",
    "libXcomposite.so.1": "libxcomposite1",
    "libXdamage.so.1": "libxdamage1",
    "libXrandr.so.2": "libxrandr2",
    "libXtst.so.6": "libxtst6",
    "libXi.so.6": "libxi6",
    "libxkbfile.so.1": "libxkbfile1",
    "libasound.so.2": "libasound2t64 | libasound2",  # Ubuntu 24.04 knows only the first.
    "libgbm.so.1": "libgbm1",
}


def missing_packages(libraries: dict[str, str]) -> list[str]:
    missing = []
    for library, package in libraries.items():
        try:
            ctypes.CDLL(library)
        except OSError:
            missing.append(package)
    return missing


def check_system(needs_screen: bool, needs_web_engine: bool = False) -> None:
    if sys.platform == "darwin" and platform.machine() != "arm64":
        sys.exit(INTEL_MAC)
    if sys.platform != "linux":
        return
    uses_x11 = needs_screen and not os.environ.get("WAYLAND_DISPLAY")
    missing = missing_packages(QT_LIBRARIES | (X11_LIBRARIES if uses_x11 else {}))
    missing += missing_packages(WEB_ENGINE_LIBRARIES if needs_web_engine else {})
    if not FOLDER.exists():
        if not shutil.which("c++"):
            missing.append("g++")
        if not Path(sysconfig.get_path("include"), "Python.h").exists() or not find_spec(
            "ensurepip"
        ):
            missing += ["python3-dev", "python3-venv"]
    if missing:
        sys.exit(
            "Some system packages are missing. On Debian or Ubuntu:\n"
            f"    sudo apt satisfy '{', '.join(missing)}'"
        )


def show(number: int, title: str, line: str) -> None:
    if not line or line.startswith(("Downloading", "Building wheel for")):
        print(f"  {line}" if line else f"{title}...", file=sys.stderr, flush=True)


def set_up(for_tests: bool, with_llama: bool) -> Environment:
    """The app and the quick tests start without llama.cpp, which may take minutes to compile."""
    machine, project = this_machine(), (ROOT / "pyproject.toml").read_bytes()
    has_tools = any(FOLDER.glob("*/pytest*"))
    todo = steps(machine, "dev" if for_tests or has_tools else "app", ["-e", str(ROOT)])
    environment = Environment(FOLDER, todo, hashlib.sha256(project + bytes(ROOT)).hexdigest())
    environment.set_up(show)
    llama = llama_builds.base_step(machine, None)
    if with_llama and not environment.pip.succeeds([environment.python, "-I", "-c", llama.check]):
        show(0, llama.title, "")
        environment.pip.install(llama, lambda line: show(0, llama.title, line))
    return environment


def main(arguments: list[str]) -> int:
    mode = arguments[0] if arguments[:1] in (["test"], ["setup"]) else "app"
    needs_everything = mode != "app" and QUICK_TESTS not in arguments
    check_system(needs_screen=not arguments, needs_web_engine=mode == "test" and needs_everything)
    try:
        python = set_up(for_tests=mode != "app", with_llama=needs_everything).python
    except SetupFailed as error:
        sys.exit(str(error))
    if mode == "test":
        return subprocess.call([python, "-m", "pytest", *IN_PARALLEL, *arguments[1:]], cwd=ROOT)
    if mode == "setup":
        return 0
    llama_builds.start(python)
    return subprocess.call([python, "-P", "-m", "photoseeker", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
