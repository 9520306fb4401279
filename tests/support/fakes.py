"""Stand-ins for models, where a test is about the code around them."""

import json
import zlib

import numpy as np

from photoseeker.models.clip.bank import nouns
from photoseeker.models.clip.specs import DEFAULT_CLIP
from photoseeker.models.vlm.vision import ModelInfo
from photoseeker.photos.regions import GRID


class ScriptedModel:
    """Gives its replies in order, then repeats the last. An exception among them is raised."""

    device_label, is_fast = "a script", True

    def __init__(self, *replies, context_tokens=32_000, verdict=0.0, identity="script"):
        self.info = ModelInfo("script", identity, True, True, context_tokens)
        self.remarks = []
        self.replies, self.prompts, self.checks, self._verdict = list(replies), [], [], verdict

    def load(self):
        """There is nothing to load."""

    close = load

    def size_of(self, messages):
        return sum(len(m.text) // 4 + 100 * len(m.pictures) for m in messages)

    def check(self, picture, question):
        self.checks.append(picture.key)
        return self._verdict

    def chat(self, messages, schema, max_tokens):
        self.prompts.append(list(messages))
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        reply = reply(messages, schema) if callable(reply) else reply
        if isinstance(reply, Exception):
            raise reply
        return reply if isinstance(reply, str) else json.dumps(reply)


class ColourEncoder:
    """A picture's vector is its colours on a coarse grid. Counts what it embeds."""

    image_side, batch_size, device_label = 4, 4, "nowhere"

    def __init__(self, name=DEFAULT_CLIP):
        self.name, self.embedded, self.remarks = name, 0, []

    def prepare(self):
        return iter(())

    def embed_pixels(self, pixels):
        self.embedded += len(pixels)
        colours = pixels.reshape(len(pixels), -1) - 127.5
        return (colours / np.linalg.norm(colours, axis=1, keepdims=True)).astype(np.float32)

    def embed_with_regions(self, pixels):
        return np.repeat(self.embed_pixels(pixels)[:, None], 1 + GRID**2, axis=1)

    def embed_texts(self, texts):
        seeds = (zlib.crc32(text.encode()) for text in texts)
        grids = [np.random.default_rng(seed).integers(256, size=(4, 4, 3)) for seed in seeds]
        return ColourEncoder().embed_pixels(np.array(grids))

    def bank(self):
        return self.embed_texts(list("abcdefghijkl"))

    def noun_vectors(self):
        return self.embed_texts(nouns()[:400])


def believed(model, library):
    """As if it had been right on all the photos that it was tried on."""
    identity, cache = model.info.identity, library.cache
    for number in range(200):
        is_right = number % 2
        tried = identity, f"subject {number // 4}", str(number)
        cache.save_verdict(*tried, 9 if is_right else -9)
        cache.save_trial(*tried, is_right)
    return model
