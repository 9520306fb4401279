"""What one change costs in a library of 300,000 photos.

    python benchmarks/growth.py FOLDER [PHOTOS]

The library is built in FOLDER, once, as large_library.py builds its own, with 30,000 generated
faces. Questions use the real text model, and each has new words.
"""

import sys
from datetime import datetime
from itertools import count
from pathlib import Path
from statistics import median

import numpy as np
from large_library import CLUES, TARGETS, build, open_library, seconds_for
from PIL import ExifTags, Image

from photoseeker.agent.answer import Question
from photoseeker.agent.conversation import Conversation
from photoseeker.app.services.timeline import TimelineService
from photoseeker.indexing.indexer import Indexer
from photoseeker.indexing.passes.faces import regroup

FACES, PEOPLE, TURNS, REPEATS = 30_000, 1500, 200, 5
COLOURS = ("red", "blue", "green", "small", "large", "old", "white", "black")
random, numbers = np.random.default_rng(0), count()


def three_steps():
    number = next(numbers)
    colour, other = COLOURS[number % 8], number // 8 % 8
    target, clue = (f"a {colour} {noun[2:]}" for noun in (TARGETS[other], CLUES[other]))
    return f"{target} from the day we saw {clue}"


def one_date():
    return f"photos from March {2011 + next(numbers) % 20}"


def ask(engine, text, conversation=None):
    return seconds_for(lambda: list(engine.ask(Question(text, "rules"), conversation)))


def faces(engine):
    """Of dlib's kind: 128 numbers, where a few people have most of the faces."""
    index, ids = engine.library.index, engine.catalog().ids
    centres = random.normal(size=128) * 2.2 + random.normal(size=(PEOPLE, 128))

    def add(photo_ids):
        with index.db.transaction():
            for photo_id in photo_ids:
                vector = centres[int(PEOPLE * random.random() ** 4)] + random.normal(0, 0.4, 128)
                index.faces.save(
                    photo_id, [((0.3, 0.3, 0.6, 0.6), vector / np.linalg.norm(vector))]
                )

    index.forget_faces()
    index.state.face_model = "dlib"
    add(ids[-FACES:])
    whole, each = seconds_for(lambda: list(regroup(index))), []
    for photo_id in ids[:REPEATS]:
        add([photo_id])
        each.append(seconds_for(lambda: list(regroup(index))))
    print(f"{FACES:,} faces: all {whole:.2f} s; one more {median(each):.3f} s", end="")
    print(f" (1/{whole / median(each):.0f})")


def after_changes(engine, folder):
    outline, added = TimelineService(engine), []

    def any_photo():
        return engine.catalog().ids[random.integers(len(engine.catalog()))]

    def correct():
        outline.correct_time(any_photo(), datetime(2015, 5, 1 + next(numbers) % 28, 12), False)

    def add_file():
        exif = Image.Exif()
        exif[ExifTags.IFD.Exif] = {ExifTags.Base.DateTimeOriginal: "2016:06:06 12:00:00"}
        added.append(folder / "photos" / f"new {len(added)}.jpg")
        Image.effect_noise((64, 48), 60).convert("RGB").save(added[-1], exif=exif)
        scan = engine.new_scan()
        with engine.library.writing(), scan.decoders:
            list(Indexer(scan).run())

    changes = {"nothing": lambda: None, "a date": correct, "a new file": add_file}
    changes["a split"] = lambda: outline.split("trip", any_photo())
    for question in (three_steps, one_date):
        for name, change in changes.items():
            times = []
            for _ in range(REPEATS):
                change()
                times.append(ask(engine, question()))
            print(
                f"{question.__name__} after {name}: {median(times):.2f} s, at most {max(times):.2f}"
            )
    for path in added:
        path.unlink()


def turns(engine):
    """Each turn opens the conversation anew, as the window's worker does."""
    number, times = None, []
    for _ in range(TURNS + REPEATS // 2):
        conversation = Conversation(engine.library.user, number)
        times.append(ask(engine, "photos from March 2015", conversation))
        number = conversation.number
    early, late = median(times[1 : 1 + REPEATS]), median(times[-REPEATS:])
    print(f"around turn 2: {early:.3f} s; around turn {TURNS}: {late:.3f} s")
    engine.library.user.turns.delete_conversation(number)


def main(folder, photos):
    if not (folder / "library").exists():
        print(build(folder, photos))
    with open_library(folder) as engine:
        print(f"{photos:,} photos: catalog loaded in {seconds_for(engine.catalog):.1f} s")
        faces(engine)
        print(f"first question: {ask(engine, three_steps()):.1f} s")
        after_changes(engine, folder)
        turns(engine)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), int(sys.argv[2]) if sys.argv[2:] else 300_000)
