"""What a minute of 1080p video costs to index, counted in 12 MP photos; and what a long one does.

    python benchmarks/video_speed.py WORK_FOLDER

The videos pan and cut over scikit-image's samples, with a sensor's noise, so that their frames
are about as large and as slow to decode as a phone's.
"""

import argparse
import shutil
import time
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from threading import Event, Thread

import av
import numpy as np
import psutil
from PIL import Image
from skimage import data

from photoseeker.app.engine import Engine
from photoseeker.app.model_choice import Encoders
from photoseeker.app.settings import Settings

SCENES = ("astronaut", "chelsea", "coffee", "rocket", "hubble_deep_field", "immunohistochemistry")
RATE, PHOTOS, MINUTES, HOURS = Fraction(30000, 1001), 240, 10, 4
# The codec, its bits a second, the frames between key frames, and its options.
KINDS = {
    "phone, H.264": ("libx264", 17e6, 30, {"preset": "veryfast", "bf": "0"}),
    "phone, HEVC": ("libx265", 8e6, 30, {"preset": "ultrafast", "x265-params": "log-level=none"}),
    "edited, a key frame in 250": ("libx264", 6e6, 250, {"preset": "veryfast"}),
}


def backdrops(size, graininess):
    grain = np.random.default_rng(0).normal(0, graininess, (size[1], size[0], 1))
    pictures = (Image.fromarray(getattr(data, name)()).resize(size) for name in SCENES)
    return [(np.asarray(picture) + grain).clip(0, 255).astype(np.uint8) for picture in pictures]


def write_video(path, codec, bits, key_every, options):
    scenes = backdrops((3000, 1700), 1)
    noise = np.random.default_rng(1).integers(0, 7, (1400, 2200, 1), np.uint8)
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, RATE, options)
        stream.width, stream.height, stream.bit_rate = 1920, 1080, int(bits)
        stream.gop_size = key_every
        for number in range(1798):
            scene, step = divmod(number, 300)
            view = scenes[scene][2 * step : 2 * step + 1080, 3 * step : 3 * step + 1920]
            down, across = number * 37 % 320, number * 53 % 280
            view = view.clip(max=249) + noise[down : down + 1080, across : across + 1920]
            container.mux(stream.encode(av.VideoFrame.from_ndarray(view)))
        container.mux(stream.encode())


def write_long_video(minute, path):
    """That minute over and over, which costs no encoding."""
    with av.open(str(path), "w") as long:
        for number in range(60 * HOURS):
            with av.open(str(minute)) as source:
                own = source.streams.video[0]
                stream = long.streams.video[0] if number else long.add_stream_from_template(own)
                for packet in (packet for packet in source.demux(own) if packet.size):
                    packet.pts, packet.dts = (
                        t + number * own.duration for t in (packet.pts, packet.dts)
                    )
                    packet.stream = stream
                    long.mux(packet)


def prepared(work):
    """Each kind's folder. A byte at the end makes a copy another video."""
    folders = {kind: work / str(number) for number, kind in enumerate(["photos", *KINDS, "long"])}
    for kind, folder in folders.items():
        if folder.exists():
            continue
        folder.mkdir(parents=True)
        if kind == "photos":
            scenes = backdrops((4400, 3000), 5)
            for n in range(PHOTOS):
                Image.fromarray(scenes[n % len(scenes)][:, n : n + 4000]).save(
                    folder / f"{n}.jpg", quality=92
                )
        elif kind == "long":
            write_long_video(folders["edited, a key frame in 250"] / "0.mp4", folder / "0.mp4")
        else:
            write_video(first := folder / "0.mp4", *KINDS[kind])
            for number in range(1, MINUTES):
                (folder / f"{number}.mp4").write_bytes(first.read_bytes() + bytes(number))
    return folders


def index(folder, library, encoders):
    """The seconds, the report, and the most memory that a decoder held."""
    peak, is_over = [0], Event()

    def watch():
        while not is_over.wait(0.2):
            for child in psutil.Process().children():
                with suppress(psutil.Error):
                    if "indexing.decoders" in " ".join(child.cmdline()):
                        peak[0] = max(peak[0], child.memory_info().rss)

    shutil.rmtree(library, ignore_errors=True)
    Thread(target=watch).start()
    with Engine(library, Settings(vision_model="none"), encoders) as engine:
        scan, started = engine.new_scan(), time.perf_counter()
        for _ in engine.index([folder], scan=scan):
            pass
        is_over.set()
        return time.perf_counter() - started, scan.report, peak[0]


def main(work):
    folders, encoders, library = prepared(work), Encoders(), work / "library"
    index(folders["photos"], library, encoders)  # Loads the model.
    seconds, _, peak = index(folders.pop("photos"), library, encoders)
    print(f"photos: {(each := seconds / PHOTOS):.3f} s each, {peak / 1e6:.0f} MB a decoder")
    for kind, folder in folders.items():
        seconds, report, peak = index(folder, library, encoders)
        minutes = 60 * HOURS if kind == "long" else MINUTES
        print(
            f"{kind}: {seconds:.1f} s, {report.frames + report.embedded} frames, "
            f"{seconds / minutes / each:.1f} photos a minute, {peak / 1e6:.0f} MB a decoder"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    main(parser.parse_args().work)
