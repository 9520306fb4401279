import threading

import pytest

from photoseeker.app.requests.kinds import Urgency
from photoseeker.app.worker.scheduler import Scheduler, Task
from photoseeker.cooperation import checkpoint, uninterrupted, unlocked
from tests.support.running import wait_until


class Bench:
    """Tasks that write down their steps. Nothing starts before `go`."""

    def __init__(self):
        self.scheduler, self.log, self._gate = Scheduler(), [], threading.Event()
        self.scheduler.submit(Task(self._gate.wait, Urgency.WRITE))

    def add(self, name, urgency, *steps, **options):
        def work():
            for step in steps or [checkpoint]:
                step()
                self.log.append(name)

        self.scheduler.submit(task := Task(work, urgency, **options))
        return task

    def go(self, until=None):
        self._gate.set()
        wait_until(lambda: until in self.log) if until else self.scheduler.wait()
        return self.log


def waiting_for(event):
    def wait():
        with unlocked():
            assert event.wait(60)

    return wait


@pytest.fixture
def bench():
    return Bench()


def test_the_most_urgent_goes_first_but_nothing_passes_an_earlier_write(bench):
    for urgency in (Urgency.JOB, Urgency.INQUIRY, Urgency.READ, Urgency.WRITE):
        bench.add(urgency.name, urgency)
    assert bench.go() == ["WRITE", "READ", "INQUIRY", "JOB"]
    bench.add("write", Urgency.WRITE, waiting_for(disk := threading.Event()))
    bench.add("read", Urgency.READ)
    disk.set()
    assert bench.go()[4:] == ["write", "read"]


def test_jobs_take_turns_unless_they_share_a_lane(bench):
    for name, lane in (("a", "x"), ("b", "x"), ("c", "")):
        bench.add(name, Urgency.JOB, checkpoint, checkpoint, checkpoint, lane=lane)
    order = "".join(bench.go())
    assert order.replace("c", "") == "aaabbb" and order.index("c") < order.rindex("a")


def test_while_a_question_waits_only_heavy_jobs_stand_still(bench):
    bench.add("question", Urgency.INQUIRY, waiting_for(model := threading.Event()))
    bench.add("scan", Urgency.JOB, is_heavy=True)
    bench.add("export", Urgency.JOB)
    assert bench.go(until="export") == ["export"]
    model.set()
    assert bench.go() == ["export", "question", "scan"]


def test_a_cancelled_question_that_is_stuck_on_a_server_holds_up_nothing(bench):
    server = threading.Event()
    first = bench.add("first", Urgency.INQUIRY, checkpoint, waiting_for(server), lane="q")
    bench.add("second", Urgency.INQUIRY, lane="q")
    bench.go(until="first")
    bench.scheduler.cancel(first)
    bench.go(until="second")
    server.set()
    assert bench.go() == ["first", "second"]


def test_a_write_is_never_cancelled_and_a_transaction_never_interrupted(bench):
    def transaction():
        with uninterrupted():
            bench.add("read", Urgency.READ)
            checkpoint()

    bench.scheduler.cancel(bench.add("write", Urgency.WRITE))
    bench.add("job", Urgency.JOB, transaction)
    assert bench.go() == ["write", "job", "read"]
