"""Pictures whose colours or packing need more than Pillow and LibRaw give."""

import numpy as np
import pytest
import tifffile
from PIL import ExifTags, Image

from photoseeker.photos import pixels
from photoseeker.photos.metadata import read_facts
from tests.support.pictures import is_upright, marked, unrelated
from tests.support.videos import film

GREEN = (40, 170, 70)


def in_adobe_rgb(path):
    exif = Image.Exif()
    interoperability = {ExifTags.Interop.InteropIndex: "R03"}
    exif[ExifTags.IFD.Exif] = {
        ExifTags.Base.ColorSpace: 0xFFFF,
        ExifTags.IFD.Interop: interoperability,
    }
    Image.new("RGB", (64, 64), (102, 168, 80)).save(path / "a.jpg", exif=exif)


def in_heif(colour, primaries, curve):
    codes = {"color_primaries": primaries, "transfer_characteristics": curve}
    return lambda path: Image.new("RGB", (64, 64), colour).save(
        path / "a.heic", quality=95, matrix_coefficients=6, full_range_flag=1, **codes
    )


@pytest.mark.parametrize(
    ("make", "tolerance"),
    [
        (in_adobe_rgb, 8),
        (in_heif((84, 168, 82), 12, 13), 8),
        # Eight bits of PQ are coarse in the darkest channel.
        (in_heif((100, 123, 89), 9, 16), 22),
    ],
)
def test_a_wide_gamut_file_without_a_profile_keeps_its_colour(tmp_path, make, tolerance):
    (folder := tmp_path / "in").mkdir()
    make(folder)
    (path,) = folder.iterdir()
    assert pixels.load(path, 32).getpixel((9, 9)) == pytest.approx(GREEN, abs=tolerance)


@pytest.mark.parametrize("preview", ["jpeg", "jpegxl"])
def test_a_jpeg_xl_dng_is_read_at_any_size(tmp_path, preview):
    picture, path = marked(size=(192, 128)), tmp_path / "a.dng"
    light = (65535 * (np.asarray(picture) / 255) ** 2.2).astype(np.uint16)
    packing = {"jpeg": "jpeg", "jpegxl": 52546}[preview]
    with tifffile.TiffWriter(path) as file:
        version = [(50706, "B", 4, b"\1\7\0\0", False)]
        small = np.asarray(picture.reduce(4))
        file.write(small, compression=packing, subfiletype=1, subifds=1, extratags=version)
        file.write(light, photometric=34892, planarconfig="contig", compression=52546)
    assert (read_facts(path).width, read_facts(path).height) == picture.size
    for side in (40, 65_000):
        loaded = pixels.load(path, side)
        assert is_upright(loaded) and loaded.width == min(side, picture.width)


@pytest.mark.parametrize("name", ["a.mkv", "a.mts"])
def test_a_video_without_an_index_that_is_cut_in_half_has_a_warning(tmp_path, name):
    scenes = [(unrelated(number).resize((640, 480)), 0.2) for number in range(21)]
    path = film(tmp_path / name, scenes)
    assert not read_facts(path).warning
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert "cut short" in read_facts(path).warning
