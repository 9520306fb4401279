"""Faces, and reading words beside rapidocr's own pipeline.

python benchmarks/recognition.py faces FOLDER LIBRARY    identities.json and images/
python benchmarks/recognition.py words PHOTOS LIBRARY    one whose words are not read yet
"""

import json
import sys
import time
from itertools import combinations
from pathlib import Path

import numpy as np

from photoseeker.app.engine import Engine
from photoseeker.app.settings import Settings
from photoseeker.indexing.passes.words import MARGIN, wordlessness
from photoseeker.library.index.words import plain_words
from photoseeker.models import ocr
from photoseeker.models.hardware import silence_telemetry
from photoseeker.photos import pixels
from photoseeker.search.text.english import is_english
from photoseeker.search.text.signs import closeness

WORDS_SAMPLE, LIKELY, SURE = 300, 0.8, 0.95
PLAIN_SETTINGS = {
    "Global.log_level": "critical",
    "Global.text_score": ocr.LEGIBLE,
    "Global.use_cls": False,
    "Det.limit_side_len": 64,
    "Det.thresh": ocr.IN_LINE,
    "Det.box_thresh": ocr.LEAST_LINE,
}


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


def read_plainly(engine, path):
    """Each line with its confidence, from rapidocr's own pipeline at two sizes."""
    picture, lines = pixels.load(path, ocr.READING_SIDE), []
    for share in (1, 1300 / 1700):
        scale = share * min(ocr.MOST_ENLARGED, ocr.READING_SIDE / max(picture.size))
        result = engine(picture.resize([round(side * scale) for side in picture.size]))
        texts, scores = (getattr(result, name, None) or () for name in ("txts", "scores"))
        lines += zip(texts, scores, strict=True)
        if all(len(text) <= 2 for text, _ in lines):
            break
    return lines


def real_words(lines):
    """Those that were read with confidence, and English ones that were read with some."""
    for text, score in lines:
        for word in plain_words(text):
            least = LIKELY if word.isascii() and word.isalpha() and is_english(word) else SURE
            if score >= least and len(word) >= (4 if word.isascii() else 2):
                yield word


def words(engine, folder):
    """Reads a sample as a scan does, and then the same photos plainly."""
    list(engine.index([folder]))
    catalog, index = engine.catalog(), engine.library.index
    sample = np.argsort(catalog.paths)[:: 1 + len(catalog) // WORDS_SAMPLE]
    index.work.mark_scanned("text", set(catalog.ids) - set(catalog.ids_of(sample)))
    scorer = engine.context().get_scorer()
    is_read = wordlessness(scorer.photo_vectors(sample), scorer.encoder) <= MARGIN
    engine.library.user.switch("text", True)
    started = time.perf_counter()
    list(engine.index())
    ours = time.perf_counter() - started
    silence_telemetry()
    from rapidocr import RapidOCR

    plain, kept = RapidOCR(params=PLAIN_SETTINGS), []
    started = time.perf_counter()
    for row in sample[is_read]:
        lines = index.words.lines(catalog.ids[row])
        wanted = set(real_words(read_plainly(plain, Path(catalog.paths[row]))))
        kept += (any(closeness(word, text) for text, _ in lines) for word in wanted)
    print(
        f"{len(sample)} photos, {is_read.sum()} read: {ours:.0f} s against "
        f"{time.perf_counter() - started:.0f} s; {sum(kept)} of {len(kept)} real words are found"
    )


if __name__ == "__main__":
    data, library = (Path(argument).resolve() for argument in sys.argv[2:])
    with Engine(library, Settings(vision_model="none")) as opened:
        tasks = {task.__name__: task for task in (faces, words)}
        tasks[sys.argv[1]](opened, data)
