"""Typed conditions on what is known about each photo."""

import calendar
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import Literal

import numpy as np

from photoseeker.errors import Remedy
from photoseeker.events.clock import DAY, HOUR, Mask, Numbers, Rows
from photoseeker.library.catalog import Catalog
from photoseeker.library.likings import likings
from photoseeker.search import when, who
from photoseeker.search.context import Context, Sets
from photoseeker.search.describe import how_many
from photoseeker.search.picking.copies import copy_groups, identical_files
from photoseeker.search.picking.merit import blurred
from photoseeker.search.place_notes import caveat, ways_to_teach
from photoseeker.search.plan import InvalidStep, Plan, Step, manual, set_name
from photoseeker.search.sets import PhotoSet
from photoseeker.search.when import DateRange
from photoseeker.search.where import locate, mapped_place
from photoseeker.wording import count, heading, listed, photos_of, quoted, running_time

Season = Literal["spring", "summer", "autumn", "winter"]
Medium = Literal["photo", "video"]
UNREAD = "The words in photos have not been read."
CONSTRAINTS = {
    "dates": ("dates", "the date"),
    "season": ("dates", "the season"),
    "place": ("place", "the place"),
    "hours": ("hours", "the time of day"),
}
SPANS_NAMED = 4
LONGEST_OCCASION_DAYS = 31
# Stands for no upper limit on a video's length.
ENDLESS = 1e9


def _mask(catalog: Catalog, rows: Rows) -> Mask:
    return np.isin(np.arange(len(catalog)), rows)


def _knows_place(name: str, context: Context) -> bool:
    is_label = len(context.labels.in_folder(name)) or len(context.labels.tagged(name))
    return bool(is_label or locate(name.partition(",")[0], context))


def _without_guesses(photos: PhotoSet, catalog: Catalog) -> PhotoSet:
    """A file's own date is often only when it was copied, so such photos are near misses."""
    if not len(guessed := photos.rows[catalog.is_guess[photos.rows]]):
        return photos
    sure = photos.keep(~catalog.is_guess)
    note = (
        f"Left out {how_many(catalog, guessed)} with no date but the file's own, which may be "
        "when it was copied; they are under Maybe on that step."
    )
    return replace(
        sure, maybe=np.concatenate([sure.maybe, guessed]), note=f"{photos.note} {note}".strip()
    )


def _without_videos(photos: PhotoSet, catalog: Catalog) -> PhotoSet:
    """Those of a day or a place are worth a word; those of the whole library are not."""
    videos = int(catalog.is_video[photos.rows].sum()) * (len(photos) < len(catalog))
    note = f"Left out {count(videos, 'video')}; ask for “photos and videos” to have both."
    return replace(
        photos.keep(~catalog.is_video), note=f"{photos.note} {note * bool(videos)}".strip()
    )


def _with_copies(photos: PhotoSet, context: Context) -> PhotoSet:
    """The copy may lie anywhere in the library."""
    catalog = context.catalog
    groups = copy_groups(context.everything.rows, catalog, context.library)
    kept = photos.keep(_mask(catalog, np.fromiter(chain.from_iterable(groups), np.intp)))
    same = sum(bool(identical_files(catalog, row)) for row in kept.rows.tolist())
    note = f"Identical files and smaller copies show as one ({same:,} here); see its details."
    return replace(kept, note=note * bool(same))


def _clock(hour: float) -> str:
    return f"{int(hour) % 24:02}:{round(hour % 1 * 60):02}"


def _length_in_words(least: float, most: float) -> str:
    if most >= ENDLESS:
        return f"of {running_time(least)} or longer"
    return (
        f"of {running_time(least)} to {running_time(most)}"
        if least
        else f"of up to {running_time(most)}"
    )


@dataclass(frozen=True)
class Filter(Step):
    """Photos of `within` (or all) that meet every condition given; dates are YYYY-MM-DD.

    `hours` is [from, until) and may pass midnight. Monday is weekday 0. `words` are written in
    the photo, and all of `people` are in it. `seconds` is [least, most] of a video's length.
    """

    within: str | None = set_name(default=None)
    dates: tuple[DateRange, ...] = ()
    place: str = ""
    near_km: int = 0
    season: Season | None = None
    weekdays: tuple[int, ...] = ()
    hours: tuple[float, ...] = ()
    folder: str = ""
    camera: str = ""
    keyword: str = ""
    min_rating: int = 0
    screenshots: bool | None = None
    words: str = ""
    people: tuple[str, ...] = ()
    nobody_else: bool = False
    file: str = ""
    blurry: bool = False
    duplicates: bool = False
    favourites: bool = False
    medium: Medium | None = None
    seconds: tuple[float, ...] = ()
    # A rough date is enough for a photo whose folder or name has these words: "Easter 1975".
    occasion: str = manual("")
    # Photos that the user pointed at in the window, and the heading that they had there.
    photo_ids: tuple[str, ...] = manual(())
    called: str = manual("")
    is_called_after_person: bool = manual(False)

    looks_up = True

    def run(self, sets: Sets, context: Context) -> PhotoSet:
        if self.words and not context.library.index.work.has_scanned("text"):
            raise InvalidStep(UNREAD, Remedy("read_words"))
        wanted, lookup, step = np.ones(len(context.catalog), bool), None, self
        may_geocode = context.researcher and context.researcher.may_geocode
        if may_geocode and self.place and not _knows_place(self.place, context):
            mapped = mapped_place(self.place, context, context.recalled.get(self.name))
            wanted, lookup, step = mapped.mask(len(wanted)), mapped.lookup, replace(self, place="")
        in_place, note = step._in_place(context) if step.place else (wanted, "")
        for mask in (in_place, *step._conditions(context)):
            wanted &= mask
        kept = context.scope(sets, self.within).keep(wanted)
        if self.dates or self.season or self.weekdays:
            kept = self._on_its_days(kept, context)
        if self.blurry:
            kept = kept.keep(blurred(kept.rows, context.catalog, context.library))
            kept = kept.keep(~context.catalog.is_video)  # Its cover says little of the rest.
        if self.duplicates:
            kept = _with_copies(kept, context)
        if self.dates or self.season or self.weekdays or self.hours:
            kept = _without_guesses(kept, context.catalog)
        if self.medium == "photo":
            kept = _without_videos(kept, context.catalog)
        note = " ".join(filter(None, [note, kept.note]))
        return replace(kept, note=note, lookup=lookup, days=step._named_days())

    def _covers(self, days: Numbers, is_south: Mask) -> Mask:
        covered = np.ones(len(days), bool)
        if self.dates:
            covered &= np.logical_or.reduce([when.in_range(days, span) for span in self.dates])
        if self.season:
            covered &= when.in_season(days, is_south, self.season)
        if self.weekdays:
            covered &= np.isin((days - 1) % 7, self.weekdays)
        return covered

    def _on_its_days(self, photos: PhotoSet, context: Context) -> PhotoSet:
        """A photo that only the calendar puts there, just after midnight, is a near miss.

        So is one whose rough date lies only partly there.
        """
        catalog, labels = context.catalog, context.labels
        is_south = when.is_southern(catalog) if self.season else np.zeros(len(catalog), bool)
        covered = self._covers(when.days_or_guesses(catalog), is_south)
        possible = self._covers(when.calendar_days(catalog), is_south)
        for rows, days in when.rough_spans(catalog, photos.rows):
            fits = self._covers(days, is_south[rows[:1]])
            covered[rows], possible[rows] = fits.all(), fits.any() and not self.weekdays
        if self.occasion:
            called = np.union1d(labels.in_folder(self.occasion), labels.tagged(self.occasion))
            covered |= possible & catalog.is_rough & _mask(catalog, called)
        kept, near = photos.keep(covered), photos.rows[(possible & ~covered)[photos.rows]]
        rough = int(catalog.is_rough[near].sum())
        note = f"{count(rough)} with only a rough date may belong too; see Maybe on that step."
        return replace(kept, maybe=np.append(near, kept.maybe), note=note * bool(rough))

    def _conditions(self, context: Context) -> Iterator[Mask]:
        catalog, labels = context.catalog, context.labels
        if self.hours:
            if len(self.hours) != 2:
                raise InvalidStep("hours takes two numbers: from and until.")
            yield catalog.hour_is_known & when.wrapping(catalog.taken % DAY / HOUR, *self.hours)
        if self.medium == "video":
            yield catalog.is_video
        if self.seconds:
            if len(self.seconds) != 2:
                raise InvalidStep("seconds takes two numbers: the least and the most.")
            yield (catalog.duration >= self.seconds[0]) & (catalog.duration <= self.seconds[1])
        if self.folder:
            yield _mask(catalog, labels.in_folder(self.folder))
        if self.keyword:
            yield _mask(catalog, labels.tagged(self.keyword))
        if self.file:
            yield _mask(catalog, labels.in_file_name(self.file))
        if self.words:
            yield _mask(catalog, labels.saying(self.words))
        if self.camera:
            yield np.array([self.camera.lower() in name.lower() for name in catalog.cameras], bool)
        if self.min_rating:
            yield likings(catalog, context.library.user).stars >= self.min_rating
        if self.favourites:
            yield likings(catalog, context.library.user).is_favourite
        if self.photo_ids:
            yield _mask(catalog, catalog.rows(self.photo_ids))
        if self.screenshots is not None:
            yield catalog.is_screenshot == self.screenshots
        if self.people:
            yield who.with_people(self.people, self.nobody_else, context)

    def _in_place(self, context: Context) -> tuple[Mask, str]:
        """With a caveat. A folder or keyword of that name stands in where there is no position."""
        catalog, labels = context.catalog, context.labels
        named = _mask(catalog, np.union1d(labels.in_folder(self.place), labels.tagged(self.place)))
        if not (located := locate(self.place, context, self.near_km)):
            if not named.any():
                remedy = ways_to_teach(self.place, context)[0]
                raise InvalidStep(f"I do not know a place called {self.place!r}.", remedy)
            return named, ""
        found = located.photos | (named & np.isnan(catalog.position[:, 0]))
        return found, caveat(self.place, replace(located, photos=found), context)

    def _named_days(self) -> tuple[int, ...]:
        """The days of a filter that is one short range of dates and nothing else."""
        plain = Filter(self.name, dates=self.dates, medium=self.medium, occasion=self.occasion)
        if len(self.dates) != 1 or self != plain:
            return ()
        (start, is_yearly), (end, _) = (
            when.parse_day(self.dates[0].start),
            when.parse_day(self.dates[0].end),
        )
        days = range(start.toordinal(), end.toordinal() + 1)
        return () if is_yearly or len(days) > LONGEST_OCCASION_DAYS else tuple(days)

    def _clauses(self) -> Iterator[str]:
        spans = [when.range_in_words(span) for span in self.dates]
        if len(spans) > SPANS_NAMED:  # A movable feast has one for each year.
            spans = [*spans[:1], *spans[-1:], f"on {len(spans) - 2} dates between"]
        yield listed(spans, "or")
        yield f"in {self.season}" if self.season else ""
        yield "on a " * bool(self.weekdays) + listed(
            [calendar.day_name[day % 7] for day in self.weekdays], "or"
        )
        yield f"between {listed([_clock(hour) for hour in self.hours])}" if self.hours else ""
        yield self.place and f"in {'or near ' * bool(self.near_km)}{self.place}"
        yield self.folder and f"in the folder {quoted(self.folder)}"
        yield self.camera and f"from the camera {quoted(self.camera)}"
        yield self.keyword and f"labelled {quoted(self.keyword)}"
        yield self.file and f"with {quoted(self.file)} in the file's name"
        yield _length_in_words(*self.seconds) if len(self.seconds) == 2 else ""
        yield "that are blurred" * self.blurry
        yield "that have a copy" * self.duplicates
        yield "that are favourites" * self.favourites
        yield f"from {quoted(self.called)}" * bool(self.photo_ids)
        yield self.words and f"in which {quoted(self.words)} can be read"
        yield f"of {listed([*self.people, *['nobody else'] * self.nobody_else])}" * bool(
            self.people
        )
        yield f"rated {self.min_rating} or more" if self.min_rating else ""
        yield {True: "that are screenshots", False: "that are not screenshots", None: ""}[
            self.screenshots
        ]

    @property
    def conditions(self) -> str:
        return ", ".join(filter(None, self._clauses()))

    def phrase(self) -> str:
        noun = "Videos" if self.medium == "video" else "Photos"
        whole = f"{photos_of(self.within, noun)} {self.conditions}".strip()
        whole = whole if self.conditions or self.within else f"Every {self.medium or 'photo'}"
        return whole + ", leaving out videos" * (self.medium == "photo")

    @property
    def title(self) -> str:
        kinds = {"Blurry": self.blurry, "Duplicate": self.duplicates, "Favourite": self.favourites}
        kind = " ".join(word for word, is_wanted in kinds.items() if is_wanted).capitalize()
        rest = replace(self, blurry=False, duplicates=False, favourites=False).conditions
        noun = "videos" if self.medium == "video" else "photos"
        is_named = kind or self.medium == "video"
        words = f"{kind} {noun} {rest}" if is_named else re.sub(r"^(in|on|of|that are) ", "", rest)
        return heading(self.called or words.strip() or ("Photos" if self.within else "All photos"))

    @property
    def uses_faces(self) -> bool:
        return bool(self.people) or self.is_called_after_person

    def constraints(self) -> Iterator[tuple[str, str]]:
        return (told for field, told in CONSTRAINTS.items() if getattr(self, field))


def is_about_videos(plan: Plan) -> bool:
    return any(isinstance(step, Filter) and step.medium == "video" for step in plan.steps)
