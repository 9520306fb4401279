"""Reading words with the real models."""

import sys

import pytest
from PIL import Image, ImageDraw, ImageFont

from photoseeker.errors import PhotoSeekerError
from photoseeker.models import ocr
from tests.support.pictures import sample


def test_large_and_small_print_are_each_read_once_where_they_stand():
    picture = sample("coffee.png").resize((1700, 1200))
    draw = ImageDraw.Draw(picture)
    for text, size, place in (("HARBOUR", 260, (100, 100)), ("open daily", 15, (1400, 1000))):
        font = ImageFont.load_default(size)
        left, top, right, bottom = draw.textbbox(place, text, font)
        draw.rectangle((left - 9, top - 9, right + 9, bottom + 9), "white")
        draw.text(place, text, "black", font)
    lines = ocr.read_lines(picture)
    (large,), (small,) = ([c for read, c in lines if read == t] for t in ("HARBOUR", "open daily"))
    assert max(large[1::2]) < 0.5
    assert small[:2] == pytest.approx((1400 / 1700, 1000 / 1200), abs=0.02)


@pytest.mark.parametrize("size", [(1, 1), (3000, 2), (2, 3000)])
def test_a_picture_of_any_shape_can_be_read(size):
    assert not any(len(text) > 1 for text, _ in ocr.read_lines(Image.new("L", size, 200)))


def test_a_broken_installation_is_not_blamed_on_the_photo(monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr.ch_ppocr_det.utils", None)
    ocr._models.cache_clear()
    with pytest.raises(PhotoSeekerError, match="cannot start"):
        ocr.read_lines(Image.new("RGB", (64, 64)))
