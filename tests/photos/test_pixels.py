import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageCms

from photoseeker.photos import pixels
from photoseeker.photos.formats import UnreadablePhoto
from photoseeker.photos.metadata import read_facts
from tests.support.pictures import is_upright, marked, save, write_dng

UNDO = {6: 8, 8: 6}


@pytest.mark.parametrize("extension", ["jpg", "png", "webp", "tif", "avif", "heic"])
@pytest.mark.parametrize("orientation", [1, 3, 6, 7, 8])
def test_every_format_is_turned_upright_once(tmp_path, extension, orientation):
    turn = pixels.TURNS.get(UNDO.get(orientation, orientation))
    stored = marked() if turn is None else marked().transpose(turn)
    path = save(stored, tmp_path / f"a.{extension}", Orientation=orientation)
    picture, facts = pixels.load(path, 480), read_facts(path)
    assert is_upright(picture)
    assert picture.size == (facts.width, facts.height) == (96, 64)


@pytest.mark.parametrize(
    ("name", "image", "colour"),
    [
        ("grey16.png", Image.fromarray(np.full((8, 8), 32768, np.uint16)), (127, 127, 127)),
        ("cmyk.jpg", Image.new("CMYK", (8, 8), (0, 255, 255, 0)), (255, 0, 0)),
        ("clear.png", Image.new("RGBA", (8, 8)), (255, 255, 255)),
        ("a.gif", Image.new("RGB", (8, 8), "blue"), (0, 0, 255)),
        ("a.bmp", Image.new("1", (8, 8), 1), (255, 255, 255)),
    ],
)
def test_colours(tmp_path, name, image, colour):
    image.save(tmp_path / name)
    assert pixels.load(tmp_path / name, 8).getpixel((4, 4)) == pytest.approx(colour, abs=4)


def test_a_colour_profile_is_applied(tmp_path):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = profile.replace(b"rXYZ", b"____").replace(b"bXYZ", b"rXYZ").replace(b"____", b"bXYZ")
    Image.new("RGB", (8, 8), "red").save(tmp_path / "a.png", icc_profile=swapped)
    assert pixels.load(tmp_path / "a.png", 8).getpixel((4, 4)) == pytest.approx((0, 0, 255), abs=8)


def test_camera_raw_is_developed(tmp_path):
    write_dng(tmp_path / "a.dng")
    assert is_upright(pixels.load(tmp_path / "a.dng", 480))
    assert read_facts(tmp_path / "a.dng").width == 96


def test_a_misnamed_or_cut_file_still_opens(tmp_path):
    marked(size=(400, 300)).save(tmp_path / "really-png.jpg", "PNG")
    whole = save(marked(size=(400, 300)), tmp_path / "cut.jpg").read_bytes()
    (tmp_path / "cut.jpg").write_bytes(whole[:-2])
    assert all(is_upright(pixels.load(path, 100)) for path in tmp_path.glob("*.jpg"))


def test_an_absurd_size_is_refused_from_its_header(tmp_path):
    data = bytearray(save(marked(), tmp_path / "a.png").read_bytes())
    data[16:24] = struct.pack(">II", 60_000, 60_000)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    (tmp_path / "a.png").write_bytes(data)
    with pytest.raises(UnreadablePhoto, match="over the limit of 500 megapixels"):
        read_facts(tmp_path / "a.png")


@pytest.mark.parametrize(("content", "reason"), [(b"", "empty"), (b"<html>", "not a picture")])
def test_what_is_no_picture_says_why(tmp_path, content, reason):
    (tmp_path / "a.jpg").write_bytes(content)
    with pytest.raises(UnreadablePhoto, match=reason):
        read_facts(tmp_path / "a.jpg")
