"""What a file says about itself."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from PIL import Image

from photoseeker.photos import exif as exif_reader
from photoseeker.photos import pixels
from photoseeker.photos.coordinates import Point
from photoseeker.photos.dates.stamps import Stamp
from photoseeker.photos.exif import Exif
from photoseeker.photos.formats import UnreadablePhoto
from photoseeker.photos.iptc import Iptc, read_iptc
from photoseeker.photos.xmp import Xmp, parse_xmp
from photoseeker.text import as_text


@dataclass(frozen=True)
class Header:
    """The fields after `iptc` are a video's. It was `filmed` by its camera's wall clock."""

    size: tuple[int, int]
    exif: Exif
    xmp: Xmp = field(default_factory=Xmp)
    iptc: Iptc = field(default_factory=Iptc)
    duration: float | None = None
    filmed: Stamp | None = None
    created: Stamp | None = None
    point: Point | None = None
    is_cut_short: bool = False
    is_live_photo: bool = False


def embedded_xmp(packet: bytes | str) -> Xmp:
    with suppress(ValueError, TypeError):
        return parse_xmp(packet if isinstance(packet, str) else as_text(bytes(packet)))
    return Xmp()


def _xmp(image: Image.Image) -> Xmp:
    return embedded_xmp(image.info.get("xmp") or image.info.get("XML:com.adobe.xmp") or "")


def _has_late_png_metadata(path: Path) -> bool:
    """Hops over the chunks, since decoding a PNG only to find no tags after it is slow."""
    with path.open("rb") as file:
        file.seek(8)
        past_pixels = False
        while len(chunk := file.read(8)) == 8:
            if past_pixels and chunk[4:] in (b"eXIf", b"iTXt"):
                return True
            past_pixels |= chunk[4:] == b"IDAT"
            file.seek(int.from_bytes(chunk[:4]) + 4, 1)
    return False


def picture_header(path: Path) -> Header:
    if pixels.is_raw(path) and not pixels.is_misnamed_raw(path):
        size, exif, xmp = pixels.raw_size(path), exif_reader.from_file(path), Xmp()
        with suppress(UnreadablePhoto), pixels.opened(path) as image:
            xmp = _xmp(image)
            exif = Exif(exif.tags | exif_reader.from_image(image).tags)
        return Header(size, exif, xmp)
    with pixels.opened(path) as image:
        if image.format == "PNG" and _has_late_png_metadata(path):
            image.load()
        exif = exif_reader.from_image(image)
        if image.info.get("exif") and "DateTimeOriginal" not in exif.tags:
            exif = Exif(exif_reader.from_file(path).tags | exif.tags)
        return Header(pixels.upright_size(image), exif, _xmp(image), read_iptc(image))
