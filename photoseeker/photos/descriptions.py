"""What people wrote about a photo, gathered from wherever their programs put it."""

import re
from collections.abc import Iterable
from contextlib import suppress

from photoseeker.photos.exports.gathering import Sidecars
from photoseeker.photos.header import Header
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


def clean(text: str) -> str:
    """JSON can spell half a surrogate pair, which SQLite refuses."""
    return well_formed(text).replace("\0", " ").strip()


def distinct(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(clean, texts))))


class Descriptions:
    def __init__(self, header: Header, sidecars: Sidecars) -> None:
        self._exif, self._iptc, self._record = header.exif, header.iptc, sidecars.record
        self._packets = sidecars.xmp, header.xmp
        self.faces = sidecars.xmp.faces or header.xmp.faces

    def _xmp(self, *names: str) -> list[str]:
        return [text for packet in self._packets for name in names for text in packet.texts(name)]

    def caption(self) -> str:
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
        return distinct(
            [
                *self._xmp("dc:subject"),
                *self._iptc.texts("keywords"),
                *self._exif.text("XPKeywords").split(";"),
                *self._record.keywords,
                *self.people(),
                *(word for branch in branches for word in branch),
            ]
        )

    def typed_place(self) -> tuple[str, ...]:
        written = ([*self._xmp(*xmp), *map(self._iptc.text, iptc)] for xmp, iptc in PLACE)
        parts = tuple(next(iter(distinct(texts)), "") for texts in written)
        return parts if any(parts) else ()

    def rating(self) -> int:
        for value in (*self._xmp("xmp:Rating"), self._exif.tags.get("Rating")):
            with suppress(ValueError, OverflowError):
                return max(-1, min(5, round(float(str(value)))))
        return 0
