"""XMP packets, embedded or in a sidecar: reading one, and adding a time and a place to one."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from defusedxml import ElementTree
from lxml import etree

from photoseeker.photos.coordinates import Point, degrees, valid_point
from photoseeker.photos.date_parsing import Stamp, as_utc, parse_stamp

PREFIXES = {
    "http://ns.adobe.com/exif/1.0/": "exif",
    "http://ns.adobe.com/photoshop/1.0/": "photoshop",
    "http://ns.adobe.com/xap/1.0/": "xmp",
    "http://purl.org/dc/elements/1.1/": "dc",
    "http://ns.adobe.com/lightroom/1.0/": "lr",
    "http://www.digikam.org/ns/1.0/": "digiKam",
    "http://ns.microsoft.com/photo/1.0/": "MicrosoftPhoto",
    "http://ns.microsoft.com/photo/1.0": "MicrosoftPhoto",
    "http://ns.microsoft.com/photo/1.2/t/Region#": "MPReg",
    "http://ns.iview-multimedia.com/mediapro/1.0/": "mediapro",
    "http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/": "Iptc4xmpCore",
    "http://iptc.org/std/Iptc4xmpExt/2008-02-29/": "Iptc4xmpExt",
    "http://ns.google.com/photos/1.0/camera/": "GCamera",
    "http://ns.adobe.com/tiff/1.0/": "tiff",
    "urn:photoseeker:xmp:1/": "photoseeker",
}
# Real packets stay under 20. Each element's text includes that of all below it.
DEEPEST = 40
PADDING = "\0\ufeff \t\r\n"  # Writers leave room around a packet, to change it in place.
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
BLANK = f'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="{RDF}"/></x:xmpmeta>'
SPACES = {prefix: space for space, prefix in PREFIXES.items() if prefix in ("exif", "photoshop")}
EXIF, PHOTOSHOP = (f"{{{SPACES[prefix]}}}" for prefix in ("exif", "photoshop"))


@dataclass(frozen=True)
class Xmp:
    """`faces` are names, each with its face's centre in the picture as it is stored."""

    fields: dict[str, list[str]] = field(default_factory=dict)
    faces: tuple[tuple[str, float, float], ...] = ()

    def __or__(self, other: "Xmp") -> "Xmp":
        """Each field has this one's values first."""
        names = self.fields | other.fields
        return Xmp({n: self.texts(n) + other.texts(n) for n in names}, self.faces or other.faces)

    def texts(self, name: str) -> list[str]:
        return self.fields.get(name, [])

    def text(self, name: str) -> str:
        return next(iter(self.texts(name)), "")

    def taken(self) -> Stamp | None:
        offset = self.text("exif:OffsetTimeOriginal")
        return parse_stamp(self.text("exif:DateTimeOriginal"), offset) or parse_stamp(
            self.text("photoshop:DateCreated")
        )

    def point(self) -> Point | None:
        lat, lon = (
            degrees(self.text(name), self.text(f"{name}Ref"))
            for name in ("exif:GPSLatitude", "exif:GPSLongitude")
        )
        return valid_point(lat, lon)

    def gps_clock(self) -> Stamp | None:
        stamp = parse_stamp(self.text("exif:GPSTimeStamp") or self.text("exif:GPSDateTime"))
        return as_utc(stamp) if stamp and stamp.has_hour else None


def _short_name(qualified: str) -> str | None:
    namespace, _, name = qualified.removeprefix("{").partition("}")
    return f"{PREFIXES[namespace]}:{name}" if namespace in PREFIXES else None


def _named_faces(root: Any) -> Iterator[tuple[str, float, float]]:
    """Regions as the Metadata Working Group and as Microsoft write them."""
    for item in (element for element in root.iter() if element.tag.endswith("}li")):
        values = {
            name.rpartition("}")[2]: value.strip()
            for part in item.iter()
            for name, value in [(part.tag, part.text or ""), *part.attrib.items()]
        }
        name = values.get("Name") or values.get("PersonDisplayName")
        with suppress(KeyError, ValueError):
            if "Rectangle" in values:
                left, top, width, height = map(float, values["Rectangle"].split(","))
                x, y = left + width / 2, top + height / 2
            else:
                x, y = float(values["x"]), float(values["y"])
            if name and values.get("Type", "Face") == "Face" and 0 <= x <= 1 and 0 <= y <= 1:
                yield name, x, y


def xmp_tree(text: str) -> Any:
    """The root element, or None of a blank packet. Raises ValueError for a malformed one."""
    # Some programs put the declaration inside the packet's wrapper, where XML allows none.
    if not (text := re.sub(r"<\?xml\s[^>]*\?>", "", text, count=1).strip(PADDING)):
        return None
    try:
        root = ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        raise ValueError(f"not well-formed XML ({error})") from None
    level = [root]
    for _ in range(DEEPEST):
        level = [child for element in level for child in element]
    if level:
        raise ValueError("nested too deeply")
    return root


def parse_xmp(text: str) -> Xmp:
    """Raises ValueError."""
    if (root := xmp_tree(text)) is None:
        return Xmp()
    fields: dict[str, list[str]] = defaultdict(list)
    for element in root.iter():
        for attribute, value in element.attrib.items():
            if name := _short_name(attribute):
                fields[name].append(value.strip())
        if name := _short_name(element.tag):
            fields[name] += [part.strip() for part in element.itertext() if part.strip()]
    return Xmp(dict(fields), tuple(_named_faces(root)))


def _angle(degrees: float, sides: str) -> str:
    whole, minutes = divmod(round(abs(degrees) * 60, 6), 60)
    return f"{whole:.0f},{minutes:.6f}{sides[degrees < 0]}"


def time_and_place_fields(taken: str, point: Point | None) -> dict[str, str]:
    """An empty one is only taken out."""
    values: dict[str, str] = {}
    if taken:
        values |= {f"{EXIF}DateTimeOriginal": taken, f"{PHOTOSHOP}DateCreated": taken}
        values[f"{EXIF}OffsetTimeOriginal"] = ""
    if point:
        values |= {f"{EXIF}GPSLatitude": _angle(point[0], "NS"), f"{EXIF}GPSLatitudeRef": ""}
        values |= {f"{EXIF}GPSLongitude": _angle(point[1], "EW"), f"{EXIF}GPSLongitudeRef": ""}
    return values


def with_time_and_place(packet: str, taken: str, point: Point | None) -> bytes:
    """An XMP sidecar that says when and where a photo was taken.

    That packet, which may be blank, with all else in it kept. Raises ValueError.

    `taken` is as ISO 8601 has it.
    """
    # The first parser refuses entities; lxml is the one that keeps the packet's own prefixes.
    packet = BLANK if xmp_tree(packet) is None else packet.strip(PADDING)
    top = etree.fromstring(packet.encode(), etree.XMLParser(encoding="utf-8"))
    if (root := next(top.iter(f"{{{RDF}}}RDF"), None)) is None:
        raise ValueError("not XMP")
    values = time_and_place_fields(taken, point)
    etree.strip_attributes(root, *values)
    etree.strip_elements(root, *values, with_tail=False)
    # All of a packet's descriptions must be about the same thing.
    about = {f"{{{RDF}}}about": next(iter(root.xpath("*/@r:about", namespaces={"r": RDF})), "")}
    given = {name: value for name, value in values.items() if value}
    etree.SubElement(root, f"{{{RDF}}}Description", about | given, SPACES)
    return bytes(etree.tostring(top.getroottree(), encoding="utf-8"))
