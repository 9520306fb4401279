"""Things that fill a fourteenth of their photo, with the real search model."""

import shutil
from contextlib import closing

import numpy as np
import pytest

from photoseeker.app.requests.answers import WhereItMatched, Why
from photoseeker.app.views import TurnKey
from photoseeker.photos.regions import overlap
from photoseeker.search.scoring import region_scores
from tests.support.owner import Owner
from tests.support.pictures import sample, save
from tests.support.running import id_of

LEFT, RIGHT = (0.05, 0.68, 0.32, 0.95), (0.68, 0.05, 0.95, 0.32)
CUP, CAT = "coffee.png", "chelsea.png"
# File stem: the scene, what lies in it, and the day.
SCENES = {
    "cup": ("motorcycle_left.png", {CUP: LEFT}, 1),
    "cat": ("astronaut.png", {CAT: RIGHT}, 2),
    "both": ("rocket.jpg", {CUP: LEFT, CAT: RIGHT}, 3),
    "bike": ("motorcycle_right.png", {}, 2),
    "pilot": ("astronaut.png", {}, 1),
    "launch": ("rocket.jpg", {}, 4),
    "coins": ("coins.png", {}, 3),
    "lawn": ("grass.png", {}, 4),
}


@pytest.fixture(scope="module")
def pasted(tmp_path_factory, encoders):
    root = tmp_path_factory.mktemp("pasted")
    for stem, (name, things, day) in SCENES.items():
        scene = sample(name).resize((1000, 1000))
        for thing, box in things.items():
            scene.paste(sample(thing).resize((270, 270)), (int(1000 * box[0]), int(1000 * box[1])))
        save(scene, root / "photos" / f"{stem}.jpg", f"2021-06-0{day} 12:00")
    with closing(Owner(root / "library", encoders)) as owner:
        owner.scan(root / "photos")
    return root / "library"


@pytest.fixture
def finder(pasted, encoders, tmp_path):
    with closing(Owner(shutil.copytree(pasted, tmp_path / "library"), encoders)) as owner:
        yield owner


@pytest.mark.parametrize(
    ("question", "found"),
    [
        ("photos with a cup", "both cup"),
        ("photos with both a cup and a cat", "both"),
        ("photos with a cup but without a cat", "cup"),
        ("motorcycles from the day we saw the astronaut with a cat", "bike"),
        ("photos with a giraffe", ""),
    ],
)
def test_they_are_found(finder, question, found):
    assert finder.found(question) == found


def test_why_outlines_each_thing_and_nothing_in_a_photo_left_out(finder):
    answer = finder.ask("photos with both a cup and a cat")
    key = TurnKey(finder.conversation, answer.turn)
    both, lawn = (
        finder.do(WhereItMatched(Why(key, id_of(finder.engine, stem)))) for stem in ("both", "lawn")
    )
    assert (
        lawn == [] and min(overlap(*pair) for pair in zip(both, (LEFT, RIGHT), strict=True)) > 0.2
    )


def test_the_same_thing_is_found_in_a_few_crops(finder, tmp_path):
    example = save(sample(CUP, 30), tmp_path / "example.jpg")
    assert finder.found("other photos of this same thing", photo=str(example)) == "both cup"
    assert finder.engine.library.cache.db.value("SELECT count(*) FROM crops") < len(SCENES)


def test_a_clue_reads_no_more_than_the_shortlist_however_many_photos_fit(finder, monkeypatch):
    for name, size in (("SHORTLIST", 2), ("FURTHER", 2), ("LEAST_CLEAR_MATCHES", 0)):
        monkeypatch.setattr(region_scores, name, size)
    scorer = finder.engine.context().get_scorer()
    regions = scorer.regions("a cup")
    assert np.isfinite(regions.best(scorer.slots, wants_all=False)).sum() == 2
    assert np.isfinite(regions.best(scorer.slots)).all()


def test_in_a_large_scope_only_the_likely_photos_are_read(finder, monkeypatch):
    for name, size in (("SHORTLIST", 4), ("FURTHER", 2), ("SAMPLE", 1)):
        monkeypatch.setattr(region_scores, name, size)
    scorer, read = finder.engine.context().get_scorer(), set()
    codes_of = scorer.region_codes
    monkeypatch.setattr(scorer, "region_codes", lambda s: read.update(s.tolist()) or codes_of(s))
    assert finder.found("photos with a cup") == "both cup"
    assert 4 <= len(read) < len(SCENES)
