"""The worker's scheduling, a turn at a time."""

import queue

import pytest

from photoseeker.app import watching, worker
from photoseeker.app.messages import Pause, Scan, Working
from tests.support.fakes import ColourEncoder
from tests.support.pictures import marked, save
from tests.support.running import wait_until


class Driver:
    def __init__(self, library):
        self.inbox, self.sent = queue.Queue(), []
        self.worker = worker.Worker(self, library, set())
        self.engine = self.worker._engine
        self.engine.encoders.loaded["siglip"] = ColourEncoder()
        self.engine.library.user.set_setting("text", False)

    def send(self, message):
        self.sent.append(message)

    def run_until(self, condition):
        def turn():
            self.worker._between_requests(not self.worker._pause())
            return condition()

        wait_until(turn)

    @property
    def pause(self):
        return next((m.pause for m in reversed(self.sent) if isinstance(m, Working)), "")

    @property
    def counts(self):
        index = self.engine.library.index
        return index.counts()[0], len(index.thumbnail_sizes())


@pytest.fixture
def on_battery(tmp_path, monkeypatch):
    monkeypatch.setattr(worker, "is_on_battery", lambda: True)
    monkeypatch.setattr(watching, "QUIET_SECONDS", 0.1)
    for number in range(8):
        save(marked(number), tmp_path / "photos" / f"{number}.jpg")
    driver = Driver(tmp_path / "library")
    driver.worker._handle(Scan((tmp_path / "photos",)))
    driver.run_until(lambda: driver.pause == "Paused on battery")
    yield driver
    driver.worker._rescan()
    driver.worker._watcher.close()


def test_only_the_heavy_work_waits_for_power_and_resume_overrides(on_battery):
    assert on_battery.counts == (8, 0)
    on_battery.worker._handle(Pause(False))
    on_battery.run_until(lambda: on_battery.counts == (8, 8))
    assert on_battery.pause == ""


def test_a_new_file_is_noticed_in_the_middle_of_a_job(on_battery, tmp_path):
    save(marked(9), tmp_path / "photos" / "new.jpg")
    on_battery.run_until(lambda: on_battery.counts[0] == 9)
    assert on_battery.counts == (9, 0)
