"""The XMP sidecars that PhotoSeeker writes. What XMP has no field for is in a namespace of ours."""

import re
from dataclasses import dataclass, replace

from lxml import etree

from photoseeker.photos.coordinates import Point
from photoseeker.photos.facts import Visibility
from photoseeker.photos.identity import digest
from photoseeker.photos.sidecars import Record
from photoseeker.photos.xmp import BLANK, PREFIXES, RDF, Xmp, time_and_place_fields

SPACES = {prefix: space for space, prefix in PREFIXES.items()}
USED = "photoseeker", "dc", "xmp", "exif", "tiff", "photoshop", "Iptc4xmpCore", "Iptc4xmpExt"
PLACE = "Iptc4xmpCore:Location", "photoshop:City", "photoshop:State", "photoshop:Country"
UNSEALED = "(unsealed)"  # It stands for the digest, while that is worked out.
LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
NOT_XML = re.compile("[^\t\n\r -\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


@dataclass(frozen=True)
class Known:
    """What a library knows of a photo. `taken` is as ISO 8601 has it, and `turns` are clockwise."""

    taken: str = ""
    point: Point | None = None
    typed_place: tuple[str, ...] = ()
    caption: str = ""
    tags: tuple[str, ...] = ()
    removed_tags: tuple[str, ...] = ()
    people: tuple[str, ...] = ()
    albums: tuple[str, ...] = ()
    stars: int = 0
    is_favourite: bool = False
    is_hidden: bool = False
    turns: int = 0


def _qualified(name: str) -> str:
    prefix, _, local = name.partition(":")
    return f"{{{SPACES[prefix]}}}{local}"


def packet(known: Known, library: str, orientation: int = 0) -> bytes:
    """`library` is the id of the one that writes it. `orientation` is EXIF's, with the turns."""
    texts = {
        "photoseeker:Library": library,
        "photoseeker:Seal": UNSEALED,
        "photoseeker:Favourite": str(known.is_favourite),
        "photoseeker:Hidden": str(known.is_hidden),
        "photoseeker:Turns": str(known.turns),
        "xmp:Rating": str(known.stars),
        "tiff:Orientation": str(orientation or ""),
    } | dict(zip(PLACE, known.typed_place, strict=False))
    lists = {
        "dc:description": ("Alt", [known.caption] if known.caption else []),
        "dc:subject": ("Bag", known.tags),
        "Iptc4xmpExt:PersonInImage": ("Bag", known.people),
        "photoseeker:RemovedTags": ("Bag", known.removed_tags),
        "photoseeker:Albums": ("Bag", known.albums),
    }
    top = etree.fromstring(BLANK)
    spaces = {prefix: SPACES[prefix] for prefix in USED}
    about = etree.SubElement(top[0], f"{{{RDF}}}Description", {f"{{{RDF}}}about": ""}, spaces)
    fields = {_qualified(name): text for name, text in texts.items()}
    for name, text in (fields | time_and_place_fields(known.taken, known.point)).items():
        if text:
            etree.SubElement(about, name).text = NOT_XML.sub(" ", text)
    for name, (kind, items) in lists.items():
        if items:
            holder = etree.SubElement(etree.SubElement(about, _qualified(name)), f"{{{RDF}}}{kind}")
            for item in items:
                marks = {LANGUAGE: "x-default"} if kind == "Alt" else {}
                etree.SubElement(holder, f"{{{RDF}}}li", marks).text = NOT_XML.sub(" ", item)
    text = etree.tostring(top, encoding="unicode", pretty_print=True)
    return str(text).replace(UNSEALED, digest(text), 1).encode()


def is_as_written(text: str, xmp: Xmp) -> bool:
    """Whether it is ours, and no other program has added to it since."""
    seal = xmp.text("photoseeker:Seal")
    return bool(seal) and digest(text.replace(seal, UNSEALED, 1)) == seal


def writer_of(xmp: Xmp) -> str:
    """The id of the library that wrote it, or nothing for another program's."""
    return xmp.text("photoseeker:Library")


def turns_of(xmp: Xmp) -> int:
    return int(turns) if (turns := xmp.text("photoseeker:Turns")) in ("1", "2", "3") else 0


def applied_to(record: Record, xmp: Xmp) -> Record:
    """Ours has what an export said, under the user's later word. It never unhides a photo."""
    if not writer_of(xmp):
        return record
    is_hidden = xmp.text("photoseeker:Hidden") == "True"
    return replace(
        record,
        albums=tuple(xmp.texts("photoseeker:Albums")),
        is_favourite=xmp.text("photoseeker:Favourite") == "True",
        visibility=Visibility.HIDDEN if is_hidden else record.visibility or Visibility.SHOWN,
    )
