"""Models download once, into the folder that the app uses. Everything else is temporary.

A test is `slow` if it is marked so, or uses one of the fixtures in NEEDS_DOWNLOADS. Any other sees
no model and no hub, so it cannot come to need them unnoticed; its questions are labelled in
support/questions.txt.
"""

import hashlib
import os
import shutil
from contextlib import closing
from subprocess import CompletedProcess

import numpy as np
import pytest
from hypothesis import settings

from photoseeker.app import model_choice
from photoseeker.app.engine import Engine
from photoseeker.app.settings import Settings, save_settings
from photoseeker.cli.main import main
from photoseeker.models.clip.specs import DEFAULT_CLIP
from photoseeker.models.download import Bundle
from photoseeker.models.faces import OPENCV_FILES
from photoseeker.models.vlm.local_vision import LocalVision
from photoseeker.models.vlm.specs import own_spec, vision_specs
from photoseeker.paths import models_folder
from photoseeker.question import tagging
from tests.support.card import Card
from tests.support.owner import Owner
from tests.support.pictures import write_history
from tests.support.reader import LabelledReader
from tests.support.running import finish, one_at_a_time
from tests.support.servers import stand_in

os.environ["PHOTOSEEKER_MODELS"] = str(models_folder())
os.environ["OMP_WAIT_POLICY"] = "PASSIVE"  # Spinning threads would starve the other process.
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Those of numpy spin regardless.
os.environ["PHOTOSEEKER_LLAMA_INDEX"] = "file:///nowhere"  # No test fetches a real build.
os.environ["PHOTOSEEKER_GEONAMES"] = "file:///nowhere"
os.environ["QT_QPA_PLATFORM"] = "offscreen"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
NO_VISION = Settings(vision_model="none")
NEEDS_DOWNLOADS = {"reader", "encoders", "small_spec", "tiny", "minilm", "kiwix", "mediawiki"}

WITH_LLAMA = {"test_real_runtime.py", "test_tiny_qwen.py", "test_vision.py"}


def pytest_ignore_collect(collection_path, config):
    """The quick tests run without llama.cpp, which these slow ones import."""
    return (config.option.markexpr == "not slow" and collection_path.name in WITH_LLAMA) or None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if not NEEDS_DOWNLOADS.isdisjoint(item.fixturenames):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("PHOTOSEEKER_HOME", str(tmp_path / "home"))
    save_settings(NO_VISION)
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def tier(request, monkeypatch):
    if request.node.get_closest_marker("slow"):
        request.getfixturevalue("reader")
        return
    # It lasts, since the place names are unpacked there.
    monkeypatch.setenv("PHOTOSEEKER_MODELS", str(models_folder() / "for-quick-tests"))
    monkeypatch.setenv("HF_ENDPOINT", "file:///nowhere")
    monkeypatch.setattr(tagging, "tagger", LabelledReader)


@pytest.fixture(scope="session")
def reader():
    with one_at_a_time():
        finish(model_choice.install("reader"))


def remembering(embed):
    """Many tests show the real model the same crops, at a third of a second each."""
    known = {}

    def embed_new(pixels):
        keys = [hashlib.sha256(picture.tobytes()).digest() for picture in pixels]
        if new := [n for n, key in enumerate(keys) if key not in known]:
            known.update(zip((keys[n] for n in new), embed(pixels[new]), strict=True))
        return np.stack([known[key] for key in keys])

    return embed_new


@pytest.fixture(scope="session")
def encoders(reader):
    shared = model_choice.Encoders()
    with one_at_a_time():
        encoder = finish(shared.for_indexing(DEFAULT_CLIP))
    encoder.embed_pixels = remembering(encoder.embed_pixels)
    encoder.embed_with_regions = remembering(encoder.embed_with_regions)
    return shared


@pytest.fixture(scope="session")
def earlier_encoders(encoders):
    """With the model of the first release too."""
    with one_at_a_time():
        finish(encoders.for_indexing("siglip"))
    return encoders


@pytest.fixture
def cli_here(encoders, monkeypatch, capsys):
    """As `cli`, in this process, since a new one takes seconds to load the search model."""
    for module in ("app.engine", "evaluation.runner"):
        monkeypatch.setattr(f"photoseeker.{module}.Encoders", lambda: encoders)

    def run(*arguments):
        code = main(list(map(str, arguments)))
        return CompletedProcess(arguments, code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def history(tmp_path_factory):
    return write_history(tmp_path_factory.mktemp("history") / "photos")


@pytest.fixture(scope="session")
def indexed(tmp_path_factory, history, encoders):
    folder = tmp_path_factory.mktemp("indexed")
    with Engine(folder, NO_VISION, encoders=encoders) as engine:
        finish(engine.index([history]))
    return folder


@pytest.fixture
def library(indexed, tmp_path):
    """A library of the sample history, embedded by the real CLIP model."""
    return shutil.copytree(indexed, tmp_path / "library")


@pytest.fixture
def engine(library, encoders):
    with Engine(library, NO_VISION, encoders=encoders) as opened:
        yield opened


@pytest.fixture
def owner(tmp_path):
    """Of an empty library with a stand-in for CLIP, for tests about files."""
    with closing(Owner(tmp_path / "bare")) as made:
        yield made


@pytest.fixture
def asker(library, encoders):
    """The owner of the sample history, with the real CLIP model."""
    with closing(Owner(library, encoders)) as made:
        yield made


@pytest.fixture
def card(tmp_path):
    return lambda name, *more, **options: Card(tmp_path / name, *more, **options)


@pytest.fixture(scope="session")
def small_spec():
    with one_at_a_time():
        finish(model_choice.install("small"))
    return vision_specs()["small"]


@pytest.fixture(scope="session")
def small(small_spec):
    model = LocalVision(small_spec)
    yield model
    model.close()


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    from tests.support.tiny_qwen import write_tiny_qwen

    return own_spec(*write_tiny_qwen(tmp_path_factory.mktemp("tiny")))


@pytest.fixture
def no_face_download(monkeypatch, tmp_path):
    """The usual face model cannot be had everywhere, so tests use the fall-back."""
    with stand_in(lambda request: (403, {}, b"")) as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        usual, faces = Bundle.folder.fget, OPENCV_FILES
        folder = property(lambda own: tmp_path / "faces" if own is faces else usual(own))
        monkeypatch.setattr(Bundle, "folder", folder)
        yield
