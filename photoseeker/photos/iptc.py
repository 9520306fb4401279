"""IPTC fields, which older programs write in place of XMP."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from PIL import IptcImagePlugin

from photoseeker.photos.dates.stamps import Stamp, parse_stamp
from photoseeker.text import as_text

NAMES = {5: "title", 25: "keywords", 55: "date", 60: "time", 90: "city", 92: "spot"}
NAMES |= {95: "region", 100: "country_code", 101: "country", 105: "headline", 120: "caption"}
APPLICATION_RECORD = 2


@dataclass(frozen=True)
class Iptc:
    fields: dict[str, list[str]] = field(default_factory=dict)

    def texts(self, name: str) -> list[str]:
        return self.fields.get(name, [])

    def text(self, name: str) -> str:
        return next(iter(self.texts(name)), "").strip()

    def stamp(self) -> Stamp | None:
        day = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1:\2:\3", self.text("date"))
        clock = re.sub(r"^(\d\d)(\d\d)(\d\d)", r"\1:\2:\3", self.text("time"))
        # Programs fill in midnight where nobody gave a time.
        return parse_stamp(day if clock.startswith("00:00:00") else f"{day} {clock}")


def read_iptc(image: Any) -> Iptc:
    with suppress(Exception):  # Bad metadata never discards a picture.
        found = IptcImagePlugin.getiptcinfo(image) or {}
        listed = {key: own if isinstance(own, list) else [own] for key, own in found.items()}
        return Iptc(
            {
                NAMES[number]: [as_text(part) for part in parts if part]
                for (record, number), parts in listed.items()
                if record == APPLICATION_RECORD and number in NAMES
            }
        )
    return Iptc()
