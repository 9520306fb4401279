"""Writes what a first launch would otherwise have to work out, into photoseeker/models/fitted.

    python benchmarks/prepare_models.py MODEL...

For a search model, the vectors of its bank and its nouns. For any model whose picture tower can run
in int8, the range of every channel, as seen on the sample pictures that come with scikit-image.
"""

import os
import sys
from pathlib import Path

import numpy as np
import skimage.data
import torch
from PIL import Image

from photoseeker.models import fitted
from photoseeker.models.blocks.int8_block import measure_ranges
from photoseeker.models.clip.bank import bank_prompts, nouns
from photoseeker.models.clip.specs import CLIP_SPECS
from photoseeker.models.clip.towers import Clip, block_parts
from photoseeker.models.vlm.smolvlm_tower import Projector
from photoseeker.models.vlm.specs import vision_specs
from photoseeker.photos.regions import WHOLE, crop, square

PHOTOS = "astronaut.png camera.png chelsea.png coffee.png motorcycle_left.png rocket.jpg"
OTHERS = """brick.png cell.png chessboard_RGB.png clock_motion.png coins.png color.png grass.png
gravel.png horse.png hubble_deep_field.jpg ihc.png logo.png moon.png page.png retina.jpg text.png"""
CLOSER = ((0, 0, 0.6, 0.6), (0.4, 0.4, 1, 1))


def samples(side):
    for name in f"{PHOTOS} {OTHERS}".split():
        picture = Image.open(Path(skimage.data.data_dir, name)).convert("RGB")
        for region in (WHOLE, *CLOSER * (name in PHOTOS.split())):
            yield torch.from_numpy(square(crop(picture, region), side))[None]


@torch.inference_mode()
def prepare(name):
    if name in CLIP_SPECS:
        tower = Clip(CLIP_SPECS[name])
        np.save(fitted.bank_path(name), tower.embed_texts(bank_prompts()).astype("<f2"))
        if (spec := CLIP_SPECS[name]).has_regions:
            prompts = [spec.prompts_for(noun)[0] for noun in nouns()]
            np.save(fitted.nouns_path(name), tower.embed_texts(prompts).astype("<f2"))
        blocks, side = block_parts(tower.trunk), tower.image_side
    else:
        tower = Projector(vision_specs()[name].projector)
        blocks, side = tower.block_parts(), tower.side
    ranges = measure_ranges(blocks, map(tower.first_tokens, samples(side)))
    np.save(fitted.ranges_path(name), ranges.numpy().astype("<f2"))


if __name__ == "__main__":
    os.environ["PHOTOSEEKER_PRECISION"] = "fp32"
    for model in sys.argv[1:]:
        prepare(model)
