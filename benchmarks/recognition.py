"""Faces, and what passing over wordless photos saves.

python benchmarks/recognition.py faces FOLDER LIBRARY    identities.json and images/
python benchmarks/recognition.py wordless PHOTOS LIBRARY
"""

import json
import sys
import time
from itertools import combinations
from pathlib import Path

import numpy as np

from photoseeker.app.engine import Engine
from photoseeker.app.settings import Settings
from photoseeker.indexing.passes.words import is_wordless
from photoseeker.library.index.words import plain_words
from photoseeker.models import ocr
from photoseeker.photos import pixels

WORDLESS_SAMPLE = 100


def stem(engine, photo_id):
    catalog = engine.context().catalog
    return Path(catalog.paths[catalog.row_of[photo_id]]).stem


def faces(engine, folder):
    list(engine.index([folder / "images"]))
    engine.library.user.switch("faces", True)
    started = time.perf_counter()
    list(engine.index())
    seconds, central = time.perf_counter() - started, {}
    for person in engine.context().get_people().everyone:
        central |= {stem(engine, f.photo_id): person.key for f in person.faces if f.holds(0.5, 0.5)}
    identities = json.loads((folder / "identities.json").read_text())
    truth = {name: who for who, names in identities.items() for name in names}
    pairs = list(combinations(truth, 2))
    right = {(a, b) for a, b in pairs if truth[a] == truth[b]}
    found = {(a, b) for a, b in pairs if central.get(a, a) == central.get(b, b)}
    both, model = len(found & right), engine.library.index.state.face_model
    print(f"{model}: precision {both / len(found):.3f}, recall {both / len(right):.3f}")
    print(f"{seconds / len(truth):.2f} s a photo")


def wordless(engine, folder):
    list(engine.index([folder]))
    catalog, scorer = engine.context().catalog, engine.context().get_scorer()
    rows = np.arange(0, len(catalog), 1 + len(catalog) // WORDLESS_SAMPLE)
    skipped, seconds, words = is_wordless(scorer.photo_vectors(rows), scorer.encoder), [], []
    for row in rows:
        started = time.perf_counter()
        lines = ocr.read_lines(pixels.load(Path(catalog.paths[row]), ocr.READING_SIDE))
        seconds.append(time.perf_counter() - started)
        words.append(sum(len(word) > 3 for text, _ in lines for word in plain_words(text)))
    seconds, words = np.array(seconds), np.array(words)
    print(
        f"{len(rows)} photos at {seconds.mean():.2f} s: {skipped.sum()} passed over, saving "
        f"{seconds[skipped].sum() / seconds.sum():.0%} of the time and losing "
        f"{words[skipped].sum()} of {words.sum()} words of four letters or more"
    )


if __name__ == "__main__":
    data, library = (Path(argument).resolve() for argument in sys.argv[2:])
    with Engine(library, Settings(vision_model="none")) as opened:
        tasks = {task.__name__: task for task in (faces, wordless)}
        tasks[sys.argv[1]](opened, data)
