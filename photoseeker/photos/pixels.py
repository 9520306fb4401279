"""Any photo or video file as an upright sRGB picture."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageCms, ImageFile, UnidentifiedImageError

from photoseeker.photos import dng, jpeg_xl
from photoseeker.photos.colour import ColourSpace, colour_space, to_srgb
from photoseeker.photos.decoding import check_size, reasons, reduced_size
from photoseeker.photos.formats import RAW_EXTENSIONS, UNREAD_EXTENSIONS, UnreadablePhoto, is_video

pillow_heif.register_heif_opener()
jpeg_xl.register()
Image.MAX_IMAGE_PIXELS = None  # `opened` applies our own limit.
ImageFile.LOAD_TRUNCATED_IMAGES = True

# Naming the decoders keeps a misnamed file away from Pillow's EPS plug-in, which runs Ghostscript.
DECODERS = ("JPEG", "PNG", "WEBP", "TIFF", "GIF", "BMP", "AVIF", "HEIF", jpeg_xl.FORMAT)
TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
LIBRAW_FLIPS = {3: 3, 5: 8, 6: 6}


def is_raw(path: Path) -> bool:
    return path.suffix.lower() in RAW_EXTENSIONS


def _open(path: Path) -> Image.Image:
    try:
        return Image.open(path, formats=DECODERS)
    except UnidentifiedImageError:
        if path.suffix.lower() in UNREAD_EXTENSIONS:
            kind = path.suffix[1:].upper()
            raise UnreadablePhoto(f"{kind} is not a format that can be read") from None
        raise


@contextmanager
def opened(path: Path) -> Iterator[Image.Image]:
    """The file's header, with no pixels decoded yet."""
    with reasons():
        if path.stat().st_size == 0:
            raise UnreadablePhoto("the file is empty")
        with _open(path) as image:
            check_size(*image.size)
            yield image


@contextmanager
def _opened_raw(path: Path) -> Iterator[Any]:
    import rawpy

    with reasons(), path.open("rb") as file:
        try:
            with rawpy.imread(file) as raw:
                check_size(raw.sizes.width, raw.sizes.height)
                yield raw
        except rawpy.LibRawError:
            raise UnreadablePhoto("not a camera RAW file that can be decoded") from None


def header_exif(image: Image.Image) -> Image.Exif:
    """Pillow's own PNG reader would decode every pixel in search of a trailing tag."""
    try:
        return Image.Image.getexif(image) if image.format == "PNG" else image.getexif()
    except Exception:  # Bad metadata never discards a picture.
        return Image.Exif()


def _orientation(image: Image.Image) -> int:
    if image.format == jpeg_xl.FORMAT:
        return 1
    with suppress(Exception):
        value = header_exif(image).get(ExifTags.Base.Orientation, 1)
        return int(value[0] if isinstance(value, tuple | bytes) else value)
    return 1


def upright_size(image: Image.Image) -> tuple[int, int]:
    """Pillow already reports upright sizes for TIFF and HEIF."""
    sideways = image.format not in ("TIFF", "HEIF") and 5 <= _orientation(image) <= 8
    return (image.height, image.width) if sideways else image.size


def raw_size(path: Path) -> tuple[int, int]:
    if dng.is_jpeg_xl(path):
        with dng.opened(path) as file:
            width, height = file.sensor.imagewidth, file.sensor.imagelength
            return (height, width) if file.orientation >= 5 else (width, height)
    with _opened_raw(path) as raw:
        width, height = raw.sizes.width, raw.sizes.height
        return (height, width) if raw.sizes.flip in (5, 6) else (width, height)


def load(path: Path, longest: int, shortest: int = 1, second: float = 0) -> Image.Image:
    """The picture, reduced until a side would fall under `longest` or `shortest`.

    For a video it is the frame at that second, and at 0 the one that stands for the whole.
    """
    if is_video(path):
        from photoseeker.photos.video.sampling import still

        return still(path, second, longest, shortest)
    if is_raw(path):
        try:
            return _load_raw(path, longest, shortest)
        except UnreadablePhoto:
            if not is_misnamed_raw(path):
                raise
    with opened(path) as image:
        return _decode(image, longest, shortest)


def turned(picture: Image.Image, turns: int) -> Image.Image:
    """By so many quarter turns clockwise."""
    return picture.rotate(-90 * int(turns), expand=True) if turns else picture


def is_misnamed_raw(path: Path) -> bool:
    """Exports sometimes keep a RAW name on a JPEG. Real RAW files open as TIFF or not at all."""
    with suppress(UnreadablePhoto), opened(path) as image:
        return image.format != "TIFF"
    return False


def _decode(
    image: Image.Image, longest: int, shortest: int, orientation: int | None = None
) -> Image.Image:
    space = colour_space(image)
    image.draft(None, reduced_size(image.size, longest, shortest))
    _load_pixels(image)
    turn = TURNS.get(orientation or _orientation(image))
    picture = _eight_bit(image)
    size = reduced_size(picture.size, longest, shortest)
    picture = picture.resize(size, Image.Resampling.BICUBIC, reducing_gap=3)
    picture = _srgb(picture, image.info.get("icc_profile"), space)
    picture.info.clear()
    return picture if turn is None else picture.transpose(turn)


def _load_pixels(image: Image.Image) -> None:
    image.load()
    if image.format == "HEIF" and not any(np.asarray(image.getbbox() or ())):
        # With truncated images allowed, pillow-heif gives black where it would have raised.
        ImageFile.LOAD_TRUNCATED_IMAGES = False
        try:
            with Image.open(getattr(image, "filename", "")) as again:
                again.load()
        finally:
            ImageFile.LOAD_TRUNCATED_IMAGES = True


def _eight_bit(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I") or image.mode == "F":
        values = np.asarray(image.reduce(1) if image.mode in ("I", "F") else image)
        step = max(1, min(values.shape) // 4096)
        values = np.nan_to_num(values[::step, ::step].astype(np.float32))
        peak = float(values.max())
        white = 1.0 if image.mode == "F" and peak <= 1 else max(65535.0, peak)
        return Image.fromarray((values.clip(0) * (255 / white)).astype(np.uint8))
    if image.has_transparency_data:
        return image if image.mode == "RGBA" else image.convert("RGBA")
    return image if image.mode in ("RGB", "L", "CMYK") else image.convert("RGB")


@lru_cache(maxsize=16)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform:
    source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
    return ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB")


def _srgb(picture: Image.Image, profile: bytes | None, space: ColourSpace | None) -> Image.Image:
    if picture.mode == "RGBA":
        white = Image.new("RGBA", picture.size, "white")
        picture = Image.alpha_composite(white, picture).convert("RGB")
    if profile:
        with suppress(ImageCms.PyCMSError, OSError, ValueError, TypeError):
            return _transform(profile, picture.mode).apply(picture)
    return to_srgb(picture.convert("RGB"), space)


def _load_raw(path: Path, longest: int, shortest: int) -> Image.Image:
    if dng.is_jpeg_xl(path):
        with dng.opened(path) as file:
            return _decode(file.picture(longest), longest, shortest, file.orientation)
    with _opened_raw(path) as raw:
        with suppress(Exception):  # No usable preview: develop the sensor data instead.
            preview = Image.open(io.BytesIO(raw.extract_thumb().data), formats=["JPEG"])
            if max(preview.size) >= longest:
                # Some cameras store the preview already upright.
                turned = (preview.width > preview.height) != (raw.sizes.width > raw.sizes.height)
                orientation = 1 if turned else LIBRAW_FLIPS.get(raw.sizes.flip, 1)
                return _decode(preview, longest, shortest, orientation)
        half = max(raw.sizes.width, raw.sizes.height) >= 2 * longest
        developed = raw.postprocess(half_size=half, use_camera_wb=True)
        return _decode(Image.fromarray(developed), longest, shortest, orientation=1)
