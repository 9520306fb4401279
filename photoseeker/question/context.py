"""What a planner is given beside the question."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date

from photoseeker.library.user.records import Profile
from photoseeker.question.meaning import Named


@dataclass(frozen=True)
class Knowledge:
    """What the planner may know about the library."""

    today: date
    years: range = range(2000, 2001)
    # None: no such place. False: a place, but no photo was taken there.
    has_photos_in: Callable[[str], bool | None] = lambda name: None
    # The place that a misspelt name stands for, or "".
    place_like: Callable[[str], str] = field(default=lambda name: "", kw_only=True)
    lies_in: Callable[[str, str], bool] = field(default=lambda inner, outer: True, kw_only=True)
    has_file: Callable[[str], bool] = field(default=lambda name: False, kw_only=True)
    is_tag: Callable[[str], bool] = field(default=lambda text: False, kw_only=True)
    is_whole_tag: Callable[[str], bool] = field(default=lambda text: False, kw_only=True)
    # The names of the places that the user drew.
    areas: tuple[str, ...] = field(default=(), kw_only=True)
    has_videos: bool = field(default=False, kw_only=True)
    is_label: Callable[[str], bool] = lambda text: False
    cameras: tuple[str, ...] = ()
    # By lower-case name: the set of each album and named event, and each named thing.
    albums: Mapping[str, str] = field(default_factory=dict, kw_only=True)
    things: Mapping[str, Named] = field(default_factory=dict)
    # By lower-case name, and under "me". None where faces have not been looked for.
    people: Mapping[str, Profile] | None = None
    has_read_text: bool = False
    may_use_web: bool = False
    may_geocode: bool = False
