"""Questions and memory at 100,000 and 1,000,000 photos; rescans and neighbours at the first.

    python benchmarks/large_library.py FOLDER
    python benchmarks/large_library.py build|multiply|neighbours|rescan|ask|cut FOLDER PHOTOS

The smaller library is built in FOLDER, once, by the real indexer from small generated files. Its
vectors are generated too, in clusters around real ones. The larger has ten times its rows, on the
same days, and no files; it takes 15 GB. Questions use the real model.
"""

import io
import json
import os
import resource
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from datetime import datetime, timedelta
from itertools import product
from pathlib import Path
from statistics import median

import numpy as np
from PIL import ExifTags, Image

from photoseeker.agent.answer import Question
from photoseeker.app.engine import Engine
from photoseeker.app.model_choice import Encoders
from photoseeker.app.settings import Settings
from photoseeker.indexing.indexer import Indexer, add_folders
from photoseeker.library.index.vectors import from_blobs, to_blob
from photoseeker.library.neighbours import Graph
from photoseeker.models.clip.specs import DEFAULT_CLIP
from photoseeker.photos.regions import GRID
from photoseeker.search.scoring import region_scores

SMALLER, LARGER, PHOTOS_A_DAY, NEIGHBOURS = 100_000, 1_000_000, 25, 20
CLUES = ("a camel", "a ferry", "a castle", "a tent", "a piano", "a horse", "a cake", "a tractor")
TARGETS = ("a dog", "a beach", "a bridge", "a boat", "a flower", "a bird", "a car", "a mountain")


def write_files(folder, count):
    for number in range(count):
        day, shot = divmod(number, PHOTOS_A_DAY)
        taken = datetime(2010, 1, 1, 9) + timedelta(days=day, minutes=20 * shot)
        exif, encoded = Image.Exif(), io.BytesIO()
        exif[ExifTags.IFD.Exif] = {ExifTags.Base.DateTimeOriginal: f"{taken:%Y:%m:%d %H:%M:%S}"}
        lat, lon = 45 + day // 7 % 9 * 0.7, 2 + day % 5 * 0.1
        exif[ExifTags.IFD.GPSInfo] = {1: "N", 2: (lat, 0.0, 0.0), 3: "E", 4: (lon, 0.0, 0.0)}
        Image.new("RGB", (32, 24), (day % 256, 10 * shot, 150)).save(encoded, "JPEG", exif=exif)
        (month := folder / f"{taken:%Y/%m}").mkdir(parents=True, exist_ok=True)
        (month / f"IMG_{number}.jpg").write_bytes(encoded.getvalue())


class GeneratedVectors:
    """Each batch is one scene: two everyday subjects, a look of its own, and a little noise."""

    name, image_side, batch_size, device_label = DEFAULT_CLIP, 8, 32, "generated"

    def __init__(self, bank):
        self._bank, self._random = bank - bank.mean(axis=0), np.random.default_rng(0)
        self.remarks = []

    def prepare(self):
        return iter(())

    def embed_pixels(self, pixels):
        random, width = self._random, self._bank.shape[1]
        scene = [1, 0.5] @ random.choice(self._bank, 2) + random.normal(0, 0.02, width)
        vectors = scene + random.normal(0, 0.012, (len(pixels), width))
        return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)

    def embed_with_regions(self, pixels):
        wholes = self.embed_pixels(pixels)[:, None]
        regions = wholes + 0.5 * self._random.choice(self._bank, (1, GRID**2))
        regions /= np.linalg.norm(regions, axis=2, keepdims=True)
        return np.concatenate([wholes, regions], axis=1)


def seconds_for(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def open_library(folder, encoders=None):
    return Engine(folder / "library", Settings(vision_model="none"), encoders=encoders)


def build(folder, count):
    write_files(folder / "photos", count)
    encoders = Encoders()
    encoders.loaded[DEFAULT_CLIP] = GeneratedVectors(encoders.for_asking(DEFAULT_CLIP).bank())
    with open_library(folder, encoders) as engine:
        engine.library.user.switch("text", False)
        scan = engine.new_scan()
        add_folders(engine.library, [folder / "photos"])
        with engine.library.writing(), scan.decoders:  # The graph is built, and timed, apart.
            return {"index": seconds_for(lambda: list(Indexer(scan).run()))}


def multiply(folder, count):
    """Each copy of a photo is a minute later, with another id and a little noise in its vector."""
    source, random = folder.with_name(str(SMALLER)) / "library", np.random.default_rng(0)
    shutil.copytree(source, folder / "library", ignore=shutil.ignore_patterns("thumb*", "neigh*"))

    def noisy(blob):
        vector = from_blobs([blob])[0]
        vector += 0.012 * random.standard_normal(len(vector), np.float32)
        return to_blob(vector / np.linalg.norm(vector))

    with closing(sqlite3.connect(folder / "library" / "index.sqlite", isolation_level=None)) as db:
        db.create_function("noisy", 1, noisy)
        db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        db.execute("ATTACH ? AS source", [str(source / "index.sqlite")])
        for copy, table in product(range(1, count // SMALLER), ("files", "vectors", "regions")):
            changed = {
                "photo_id": f"substr(photo_id, 3) || 'x{copy}'",
                "path": f"CAST(replace(path, '.jpg', 'x{copy}.jpg') AS BLOB)",
                "taken": f"taken + {60 * copy}",
                "vector": "noisy(vector)",
                "number": "NULL",
            }
            names = [row[1] for row in db.execute(f"PRAGMA table_info({table})")]
            values = ", ".join(changed.get(name, name) for name in names)
            db.execute(f"INSERT INTO {table} SELECT {values} FROM source.{table}")
    return {}


def walk_and_stat(folder):
    for parent, _, names in os.walk(folder):
        for name in names:
            os.stat(os.path.join(parent, name))


def rescan(folder, count):
    with open_library(folder) as engine:
        scans = [
            (
                seconds_for(lambda: list(engine.index())),
                seconds_for(lambda: walk_and_stat(folder / "photos")),
            )
            for _ in range(5)
        ]
        return dict(zip(("rescan", "walk"), map(median, zip(*scans, strict=True)), strict=True))


def ask(folder, count):
    with open_library(folder) as engine:

        def seconds(clue, target):
            question = Question(f"{target} from the day we saw {clue}", "rules")
            return seconds_for(lambda: list(engine.ask(question)))

        first = seconds("a train", "a tree")
        return {"first question": first, "warm question": median(map(seconds, CLUES, TARGETS))}


def cut(folder, count):
    """Searches of the whole library, beside the same with every photo's regions read."""
    with open_library(folder) as engine:
        found = []
        for shortlist in (region_scores.SHORTLIST, count * 2):
            region_scores.SHORTLIST = shortlist
            answers = (list(engine.ask(Question(target, "rules")))[-1] for target in TARGETS)
            found.append([set(answer.ids) for answer in answers])
        pairs = list(zip(*found, strict=True))
        return {
            "photos by an exact scan": sum(len(exact) for _, exact in pairs),
            "missed": sum(len(exact - ours) for ours, exact in pairs),
            "added": sum(len(ours - exact) for ours, exact in pairs),
        }


def neighbours(folder, count):
    with open_library(folder) as engine:
        seconds = seconds_for(lambda: list(engine.space.extend_graph()))
        graph, matrix = engine.space._graph, engine.context().get_scorer().vectors.matrix[:]
        assert isinstance(graph, Graph)
        queries, exact, found = matrix[:: count // 200], [], []

        def scan():
            exact.extend(np.argpartition(-(matrix @ q), NEIGHBOURS)[:NEIGHBOURS] for q in queries)

        def walk():
            found.extend(graph.nearest(q[None], NEIGHBOURS)[0][0] for q in queries)

        speed_up = seconds_for(scan) / seconds_for(walk)
        recall = np.mean([np.isin(a, b).mean() for a, b in zip(exact, found, strict=True)])
        return {"build graph": seconds, "graph speed-up": speed_up, "recall@20": recall}


def main(root):
    work = {SMALLER: ("build", "neighbours", "rescan", "ask", "cut"), LARGER: ("multiply", "ask")}
    for count, parts in work.items():
        folder = root / str(count)
        for part in parts[(folder / "library").exists() :]:
            command = [sys.executable, __file__, part, folder, str(count)]
            figures = json.loads(subprocess.check_output(command))
            print(
                f"{count:9,}",
                ", ".join(f"{name} {value:.3f}" for name, value in figures.items()),
                flush=True,
            )


if __name__ == "__main__":
    if len(sys.argv) == 4:
        parts = {part.__name__: part for part in (build, multiply, neighbours, rescan, ask, cut)}
        result = parts[sys.argv[1]](Path(sys.argv[2]), int(sys.argv[3]))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
        print(json.dumps(result | {"peak GB": peak}))
    else:
        main(Path(sys.argv[1]).resolve())
