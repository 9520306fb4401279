"""One file's facts and what people wrote about it, each from its most trusted source."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from photoseeker.photos import own_xmp
from photoseeker.photos.best_date import best_stamp, is_scan, wall_clock
from photoseeker.photos.exif import Exif
from photoseeker.photos.exports.takeout import place_in_archive
from photoseeker.photos.facts import Facts, Visibility
from photoseeker.photos.formats import LeftOut, UnreadablePhoto, is_video
from photoseeker.photos.header import Header, picture_header
from photoseeker.photos.identity import photo_id
from photoseeker.photos.sidecar_reader import Sidecars
from photoseeker.photos.sidecars import Surroundings
from photoseeker.text import well_formed

CAMERA_FILLER = re.compile(r"digital camera|^sony dsc$|^default$|^dcim\b|^camera$", re.IGNORECASE)
CAPTIONS = ("dc:title", "photoshop:Headline", "dc:description")
# Each with what parts a parent from its child.
TREES = {
    "lr:hierarchicalSubject": "|",
    "mediapro:CatalogSets": "|",
    "digiKam:TagsList": "/",
    "MicrosoftPhoto:LastKeywordXMP": "/",
}
PEOPLE = (
    "Iptc4xmpExt:PersonInImage",
    "Iptc4xmpExt:PersonName",
    "MPReg:PersonDisplayName",
    "mediapro:People",
)
# From the spot up to the country, in XMP and in IPTC.
PLACE = (
    (("Iptc4xmpCore:Location", "Iptc4xmpExt:Sublocation"), ("spot",)),
    (("photoshop:City", "Iptc4xmpExt:City"), ("city",)),
    (("photoshop:State", "Iptc4xmpExt:ProvinceState"), ("region",)),
    (
        (
            "photoshop:Country",
            "Iptc4xmpExt:CountryName",
            "Iptc4xmpCore:CountryCode",
            "Iptc4xmpExt:CountryCode",
        ),
        ("country", "country_code"),
    ),
)
SCREENSHOT_NAME = re.compile(
    r"screen[ _-]?(shot|cap)|bildschirmfoto|capture d.[ée]\W?cran|captura de (pantalla|tela)"
    r"|schermata|schermafbeelding|снимок экрана|スクリーンショット|截屏|截图|截圖|스크린샷",
    re.IGNORECASE,
)
# Other programs write a favourite as this many stars or more.
FAVOURITE_STARS = 4
# A Live Photo moves for three seconds, and a little longer if another was taken meanwhile.
LONGEST_MOTION = 5.0
ZONE_STEP = timedelta(minutes=15)
# What is added to the name of a Live Photo's video, or of a motion photo's picture.
LIVE_ENDING = re.compile(r"_hevc$|\.mp$|(?<=-[0-9a-f]{12})_3$", re.IGNORECASE)
PHONE_NAME = re.compile(r"(?i)(mv)?img_e?\d|pxl_\d")
ALONE = Surroundings()


def clean(text: str) -> str:
    """JSON can spell half a surrogate pair, which SQLite refuses."""
    return well_formed(text).replace("\0", " ").strip()


def distinct(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(clean, texts))))


class Descriptions:
    def __init__(self, header: Header, sidecars: Sidecars) -> None:
        self._exif = header.exif
        self._iptc = header.iptc
        self._record = sidecars.record
        self._packets = sidecars.xmp, header.xmp
        self._sidecar = sidecars.xmp
        self.faces = sidecars.xmp.faces or header.xmp.faces

    def _xmp(self, *names: str) -> list[str]:
        return [text for packet in self._packets for name in names for text in packet.texts(name)]

    def caption(self) -> str:
        if own_xmp.writer_of(self._sidecar):  # It has them all, or what the user put instead.
            return clean(self._sidecar.text("dc:description"))
        texts = [
            *(packet.text(name) for packet in self._packets for name in CAPTIONS),
            *map(self._iptc.text, ("title", "headline", "caption")),
            *map(self._exif.text, ("ImageDescription", "XPTitle", "XPSubject", "XPComment")),
            *self._record.captions,
        ]
        return ". ".join(distinct(text for text in texts if not CAMERA_FILLER.search(text)))

    def people(self) -> tuple[str, ...]:
        names = [*self._record.people, *(name for name, _, _ in self.faces), *self._xmp(*PEOPLE)]
        return distinct(" ".join(name.split()) for name in names)

    def keywords(self) -> tuple[str, ...]:
        branches = (path.split(joint) for name, joint in TREES.items() for path in self._xmp(name))
        written = [
            *self._xmp("dc:subject"),
            *self._iptc.texts("keywords"),
            *self._exif.text("XPKeywords").split(";"),
            *self._record.keywords,
            *self.people(),
            *(word for branch in branches for word in branch),
        ]
        removed = set(map(str.casefold, self._sidecar.texts("photoseeker:RemovedTags")))
        return tuple(word for word in distinct(written) if word.casefold() not in removed)

    def typed_place(self) -> tuple[str, ...]:
        written = ([*self._xmp(*xmp), *map(self._iptc.text, iptc)] for xmp, iptc in PLACE)
        parts = tuple(next(iter(distinct(texts)), "") for texts in written)
        return parts if any(parts) else ()

    def rating(self) -> int:
        for value in (*self._xmp("xmp:Rating"), self._exif.tags.get("Rating")):
            with suppress(ValueError, OverflowError):
                return max(-1, min(5, round(float(str(value)))))
        return 0


def _header(path: Path) -> Header:
    if not is_video(path):
        return picture_header(path)
    from photoseeker.photos.video_header import video_header

    return video_header(path)


def _is_motion_of(still: Path, path: Path, video: Header, has_record: bool = False) -> bool:
    """A shared name alone is no evidence: counters come round again, and people number files."""
    if not 0 < (video.duration or 0) <= LONGEST_MOTION:
        return False
    try:
        taken = picture_header(still).exif.stamp("DateTimeOriginal")
    except UnreadablePhoto:
        return False
    if taken and (filmed := video.filmed or video.created):
        if (gap := abs(taken.time - filmed.time)) > timedelta(days=1):
            return False
        # The video's time may be in UTC.
        if min(gap % ZONE_STEP, -gap % ZONE_STEP) <= timedelta(seconds=2 * LONGEST_MOTION):
            return True
    return bool(
        video.is_live_photo
        or any(map(LIVE_ENDING.search, (still.stem, path.stem)))
        or (taken and PHONE_NAME.match(still.stem))
        # Takeout has a record for every video that is one.
        or (not has_record and place_in_archive(path.parent.parts) is not None)
    )


def is_motion_of(still: Path, video: Path) -> bool:
    """Raises UnreadablePhoto."""
    return _is_motion_of(still, video, _header(video))


def _camera(exif: Exif) -> str:
    make, model = exif.text("Make").partition(" ")[0], exif.text("Model")
    return model if model.lower().startswith(make.lower()) else f"{make} {model}".strip()


def _upright(x: float, y: float, exif: Exif) -> tuple[float, float]:
    turns = {2: (1 - x, y), 3: (1 - x, 1 - y), 4: (x, 1 - y), 5: (y, x)}
    turns |= {6: (1 - y, x), 7: (1 - y, 1 - x), 8: (y, 1 - x)}
    orientation = exif.tags.get("Orientation")
    return turns.get(orientation, (x, y)) if isinstance(orientation, int) else (x, y)


def _turns(header: Header, sidecars: Sidecars) -> int:
    """A service's own turn may be the one that the file's tag asks for."""
    if own_xmp.writer_of(sidecars.xmp):
        return own_xmp.turns_of(sidecars.xmp)
    is_turned = header.exif.tags.get("Orientation", 1) not in (0, 1) or header.duration is not None
    return 0 if is_turned else sidecars.record.turns


def read_facts(path: Path, around: Surroundings = ALONE) -> Facts:
    """Raises UnreadablePhoto. A bad sidecar is left out, and named in `warning`."""
    sidecars = Sidecars(path, around)
    if sidecars.record.is_left_out:
        raise LeftOut("it was deleted before it was exported, or is no photo")
    header = _header(path)
    if around.still and _is_motion_of(Path(around.still), path, header, bool(around.takeout)):
        raise LeftOut("it is the motion of a photo")
    exif, xmp, record = header.exif, header.xmp, sidecars.record
    point = sidecars.xmp.point() or (record.point if record.overrules else None)
    is_own = bool(own_xmp.writer_of(sidecars.xmp))
    if not is_own:  # Ours has the position too, unless the user gave a wider place instead.
        point = point or header.point or exif.point() or xmp.point() or record.point
    source, stamp = best_stamp(path, header, sidecars, around.folders)
    taken, offset, hour_is_known = wall_clock(stamp, point)
    labels = f"{path.name} {exif.text('UserComment')} {xmp.text('exif:UserComment')}"
    cut_short = [f"{path.name} is cut short, so its end is missing"] if header.is_cut_short else []
    camera, written = _camera(exif), Descriptions(header, sidecars)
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
        camera=clean(camera),
        caption=written.caption(),
        keywords=written.keywords(),
        rating=written.rating(),
        is_screenshot=bool(
            SCREENSHOT_NAME.search(labels)
            or (not camera and SCREENSHOT_NAME.search(path.parent.name))
        ),
        warning=clean("; ".join([*sidecars.warnings, *cut_short])),
        named_faces=tuple((clean(name), *_upright(x, y, exif)) for name, x, y in written.faces),
        precision=stamp.precision,
        duration=header.duration,
        people=written.people(),
        # Takeout describes its Locked Folder as an album.
        albums=() if record.visibility is Visibility.HIDDEN else distinct(record.albums),
        typed_place=written.typed_place(),
        is_favourite=record.is_favourite or (not is_own and written.rating() >= FAVOURITE_STARS),
        visibility=record.visibility,
        is_front_camera="front" in exif.text("LensModel").lower(),
        is_scan=is_scan(header),
        holds_motion="1" in (xmp.text("GCamera:MotionPhoto"), xmp.text("GCamera:MicroVideo")),
        original_name=clean(record.original_name),
        turns=_turns(header, sidecars),
    )
