"""How well blurred photos and copies are found, among ones that are made from real photos.

python benchmarks/blur_and_copies.py PHOTOS
"""

import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageFilter, ImageOps

from photoseeker.app.engine import Engine
from photoseeker.app.settings import Settings
from photoseeker.indexing.thumbnails import render
from photoseeker.photos import pixels
from photoseeker.photos.quality import BLURRED_BELOW, measure
from photoseeker.search.duplicates import copy_groups

EVERY = 4


def shaken(photo, share, angle):
    length = max(3, round(share * max(photo.size)))
    line = np.zeros((length, length), np.float32)
    line[length // 2] = 1
    turn = cv2.getRotationMatrix2D(((length - 1) / 2,) * 2, angle, 1)
    kernel = cv2.warpAffine(line, turn, line.shape)
    return Image.fromarray(cv2.filter2D(np.asarray(photo), -1, kernel / kernel.sum()))


def unfocused(photo, share):
    return photo.filter(ImageFilter.GaussianBlur(share * max(photo.size)))


# Sizes are shares of the longer side.
BLURS = {
    "as they are": lambda photo, angle: photo,
    "out of focus by 0.2%": lambda photo, angle: unfocused(photo, 0.002),
    "out of focus by 0.4%": lambda photo, angle: unfocused(photo, 0.004),
    "out of focus by 1%": lambda photo, angle: unfocused(photo, 0.01),
    "shaken by 1%": lambda photo, angle: shaken(photo, 0.01, angle),
    "shaken by 2%": lambda photo, angle: shaken(photo, 0.02, angle),
    "shaken by 4%": lambda photo, angle: shaken(photo, 0.04, angle),
}
COPIES = {
    "recompressed.jpg": lambda photo, path: photo.save(path, quality=35),
    "halved.jpg": lambda photo, path: ImageOps.scale(photo, 0.5).save(path, quality=75),
    "quartered.jpg": lambda photo, path: ImageOps.scale(photo, 0.25).save(path, quality=75),
    "converted.webp": lambda photo, path: photo.save(path),
}


def blur(paths, scratch):
    photos, made, thumbnail = (
        [pixels.load(p, 2000) for p in paths],
        scratch / "a.jpg",
        scratch / "b",
    )
    for name, spoil in BLURS.items():
        found = 0
        for photo, angle in zip(photos, cycle(range(0, 180, 13))):
            spoil(photo, angle).save(made, quality=92)
            thumbnail.write_bytes(render(made, True, None).thumbnail)
            found += measure(thumbnail).sharpness < BLURRED_BELOW
        print(f"{name}: {found} of {len(photos)} are called blurred")


def copies(folder, paths, scratch):
    made = {}
    for path, (kind, save) in zip(paths, cycle(COPIES.items())):
        (copy := scratch / "copies" / f"{len(made)} {kind}").parent.mkdir(exist_ok=True)
        save(pixels.load(path, 2000), copy)
        made[str(copy)] = str(path)
    with Engine(scratch / "library", Settings(vision_model="none")) as engine:
        engine.library.user.switch("text", False)
        list(engine.index([folder, scratch / "copies"]))
        catalog, started = engine.catalog(), time.perf_counter()
        groups = list(copy_groups(np.arange(len(catalog)), catalog, engine.library))
        print(
            f"{len(catalog)} photos measured and compared in {time.perf_counter() - started:.1f} s"
        )
        groups = [{catalog.paths[row] for row in group} for group in groups]
    for kind in COPIES:
        pairs = [pair for pair in made.items() if pair[0].endswith(kind)]
        found = sum(any(set(pair) <= group for group in groups) for pair in pairs)
        print(f"{kind}: {found} of {len(pairs)} are found")
    joined = [own for group in groups if len(own := {made.get(p, p) for p in group}) > 1]
    print(f"{len(joined)} groups join different originals:", *joined, sep="\n")


if __name__ == "__main__":
    photos = Path(sys.argv[1]).resolve()
    chosen = sorted(photos.rglob("*.jpg"))[2::EVERY]
    with tempfile.TemporaryDirectory() as temporary:
        blur(chosen, Path(temporary))
        copies(photos, chosen, Path(temporary))
