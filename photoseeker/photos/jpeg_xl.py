"""JPEG XL for Pillow. The header is read here, so that the size is known before any decoding."""

from contextlib import suppress
from typing import IO, Any

from PIL import Image, ImageFile

from photoseeker.photos.formats import MAX_SIDECAR_BYTES, boxes

BARE, BOXED = b"\xff\x0a", b"\0\0\0\x0cJXL "
FORMAT, HEADER_BYTES = "JXL", 12
SIDE_BITS = (9, 13, 18, 30)
SHAPES = ((1, 1), (12, 10), (4, 3), (3, 2), (16, 9), (5, 4), (2, 1))


def _upright_size(header: bytes) -> tuple[int, int]:
    bits = int.from_bytes(header[len(BARE) :], "little")

    def take(count: int) -> int:
        nonlocal bits
        bits, value = divmod(bits, 1 << count)
        return value

    def side() -> int:
        return 8 * (1 + take(5)) if is_small else 1 + take(SIDE_BITS[take(2)])

    is_small = take(1)
    height, shape = side(), take(3)
    width = height * SHAPES[shape - 1][0] // SHAPES[shape - 1][1] if shape else side()
    has_orientation = not take(1) and take(1)
    return (height, width) if has_orientation and take(3) >= 4 else (width, height)


def _contents(file: IO[bytes]) -> dict[bytes, bytes]:
    """The start of the picture's own stream, and the metadata boxes, unpacked."""
    from imagecodecs import brotli_decode

    found = {b"jxlc": b""}
    for kind, start, end in boxes(file, 0, file.seek(0, 2)):
        file.seek(start := start + 4 * (kind == b"jxlp"))
        if kind in (b"jxlc", b"jxlp"):
            found[b"jxlc"] += file.read(max(0, min(end - start, HEADER_BYTES)))
        elif kind in (b"Exif", b"xml ", b"brob") and end - start < MAX_SIDECAR_BYTES:
            content = file.read(end - start)
            with suppress(RuntimeError):  # Bad metadata never discards a picture.
                if kind == b"brob":
                    kind, content = content[:4], bytes(brotli_decode(content[4:], out=2**22))
                found.setdefault(kind, content)
    return found


class JpegXlFile(ImageFile.ImageFile):
    """Its decoder turns the picture upright, whatever its EXIF says."""

    format, format_description = FORMAT, "JPEG XL"

    def _open(self) -> None:
        assert self.fp
        header = self.fp.read(HEADER_BYTES)
        found = _contents(self.fp) if header.startswith(BOXED) else {b"jxlc": header}
        self._size = _upright_size(found[b"jxlc"])
        self._mode = "RGB"
        self._is_decoded = False
        if exif := found.get(b"Exif"):  # It should begin with the distance to the TIFF header.
            skipped = 0 if exif[:2] in (b"II", b"MM") else 4 + int.from_bytes(exif[:4])
            self.info["exif"] = exif[skipped:]
        self.info["xmp"] = found.get(b"xml ", b"")

    def load(self) -> Any:
        from imagecodecs import jpegxl_decode

        if not self._is_decoded and self.fp:
            self.fp.seek(0)
            values = jpegxl_decode(self.fp.read(), index=0, numthreads=1)
            if values.dtype != "uint8":
                white = 65535 if values.dtype == "uint16" else 1
                values = (values.astype("float32") * (255 / white)).clip(0, 255).astype("uint8")
            picture = Image.fromarray(values[..., :4] if values.ndim == 3 else values)
            self.im = picture.im
            self._mode = picture.mode
            self._size = picture.size
            self._is_decoded = True
        return Image.Image.load(self)


def register() -> None:
    Image.register_open(FORMAT, JpegXlFile, lambda start: start.startswith((BARE, BOXED)))
