"""What the window shows about photos, as plain data."""

import io
import json
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from photoseeker.app.engine import Engine
from photoseeker.app.services.grid import as_given, by_copies, by_day, packed
from photoseeker.app.services.places import projected
from photoseeker.app.views import Liked, Order, PhotoDetails, Rearrangement, Shown
from photoseeker.cooperation import unlocked
from photoseeker.errors import PhotoSeekerError
from photoseeker.events.clock import date_of
from photoseeker.indexing.decoders import Decoders, Failure
from photoseeker.indexing.pairing import shot_stem
from photoseeker.indexing.thumbnails import render
from photoseeker.library.catalog import Catalog
from photoseeker.library.details import without
from photoseeker.library.hiding import set_hidden
from photoseeker.library.index.shot_names import is_original_of
from photoseeker.library.library import Library
from photoseeker.library.likings import like, likings
from photoseeker.library.originals import load_picture, original_path, use_original
from photoseeker.library.user.records import Liking
from photoseeker.photos.facts import TimeSource
from photoseeker.photos.formats import UnreadablePhoto, is_video
from photoseeker.photos.header import embedded_video, picture_header
from photoseeker.photos.identity import holding
from photoseeker.photos.metadata import is_motion_of
from photoseeker.photos.pixels import is_raw, turned
from photoseeker.photos.sidecars import file_key
from photoseeker.search import describe
from photoseeker.search.text.signs import matching_boxes
from photoseeker.wording import file_size, heading, listed, long_date, quoted, running_time

VIEWER_SIDE = 3200


class Technical(NamedTuple):
    exposure: tuple[str, ...] = ()
    size: str = ""


def _technical(path: Path) -> Technical:
    """Read from the file when it is viewed, since nothing searches by these."""
    size = path.stat().st_size
    exposure = () if is_video(path) else picture_header(path).exif.exposure()
    return Technical(exposure, file_size(size))


def rearranged(catalog: Catalog, ids: Sequence[str], change: Rearrangement) -> tuple[str, ...]:
    """Photos that have left the library keep their place, in case they come back."""
    row_of = catalog.row_of

    def current(keys: Sequence[str]) -> tuple[str, ...]:
        return tuple(catalog.ids[row_of[key]] if key in row_of else key for key in keys)

    change = replace(change, placing=current(change.placing), removing=current(change.removing))
    return change.applied_to(current(ids), lambda key: row_of.get(key, len(catalog)))


def row_of(catalog: Catalog, photo_id: str) -> int:
    if photo_id not in catalog.row_of:
        raise PhotoSeekerError("That photo is no longer in the library.")
    return catalog.row_of[photo_id]


class Browser:
    """An id may be one from before an edit."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self._library = engine, engine.library

    def current_ids(self, ids: Sequence[str]) -> tuple[str, ...]:
        catalog = self._engine.catalog()
        return catalog.ids_of(catalog.rows(ids))

    def everything(self) -> Shown:
        catalog = self._engine.catalog()
        return by_day(self._engine, catalog, np.arange(len(catalog)), newest_first=True)

    def favourites(self) -> Shown:
        catalog = self._engine.catalog()
        rows = np.flatnonzero(likings(catalog, self._library.user).is_favourite)
        return by_day(self._engine, catalog, rows, newest_first=True)

    def _catalog(self, is_hidden: bool) -> Catalog:
        return self._engine.hidden_catalog() if is_hidden else self._engine.catalog()

    def hidden(self) -> Shown:
        catalog = self._engine.hidden_catalog()
        shown = by_day(self._engine, catalog, np.arange(len(catalog)), newest_first=True)
        # These few photos make no trips of their own, and none may lie folded under another.
        sections = tuple(section._replace(chapter="") for section in shown.sections)
        return replace(shown, sections=sections, stacks={})

    def hide(self, ids: Sequence[str], is_hidden: bool) -> None:
        catalogs = self._engine.catalog(), self._engine.hidden_catalog()
        set_hidden(*catalogs, self._library.user, ids, is_hidden)

    def given(self, ids: Sequence[str], order: Order) -> Shown:
        catalog = self._engine.catalog()
        if order == "given":
            return as_given(catalog, catalog.rows(ids))
        arranged = by_copies if order == "copies" else packed if order == "packed" else by_day
        return arranged(self._engine, catalog, catalog.rows(ids))

    def liked(self) -> Liked:
        catalog = self._engine.catalog()
        liked = likings(catalog, self._library.user)
        rated = np.flatnonzero(liked.stars > 0)
        stars = dict(zip(catalog.ids_of(rated), liked.stars[rated].tolist(), strict=True))
        return Liked(frozenset(catalog.ids_of(np.flatnonzero(liked.is_favourite))), stars)

    def like(self, ids: Sequence[str], stars: int | None, is_favourite: bool | None) -> None:
        like(self._engine.catalog(), self._library.user, ids, Liking(stars, is_favourite))

    def details(self, photo_id: str, is_hidden: bool = False) -> PhotoDetails:
        catalog = self._catalog(is_hidden)
        row = row_of(catalog, photo_id)
        taken, original = catalog.time(row), original_path(self._library, catalog.ids[row])
        clock = f", {taken:%H:%M}" if catalog.hour_is_known[row] else ""
        facts = [
            file.facts
            for file in self._library.index.files.of_photo(catalog.ids[row])
            if file.facts
        ]
        source, remark = min((known.time_source for known in facts), default=None), ""
        length = float(catalog.duration[row]) if catalog.is_video[row] else None
        if catalog.is_guess[row]:
            remark = " (a guess from the file's date)"
        elif catalog.is_rough[row]:
            remark = " (the day is not known)"
        elif source == TimeSource.UPLOADED and not clock:
            remark = " (when it was uploaded)"
        elif (day := date_of(catalog.day[row])) != taken.date():
            remark = f" (the night of {long_date(day, with_year=False)})"
        pixels = next((f"{known.width:,} × {known.height:,} pixels" for known in facts), "")
        technical = use_original(self._library, catalog.ids[row], _technical) or Technical()
        lines = (
            f"{heading(describe.own_date(catalog, row))}{clock}{remark}",
            describe.where(catalog, np.array([row])),
            json.loads(catalog.typed_places_json[row] or '[""]')[0],
            catalog.cameras[row],
            *technical.exposure,
            "" if length is None else f"Video, {running_time(length)}",
            " · ".join(filter(None, [pixels, technical.size])),
            catalog.captions[row] and quoted(catalog.captions[row]),
            f"Tags: {', '.join(tags)}" if (tags := catalog.keywords(row)) else "",
            self._people_in(catalog, row),
            next((f"{known.warning}." for known in facts if known.warning), ""),
            "" if original else "The original is offline; this is its thumbnail.",
        )
        paths = tuple(dict.fromkeys([str(original or catalog.paths[row]), *catalog.all_paths(row)]))
        at_hand = paths[0] if original else None
        ((x, y),) = projected(catalog.position[[row]]).tolist()
        return PhotoDetails(
            catalog.ids[row],
            paths,
            at_hand,
            taken,
            tuple(filter(None, lines)),
            length,
            None if math.isnan(x) else (x, y),
            length is None and bool(catalog.holds_motion[row] or self._motion_file(original)),
            catalog.captions[row],
            tuple(catalog.keywords(row)),
            self._before_edit(catalog, row) is not None,
        )

    def _people_in(self, catalog: Catalog, row: int) -> str:
        """Those who are named, and are not among its tags."""
        everyone, key = self._engine.context().get_people().everyone, catalog.ids[row]
        names = (p.profile.name for p in everyone if p.profile.name and key in p.photo_ids)
        others = without(names, catalog.keywords(row))
        return f"With {listed(others)}" if others else ""

    def _before_edit(self, catalog: Catalog, row: int) -> str | None:
        """The id of the original that this photo is an edit of."""
        shown, *others = catalog.all_paths(row)
        paths = sorted(
            (p for p in others if is_original_of(p, shown)), key=lambda p: is_raw(Path(p))
        )
        files = (file for path in paths for file in self._library.index.files.at(path))
        return next((file.facts.photo_id for file in files if file.facts), None)

    def _motion_file(self, still: Path | None) -> Path | None:
        """A Live Photo's video."""
        if not still:
            return None
        stem = shot_stem(file_key(still.name))
        for path in map(Path, filter(is_video, self._library.index.files.left_out())):
            if path.parent == still.parent and shot_stem(file_key(path.name)) == stem:
                with suppress(UnreadablePhoto), unlocked():
                    if is_motion_of(still, path):
                        return path
        return None

    def motion(self, photo_id: str, is_hidden: bool) -> bytes:
        """The video that lies beside a Live Photo, or inside a motion photo."""
        catalog = self._catalog(is_hidden)
        key = catalog.ids[row_of(catalog, photo_id)]
        if path := self._motion_file(original_path(self._library, key)):
            with unlocked():
                return path.read_bytes()
        if not (video := use_original(self._library, key, embedded_video)):
            raise PhotoSeekerError("The moving part of this photo cannot be found.")
        return video

    def picture(
        self, photo_id: str, second: float = 0, is_hidden: bool = False, is_unedited: bool = False
    ) -> bytes:
        """A JPEG, or nothing."""
        encoded, catalog = io.BytesIO(), self._catalog(is_hidden)
        for row in catalog.rows([photo_id]).tolist():
            key = (self._before_edit(catalog, row) if is_unedited else None) or catalog.ids[row]
            if image := load_picture(self._library, key, VIEWER_SIDE, second):
                with unlocked():
                    turned(image, catalog.turns[row]).save(encoded, "JPEG", quality=92)
        return encoded.getvalue()

    def highlights(self, photo_id: str, phrase: str) -> list[tuple[float, ...]]:
        return matching_boxes(phrase, self._library.index.words.lines(photo_id)) if phrase else []

    def paths(self, ids: Sequence[str]) -> list[str]:
        """Of those that are at hand."""
        found = (original_path(self._library, key) for key in self.current_ids(ids))
        return [str(path) for path in found if path]


def _preview(path: Path, photo_id: str) -> bytes | None:
    with holding(path, photo_id):
        return render(path, True, None).thumbnail


class Previews:
    """Thumbnails for the photos on screen that indexing has yet to reach. They are not stored.

    For one caller at a time.
    """

    def __init__(self, library: Library) -> None:
        self._files, self.decoders = library.index.files, Decoders(1)

    def of(self, ids: Sequence[str]) -> Iterator[tuple[str, bytes]]:
        try:
            for key in ids:
                at_hand = [file for file in self._files.of_photo(key) if not file.absence]
                tasks = [(Path(file.path), key) for file in at_hand[:1]]
                for result in list(self.decoders.map(_preview, tasks)):
                    if result and not isinstance(result, Failure):
                        yield key, result
        except BaseException:  # An abandoned result must not pass for the next one.
            self.decoders.__exit__()
            raise
