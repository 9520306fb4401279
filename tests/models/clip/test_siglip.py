"""The search model's words, which are read without torch."""

import subprocess
import sys

import numpy as np
import pytest

from photoseeker.errors import PhotoSeekerError
from photoseeker.models.clip.siglip import Siglip
from photoseeker.models.clip.specs import CLIP_SPECS, DEFAULT_CLIP, ClipSpec

ASKING = """
import sys
from photoseeker.cli.main import main
main(["ask", "striped cats", "--no-verify", "--library", sys.argv[1]])
print(sorted({"torch", "open_clip", "av", "cv2", "onnxruntime", "llama_cpp"} & set(sys.modules)))
"""


def test_a_question_loads_no_heavy_library(engine):
    command = [sys.executable, "-c", ASKING, engine.library.folder]
    printed = subprocess.check_output(command, text=True).splitlines()
    assert printed[0].endswith(".jpg") and printed[-1] == "[]"


@pytest.mark.parametrize("length", [0, 5, 100_000])
def test_a_file_that_is_cut_short_is_named_and_its_replacement_read(
    encoders, tmp_path, monkeypatch, length
):
    spec = CLIP_SPECS[DEFAULT_CLIP]
    whole, pieces = spec.paths
    with whole.open("rb") as file:
        (short := tmp_path / "model").write_bytes(file.read(length))
    model = Siglip(spec, encoders.for_asking)
    with monkeypatch.context() as patch, pytest.raises(PhotoSeekerError) as raised:
        patch.setattr(ClipSpec, "paths", [short, pieces])
        model.embed_texts(["a cat"])
    assert raised.value.remedy.action == "reinstall"
    assert np.linalg.norm(model.embed_texts(["a cat"])) == pytest.approx(1)
