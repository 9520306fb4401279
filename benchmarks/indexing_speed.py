"""Indexing 12 MP JPEGs, against a plain open_clip loop and against ONNX Runtime.

    python benchmarks/indexing_speed.py [PHOTOS]

Each row is a whole job in a new process, less the same job on one batch, which is its start-up.
The photos are generated.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

from photoseeker.models.clip.specs import DEFAULT_CLIP, clip_spec

SIZE, SIDE, BATCH = (4032, 3024), 224, 8


def write_photos(folder, count):
    import skimage.data

    scenes = []
    for name in ("chelsea", "coffee", "rocket", "astronaut"):
        large = np.asarray(Image.fromarray(getattr(skimage.data, name)()).resize(SIZE))
        grain = np.random.default_rng(0).integers(-9, 10, (*large.shape[:2], 1), np.int16)
        scenes.append(Image.fromarray((large + grain).clip(0, 255).astype(np.uint8)))
    for number in range(count):
        comment = str(number)
        scenes[number % 4].save(folder / f"{number}.jpg", quality=92, comment=comment)


def plain_tower():
    import open_clip
    import torch

    from photoseeker.models.clip.siglip_weights import read_tower

    spec = clip_spec(DEFAULT_CLIP)
    config = open_clip.get_model_config(spec.architecture)
    with torch.device("meta"):
        tower = open_clip.model._build_vision_tower(config["embed_dim"], config["vision_cfg"])
    weights = read_tower(spec.folder / spec.files[0].name, "vision", torch.float32)
    tower.load_state_dict(weights, assign=True)
    return tower.eval()


def batches(folder, draft):
    paths = sorted(folder.glob("*.jpg"))
    for start in range(0, len(paths), BATCH):
        squares = []
        for image in map(Image.open, paths[start : start + BATCH]):
            if draft:
                image.draft("RGB", (SIDE, SIDE))
            squares.append(image.convert("RGB").resize((SIDE, SIDE), Image.Resampling.BICUBIC))
        yield np.stack(squares).transpose(0, 3, 1, 2).astype(np.float32) / 127.5 - 1


def plain_loop(folder):
    import torch

    tower = plain_tower()
    with torch.inference_mode():
        return [tower(torch.from_numpy(batch)) for batch in batches(folder, draft=False)]


def onnx_loop(folder):
    from photoseeker.models.hardware import silence_telemetry

    silence_telemetry()
    import onnxruntime

    session = onnxruntime.InferenceSession(folder.parent / "tower.onnx")
    return [session.run(None, {"pixels": batch}) for batch in batches(folder, draft=True)]


def export(folder):
    import torch

    names = {"input_names": ["pixels"], "dynamic_axes": {"pixels": [0]}, "dynamo": False}
    torch.onnx.export(
        plain_tower(), (torch.zeros(BATCH, 3, SIDE, SIDE),), folder / "tower.onnx", **names
    )


def seconds_for(*arguments, **environment):
    started, command = time.perf_counter(), [sys.executable, *map(str, arguments)]
    subprocess.run(command, check=True, capture_output=True, env=os.environ | environment)
    return time.perf_counter() - started


def main(count):
    from photoseeker.models.blocks.trial import has_native_bf16

    with tempfile.TemporaryDirectory() as scratch:
        many, few = Path(scratch, "many"), Path(scratch, "few")
        for folder, photos in ((many, BATCH + count), (few, BATCH)):
            folder.mkdir()
            write_photos(folder, photos)
        export(Path(scratch))

        def loop(kind):
            return seconds_for(__file__, kind, many) - seconds_for(__file__, kind, few)

        def index(folder, precision):
            library = Path(scratch, f"library {folder.name} {precision}")
            command = "-m", "photoseeker", "index", folder, "--library", library
            return seconds_for(*command, PHOTOSEEKER_PRECISION=precision)

        rows = {"plain open_clip loop": loop("plain"), "ONNX Runtime, draft()": loop("onnx")}
        for precision in ("", "fp32", *(["bf16"] if has_native_bf16() else [])):
            rows[f"PhotoSeeker {precision}"] = index(many, precision) - index(few, precision)
    plain, onnx, *_ = rows.values()
    for name, seconds in rows.items():
        ratios = f"{plain / seconds:.2f}x plain, {onnx / seconds:.2f}x ONNX"
        print(f"{name:22} {seconds:6.1f} s  {count / seconds:5.1f} a second  {ratios}")


if __name__ == "__main__":
    if len(sys.argv) == 3:
        {"plain": plain_loop, "onnx": onnx_loop}[sys.argv[1]](Path(sys.argv[2]))
    else:
        main(int(sys.argv[1]) if sys.argv[1:] else 200)
