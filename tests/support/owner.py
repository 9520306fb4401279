"""A library's owner, who does what the window lets one do. Scenarios know only this."""

import queue
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import numpy as np

from photoseeker.agent.answer import Answer, Question
from photoseeker.app.application import Application
from photoseeker.app.engine import Engine
from photoseeker.app.model_choice import Encoders
from photoseeker.app.requests.albums import SaveAlbum, UpdateAlbum
from photoseeker.app.requests.answers import (
    ArrangePicks,
    Ask,
    ChangeStep,
    DecideOnQuery,
    ListAnswers,
    Mark,
)
from photoseeker.app.requests.events import CorrectTime, ListEvents
from photoseeker.app.requests.kinds import PutBack, recorded
from photoseeker.app.requests.library import GetOverview, InstallModel, ScanFolders, SetSwitch
from photoseeker.app.requests.people import DescribePerson, EraseFaces, ListPeople
from photoseeker.app.requests.photos import (
    AllPhotos,
    Export,
    GetHighlights,
    HiddenPhotos,
    Hide,
)
from photoseeker.app.views import ExportOptions, Rearrangement, TurnKey
from photoseeker.app.worker.client import WorkerClient
from photoseeker.app.worker.messages import Finished, Reply
from photoseeker.indexing.decoders import Decoders, perform
from photoseeker.indexing.volumes import Volumes
from photoseeker.photos.identity import photo_id
from tests.support.fakes import ColourEncoder
from tests.support.running import finish


class InlineDecoders(Decoders):
    """Starting the real ones takes longer than most tests do."""

    def map(self, function, tasks, ahead=0):
        for task in tasks:
            if isinstance(result := perform(function, task), Exception):
                raise result
            yield result


class StandInEncoders(Encoders):
    def __init__(self):
        super().__init__()
        self.loaded = {name: ColourEncoder(name) for name in ("siglip", "siglip2")}

    def fetch_reader(self):
        yield from ()
        return []


class Owner:
    def __init__(self, folder, encoders=None):
        self.folder, self.encoders = folder, encoders or StandInEncoders()
        self.decoders, self.find_volumes = InlineDecoders(), Volumes
        self.open()

    def open(self):
        self.engine = Engine(self.folder, encoders=self.encoders)
        self.app = Application(self.engine, lambda: None, lambda: None)

    def close(self):
        self.engine.close()

    def reopen(self):
        self.close()
        self.open()

    def do(self, request):
        """Returns the last reply."""
        replies = []
        request.serve(self.app, replies.append)
        return replies[-1] if replies else None

    def edit(self, request):
        """Returns what `undo` takes."""
        return self.do(recorded(request))

    def undo(self, edit):
        """Returns what redoes it."""
        return self.do(PutBack(edit))

    def hide(self, *paths, is_hidden=True):
        return self.edit(Hide(tuple(map(photo_id, paths)), is_hidden))

    @property
    def hidden(self):
        return set(self.do(HiddenPhotos(is_revealed=True)).ids)

    def use_real_decoders(self):
        self.decoders = Decoders()

    def scanning(self, *folders, afresh=False):
        scan = replace(
            self.engine.new_scan(), decoders=self.decoders, find_volumes=self.find_volumes
        )
        return self.engine.index(folders, afresh, scan)

    def scan(self, *folders, afresh=False):
        return finish(self.scanning(*folders, afresh=afresh))

    def switch_on(self, name):
        self.do(SetSwitch(name, True))

    def switch_off(self, name):
        self.engine.library.user.switch(name, False)

    @property
    def photos(self):
        return set(self.do(AllPhotos()).ids)

    @property
    def stacks(self):
        return list(map(len, self.do(AllPhotos()).stacks.values()))

    def stems(self, ids):
        catalog = self.engine.catalog()
        return " ".join(sorted(Path(catalog.paths[row]).stem for row in catalog.rows(ids)))

    def time_of(self, key):
        catalog = self.engine.catalog()
        return str(catalog.time(catalog.row_of[key]))

    def facts_of(self, path):
        return next((file.facts for file in self.engine.library.index.files.at(str(path))), None)

    def vector_of(self, key):
        context = self.engine.context()
        rows = context.get_scorer().embedded(context.catalog.rows([key]))
        return context.get_scorer().photo_vectors(rows)[0] if len(rows) else np.zeros(1)

    def thumbnail_of(self, key):
        return self.engine.library.thumbnails.path(key)

    def save_album(self, name, paths):
        self.do(SaveAlbum(name, tuple(map(photo_id, paths))))

    def save_live_album(self, name, answer):
        self.do(SaveAlbum(name, answer.ids, self._key(answer), answer.answer_name))

    @property
    def albums(self):
        """Each one's key, by its name."""
        return {album.name: album.id for album in self.do(GetOverview()).albums}

    @property
    def album_sizes(self):
        return {album.name: album.size for album in self.do(GetOverview()).albums}

    def album(self, name):
        return set(self.do(UpdateAlbum(self.albums[name])).ids)

    def correct_time(self, path, taken):
        self.do(CorrectTime(photo_id(path), datetime.fromisoformat(taken)))

    def events(self):
        """The trips and months at home, newest first."""
        return [entry for year in self.do(ListEvents()) for entry in self.do(ListEvents(year))]

    def trips(self):
        return [entry.size for entry in self.events() if entry.level == "trip"][::-1]

    def highlights(self, key, phrase):
        return self.do(GetHighlights(key, phrase))

    def export(self, ids, folder, **options):
        """As loose copies, which are exact unless the options say otherwise."""
        options = {"hides_position": False} | options
        return self.do(Export(tuple(ids), folder, ExportOptions(**options)))

    def name_first_person(self, name):
        self.do(DescribePerson(self.do(ListPeople())[0].key, name))

    def erase_faces(self):
        self.do(EraseFaces())

    def _key(self, answer):
        return TurnKey(self.conversation, answer.turn)

    def ask(self, text, follows=False, **options):
        """It begins a conversation, unless it `follows` in the last one."""
        number, replies = self.conversation if follows else None, []
        Ask(number, Question(text, **options)).serve(self.app, replies.append)
        self.conversation = replies[-2].number
        assert isinstance(replies[-1], Answer)
        return replies[-1]

    def found(self, text, **options):
        return self.stems(self.ask(text, **options).ids)

    def reading(self, text):
        return self.ask(text).reading.partition(": ")[2].rstrip(".")

    def mark(self, answer, marks):
        return self.do(Mark(self._key(answer), marks))

    def arrange(self, answer, ids):
        """Its picks become those."""
        others = tuple(set(answer.ids) - set(ids))
        return self.do(ArrangePicks(self._key(answer), Rearrangement(tuple(ids), others)))

    def read_again(self):
        """The last answer of the last conversation, as the window would now show it."""
        return self.do(ListAnswers(self.conversation, 1))[0]

    def decide(self, answer, query):
        return self.do(DecideOnQuery(self._key(answer), query))

    def change_step(self, answer, set_name, **changes):
        return self.do(ChangeStep(self._key(answer), set_name, changes))


class Caller:
    """The same person, at the window's end of a real worker process."""

    def __init__(self, library):
        self.replies, self.endings, self.news = {}, {}, queue.Queue()
        self.client = WorkerClient(library, self._take)

    def _take(self, message):
        if isinstance(message, Reply):
            self.replies.setdefault(message.number, []).append(message.value)
        elif isinstance(message, Finished):
            self.endings[message.number] = message
        else:
            self.news.put(message)

    def browse(self):
        return self.client.request(AllPhotos())

    def ask(self, text, **options):
        return self.client.request(Ask(None, Question(text, **options)))

    def download(self, name):
        return self.client.request(InstallModel(name))

    def export(self, ids, folder):
        return self.client.request(Export(tuple(ids), folder, ExportOptions(hides_position=False)))

    def add_folder(self, folder):
        self.client.request(ScanFolders((folder,)))

    def close(self):
        self.client.close()


def plant_faces(owner, key, count):
    """Made-up faces of 40 people, as if they had just been found."""
    random = np.random.default_rng(count)
    vectors = np.eye(128)[random.integers(40, size=count)] + random.normal(0, 0.01, (count, 128))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    owner.engine.library.index.db.run_each(
        "INSERT INTO faces (photo_id, box, vector) VALUES (?, '[0, 0, 1, 1]', ?)",
        ((key, vector.astype("<f4").tobytes()) for vector in vectors),
    )


def plant_words(owner, keys, lines):
    index = owner.engine.library.index
    with index.db.transaction():
        for key in keys:
            index.words.save(key, lines)
