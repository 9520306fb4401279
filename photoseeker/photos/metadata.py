"""One file's facts: each from the most trusted source that has it."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from pathlib import Path
from typing import Any, TypeVar
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from PIL import Image, IptcImagePlugin

from photoseeker.photos import exif as exif_reader
from photoseeker.photos import pixels
from photoseeker.photos.coordinates import Point
from photoseeker.photos.exif import Exif
from photoseeker.photos.facts import Facts, TimeSource
from photoseeker.photos.formats import UnreadablePhoto
from photoseeker.photos.identity import photo_id
from photoseeker.photos.sidecars import Takeout, decode_text, parse_takeout, read_sidecar
from photoseeker.photos.stamps import Stamp, parse_stamp, stamp_from_name
from photoseeker.photos.xmp import Xmp, parse_xmp

Parsed = TypeVar("Parsed")
IPTC_KEYWORDS, IPTC_CAPTION = (2, 25), (2, 120)
SCREENSHOT_NAME = re.compile(
    r"screen[ _-]?(shot|cap)|bildschirmfoto|capture d.[ée]\W?cran|captura de (pantalla|tela)"
    r"|schermata|schermafbeelding|снимок экрана|スクリーンショット|截屏|截图|截圖|스크린샷",
    re.IGNORECASE,
)
CAMERA_FILLER = re.compile(r"digital camera|^sony dsc$|^default$|^dcim\b|^camera$", re.IGNORECASE)


@dataclass(frozen=True)
class _Header:
    size: tuple[int, int]
    exif: Exif
    xmp: Xmp = field(default_factory=Xmp)
    iptc: dict[tuple[int, int], list[str]] = field(default_factory=dict)


def _embedded_xmp(image: Image.Image) -> Xmp:
    packet = image.info.get("xmp") or image.info.get("XML:com.adobe.xmp") or ""
    with suppress(ValueError, TypeError):
        return parse_xmp(packet if isinstance(packet, str) else decode_text(bytes(packet)))
    return Xmp()


def _iptc(image: Any) -> dict[tuple[int, int], list[str]]:
    with suppress(Exception):  # Bad metadata never discards a picture.
        return {
            key: [decode_text(part) for part in (value if isinstance(value, list) else [value])]
            for key, value in (IptcImagePlugin.getiptcinfo(image) or {}).items()
            if key in (IPTC_KEYWORDS, IPTC_CAPTION)
        }
    return {}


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


def _read_header(path: Path) -> _Header:
    if pixels.is_raw(path) and not pixels.is_misnamed_raw(path):
        size, exif, xmp = pixels.raw_size(path), exif_reader.from_file(path), Xmp()
        with suppress(UnreadablePhoto), pixels.opened(path) as image:
            xmp = _embedded_xmp(image)
            exif = Exif(exif.tags | exif_reader.from_image(image).tags)
        return _Header(size, exif, xmp)
    with pixels.opened(path) as image:
        if image.format == "PNG" and _has_late_png_metadata(path):
            image.load()
        exif = exif_reader.from_image(image)
        if image.info.get("exif") and "DateTimeOriginal" not in exif.tags:
            exif = Exif(exif_reader.from_file(path).tags | exif.tags)
        return _Header(pixels.upright_size(image), exif, _embedded_xmp(image), _iptc(image))


def _stamps(
    path: Path, header: _Header, sidecar: Xmp, takeout: Takeout
) -> Iterator[tuple[TimeSource, Stamp | None]]:
    exif, xmp = header.exif, header.xmp
    yield TimeSource.SIDECAR, sidecar.taken()
    yield TimeSource.EXIF, exif.stamp("DateTimeOriginal", "OffsetTimeOriginal")
    yield TimeSource.XMP, xmp.taken()
    yield TimeSource.DIGITIZED, exif.stamp("DateTimeDigitized", "OffsetTimeDigitized")
    yield TimeSource.DIGITIZED, parse_stamp(xmp.text("xmp:CreateDate"))
    yield TimeSource.TAKEOUT, takeout.taken
    yield TimeSource.NAME, stamp_from_name(path.name)
    yield TimeSource.GPS_CLOCK, exif.gps_clock() or xmp.gps_clock() or sidecar.gps_clock()
    yield TimeSource.MODIFIED, exif.stamp("DateTime")
    with suppress(OSError, OverflowError, ValueError):
        yield TimeSource.FILE, Stamp(datetime.fromtimestamp(int(path.stat().st_mtime)))
    yield TimeSource.FILE, Stamp(datetime(1970, 1, 1))


def _zone(point: Point | None) -> tzinfo | None:
    if point is None:
        return None
    import tzfpy

    with suppress(ZoneInfoNotFoundError, ValueError):
        return ZoneInfo(tzfpy.get_tz(point[1], point[0]))
    return None


def wall_clock(stamp: Stamp, point: Point | None) -> tuple[datetime, int | None, bool]:
    """Local time, its offset in minutes, and whether the hour can be trusted."""
    if stamp.offset_minutes is not None:
        zone: tzinfo | None = timezone(timedelta(minutes=stamp.offset_minutes))
    else:
        zone = _zone(point)
    if zone is None:
        return stamp.time, None, not (stamp.day_only or stamp.is_utc)
    local = stamp.time.replace(tzinfo=UTC if stamp.is_utc else zone).astimezone(zone)
    offset = int((local.utcoffset() or timedelta()).total_seconds() // 60)
    return local.replace(tzinfo=None), offset, not stamp.day_only


def _rating(*written: object) -> int:
    for value in written:
        with suppress(ValueError, OverflowError):
            return max(-1, min(5, round(float(str(value)))))
    return 0


def _camera(exif: Exif) -> str:
    make, model = exif.text("Make").partition(" ")[0], exif.text("Model")
    return model if model.lower().startswith(make.lower()) else f"{make} {model}".strip()


def _upright(x: float, y: float, exif: Exif) -> tuple[float, float]:
    turns = {2: (1 - x, y), 3: (1 - x, 1 - y), 4: (x, 1 - y), 5: (y, x)}
    turns |= {6: (1 - y, x), 7: (1 - y, 1 - x), 8: (y, 1 - x)}
    orientation = exif.tags.get("Orientation")
    return turns.get(orientation, (x, y)) if isinstance(orientation, int) else (x, y)


def _clean(text: str) -> str:
    """JSON can spell half a surrogate pair, which SQLite refuses."""
    return text.encode(errors="replace").decode().replace("\0", " ").strip()


def read_facts(path: Path, xmp_name: str | None = None, takeout_name: str | None = None) -> Facts:
    """Raises UnreadablePhoto. A bad sidecar is left out, and named in `warning`."""
    header = _read_header(path)
    warnings: list[str] = []

    def beside(name: str | None, parse: Callable[[str], Parsed], empty: Parsed) -> Parsed:
        try:
            return parse(read_sidecar(path.with_name(name))) if name else empty
        except (OSError, ValueError) as error:
            warnings.append(f"{name} was not used: {error}")
            return empty

    sidecar = beside(xmp_name, parse_xmp, Xmp())
    takeout = beside(takeout_name, parse_takeout, Takeout())
    exif, xmp = header.exif, header.xmp
    point = sidecar.point() or exif.point() or xmp.point() or takeout.point
    source, stamp = next(
        (s, stamp) for s, stamp in _stamps(path, header, sidecar, takeout) if stamp
    )
    taken, offset, hour_is_known = wall_clock(stamp, point)
    captions = [
        *(
            packet.text(name)
            for packet in (sidecar, xmp)
            for name in ("dc:title", "dc:description")
        ),
        *header.iptc.get(IPTC_CAPTION, []),
        *(exif.text(name) for name in ("ImageDescription", "XPTitle", "XPComment")),
        takeout.caption,
    ]
    keywords = [
        *sidecar.texts("dc:subject"),
        *xmp.texts("dc:subject"),
        *header.iptc.get(IPTC_KEYWORDS, []),
        *exif.text("XPKeywords").split(";"),
        *takeout.people,
        *(name for name, _, _ in sidecar.faces or xmp.faces),
    ]
    labels = f"{path.name} {exif.text('UserComment')} {xmp.text('exif:UserComment')}"
    camera = _camera(exif)
    return Facts(
        photo_id=photo_id(path),
        width=header.size[0],
        height=header.size[1],
        taken=taken,
        time_source=source,
        hour_is_known=hour_is_known,
        offset_minutes=offset,
        lat=point[0] if point else None,
        lon=point[1] if point else None,
        camera=_clean(camera),
        caption=". ".join(
            dict.fromkeys(
                _clean(text) for text in captions if text and not CAMERA_FILLER.search(text)
            )
        ),
        keywords=tuple(dict.fromkeys(filter(None, map(_clean, keywords)))),
        rating=_rating(
            sidecar.text("xmp:Rating"),
            xmp.text("xmp:Rating"),
            exif.tags.get("Rating"),
            5 if takeout.favourite else 0,
        ),
        is_screenshot=bool(
            SCREENSHOT_NAME.search(labels)
            or (not camera and SCREENSHOT_NAME.search(path.parent.name))
        ),
        warning=_clean("; ".join(warnings)),
        named_faces=tuple(
            (_clean(name), *_upright(x, y, exif)) for name, x, y in sidecar.faces or xmp.faces
        ),
    )
