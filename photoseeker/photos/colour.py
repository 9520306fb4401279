"""Wide-gamut and HDR pictures that have no ICC profile, as sRGB. Left alone, they look dull."""

import re
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageFilter

# Primaries and transfer curves have their numbers in ITU-T H.273. Adobe RGB has none there.
BT709, BT2020, DCI_P3, DISPLAY_P3, ADOBE = 1, 9, 11, 12, -1
PQ, HLG = HDR_CURVES = (16, 18)
P3_TO_SRGB = ((1.2249, -0.2249, 0), (-0.0421, 1.0421, 0), (-0.0196, -0.0786, 1.0982))
TO_SRGB = {
    BT2020: ((1.6605, -0.5876, -0.0728), (-0.1246, 1.1329, -0.0083), (-0.0182, -0.1006, 1.1187)),
    DCI_P3: P3_TO_SRGB,
    DISPLAY_P3: P3_TO_SRGB,
    ADOBE: ((1.3983, -0.3983, 0), (0, 1, 0), (0, -0.0429, 1.0429)),
}
# By ITU-R BT.2408, paper is 203 nits, or three quarters of HLG's signal.
WHITE_NITS, HLG_WHITE = 203, 0.265
KNEE = 0.6
ADOBE_GAMMA, UNCALIBRATED = 563 / 256, 0xFFFF
TABLE_SIDE, HEAD_BYTES = 52, 2**14
# Pillow does not pass these on: an AVIF file's `nclx` box, and a PNG's `cICP` chunk.
CODES = {
    "AVIF": re.compile(rb"(?s)colrnclx\0(.)\0(.)"),
    "PNG": re.compile(rb"(?s)\0\x04cICP(.)(.)"),
}
Values = NDArray[np.float64]


class ColourSpace(NamedTuple):
    primaries: int
    curve: int


def _light(signal: Values, curve: int) -> Values:
    """With 1 for paper white. The curves of ordinary screens are all taken for sRGB's."""
    if curve == ADOBE:
        return np.asarray(signal**ADOBE_GAMMA)
    if curve == HLG:
        bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        return np.asarray((np.where(signal <= 0.5, signal**2 / 3, bright) / HLG_WHITE) ** 1.2)
    if curve == PQ:
        root = signal ** (1 / 78.84375)
        share = ((root - 0.8359375).clip(0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578)
        return np.asarray(10_000 * share / WHITE_NITS)
    return np.where(signal <= 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)


def srgb_signal(light: Values) -> Values:
    light = light.clip(0, 1)
    return np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


@cache
def _table(space: ColourSpace) -> ImageFilter.Color3DLUT:
    blue_first = np.moveaxis(np.indices([TABLE_SIDE] * 3), 0, -1) / (TABLE_SIDE - 1)
    matrix = np.array(TO_SRGB.get(space.primaries, np.eye(3)))
    light = (_light(blue_first[..., ::-1], space.curve) @ matrix.T).clip(0)
    if space.curve in HDR_CURVES:
        above = (light - KNEE).clip(0) / (1 - KNEE)
        light = np.minimum(light, KNEE) + (1 - KNEE) * above / (1 + above)
    return ImageFilter.Color3DLUT(TABLE_SIDE, srgb_signal(light).astype(np.float32))


def to_srgb(picture: Image.Image, space: ColourSpace | None) -> Image.Image:
    if space and (space.primaries in TO_SRGB or space.curve in HDR_CURVES):
        return picture.filter(_table(space))
    return picture


def colour_space(image: Image.Image) -> ColourSpace | None:
    """What an opened file says, before its pixels are loaded."""
    if nclx := image.info.get("nclx_profile"):
        return ColourSpace(nclx["color_primaries"], nclx["transfer_characteristics"])
    if image.format in CODES:
        with open(getattr(image, "filename", ""), "rb") as file:
            found = CODES[image.format].search(file.read(HEAD_BYTES))
        return found and ColourSpace(*map(ord, found.groups()))
    with suppress(Exception):  # Bad metadata never discards a picture.
        exif = image.getexif()
        if (
            exif.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.ColorSpace) == UNCALIBRATED
            and exif.get_ifd(ExifTags.IFD.Interop).get(ExifTags.Interop.InteropIndex) == "R03"
        ):
            return ColourSpace(ADOBE, ADOBE)
    return None
