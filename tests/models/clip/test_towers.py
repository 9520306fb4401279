import numpy as np
import pytest
import torch

from photoseeker.models.blocks.trial import has_native_bf16
from photoseeker.models.clip.bank import bank_prompts
from photoseeker.models.clip.specs import CLIP_SPECS, DEFAULT_CLIP
from photoseeker.models.clip.towers import Clip
from photoseeker.photos.regions import GRID, square
from tests.support.pictures import sample

PIXELS = np.stack([square(sample(n), 224) for n in ("chelsea.png", "rocket.jpg", "coffee.png")])


@pytest.mark.parametrize("name", CLIP_SPECS)
def test_pictures_meet_their_words_and_the_shipped_bank_is_current(earlier_encoders, name):
    clip = earlier_encoders.for_asking(name)
    scores = clip.embed_pixels(PIXELS) @ clip.embed_texts(["a cat", "A rocket!", "coffee"]).T
    assert scores.argmax(axis=0).tolist() == scores.argmax(axis=1).tolist() == [0, 1, 2]
    assert len(clip.bank()) == len(bank_prompts())
    agreement = (clip.embed_texts(bank_prompts()[::40]) * clip.bank()[::40]).sum(axis=1)
    assert agreement == pytest.approx(1, abs=2e-3)


@pytest.mark.parametrize("name", CLIP_SPECS)
def test_words_without_torch_agree_with_open_clip(earlier_encoders, monkeypatch, name):
    monkeypatch.setenv("PHOTOSEEKER_PRECISION", "fp32")
    texts = ["", "a Grey heron, wading", "湖边的灯塔", "a very long list " * 30]
    ours = earlier_encoders.for_asking(name).embed_texts(texts)
    assert (ours * Clip(CLIP_SPECS[name]).embed_texts(texts)).sum(axis=1).min() > 0.9999


@pytest.mark.parametrize("fails_in", [(torch.float16,), (torch.float16, torch.float32)])
def test_vectors_that_are_not_numbers_are_made_again_in_full_precision(encoders, fails_in):
    clip = Clip(CLIP_SPECS[DEFAULT_CLIP])
    clip._dtype = torch.float16
    clip._model.text.register_forward_hook(
        lambda module, given, made: made * torch.nan if made.dtype in fails_in else made
    )
    if torch.float32 in fails_in:
        with pytest.raises(RuntimeError, match="not numbers"):
            clip.embed_texts(["a cat"])
    else:
        right = encoders.for_asking(DEFAULT_CLIP).embed_texts(["a cat"])[0]
        assert clip.embed_texts(["a cat"])[0] @ right > 0.99


@pytest.fixture(scope="module")
def published(encoders):
    """The whole photos, and then each one's last region, by timm's own code."""
    with pytest.MonkeyPatch.context() as patch, torch.inference_mode():
        patch.setenv("PHOTOSEEKER_PRECISION", "fp32")
        trunk = Clip(CLIP_SPECS[DEFAULT_CLIP]).trunk
        tokens = trunk.forward_features(torch.from_numpy(PIXELS).permute(0, 3, 1, 2) / 127.5 - 1)
        corner = tokens.unflatten(1, (2 * GRID, 2 * GRID))[:, -2:, -2:].flatten(1, 2)
        pooled = torch.stack([trunk.attn_pool(tokens), trunk.attn_pool(corner)], 1)
        return torch.nn.functional.normalize(pooled, dim=-1).numpy()


@pytest.mark.parametrize(
    ("precision", "errors"),
    [("fp32", (1e-4, 1e-4)), ("bf16", (1e-3, 0.01)), ("int8", (0.01, 0.05))],
)
def test_each_fast_path_agrees_with_the_published_model(published, monkeypatch, precision, errors):
    if precision == "bf16" and not has_native_bf16():
        pytest.skip("this CPU has no bf16")
    monkeypatch.setenv("PHOTOSEEKER_PRECISION", precision)
    clip = Clip(CLIP_SPECS[DEFAULT_CLIP])
    agreement = (clip.embed_with_regions(PIXELS)[:, [0, -1]] * published).sum(axis=2)
    assert clip.device_label == f"CPU ({precision})"
    assert (1 - agreement < errors).all()
