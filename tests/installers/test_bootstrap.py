import tomllib
import zipfile
from pathlib import Path

import pytest

from installers import bootstrap, source
from installers.bootstrap import Machine, Setup, SetupFailed, Step
from photoseeker import paths


def wheel(folder, name, code=""):
    folder.mkdir(exist_ok=True)
    with zipfile.ZipFile(path := folder / f"{name}-1-py3-none-any.whl", "w") as archive:
        about = f"{name}-1.dist-info"
        archive.writestr(f"{name}.py", code)
        archive.writestr(f"{about}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n")
        archive.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        archive.writestr(f"{about}/RECORD", "")
    return path


def test_set_up_falls_back_and_resumes(tmp_path, monkeypatch):
    monkeypatch.setattr(bootstrap, "NEEDED_BYTES", 0)
    crashing, good = wheel(tmp_path / "gpu", "engine", "1 / 0"), wheel(tmp_path / "cpu", "engine")
    later = tmp_path / "later" / "app-1-py3-none-any.whl"
    builds = [["--no-index", "--force-reinstall", str(path)] for path in (later, crashing, good)]
    steps = [Step("Engine", builds, "import engine"), Step("App", builds[:1], "import app")]
    with pytest.raises(SetupFailed, match="App did not work"):
        Setup(tmp_path / "runtime", steps, "1").run(lambda *news: None)
    wheel(later.parent, "app")
    setup, titles = Setup(tmp_path / "runtime", steps, "1"), set()
    assert not setup.is_complete
    setup.run(lambda number, title, line: titles.add(title))
    assert setup.is_complete and titles == {"App"}
    assert not Setup(tmp_path / "runtime", steps, "2").is_complete


@pytest.mark.parametrize(
    ("machine", "torch", "llama"),
    [
        (Machine(True, True), ["cu128", "torchvision>=0.24"], ["cu124", "avx2", "any-cpu"]),
        (Machine(False, False), ["cpu", "torchvision>=0.24"], ["any-cpu"]),
        (Machine(False, False, is_mac=True), ["torchvision>=0.24"], ["any-cpu"]),
    ],
)
def test_builds_are_chosen_for_the_machine(tmp_path, machine, torch, llama):
    wheel(tmp_path, "photoseeker")
    first, _, last = bootstrap.steps(tmp_path, machine)
    assert [[Path(c[-1]).name for c in step.choices] for step in (first, last)] == [torch, llama]


def test_it_agrees_with_the_app(monkeypatch):
    project = tomllib.loads((source.ROOT / "pyproject.toml").read_text())["project"]
    assert {bootstrap.LLAMA, *bootstrap.TORCH} <= set(project["dependencies"])
    monkeypatch.delenv("PHOTOSEEKER_HOME")
    assert bootstrap.home() == paths.home()


def test_running_from_source_names_a_missing_library(monkeypatch):
    monkeypatch.setitem(source.QT_LIBRARIES, "libabsent.so.1", "libabsent1")
    with pytest.raises(SystemExit, match=r"apt install.* libabsent1"):
        source.check_system(needs_screen=False)


def test_the_test_command_names_a_library_that_screenshots_need(monkeypatch):
    monkeypatch.setitem(source.WEB_ENGINE_LIBRARIES, "libabsent.so.1", "libabsent1")
    with pytest.raises(SystemExit, match=r"apt install.* libabsent1"):
        source.main(["test"])
