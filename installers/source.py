"""Runs PhotoSeeker from a checkout, setting up `.venv` first when it has to.

python3 installers/source.py                  open the app
python3 installers/source.py test [PYTEST...] run the tests
python3 installers/source.py setup            only install, with the development tools
"""

import ctypes
import hashlib
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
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
    "libasound.so.2": "libasound2",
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
    if sys.version_info[:2] < (3, 11):  # noqa: UP036
        sys.exit("PhotoSeeker needs Python 3.11 or later.")
    if sys.platform != "linux":
        return
    uses_x11 = needs_screen and not os.environ.get("WAYLAND_DISPLAY")
    missing = missing_packages(QT_LIBRARIES | (X11_LIBRARIES if uses_x11 else {}))
    missing += missing_packages(WEB_ENGINE_LIBRARIES if needs_web_engine else {})
    if not PYTHON.exists():
        if not shutil.which("c++"):
            missing.append("g++")
        if not Path(sysconfig.get_path("include"), "Python.h").exists():
            missing += ["python3-dev", "python3-venv"]
    if missing:
        sys.exit(
            "Some system packages are missing. On Debian or Ubuntu:\n"
            f"    sudo apt install {' '.join(missing)}"
        )


def set_up(extras: str) -> None:
    """Installs again only when pyproject.toml has changed."""
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()[:16]
    marker = ENVIRONMENT / f"installed-{digest}{extras}"
    if any(ENVIRONMENT.glob(f"installed-{digest}*")) and (marker.exists() or not extras):
        return
    print("Setting up. The first time, llama.cpp takes about ten minutes to compile.", flush=True)
    if not (ENVIRONMENT / "pyvenv.cfg").exists() or not any(PYTHON.parent.glob("pip*")):
        try:
            venv.create(ENVIRONMENT, with_pip=True)
        except (subprocess.CalledProcessError, SystemExit):
            sys.exit("Python cannot make an environment; try: sudo apt install python3-venv")
    if subprocess.call([PYTHON, "-m", "pip", "install", "-e", f".{extras}"], cwd=ROOT):
        sys.exit("The installation failed; see pip's message above, then run this again.")
    marker.touch()


def main(arguments: list[str]) -> int:
    mode = arguments[0] if arguments[:1] in (["test"], ["setup"]) else "app"
    check_system(needs_screen=not arguments, needs_web_engine=mode == "test")
    set_up("" if mode == "app" else "[dev]")
    if mode == "test":
        return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)
    return subprocess.call([PYTHON, "-P", "-m", "photoseeker", *arguments]) if mode == "app" else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
