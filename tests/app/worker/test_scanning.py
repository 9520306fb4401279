"""The background scan, in a worker inside this process."""

from contextlib import closing

import pytest

from photoseeker.app.requests.library import ForgetFolder, ScanFolders
from photoseeker.app.worker import scanning
from photoseeker.app.worker.messages import Finished, LibraryState, Numbered, Pause, Working
from photoseeker.app.worker.serving import Worker
from tests.support.pictures import marked, save
from tests.support.running import wait_until


class Listener:
    def __init__(self, owner):
        self.sent, self._owner = [], owner
        self.worker = Worker(owner.folder, self.sent.append, owner.encoders)

    def last(self, kind):
        return next((message for message in self.sent[::-1] if isinstance(message, kind)), None)

    @property
    def counts(self):
        index = self._owner.engine.library.index
        return index.files.counts()[0], len(index.work.thumbnail_sizes())


@pytest.fixture
def on_battery(owner, tmp_path, monkeypatch):
    monkeypatch.setattr(scanning, "is_on_battery", lambda: True)
    monkeypatch.setattr(scanning, "TICK_SECONDS", 0.05)
    monkeypatch.setattr(scanning, "QUIET_SECONDS", 0.1)
    owner.switch_off("text")
    for number in range(8):
        save(marked(number), tmp_path / "photos" / f"{number}.jpg")
    with closing((listener := Listener(owner)).worker) as worker:
        worker.take(Numbered(1, ScanFolders((tmp_path / "photos",))))
        wait_until(lambda: getattr(listener.last(Working), "pause", "") == "Paused on battery")
        yield listener


def test_only_the_heavy_work_waits_for_power_and_resume_overrides(on_battery):
    assert on_battery.counts == (8, 0)
    on_battery.worker.take(Pause(False))
    wait_until(lambda: "8 photo files" in on_battery.last(Working).message)
    assert on_battery.counts == (8, 8)


def test_a_new_file_is_noticed_in_the_middle_of_a_job(on_battery, tmp_path):
    save(marked(9), tmp_path / "photos" / "new.jpg")
    wait_until(lambda: on_battery.counts[0] == 9)
    assert on_battery.counts == (9, 0)


def test_the_watcher_learns_which_paths_are_folders(on_battery, tmp_path):
    assert on_battery.worker._scanner._watcher.known_folders == {str(tmp_path / "photos")}


def test_a_folder_is_forgotten_while_the_scan_is_paused(on_battery, tmp_path):
    on_battery.worker.take(Numbered(2, ForgetFolder(tmp_path / "photos")))
    wait_until(lambda: Finished(2) in on_battery.sent)
    wait_until(lambda: on_battery.last(LibraryState).folders == ())
    assert on_battery.counts == (0, 0)
