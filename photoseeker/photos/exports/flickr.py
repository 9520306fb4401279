"""Flickr: a `photo_ID.json` for each photo, in another archive than the photos."""

import html
import re

from photoseeker.photos.coordinates import Point, degrees, valid_point
from photoseeker.photos.date_parsing import as_utc, parse_stamp
from photoseeker.photos.sidecars import ExportedJson, Record, Spot, dated, filled, json_value

RECORD_NAME = re.compile(r"photo_(\d{5,})\.json")
# "title_ID_o.jpg", "ID_secret_o.jpg", and "title_ID.mov" for a video.
FILE_NAME = re.compile(r"(?:.*_)?\d{5,}(?:_[0-9a-f]{10})?_o\.\w+|.*_\d{9,}\.(?:mov|mp4|avi)")
MILLIONTHS, SURELY_AN_ID = 1e6, 9


def ids_in(name: str) -> list[str]:
    """A title may hold a long number too, so the last comes first."""
    numbers = re.findall(r"(?<![^_])\d{5,}(?=[_.])", name)[::-1]
    return [
        number for number in numbers if len(number) >= SURELY_AN_ID or FILE_NAME.fullmatch(name)
    ]


class _Entry(ExportedJson):
    """A tag, a person or an album."""

    tag: str = ""
    username: str = ""
    title: str = ""


class _Photo(ExportedJson):
    name: str = ""
    description: str = ""
    date_taken: str = ""
    date_imported: str = ""
    rotation: int = 0
    geo: Spot | list[Spot] = Spot()
    tags: tuple[_Entry, ...] = ()
    people: tuple[_Entry, ...] = ()
    albums: tuple[_Entry, ...] = ()

    @property
    def point(self) -> Point | None:
        spot = next(iter(self.geo), Spot()) if isinstance(self.geo, list) else self.geo
        lat, lon = degrees(spot.latitude), degrees(spot.longitude)
        if lat is None or lon is None:
            return None
        is_scaled = max(abs(lat), abs(lon)) > 180 and "." not in spot.latitude + spot.longitude
        return valid_point(lat / MILLIONTHS, lon / MILLIONTHS) if is_scaled else spot.point


def parse_flickr(text: str) -> Record:
    photo = _Photo.of(json_value(text))
    description = html.unescape(re.sub(r"</?[a-zA-Z][^<>]*>", " ", photo.description))
    taken = photo.date_taken.strip()
    return dated(taken, parse_stamp(taken)) | Record(
        uploaded=as_utc(parse_stamp(photo.date_imported.strip())),
        may_be_upload=taken == photo.date_imported.strip(),
        turns=photo.rotation // 90 % 4,
        point=photo.point,
        captions=(photo.name.strip(), " ".join(description.split())),
        keywords=filled(entry.tag for entry in photo.tags),
        people=filled(entry.username for entry in photo.people),
        albums=filled(entry.title for entry in photo.albums),
    )
