import numpy as np
import pytest
import torch
from safetensors.numpy import load_file

from photoseeker.models import fitted
from photoseeker.models.reader.tagger import Head, thread_input
from photoseeker.models.reader.word_encoder import WordEncoder
from training.reader import generate
from training.reader.train import shipped_head

pytestmark = pytest.mark.slow


def test_the_head_in_numpy_is_the_one_that_was_trained():
    encoder, weights = WordEncoder(), load_file(fitted.READER_HEAD)
    (features,) = encoder.features([encoder.split("kites from the day we saw the camel")])
    thread = thread_input(["answer", "date"])
    wanted = shipped_head(1).eval()(*(torch.from_numpy(x)[None] for x in (features, thread)))
    for name, logits in Head(weights, 1).logits(features, thread, passes=3).items():
        np.testing.assert_allclose(logits[0], wanted[name][0].detach(), atol=1e-3)
        assert not np.allclose(logits[1], logits[0])


def test_words_keep_their_places_in_any_script():
    text = "Über  the café's 🎂, 2019"
    assert [text[a:b] for a, b in WordEncoder().split(text).spans] == [
        *("Über", "the", "café", "'", "s", "🎂", ",", "2019")
    ]


def test_every_frame_and_wording_can_be_read():
    kept, held_out = generate.wordings()
    assert len(kept) > 8 * len(held_out) > 3000
    for language, grammar in generate.grammars().items():
        for number in range(1500):
            sample = generate.from_frame(grammar, language, generate.Random(number))
            assert not set(sample.text) & set("{}<[]^"), sample.text
