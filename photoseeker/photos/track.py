"""A GPX track: where someone was at each moment."""

import math
from bisect import bisect_left
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path

from photoseeker.errors import PhotoSeekerError
from photoseeker.photos.best_date import zone_at
from photoseeker.photos.coordinates import Point, km_between, valid_point
from photoseeker.text import as_text

# Nothing is made up across a longer pause, unless the track goes on where it stopped.
LONGEST_GAP, LONGEST_REST, SAME_SPOT_KM = timedelta(minutes=20), timedelta(hours=12), 0.3
NEAR_A_POINT = timedelta(minutes=5)


@dataclass(frozen=True)
class Track:
    times: list[datetime]
    points: list[Point]

    @property
    def when(self) -> str:
        zone = zone_at(self.points[0]) or UTC
        first, last = (f"{self.times[n].astimezone(zone):%Y-%m-%d %H:%M}" for n in (0, -1))
        return f"from {first} to {last}"

    def at(self, wall_clock: datetime, offset_minutes: float) -> Point | None:
        """A clock whose offset is NaN is taken to have the track's local time."""
        if math.isnan(offset_minutes):
            near = min(bisect_left(self.times, wall_clock.replace(tzinfo=UTC)), len(self.times) - 1)
            moment = wall_clock.replace(tzinfo=zone_at(self.points[near]) or UTC)
        else:
            moment = wall_clock.replace(tzinfo=timezone(timedelta(minutes=offset_minutes)))
        after = bisect_left(self.times, moment)
        if 0 < after < len(self.times):
            (start, end), (a, b) = (
                self.times[after - 1 : after + 1],
                self.points[after - 1 : after + 1],
            )
            longest = LONGEST_REST if km_between(a, b) <= SAME_SPOT_KM else LONGEST_GAP
            if end - start <= longest and abs(a[1] - b[1]) < 180:
                share = (moment - start) / (end - start)
                return a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])
        ends = range(max(0, after - 1), min(after + 1, len(self.times)))
        nearest = min(ends, key=lambda n: abs(self.times[n] - moment))
        return self.points[nearest] if abs(self.times[nearest] - moment) <= NEAR_A_POINT else None


def read_track(path: Path) -> Track:
    import gpxpy

    try:
        gpx = gpxpy.parse(as_text(path.read_bytes()).lstrip())
    except (gpxpy.gpx.GPXException, ValueError) as error:
        raise PhotoSeekerError(f"{path.name} is no GPX track ({error}).") from None
    timed = sorted(
        (point.time.replace(tzinfo=point.time.tzinfo or UTC), place)
        for point in gpx.walk(only_points=True)
        if point.time and (place := valid_point(point.latitude, point.longitude))
    )
    if not timed:
        raise PhotoSeekerError(f"{path.name} has no points with a time; it may be a planned route.")
    return Track([time for time, _ in timed], [place for _, place in timed])
