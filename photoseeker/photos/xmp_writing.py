"""An XMP sidecar that says when and where a photo was taken."""

from lxml import etree

from photoseeker.photos.coordinates import Point
from photoseeker.photos.xmp import PADDING, PREFIXES, xmp_tree

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
BLANK = f'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="{RDF}"/></x:xmpmeta>'
SPACES = {prefix: space for space, prefix in PREFIXES.items() if prefix in ("exif", "photoshop")}
EXIF, PHOTOSHOP = (f"{{{SPACES[prefix]}}}" for prefix in ("exif", "photoshop"))


def _angle(degrees: float, sides: str) -> str:
    whole, minutes = divmod(round(abs(degrees) * 60, 6), 60)
    return f"{whole:.0f},{minutes:.6f}{sides[degrees < 0]}"


def _values(taken: str, point: Point | None) -> dict[str, str]:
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
    """That packet, which may be blank, with all else in it kept. Raises ValueError.

    `taken` is as ISO 8601 has it.
    """
    # The first parser refuses entities; lxml is the one that keeps the packet's own prefixes.
    packet = BLANK if xmp_tree(packet) is None else packet.strip(PADDING)
    top = etree.fromstring(packet.encode(), etree.XMLParser(encoding="utf-8"))
    if (root := next(top.iter(f"{{{RDF}}}RDF"), None)) is None:
        raise ValueError("not XMP")
    values = _values(taken, point)
    etree.strip_attributes(root, *values)
    etree.strip_elements(root, *values, with_tail=False)
    # All of a packet's descriptions must be about the same thing.
    about = {f"{{{RDF}}}about": next(iter(root.xpath("*/@r:about", namespaces={"r": RDF})), "")}
    given = {name: value for name, value in values.items() if value}
    etree.SubElement(root, f"{{{RDF}}}Description", about | given, SPACES)
    return bytes(etree.tostring(top.getroottree(), encoding="utf-8"))
