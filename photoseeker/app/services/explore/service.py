"""Keeping Explore's tiles up to date in the cache, and reading them back without a model."""

import hashlib
import json
from collections.abc import Generator, Iterable
from contextlib import suppress
from dataclasses import asdict
from datetime import date
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from photoseeker.app.engine import Engine
from photoseeker.app.model_choice import NotDownloaded
from photoseeker.app.services.explore import subjects
from photoseeker.app.services.explore.occasions import Occasions
from photoseeker.app.services.explore.tiles import DAY, PERSON, StoredTile, TileMaker, unwanted
from photoseeker.app.views import Shelf, Tile
from photoseeker.events.clock import NO_EVENT, date_of
from photoseeker.library.likings import likings
from photoseeker.library.user.records import Dismissal
from photoseeker.photos.identity import digest
from photoseeker.search.context import Context
from photoseeker.wording import count, long_date

PARTS = ("occasions", "subjects")
SUBJECTS_TRIED, SUBJECTS_TRIED_WHILE_INDEXING = 160, 10


def _stored(tiles: Iterable[StoredTile | None]) -> list[dict[str, Any]]:
    return [asdict(tile) for tile in tiles if tile]


def _of_columns(*columns: NDArray[Any]) -> str:
    return hashlib.sha256(b"".join(column.tobytes() for column in columns)).hexdigest()


def _photos_stamp(context: Context) -> str:
    """A tile's count holds for as long as this does."""
    lessons = context.library.user.lessons.all()
    return digest([digest("".join(context.catalog.ids)), list(map(asdict, lessons.values()))])


class ExploreService:
    """Each part has a stamp of what it was made from, and is made again when that has changed."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._cache = engine.library.cache
        self._user = engine.library.user

    def _stamps(self, today: date) -> dict[str, str]:
        context = self._engine.context()
        catalog, user = context.catalog, self._user
        index = context.library.index
        shared = [_photos_stamp(context), index.state.generation, index.vectors.newest()]
        shared.append(_of_columns(catalog.day, unwanted(context)))
        people = [(p.key, p.profile.name, len(p.photo_ids)) for p in context.get_people().everyone]
        names = [named.name for named in user.event_names.all().values()]
        events = _of_columns(catalog.trip, catalog.address_number, likings(catalog, user).weight)
        dismissed = list(user.dismissals.all())
        return {
            "occasions": digest([shared, people, names, events, dismissed, str(today)]),
            "subjects": digest(shared),
        }

    def _occasions(self, maker: TileMaker, today: date) -> dict[str, Any]:
        found = Occasions(maker, today)
        kinds = found.memories(), found.trips(), found.people(), found.places()
        return {"tiles": _stored(tile for tiles in kinds for tile in tiles)}

    def _subjects(self, maker: TileMaker, most: int) -> dict[str, Any]:
        found = subjects.find_subjects(maker, most)
        tiles = [*subjects.subject_tiles(maker, found), *subjects.recurring_tiles(maker, found)]
        days, appeal = subjects.day_subjects(maker, found), subjects.appealing(maker)
        return {"tiles": _stored(tiles), "days": days, "appeal": appeal}

    def update(self, today: date, is_indexing: bool) -> Generator[None, None, None]:
        """Yields when there is something new. What changed meanwhile is not stored."""
        for part in PARTS:
            context, stamp = self._engine.context(), self._stamps(today)[part]
            mark = [stamp, is_indexing and part == "subjects"]
            earlier = self._cache.explored(part).get("stamp")
            if earlier == mark or not len(context.catalog):
                continue
            if earlier and part == "subjects" and self._engine.must_save_power:
                continue
            maker, names = TileMaker(context), dict(self._user.profiles.all())
            if part == "occasions":
                made = self._occasions(maker, today)
            elif self._engine.library.index.vectors.is_empty():
                continue
            else:
                most = SUBJECTS_TRIED_WHILE_INDEXING if is_indexing else SUBJECTS_TRIED
                made = {}
                with suppress(NotDownloaded):
                    made = self._subjects(maker, most)
            is_whole = context.catalog.row_of.keys() <= self._engine.catalog().row_of.keys()
            if made and is_whole and names == self._user.profiles.all():
                stamps = {"stamp": mark, "photos": "" if is_indexing else _photos_stamp(context)}
                self._cache.save_explored(part, made | stamps)
                yield

    def _dismissed(self, context: Context) -> set[str]:
        """With the people who are hidden, or were merged with a dismissed one."""
        dismissed, people = set(self._user.dismissals.all()), context.get_people()
        for person in people.everyone:
            keys = {PERSON + key for key in people.keys_of(person.key)}
            if person.profile.is_hidden or keys & dismissed:
                dismissed |= keys
        return dismissed

    def tiles(self) -> tuple[Tile, ...]:
        """As last made, less whatever has been hidden or dismissed since. No two share a cover."""
        context = self._engine.context()
        catalog, dismissed = context.catalog, self._dismissed(context)
        is_unwanted, stamp = unwanted(context), _photos_stamp(context)
        tiles, used, liking = [], set[int](), likings(catalog, self._user).weight
        stored = [
            (StoredTile(**tile), part["photos"] == stamp)
            for part in map(self._cache.explored, PARTS)
            for tile in part.get("tiles", ())
        ]
        for tile, is_current in sorted(stored, key=lambda t: get_args(Shelf).index(t[0].shelf)):
            rows = catalog.rows(tile.covers)
            is_memory = tile.shelf in ("memories", "recurring")
            if tile.key in dismissed or (is_memory and is_unwanted[rows].any()):
                continue
            if not len(rows := rows[~is_unwanted[rows]]):
                continue
            rows = rows[np.argsort(-liking[rows], kind="stable")]
            used.add(row := int(rows[np.isin(rows, list(used)).argmin()]))
            detail = [tile.detail, count(tile.size) if is_current else ""]
            day = date_of(catalog.day[row]) if catalog.day[row] != NO_EVENT else None
            tiles.append(
                Tile(
                    tile.shelf,
                    tile.title,
                    " · ".join(filter(None, detail)),
                    catalog.ids[row],
                    tile.question,
                    json.dumps(tile.steps),
                    tile.key,
                    (f"{DAY}{day}", long_date(day)) if day else None,
                )
            )
        return tuple(tiles)

    def dismiss(self, key: str | None) -> None:
        """None brings everything back."""
        notes = self._user.dismissals
        notes.save({key: Dismissal()} if key else dict.fromkeys(notes.all()))
