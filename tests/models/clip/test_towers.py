import numpy as np
import pytest

from photoseeker.models.clip import cpu_blocks
from photoseeker.models.clip.clip_specs import clip_spec
from photoseeker.models.clip.towers import Clip
from photoseeker.photos.regions import square
from tests.support.pictures import sample

PIXELS = np.stack([square(sample(n), 224) for n in ("chelsea.png", "rocket.jpg", "coffee.png")])


def test_pictures_meet_their_words(encoders):
    clip = encoders.for_asking("siglip")
    scores = clip.embed_pixels(PIXELS) @ clip.embed_texts(["a cat", "A rocket!", "coffee"]).T
    assert scores.argmax(axis=0).tolist() == scores.argmax(axis=1).tolist() == [0, 1, 2]


def test_the_fast_paths_agree_with_plain_open_clip(encoders, monkeypatch):
    fast = [encoders.for_asking("siglip").embed_pixels(PIXELS)]
    monkeypatch.setenv("PHOTOSEEKER_PRECISION", "fp32")
    fast.append(Clip(clip_spec("siglip")).embed_pixels(PIXELS))
    monkeypatch.setattr(cpu_blocks, "is_supported", lambda dtype: False)
    plain = Clip(clip_spec("siglip")).embed_pixels(PIXELS)
    assert (np.array(fast) * plain).sum(axis=2) == pytest.approx(1, abs=1e-3)
