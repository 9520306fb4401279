"""Faces, the same thing, and what passing over wordless photos saves.

    python benchmarks/recognition.py faces FOLDER LIBRARY    identities.json and images/
    python benchmarks/recognition.py things FOLDER LIBRARY   groups.json and images/
    python benchmarks/recognition.py small FOLDER LIBRARY SCENES
    python benchmarks/recognition.py wordless PHOTOS LIBRARY

`small` pastes one photo of each thing into a scene, at a third of the scene's width.
"""

import json
import sys
import time
from itertools import combinations
from pathlib import Path
from statistics import mean

import numpy as np
from PIL import Image

from photoseeker.agent.answer import Question
from photoseeker.agent.conversation import Conversation
from photoseeker.app.engine import Engine
from photoseeker.app.settings import Settings
from photoseeker.evaluation.scores import set_f1
from photoseeker.indexing.passes.wordless import is_wordless
from photoseeker.library.index.words import plain_words
from photoseeker.models.ocr import line_reader
from photoseeker.photos import pixels
from photoseeker.search.plan import Plan
from photoseeker.search.steps import Same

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


def same_as(engine, path, **options):
    question = Question("other photos of this same thing", "rules", False, str(path))
    *_, answer = engine.asker(Conversation(), **options).ask(question)
    return {stem(engine, photo_id) for photo_id in answer.ids}


def groups_in(folder):
    return [group["images"] for group in json.loads((folder / "groups.json").read_text()).values()]


def things(engine, folder):
    list(engine.index([folder / "images"]))
    scores = [
        set_f1(same_as(engine, folder / "images" / f"{name}.jpg"), set(group) - {name})
        for group in groups_in(folder)
        for name in group
    ]
    print(f"{len(scores)} questions: F1 {mean(scores):.3f}")


def small(engine, folder, scenes):
    """The library is the pasted scenes and as many plain ones. Another photo is the example."""
    groups, random = groups_in(folder), np.random.default_rng(0)
    (pasted := engine.library.folder.with_name(f"{engine.library.folder.name}-scenes")).mkdir(
        exist_ok=True
    )
    for number, path in enumerate(sorted(scenes.glob("*.jpg"))[: 2 * len(groups)]):
        scene = Image.open(path).convert("RGB").resize((1200, 900))
        if number < len(groups):
            thing = Image.open(folder / "images" / f"{groups[number][0]}.jpg").resize((400, 400))
            scene.paste(thing, (int(random.integers(800)), int(random.integers(500))))
        scene.save(pasted / f"{number}.jpg")
    list(engine.index([pasted]))
    for crops in (False, True):
        plan = Plan((Same("same", "attached", crops=crops),))
        scores = [
            set_f1(
                same_as(engine, folder / "images" / f"{group[1]}.jpg", rewrite=lambda _, p=plan: p),
                {str(n)},
            )
            for n, group in enumerate(groups)
        ]
        print(f"crops {crops}: F1 {mean(scores):.3f}")


def wordless(engine, folder):
    list(engine.index([folder]))
    catalog, scorer = engine.context().catalog, engine.context().get_scorer()
    rows = np.arange(0, len(catalog), 1 + len(catalog) // WORDLESS_SAMPLE)
    skipped, seconds, words = is_wordless(scorer.photo_vectors(rows), scorer.encoder), [], []
    for row in rows:
        started = time.perf_counter()
        lines = line_reader.read_lines(
            pixels.load(Path(catalog.paths[row]), line_reader.READING_SIDE)
        )
        seconds.append(time.perf_counter() - started)
        words.append(sum(len(word) > 3 for text, _ in lines for word in plain_words(text)))
    seconds, words = np.array(seconds), np.array(words)
    print(
        f"{len(rows)} photos at {seconds.mean():.2f} s: {skipped.sum()} passed over, saving "
        f"{seconds[skipped].sum() / seconds.sum():.0%} of the time and losing "
        f"{words[skipped].sum()} of {words.sum()} words of four letters or more"
    )


if __name__ == "__main__":
    data, library, *more = (Path(argument).resolve() for argument in sys.argv[2:])
    with Engine(library, Settings(vision_model="none")) as opened:
        tasks = {task.__name__: task for task in (faces, things, small, wordless)}
        tasks[sys.argv[1]](opened, data, *more)
