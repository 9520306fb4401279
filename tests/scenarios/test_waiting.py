"""A real worker. What holds it up is held until the test lets go, so nothing here is timed."""

import os
import signal
import threading
from contextlib import closing

import psutil
import pytest

from photoseeker.app.settings import Settings, save_settings
from photoseeker.paths import models_folder
from tests.support.owner import Caller
from tests.support.pictures import sample, save
from tests.support.running import cli, wait_until
from tests.support.servers import stand_in

pytestmark = pytest.mark.slow
PATIENCE = 45
# Makes a process stop at the import or the file that an environment variable names.
GATE = """
import os, sys, time
def wait(event, details):
    if event in ("import", "shutil.copyfile") and os.environ["HOLD"] in str(details[0]).split("/"):
        open(os.environ["GATE"] + ".reached", "w").close()
        while not os.path.exists(os.environ["GATE"]):
            time.sleep(0.05)
sys.addaudithook(wait)
"""


@pytest.fixture
def caller(asker):
    asker.switch_off("text")
    with closing(Caller(asker.folder)) as made:
        yield made


@pytest.fixture
def gate(tmp_path, monkeypatch):
    def hold(what):
        (tmp_path / "sitecustomize.py").write_text(GATE)
        monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
        monkeypatch.setenv("HOLD", what)
        monkeypatch.setenv("GATE", str(tmp_path / "gate"))
        return tmp_path / "gate", tmp_path / "gate.reached"

    return hold


def last_reply(caller, number, seconds=PATIENCE):
    assert not wait_until(lambda: caller.endings.get(number), seconds).error
    return caller.replies[number][-1]


def test_a_question_goes_ahead_of_a_download(caller, tmp_path, monkeypatch):
    (models := tmp_path / "models").mkdir()
    for name in ("siglip2", "reader", "places-2.sqlite"):
        (models / name).symlink_to(models_folder() / name)
    let_go = threading.Event()
    with stand_in(lambda request: (404 * let_go.wait(120), {}, b"")) as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        monkeypatch.setenv("PHOTOSEEKER_MODELS", str(models))
        download = caller.download("passages")
        wait_until(lambda: hub.requests)
        try:
            assert len(last_reply(caller, caller.ask("photos in Paris")).ids) == 7
            assert download not in caller.endings
        finally:
            let_go.set()
        assert "404" in wait_until(lambda: caller.endings.get(download)).error


def test_a_question_goes_ahead_of_an_export(caller, gate, tmp_path):
    opened, reached = gate("c3.jpg")
    export = caller.export(last_reply(caller, caller.browse()).ids, tmp_path / "out")
    wait_until(reached.exists)
    assert len(last_reply(caller, caller.ask("photos in Paris")).ids) == 7
    opened.touch()
    assert last_reply(caller, export).startswith("Exported 15 photos")


def test_browsing_goes_on_while_the_search_model_loads(caller, gate, tmp_path):
    _, reached = gate("torch")
    photo = save(sample("chelsea.png"), tmp_path / "cat.jpg")  # Only a picture needs torch.
    question = caller.ask("photos like this", photo=str(photo))
    wait_until(reached.exists)
    assert len(last_reply(caller, caller.browse()).ids) == 15
    assert question not in caller.endings and "model" in caller.replies[question][0].text


def test_stopping_a_check_unloads_no_model(caller, small_spec):
    def processes():
        return {caller.client.pid, *(p.pid for p in psutil.Process(caller.client.pid).children())}

    def check_begins(question, photo):
        texts = (getattr(reply, "text", "") for reply in caller.replies.get(question, ()))
        return any(f"(photo {photo})" in text for text in texts)

    save_settings(Settings(vision_model="small"))
    first = caller.ask("a bench")
    wait_until(lambda: check_begins(first, 2))
    loaded = processes()
    caller.client.cancel(first)
    assert wait_until(lambda: caller.endings.get(first)).was_cancelled
    second = caller.ask("wood")
    wait_until(lambda: check_begins(second, 2))
    assert processes() == loaded


def test_a_folder_that_was_added_outlives_a_crash(caller, asker, card):
    last_reply(caller, caller.browse())
    os.kill(pid := caller.client.pid, signal.SIGSTOP)
    new = card("new", count=1)
    caller.add_folder(new.folder)
    os.kill(pid, signal.SIGKILL)
    wait_until(lambda: new.ids[0] in asker.photos, PATIENCE)


def test_what_a_child_prints_reaches_the_log(home, tmp_path):
    noisy = "import sys\nif 'decoder' in sys.orig_argv[-1]: print('oh', file=sys.stderr)"
    (tmp_path / "sitecustomize.py").write_text(noisy)
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "bad.jpg").write_text("no")
    paths = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
    done = cli("index", tmp_path / "in", env=os.environ | {"PYTHONPATH": paths}, text=True)
    assert "oh" not in done.stderr.split()
    assert "indexing.decoders: oh" in "".join(log.read_text() for log in home.glob("logs/*"))


def test_an_error_cannot_steer_the_terminal():
    refused = cli("index", "\x1b[2Jnowhere", text=True)
    assert "nowhere" in refused.stderr and "\x1b" not in refused.stderr
