"""Snapchat: memories named by their day and an id, and `memories_history.json`."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from pydantic import Field

from photoseeker.photos.coordinates import degrees, valid_point
from photoseeker.photos.date_parsing import as_utc, parse_stamp
from photoseeker.photos.formats import is_video
from photoseeker.photos.sidecars import ExportedJson, Record, json_value

LIST_NAME = "memories_history.json"
FOLDERS = ("memories", "json")
ARCHIVE_FOLDER = re.compile(r"mydata~\d+")
DAY_LETTERS = len("2018-08-11")
ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
# A caption or a sticker on a see-through layer, and a chat video's thumbnail.
NO_PHOTO = re.compile(rf".*{ID.pattern}-overlay\.\w+|\d{{4}}-\d\d-\d\d_(?:overlay|thumbnail)~.*")


class Memory(ExportedJson):
    date: str = Field("", alias="Date")
    kind: str = Field("", alias="Media Type")
    location: str = Field("", alias="Location")
    link: str = Field("", alias="Download Link")

    @property
    def record(self) -> Record:
        lat, _, lon = self.location.rpartition(":")[2].partition(",")
        point = valid_point(degrees(lat), degrees(lon))
        # With no position there is no zone, and the day in the name says as much.
        return Record(taken=as_utc(parse_stamp(self.date)) if point else None, point=point)


class _History(ExportedJson):
    memories: tuple[Memory, ...] = Field((), alias="Saved Media")


def parse_snapchat(text: str) -> Mapping[str, list[Memory]]:
    """By day. Raises ValueError."""
    days = defaultdict(list)
    for memory in _History.of(json_value(text)).memories:
        days[memory.date[:DAY_LETTERS]].append(memory)
    return days


def record_of(name: str, that_day: Sequence[Memory]) -> Record:
    """The entry with the file's id, or else that day's only one of its kind."""
    if not (found := ID.search(name)):
        return Record()
    own = [memory for memory in that_day if found[0] in memory.link.lower()]
    own = own or [m for m in that_day if (m.kind.lower() == "video") == is_video(name)]
    return own[0].record if len(own) == 1 else Record()
