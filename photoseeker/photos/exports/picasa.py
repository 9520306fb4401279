"""Picasa: `.picasa.ini` has a section for each photo of its folder that was worked on."""

import configparser
import re
from collections.abc import Mapping

from photoseeker.photos.coordinates import degrees, valid_point
from photoseeker.photos.facts import Visibility
from photoseeker.photos.sidecars import Record, file_key, filled

LIST_NAMES = (".picasa.ini", "picasa.ini")


def _record(entry: Mapping[str, str], ini: configparser.ConfigParser) -> Record:
    """Albums and people are given by ids, whose names are in other sections."""
    albums = (f".album:{key}" for key in entry.get("albums", "").split(","))
    faces = (face.rpartition(",")[2] for face in entry.get("faces", "").split(";"))
    lat, _, lon = entry.get("geotag", "").partition(",")
    turned = re.fullmatch(r"rotate\(([0-3])\)", entry.get("rotate", ""))
    return Record(
        point=valid_point(degrees(lat), degrees(lon)),
        captions=(entry.get("caption", ""),),
        keywords=filled(entry.get("keywords", "").split(",")),
        people=filled(ini.get("Contacts2", key, fallback="").partition(";")[0] for key in faces),
        albums=filled(ini.get(album, "name", fallback="") for album in albums),
        is_favourite=entry.get("star") == "yes",
        visibility=Visibility.HIDDEN if entry.get("hidden") == "yes" else Visibility.SHOWN,
        turns=int(turned[1]) if turned else 0,
    )


def parse_picasa(text: str) -> Mapping[str, Record]:
    """By file name. Raises ValueError."""
    ini = configparser.ConfigParser(
        strict=False, interpolation=None, delimiters="=", allow_no_value=True
    )
    try:
        ini.read_string("\n".join(map(str.strip, text.splitlines())))
    except configparser.Error as error:
        raise ValueError(error.message.splitlines()[0]) from None
    entries = {name: {k: v for k, v in ini[name].items() if v} for name in ini.sections()}
    return {file_key(name): _record(entry, ini) for name, entry in entries.items()}
