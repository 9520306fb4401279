"""Ways to drive the product."""

import json
import subprocess
import sys
import time
from pathlib import Path
from unittest.mock import patch

from filelock import FileLock

from photoseeker.agent.answer import Question
from photoseeker.app.engine import Engine
from photoseeker.indexing import search_model
from photoseeker.paths import models_folder

COMMAND = [sys.executable, "-m", "photoseeker"]


def one_at_a_time():
    """The tests run in several processes, which share the downloads."""
    return FileLock(models_folder() / "tests.lock")


def finish(work):
    """Runs a generator to its end, and gives what it returns."""
    while True:
        try:
            next(work)
        except StopIteration as end:
            return end.value


def index_as_before(library, photos, encoders):
    """As the releases did whose default was SigLIP."""
    with (
        patch.object(search_model, "DEFAULT_CLIP", "siglip"),
        Engine(library, encoders=encoders) as engine,
    ):
        engine.library.user.switch("text", False)
        finish(engine.index([photos]))


def ask(engine, text, conversation=None, verify=False, **options):
    *_, answer = engine.ask(Question(text, verify=verify, **options), conversation)
    return answer


def stems(engine, ids):
    catalog = engine.context().catalog
    return sorted(Path(catalog.paths[row]).stem for row in catalog.rows(ids))


def found(engine, text, conversation=None, **options):
    return " ".join(stems(engine, ask(engine, text, conversation, **options).ids))


def id_of(engine, stem):
    catalog = engine.context().catalog
    return next(key for key in catalog.ids if stems(engine, [key]) == [stem])


def cli(*arguments, **options):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, timeout=600, check=False, **options)


def json_lines(output):
    return [json.loads(line) for line in output.splitlines()]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value
