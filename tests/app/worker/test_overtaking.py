"""Changes that arrive while a question or a correction is under way."""

import json
import threading
from contextlib import closing
from itertools import count

import pytest

from photoseeker.agent.answer import Answer, Question
from photoseeker.app.model_choice import Encoders
from photoseeker.app.requests.answers import Ask, DeleteConversation, LookHarder, Mark
from photoseeker.app.requests.library import ScanFolders, UseSettings
from photoseeker.app.requests.people import EraseFaces
from photoseeker.app.settings import Settings, save_settings
from photoseeker.app.views import TurnKey
from photoseeker.app.worker.messages import Finished, LibraryState, Numbered, Reply
from photoseeker.app.worker.serving import Worker
from photoseeker.cooperation import unlocked
from tests.support.fakes import ColourEncoder
from tests.support.running import wait_until
from tests.support.servers import stand_in


class Gate:
    """Keeps whoever passes it waiting, while it is shut."""

    def __init__(self):
        self.is_reached, self._is_open = threading.Event(), threading.Event()
        self.open = self._is_open.set
        self.open()

    def shut(self):
        self.is_reached.clear()
        self._is_open.clear()

    def pass_through(self):
        self.is_reached.set()
        self._is_open.wait()


class Bench:
    def __init__(self, folder):
        self.sent, self.gate, self._numbers = [], Gate(), count(1)
        (encoders := Encoders()).loaded["siglip2"] = encoder = ColourEncoder()
        embed = encoder.embed_texts

        def embed_slowly(texts):
            with unlocked():
                self.gate.pass_through()
            return embed(texts)

        encoder.embed_texts = embed_slowly
        self.worker = Worker(folder, self.sent.append, encoders)

    def send(self, request):
        self.worker.take(Numbered(number := next(self._numbers), request))
        return number

    def ending(self, number):
        def find():
            return [m for m in self.sent if isinstance(m, Finished) and m.number == number]

        wait_until(find)
        return find()[0]

    def do(self, request):
        assert not self.ending(self.send(request)).error

    def answers(self):
        return [m.value for m in self.sent if isinstance(m, Reply) and isinstance(m.value, Answer)]

    def overtake(self, request, change, gate=None):
        gate = gate or self.gate
        gate.shut()
        number = self.send(request)
        assert gate.is_reached.wait(60)
        self.do(change)
        gate.open()
        return self.ending(number)

    def close(self):
        self.gate.open()
        self.worker.close()


@pytest.fixture
def bench(owner, card):
    owner.switch_off("text")
    owner.scan(card("photos").folder)
    with closing(Bench(owner.folder)) as made:
        made.do(UseSettings(Settings(vision_model="none")))
        yield made


def test_a_server_that_is_switched_off_gets_nothing_more(bench):
    gate, reply = Gate(), {"choices": [{"message": {"content": "Yes"}}]}

    def respond(request):
        gate.pass_through()
        return 200, {}, json.dumps(reply).encode()

    bench.do(Ask(None, Question("cats")))
    with stand_in(respond) as server:
        bench.do(UseSettings(Settings("server", server_url=server.url, server_model="any")))
        harder = LookHarder(TurnKey(1, bench.answers()[-1].turn))
        ending = bench.overtake(harder, UseSettings(Settings(vision_model="none")), gate)
        assert ending.was_cancelled and len(server.requests) == 1


def test_a_correction_under_way_does_not_write_back_what_was_erased(bench, owner):
    owner.ask("dogs")
    mark = Mark(TurnKey(1, 1), {min(owner.photos): True})
    assert bench.overtake(mark, EraseFaces()).was_cancelled
    assert not owner.engine.library.user.turns.record(1)["marks"]


def test_a_deleted_conversation_does_not_come_back(bench, owner):
    bench.do(Ask(None, Question("photos from 2001")))
    assert "deleted" in bench.overtake(Ask(1, Question("cats")), DeleteConversation(1)).error
    assert not owner.engine.library.user.turns.conversations()


def test_a_model_that_cannot_be_opened_is_complained_of_once(owner, tmp_path):
    save_settings(Settings("own", own_model=str(tmp_path / "own.gguf")))
    with closing(Bench(owner.folder)) as bench:
        for _ in range(3):
            bench.do(ScanFolders())
    states = [message for message in bench.sent if isinstance(message, LibraryState)]
    assert sum("own.gguf" in " ".join(state.notices) for state in states) == 1
