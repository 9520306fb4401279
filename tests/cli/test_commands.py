"""The forms that scripts depend on."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from PIL import Image

from photoseeker.api import PhotoLibrary
from photoseeker.app.settings import Settings, save_settings
from photoseeker.errors import PhotoSeekerError
from tests.support.pictures import is_upright, marked, save
from tests.support.running import cli, json_lines
from tests.support.servers import stand_in
from tests.support.videos import film

WATCH_CONNECTIONS = """
import os, sys
def note(event, details):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        open(os.environ["CONNECTIONS"], "a").write(f"{event} {details}\\n")
sys.addaudithook(note)
open(os.environ["CONNECTIONS"], "a").write("watching\\n")
"""


def test_index_then_photos(tmp_path, encoders):

    stored = marked().transpose(Image.Transpose.ROTATE_90)
    good = save(
        stored, tmp_path / "in" / "good.jpg", "2020-01-02 03:04", (-33.9, 18.4), Orientation=6
    )
    (tmp_path / "in" / "bad.jpg").write_text("no")
    indexed = cli("index", good.parent, text=True)
    assert indexed.returncode == 0 and "bad.jpg: not a picture" in indexed.stderr
    assert "100%" in indexed.stderr
    bad, record = json_lines(cli("photos", "--json").stdout)
    assert bad["status"] == "failed"
    assert (
        record.items()
        >= {
            "path": str(good),
            "status": "indexed",
            "taken": "2020-01-02T03:04:00",
            "taken_is_guess": False,
            "lat": -33.9,
            "lon": 18.4,
            "width": 96,
            "height": 64,
        }.items()
    )
    assert is_upright(Image.open(record["thumbnail"]))


def test_stdin_gives_a_line_for_each_question(library, history):
    questions = "\ufeffcats from the day we saw the rocket\r\n\r\n？！\nphotos in Paris at night\n"
    done = cli("ask", "-", "--json", "--library", library, input=questions.encode())
    cats, empty, unread, night = json_lines(done.stdout)
    assert cats["photos"] == [str(history / name) for name in ("a2.jpg", "a3.jpg")]
    assert [step["step"] for step in cats["steps"]] == ["anchor", "expand", "search"]
    assert all(reply["error"] and reply["photos"] == [] for reply in (empty, unread))
    assert (night["question"], len(night["photos"])) == ("photos in Paris at night", 1)


@pytest.mark.parametrize(
    ("arguments", "sentence"),
    [
        (["index", "nowhere"], "does not exist"),
        (["ask", " "], "question is empty"),
        (["ask", "cats"], "no photos yet"),
        (["people"], "no photos yet"),
        (["models", "install", "huge"], "no model called 'huge'"),
        (["models", "use", "missing.gguf"], "does not exist"),
        (["eval", "."], "neither queries.jsonl"),
        (["web", "kiwix", "ftp://x"], "not a web address"),
    ],
)
def test_bad_input_gets_one_sentence(arguments, sentence, tmp_path):
    done = cli(*arguments, text=True, cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert sentence in done.stderr


@pytest.mark.slow
def test_a_failed_download_gets_one_sentence(tmp_path):
    with stand_in(lambda request: (503, {"Retry-After": "0"}, b"")) as hub:
        changed = {"HF_ENDPOINT": hub.url, "PHOTOSEEKER_MODELS": str(tmp_path / "models")}
        done = cli("models", "install", "siglip2", env=os.environ | changed, text=True)
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert done.stderr.splitlines()[-1].startswith("Could not download the question reader")


def test_indexing_and_asking_open_no_connection(library, history, small_spec, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(WATCH_CONNECTIONS)
    save_settings(Settings(verify_seconds=2))
    log = tmp_path / "connections"
    environment = os.environ | {"PYTHONPATH": str(tmp_path), "CONNECTIONS": str(log)}
    folder = save(marked(), tmp_path / "more" / "new.jpg", "2020-01-01 10:00", (1.3, 103.8)).parent
    film(folder / "moving.mp4")
    asked = ("--library", library)
    for arguments in (
        ["models", "use", "small", *asked],
        # A library of its own, or the words of the whole history would be read too.
        ["index", folder, "--text", "--library", tmp_path / "new"],
        ["ask", "a spoon from the day Argentina won the World Cup", "--verify", *asked],
        ["ask", "what is this?", "--photo", history / "a1.jpg", *asked],
    ):
        assert cli(*arguments, env=environment).returncode == 0
    assert set(log.read_text().splitlines()) == {"watching"}
    with stand_in(lambda request: (404, {}, b"")) as server:
        cli("web", "kiwix", server.url)
        question = "the day Argentina won the World Cup"
        cli("ask", question, "--no-verify", "--library", library, env=environment)
    assert "socket.connect" in log.read_text()


def test_the_python_api(tmp_path, history, encoders):
    with PhotoLibrary(str(tmp_path / "library")) as library:
        assert library.index(history) == 15
        result = library.ask("cats the day after the rocket", planner="rules", verify=False)
        with pytest.raises(PhotoSeekerError):
            library.ask("")
    assert (result.photos, len(result.steps)) == ((history / "b2.jpg",), 3)


@pytest.mark.slow
def test_a_built_wheel_holds_every_file_of_the_package(tmp_path):

    root, source = Path(__file__).parents[2], tmp_path / "source"
    shutil.copytree(
        root / "photoseeker", source / "photoseeker", ignore=shutil.ignore_patterns("__pycache__")
    )
    wanted = {path.relative_to(source).as_posix() for path in source.rglob("*") if path.is_file()}
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(root / name, source)
    build = "import setuptools.build_meta as builder; builder.build_wheel('out')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(source.glob("out/*.whl"))) as wheel:
        assert wanted <= set(wheel.namelist())


@pytest.mark.slow
def test_plan_needs_no_library(home):
    questions = "when did we see kites in Lisbon last year?\n\nthanks\n"
    done = cli("plan", "-", "--json", "--today", "2024-03-10", input=questions, text=True)
    read, empty, thanks = json_lines(done.stdout)
    assert (read["asks"], read["unsure"], read["answer"]) == ("when", False, "answer")
    assert read["steps"][0]["dates"] == [{"start": "2023-01-01", "end": "2023-12-31"}]
    assert "empty" in empty["error"] and thanks["steps"] == []
    assert not list(home.rglob("index.sqlite"))
    assert cli("plan", "kites", text=True).stdout.startswith("Read as: photos of “kites”.")
