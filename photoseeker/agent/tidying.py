"""Carrying out a command on some photos. Only the library changes, and never a file."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, time

import numpy as np

from photoseeker.errors import PhotoSeekerError
from photoseeker.events.clock import Rows, to_seconds
from photoseeker.library import details
from photoseeker.library.details import without
from photoseeker.library.hiding import set_hidden
from photoseeker.library.likings import like
from photoseeker.library.locating import locate
from photoseeker.library.user.command import Command
from photoseeker.library.user.records import Album, CorrectedTime, Details, Liking, Location
from photoseeker.photos.coordinates import valid_point
from photoseeker.photos.date_parsing import parse_stamp
from photoseeker.photos.facts import Precision
from photoseeker.search import describe
from photoseeker.search.conditions.condition import none_called
from photoseeker.search.context import Context
from photoseeker.text import well_formed
from photoseeker.wording import long_date, quoted

TURNS = {"rotate_right": 1, "rotate_half": 2, "rotate_left": 3}
LONGEST_TAG, LONGEST_CAPTION = 200, 2000


def place_called(name: str, context: Context) -> Location:
    visited = {address.country for address in context.catalog.addresses}
    return locate(name, context.gazetteer, context.library.user.areas.all().values(), visited)


class _Tidier:
    """Each method returns the rows that it changed, and may put what was `given` into words."""

    def __init__(self, command: Command, context: Context) -> None:
        self._context = context
        self._catalog = context.catalog
        self._user = context.library.user
        longest = LONGEST_CAPTION if command.does == "caption" else LONGEST_TAG
        values = (" ".join(well_formed(text).replace("\0", " ").split()) for text in command.values)
        self.command = replace(command, values=tuple(dict.fromkeys(filter(None, values))))
        if any(len(value) > longest for value in self.command.values):
            raise PhotoSeekerError(f"That is too long; keep it under {longest:,} characters.")
        self.given = ""

    def _where(self, rows: Rows, is_changed: Sequence[object]) -> Rows:
        return np.compress(list(map(bool, is_changed)), rows)

    def _has(self, row: int, tag: str) -> bool:
        return tag.casefold() in map(str.casefold, self._catalog.keywords(row))

    def tag(self, rows: Rows) -> Rows:
        tags = self.command.values
        rows = self._where(
            rows, [not all(self._has(r, tag) for tag in tags) for r in rows.tolist()]
        )

        def add(old: Details, row: int) -> Details:
            removed = without(old.removed_tags, tags)
            return replace(old, tags=(*without(old.tags, tags), *tags), removed_tags=removed)

        details.change(self._catalog, self._user, rows, add)
        return rows

    def untag(self, rows: Rows) -> Rows:
        """Also takes off a person who was added by hand."""
        tags = self.command.values
        known = details.by_photo(self._user.details.all(), self._catalog.aliases)
        people = (known.get(key, Details()).people for key in self._catalog.ids_of(rows))
        has_any = [
            without(names, tags) != names or any(self._has(row, tag) for tag in tags)
            for row, names in zip(rows.tolist(), people, strict=True)
        ]

        def remove(old: Details, row: int) -> Details:
            kept = replace(old, tags=without(old.tags, tags), people=without(old.people, tags))
            return replace(kept, removed_tags=(*without(old.removed_tags, tags), *tags))

        details.change(self._catalog, self._user, rows := self._where(rows, has_any), remove)
        return rows

    def caption(self, rows: Rows) -> Rows:
        text = self.command.value
        rows = self._where(rows, [self._catalog.captions[row] != text for row in rows.tolist()])
        details.change(self._catalog, self._user, rows, lambda old, _: replace(old, caption=text))
        return rows

    def name(self, rows: Rows) -> Rows:
        people = self._context.get_people()
        known = [(people.called(name), name) for name in self.command.values]
        if any(name.lower() == "me" and not (who and who.profile.name) for who, name in known):
            raise PhotoSeekerError("I do not know your name yet. Give it in place of “me”.")
        names = tuple(who.profile.name if who else name for who, name in known)
        self.command = replace(self.command, values=names)
        has_all = np.all(
            [np.isin(rows, people.rows(who) if who else []) for who, _ in known], axis=0
        )

        def add(old: Details, row: int) -> Details:
            return replace(old, people=(*without(old.people, names), *names))

        details.change(self._catalog, self._user, rows[~has_all], add)
        return np.asarray(rows[~has_all])

    def place(self, rows: Rows) -> Rows:
        if not self.command.point:
            place = place_called(self.command.value, self._context)
            self.given = place.label
        elif point := valid_point(*self.command.point):
            place = Location(*point)
            self.given = self._context.gazetteer.address(*point).label or "that spot"
        else:
            raise PhotoSeekerError("That is no point on the map.")
        details.change(self._catalog, self._user, rows, lambda old, _: replace(old, place=place))
        return rows

    def date(self, rows: Rows) -> Rows:
        """A day keeps each photo's hour. A month or a year leaves alone those that lie in it."""
        catalog, typed = self._catalog, self.command.value
        if not (stamp := parse_stamp(typed)):
            raise PhotoSeekerError(f"A photo cannot have been taken in {typed}.")
        day = stamp.time.date()
        rough = {Precision.YEAR: f"{day.year}", Precision.MONTH: f"{day:%B} {day.year}"}
        self.given = rough.get(stamp.precision) or long_date(day)
        times = {}
        for row in rows.tolist():
            is_as_sure = not catalog.is_guess[row] and catalog.precision[row] <= stamp.precision
            if is_as_sure and catalog.time(row).isoformat().startswith(typed):
                continue
            has_hour = catalog.hour_is_known[row] and not catalog.lacks_day[row]
            keeps_hour = has_hour and stamp.precision == Precision.DAY
            taken = datetime.combine(day, catalog.time(row).time() if keeps_hour else time(12))
            precision = Precision.SECOND if keeps_hour else stamp.precision
            times[catalog.ids[row]] = CorrectedTime(to_seconds(taken), precision)
        self._user.times.save(times)
        return catalog.rows(times)

    def rotate(self, rows: Rows) -> Rows:
        if not len(rows := rows[~self._catalog.is_video[rows]]):
            raise PhotoSeekerError("A video cannot be turned.")

        def turn(old: Details, row: int) -> Details:
            return replace(old, turns=(old.turns + TURNS[self.command.does]) % 4)

        details.change(self._catalog, self._user, rows, turn)
        return rows

    def like(self, rows: Rows) -> Rows:
        does, value = self.command.does, self.command.value
        if does == "rate" and value not in tuple("012345"):
            raise PhotoSeekerError("A photo can have up to five stars.")
        change = Liking(int(value)) if does == "rate" else Liking(None, does == "favourite")
        return like(self._catalog, self._user, self._catalog.ids_of(rows), change)

    def album(self, rows: Rows) -> Rows:
        """Adding to an album that does not exist makes it."""
        catalog, user, name = self._catalog, self._user, self.command.value
        names, is_removal = user.album_names(), self.command.does == "remove_from_album"
        key = next((key for key, known in names.items() if known.lower() == name.lower()), "")
        if not key and is_removal:
            raise PhotoSeekerError(none_called("album", name, names.values()))
        if not key or self.command.does == "new_album":
            self.command = replace(self.command, does="new_album")
            user.add_album(name, Album(catalog.ids_of(rows)))
            return rows
        self.given, album = quoted(names[key]), user.albums.all()[key]
        rows = np.compress(np.isin(rows, catalog.rows(album.ids)) == is_removal, rows)
        changed, ids = set(rows.tolist()), catalog.ids_of(rows)
        kept = tuple(each for each in album.ids if catalog.row_of.get(each) not in changed)
        edits = album.edits | dict.fromkeys(ids, not is_removal) if album.steps else album.edits
        user.albums.save({key: replace(album, ids=kept if is_removal else kept + ids, edits=edits)})
        return rows


def carry_out(command: Command, ids: Sequence[str], context: Context) -> str:
    """Returns the words for exactly what changed, or nothing if nothing did."""
    tidier, does = _Tidier(command, context), command.does
    if does in ("tag", "untag", "name", "date") and not tidier.command.values:
        raise PhotoSeekerError("Say what they should be given.")
    catalog = context.get_hidden() if does == "unhide" else context.catalog
    if not len(rows := catalog.rows(ids)):
        return ""
    if does in ("hide", "unhide"):
        set_hidden(context.catalog, context.get_hidden(), context.library.user, ids, does == "hide")
    elif does in TURNS:
        rows = tidier.rotate(rows)
    elif does in ("favourite", "unfavourite", "rate"):
        rows = tidier.like(rows)
    else:
        rows = getattr(tidier, "album" if does.endswith("album") else does)(rows)
    return tidier.command.done(describe.how_many(catalog, rows), tidier.given) if len(rows) else ""
