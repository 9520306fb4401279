"""Builds this platform's installer into dist/. Needs micromamba and a C++ compiler.

    python installers/build.py [WORK_FOLDER]

Compiled wheels are kept in the work folder (build/installer), so a second build is quick.
"""

import json
import os
import platform
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from string import Template

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from photoseeker.setup.environment import PIP_RELEASE  # noqa: E402
from photoseeker.setup.llama_builds import LLAMA, SKIP_TOOLS  # noqa: E402

RESOURCES, DIST, SYSTEM = ROOT / "resources", ROOT / "dist", platform.system()
VERSION = re.findall(r'__version__ = "(.+)"', (ROOT / "photoseeker/__init__.py").read_text())[0]
LINUX_PREFIX = "/opt/photoseeker"
X86_EXTENSIONS = ("SSE42", "AVX", "AVX2", "BMI2", "FMA", "F16C")
UNUSED = ("conda-meta", "include", "man", "share/man", "share/doc", "share/terminfo")


def run(*command: object, **environment: str) -> None:
    subprocess.run(list(map(str, command)), check=True, env=os.environ | environment)


def make_python(folder: Path, *options: str) -> Path:
    packages = ["python=3.11", "pip", "tk=*=xft*" if SYSTEM == "Linux" else "tk"]
    if not folder.exists():
        source = ["--override-channels", "-c", "conda-forge"]
        run(
            "micromamba",
            "create",
            "-qy",
            "--always-copy",
            "-p",
            folder,
            *source,
            *options,
            *packages,
        )
    return folder / ("python.exe" if SYSTEM == "Windows" else "bin/python")


def build_llama(python: Path, work: Path, wheels: Path) -> None:
    """Never for the build machine's own CPU: one wheel runs anywhere, and one needs AVX2."""
    is_x86 = platform.machine().lower() in ("x86_64", "amd64")
    for build in ["any-cpu", "avx2"] if is_x86 else ["any-cpu"]:
        if any((wheels / build).glob("*.whl")):
            continue
        if not any(work.glob("llama_cpp_python-*/")):
            run(
                python,
                "-m",
                "pip",
                "download",
                "--no-deps",
                "--no-binary=llama-cpp-python",
                "-d",
                work,
                LLAMA,
            )
            with tarfile.open(next(work.glob("llama_cpp_python-*.tar.gz"))) as source:
                source.extractall(work, filter="data")
        switch = "ON" if build == "avx2" else "OFF"
        flags = [
            "-DGGML_NATIVE=OFF",
            *(f"-DGGML_{name}={switch}" for name in X86_EXTENSIONS * is_x86),
        ]
        # One build folder for both, so that only the CPU kernels compile twice.
        options = ["--no-deps", "--no-build-isolation", f"-Cbuild-dir={work / 'cmake'}", SKIP_TOOLS]
        run(python, "-m", "pip", "install", "-q", "scikit-build-core", "cmake", "ninja")
        tree = next(work.glob("llama_cpp_python-*/"))
        run(
            python,
            "-m",
            "pip",
            "wheel",
            *options,
            "-w",
            wheels / build,
            tree,
            CMAKE_ARGS=" ".join(flags),
        )


def build_wheels(work: Path) -> Path:
    python, wheels = make_python(work / "builder"), work / "wheels"
    make = (python, "-m", "pip", "wheel", "--no-deps", "-w", wheels)
    if not any(wheels.glob("hnswlib-*")):
        locked = ("-c", ROOT / "photoseeker/setup/locks/app.txt")
        run(
            *make,
            "--no-cache-dir",
            "--no-binary=hnswlib",
            *locked,
            "hnswlib",
            HNSWLIB_NO_NATIVE="1",
        )
    build_llama(python, work, wheels)
    run(python, "-m", "pip", "download", "-q", "-d", wheels, PIP_RELEASE)
    for old in wheels.glob("photoseeker-*"):
        old.unlink()
    shutil.rmtree(ROOT / "build/lib", ignore_errors=True)
    run(*make, ROOT)
    return wheels


def write_notices(python: Path, target: Path) -> None:
    """The licence of each conda package in that environment, and where its source is."""
    target.mkdir()
    lines = ["The Python in this installer comes with these packages from conda-forge.", ""]
    for path in sorted((python / "conda-meta").glob("*.json")):
        package = json.loads(path.read_bytes())
        name, about = package["name"], Path(package["extracted_package_dir"], "info")
        lines.append(f"{name} {package['version']}: {package['license']}")
        # The recipe has the address of the source, and the patches that it was built with.
        for part in ("licenses", "recipe"):
            if (about / part).is_dir():
                shutil.copytree(about / part, target / name / part)
    lines += ["", "Each one's folder has its licence, and the recipe that names its source."]
    (target / "README.txt").write_text("\n".join(lines) + "\n", "utf-8")


def fill(package: Path, wheels: Path, *python_options: str) -> None:
    make_python(package / "python", *python_options)
    write_notices(package / "python", package / "notices")
    for name in UNUSED:
        shutil.rmtree(package / "python" / name, ignore_errors=True)
    shutil.copytree(wheels, package / "wheels")
    shutil.copy(ROOT / "installers/first_launch.py", package)
    caches = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "photoseeker/setup", package / "photoseeker/setup", ignore=caches)
    shutil.copy(ROOT / "photoseeker/__init__.py", package / "photoseeker")
    shutil.copy(RESOURCES / "photoseeker.png", package)


def place(resource: str, target: Path, **values: str) -> None:
    """With `values`, the resource is a template."""
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(RESOURCES / resource, target)
    if values:
        target.write_text(Template(target.read_text()).substitute(values))


def linux(stage: Path, wheels: Path) -> None:
    fill(stage / LINUX_PREFIX[1:], wheels, "--relocate-prefix", f"{LINUX_PREFIX}/python")
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    values = {"version": VERSION, "architecture": architecture, "libc": platform.libc_ver()[1]}
    place("control", stage / "DEBIAN/control", **values)
    place("photoseeker.desktop", stage / "usr/share/applications/photoseeker.desktop")
    place("photoseeker.png", stage / "usr/share/icons/hicolor/256x256/apps/photoseeker.png")
    place("photoseeker.sh", stage / "usr/bin/photoseeker", package=LINUX_PREFIX)
    target = DIST / f"photoseeker_{VERSION}_{architecture}.deb"
    run("dpkg-deb", "--root-owner-group", "-Zzstd", "-z12", "--build", stage, target)


def windows(stage: Path, wheels: Path) -> None:
    fill(stage, wheels)
    place("photoseeker.ico", stage / "photoseeker.ico")
    values = [f"-DVERSION={VERSION}", f"-DSTAGE={stage}", f"-DDIST={DIST}"]
    run("makensis", *values, ROOT / "installers/windows.nsi")


def macos(stage: Path, wheels: Path) -> None:
    contents = stage / "PhotoSeeker.app/Contents"
    fill(contents / "Resources", wheels)
    place("Info.plist", contents / "Info.plist", version=VERSION)
    place("photoseeker.icns", contents / "Resources/photoseeker.icns")
    place("photoseeker.sh", contents / "MacOS/photoseeker", package='$(dirname "$0")/../Resources')
    (stage / "Applications").symlink_to("/Applications")
    target = DIST / f"PhotoSeeker-{VERSION}-{platform.machine()}.dmg"
    run("hdiutil", "create", "-ov", "-volname", "PhotoSeeker", "-srcfolder", stage, target)


def main() -> None:
    work = Path(sys.argv[1]).resolve() if sys.argv[1:] else ROOT / "build/installer"
    wheels = build_wheels(work)
    shutil.rmtree(work / "stage", ignore_errors=True)
    DIST.mkdir(exist_ok=True)
    {"Linux": linux, "Windows": windows, "Darwin": macos}[SYSTEM](work / "stage", wheels)


if __name__ == "__main__":
    main()
