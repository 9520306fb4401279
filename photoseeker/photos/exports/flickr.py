"""Flickr: a `photo_ID.json` for each photo, in another archive than the photos."""

import html
import re

from photoseeker.photos.coordinates import Point, degrees, valid_point
from photoseeker.photos.dates.stamps import as_utc, parse_stamp
from photoseeker.photos.exports.exported import Record, dated, json_object, part, text_of, texts_in

RECORD_NAME = re.compile(r"photo_(\d{5,})\.json")
# "title_ID_o.jpg", "ID_secret_o.jpg", and "title_ID.mov" for a video.
FILE_NAME = re.compile(r"(?:.*_)?\d{5,}(?:_[0-9a-f]{10})?_o\.\w+|.*_\d{9,}\.(?:mov|mp4|avi)")
MILLIONTHS, SURELY_AN_ID = 1e6, 9


def ids_in(name: str) -> list[str]:
    """A title may hold a long number too, so the last comes first."""
    numbers = re.findall(r"(?<![^_])\d{5,}(?=[_.])", name)[::-1]
    return [own for own in numbers if len(own) >= SURELY_AN_ID or FILE_NAME.fullmatch(name)]


def _point(spot: dict[str, object]) -> Point | None:
    written = [spot.get(name) for name in ("latitude", "longitude")]
    lat, lon = map(degrees, written)
    if lat is None or lon is None:
        return None
    is_scaled = max(abs(lat), abs(lon)) > 180 and not any("." in str(own) for own in written)
    return valid_point(lat / MILLIONTHS, lon / MILLIONTHS) if is_scaled else valid_point(lat, lon)


def parse_flickr(text: str) -> Record:
    record = json_object(text)
    description = html.unescape(re.sub(r"</?[a-zA-Z][^<>]*>", " ", text_of(record, "description")))
    return dated(taken := text_of(record, "date_taken"), parse_stamp(taken)) | Record(
        uploaded=as_utc(parse_stamp(text_of(record, "date_imported"))),
        point=_point(part(record, "geo")),
        captions=(text_of(record, "name"), " ".join(description.split())),
        keywords=texts_in(record.get("tags"), "tag"),
        people=texts_in(record.get("people"), "username"),
        albums=texts_in(record.get("albums"), "title"),
    )
