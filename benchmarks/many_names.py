"""What ten times the albums, named people or export lists cost.

    python benchmarks/many_names.py

Each figure is the median of five runs, on generated photos, with the real question reader.
"""

import json
import tempfile
from pathlib import Path
from statistics import median

from large_library import seconds_for
from PIL import Image

from photoseeker.agent.answer import Question
from photoseeker.app.engine import Engine
from photoseeker.app.settings import Settings
from photoseeker.indexing.indexer import Indexer, add_folders
from photoseeker.library.user.records import Album

SIZES, RUNS = (500, 5000), 5


def write_json(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content))


def write_photo(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.effect_noise((16, 16), 60).save(path)
    return path


def read_files(engine, folder):
    """The part of a scan that needs no model."""
    scan = engine.new_scan()
    with engine.library.writing(), scan.decoders:
        list(Indexer(scan).update_files(add_folders(engine.library, [folder])))


def asking(engine, question):
    def ask():
        *_, answer = engine.ask(Question(question, "rules"))
        assert len(answer.ids) == 1, answer.reading

    ask()
    return median(seconds_for(ask) for _ in range(RUNS))


def albums(folder, size):
    write_photo(folder / "photos" / "2020-01-01.jpg")
    with Engine(folder / "library", Settings(vision_model="none")) as engine:
        read_files(engine, folder / "photos")
        ids = tuple(engine.catalog().ids)
        engine.library.user.albums.save(
            {str(number): Album(ids, name=f"Outing {number}") for number in range(size)}
        )
        return asking(engine, "photos from 2020 in the album Outing 7")


def people(folder, size):
    for number in range(size // 10):
        names = [{"name": f"Guest{number} Table{seat}"} for seat in range(10)]
        path = write_photo(folder / "photos" / f"2020-01-01 {number}.jpg")
        write_json(path.with_suffix(".jpg.json"), {"people": names})
    with Engine(folder / "library", Settings(vision_model="none")) as engine:
        read_files(engine, folder / "photos")
        return asking(engine, "photos of Guest7 Table3 from 2020")


def export_lists(folder, size):
    """A Facebook export with one photo for every list."""
    posts = folder / "facebook-someone" / "your_facebook_activity" / "posts"
    for number in range(size):
        write_photo(posts / "media" / f"{number}.jpg")
        listed = {"uri": f"media/{number}.jpg", "creation_timestamp": 1_500_000_000 + number}
        write_json(posts / "album" / f"{number}.json", {"name": f"A {number}", "photos": [listed]})

    def scan(run):
        with Engine(folder / f"library {run}", Settings(vision_model="none")) as engine:
            seconds = seconds_for(lambda: read_files(engine, posts.parent.parent))
            assert len(engine.library.user.albums.all()) == size
            return seconds

    return median(map(scan, range(RUNS)))


if __name__ == "__main__":
    for task in (albums, people, export_lists):
        times = []
        for size in SIZES:
            with tempfile.TemporaryDirectory() as scratch:
                times.append(task(Path(scratch), size))
        few, many = times
        print(f"{task.__name__}: {few:.3f} s, then {many:.3f} s ({many / few:.1f} times)")
