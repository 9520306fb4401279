import json
import re
import runpy
import subprocess
import sys
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from installers import build, source
from photoseeker import paths
from photoseeker.setup import environment, machine
from photoseeker.setup.environment import LOCKS, TORCH, Environment, fallen_back_torch, torch_step
from photoseeker.setup.llama_builds import LLAMA
from photoseeker.setup.machine import Machine, NvidiaCard
from photoseeker.setup.pip_steps import Pip, SetupFailed, Step
from tests.support.wheels import wheel


@pytest.mark.slow
def test_set_up_falls_back_resumes_and_survives_a_move(tmp_path, monkeypatch):
    monkeypatch.setattr(environment, "NEEDED_BYTES", 0)
    later, good = tmp_path / "later" / "app-1-py3-none-any.whl", wheel(tmp_path / "cpu", "engine")
    broken = wheel(tmp_path / "gpu", "engine", code="1 / 0")
    builds = [["--no-index", str(broken)], ["--no-index", str(good)]]
    steps = [Step("torch", "Engine", builds, "import engine", replaces=["engine"])]
    steps.append(Step("app", "App", [["--no-index", str(later)]], "import app"))

    def titles_run(release="1"):
        made, titles = Environment(tmp_path / "runtime", steps, release), set()
        made.set_up(lambda number, title, line: titles.add(title))
        assert made.is_complete
        return titles

    with pytest.raises(SetupFailed, match="App did not work"):
        titles_run()
    wheel(later.parent, "app")
    assert titles_run() == {"App"} and titles_run() == set()
    next((tmp_path / "runtime").glob("done-python-*")).unlink()
    steps[0] = replace(
        steps[0], choices=[builds[0], ["--no-index", str(wheel(tmp_path, "engine"))]]
    )
    assert titles_run() == set()
    next((tmp_path / "runtime").rglob("app.py")).write_text("half wri")
    assert titles_run("2") == {"App"}
    fallen_back_torch(tmp_path / "runtime").unlink()
    assert not Environment(tmp_path / "runtime", steps, "2").is_complete


def test_a_card_that_is_silent_at_one_launch_keeps_its_torch(tmp_path):
    with_card, without = (
        torch_step(Machine("Linux", nvidia=c)) for c in (NvidiaCard("", 8.9, 580), None)
    )
    made = Environment(tmp_path, [])
    made._leave(made._mark(with_card))
    assert made._is_done(without)
    made._leave(made._mark(without))
    assert not made._is_done(with_card)


@pytest.mark.parametrize(
    ("card", "build"),
    [
        (None, "cpu"),
        (NvidiaCard("GTX 970", 5.2, 580), "cu126"),
        (NvidiaCard("GTX 1060", 6.1, 580), "cu126"),
        (NvidiaCard("RTX 3060", 8.6, 550), "cu126"),
        (NvidiaCard("RTX 3060", 8.6, 580), "cu130"),
        (NvidiaCard("RTX 5070", 12.0, 575), "cu130"),
    ],
)
def test_torchs_build_suits_the_card(card, build):
    best, otherwise = torch_step(Machine("Windows", nvidia=card)).choices
    assert best[0] == f"{TORCH[0]}+{build}" and best[-1].endswith(build) and otherwise == TORCH


@pytest.mark.parametrize(("lock", "extra"), [("app", None), ("web", "web"), ("dev", "dev")])
@pytest.mark.parametrize("system", ["linux", "win32", "darwin"])
def test_the_locks_meet_the_projects_requirements_on_each_system(lock, extra, system):
    project = tomllib.loads((source.ROOT / "pyproject.toml").read_text())["project"]
    lines = (LOCKS / f"{lock}.txt").read_text().splitlines()
    assert all(re.fullmatch(r"[\w.-]+==[\w.]+( ; [^/]+)?", line) for line in lines)
    here = {"sys_platform": system, "python_full_version": "3.11.9", "python_version": "3.11"}
    pins = [Requirement(line) for line in (*lines, *TORCH, LLAMA)]
    locked = {p.name: str(p.specifier)[2:] for p in pins if not p.marker or p.marker.evaluate(here)}
    for wanted in project["dependencies"] + project["optional-dependencies"].get(extra, []):
        wanted = Requirement(wanted)
        assert locked[canonicalize_name(wanted.name)] in wanted.specifier, wanted


def test_set_up_needs_only_the_standard_library_and_agrees_on_the_folder(monkeypatch):
    command = [sys.executable, "-S", "-c", "import installers.source"]
    assert subprocess.run(command, cwd=Path(source.ROOT), check=False).returncode == 0
    monkeypatch.delenv("PHOTOSEEKER_HOME")
    assert machine.home() == paths.home()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems need no packages")
@pytest.mark.parametrize("needed", [source.QT_LIBRARIES, source.WEB_ENGINE_LIBRARIES])
def test_the_test_command_names_a_missing_library(monkeypatch, needed):
    monkeypatch.setitem(needed, "libabsent.so.1", "libabsent1")
    with pytest.raises(SystemExit, match=r"apt satisfy .*libabsent1"):
        source.main(["test"])


@pytest.mark.parametrize("version", [(3, 10, 9), (3, 15, 0)])
def test_a_python_that_cannot_work_is_refused_for_that_reason(monkeypatch, version):
    monkeypatch.setattr(sys, "version_info", version)
    with pytest.raises(SystemExit, match=r"needs Python 3\.11 to 3\.14"):
        runpy.run_path(source.__file__)


def test_an_intel_mac_is_refused_for_that_reason(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr("platform.machine", lambda: "x86_64")
    with pytest.raises(SystemExit, match="Apple silicon"):
        source.check_system(needs_screen=False)


@pytest.mark.parametrize(
    ("printed", "cause"),
    [
        ("error: Microsoft Visual C++ 14.0 or greater is required.", "Build Tools"),
        ("xcrun: error: invalid active developer path", "xcode-select --install"),
        ("ERROR: No matching distribution found for torch==2.9", "no build for this system"),
        ("WARNING: Retrying (Retry(total=1))\nERROR: No matching distribution", "connection"),
    ],
)
def test_a_failed_install_names_its_true_cause(tmp_path, monkeypatch, printed, cause):
    monkeypatch.setattr(Pip, "succeeds", lambda pip, command, report: report(printed) and False)
    with pytest.raises(SetupFailed, match=cause) as failure:
        Pip(Path(sys.executable), tmp_path / "log").install(Step("a", "A", [["a"]], ""))
    assert ("connection" in str(failure.value)) == (cause == "connection")


def test_an_installer_carries_the_licences_of_what_its_python_bundles(tmp_path):
    about = {"name": "readline", "version": "8.2", "license": "GPL-3.0-only"}
    about["extracted_package_dir"] = str(tmp_path / "cache")
    for name, text in (
        ("python/conda-meta/readline.json", json.dumps(about)),
        ("cache/info/licenses/COPYING", "The licence"),
    ):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text)
    build.write_notices(tmp_path / "python", notices := tmp_path / "notices")
    assert "readline 8.2: GPL-3.0-only" in (notices / "README.txt").read_text()
    assert (notices / "readline" / "licenses" / "COPYING").read_text() == "The licence"
