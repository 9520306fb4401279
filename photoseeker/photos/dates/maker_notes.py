"""Cameras that keep the time only in their maker note, as trail cameras and early Kodaks do."""

import re
import struct
from contextlib import suppress

from photoseeker.photos.dates.stamps import Stamp, checked_time, parse_stamp

# By the note's first bytes: where the time is, how it is packed, and the order of its parts.
LAYOUTS = {
    b"\x01\xf1": (22, "<6H", "smhMDY"),  # Reconyx HyperFire
    b"RECONYXUF\0": (59, "<5BH", "smhDMY"),
    b"RECONYXH2\0": (62, "<6H", "smhDMY"),
    b"KDK INFO": (24, ">H5B", "YMDhms"),
    b"KDK": (24, "<H5B", "YMDhms"),
}
SPELT_OUT = re.compile(rb"(?:19|20)\d\d[:/-]\d\d[:/-]\d\d \d\d:\d\d:\d\d")


def stamp_from_maker_note(note: object) -> Stamp | None:
    if not isinstance(note, bytes):
        return None
    for start, (offset, packing, order) in LAYOUTS.items():
        if note.startswith(start):
            with suppress(struct.error):
                part = dict(zip(order, struct.unpack_from(packing, note, offset), strict=True))
                time = checked_time([part[own] for own in "YMD"], [part[own] for own in "hms"])
                return Stamp(time) if time else None
    found = SPELT_OUT.search(note)
    return found and parse_stamp(found[0].decode())
