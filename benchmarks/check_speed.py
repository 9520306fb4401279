"""One yes/no check with `small`, against llama-cpp-python's stock handler on the same files.

python benchmarks/check_speed.py
"""

import base64
import io
import time
from statistics import median

import llama_cpp
import skimage.data
from llama_cpp.llama_chat_format import MTMDChatHandler
from PIL import Image

from photoseeker.models.hardware import cpu_threads
from photoseeker.models.vlm.llama_runtime import LlamaRuntime, LoadOptions
from photoseeker.models.vlm.local_vision import LocalVision
from photoseeker.models.vlm.specs import vision_specs
from photoseeker.models.vlm.vision import PICTURE_SIDE, Picture
from photoseeker.search.scoring.verifier import QUESTION

ASKED = QUESTION.format("a cat")


def pictures():
    for number in range(9):
        image = Image.fromarray(
            getattr(skimage.data, ("chelsea", "coffee", "rocket")[number % 3])()
        )
        image.thumbnail((PICTURE_SIDE - number, PICTURE_SIDE))
        yield Picture(str(number), image)


def stock_check(llama, picture):
    picture.image.save(encoded := io.BytesIO(), "JPEG")
    url = f"data:image/jpeg;base64,{base64.b64encode(encoded.getvalue()).decode()}"
    content = [{"type": "image_url", "image_url": {"url": url}}, {"type": "text", "text": ASKED}]
    return llama.create_chat_completion([{"role": "user", "content": content}], max_tokens=1)


def main():
    spec, threads = vision_specs()["small"], cpu_threads()
    handler = MTMDChatHandler(clip_model_path=str(spec.projector), verbose=False)
    options = {"n_threads": threads, "n_threads_batch": threads, "n_ctx": 2048, "verbose": False}
    stock = llama_cpp.Llama(str(spec.model), chat_handler=handler, **options)
    plain, ours = (
        LlamaRuntime(LoadOptions(spec.model, spec.projector, 2048, 0, threads)),
        LocalVision(spec),
    )
    rows = {
        "stock handler": lambda picture: stock_check(stock, picture),
        "PhotoSeeker, llama.cpp's encoder": lambda picture: plain.check(picture, ASKED),
        "PhotoSeeker": lambda picture: ours.check(picture, ASKED),
    }
    seconds = {name: [] for name in rows}
    for picture in pictures():
        for name, check in rows.items():
            started = time.perf_counter()
            check(picture)
            seconds[name].append(time.perf_counter() - started)
    for name, times in seconds.items():
        ratio = median(times) / median(seconds["stock handler"])
        print(f"{name:33} {median(times):.2f} s  {ratio:.2f}x")
    print(f"{plain.encode_count} encodes for {len(times)} checks")
    for model in (stock, plain, ours):
        model.close()


if __name__ == "__main__":
    main()
