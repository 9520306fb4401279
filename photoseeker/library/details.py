"""Captions, tags, people, places and turns that the user gave, over what the files say."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from photoseeker.events.clock import Rows
from photoseeker.library.catalog import Photos
from photoseeker.library.index.file_groups import FileRow
from photoseeker.library.user.records import Details
from photoseeker.library.user.store import UserData


def without(texts: Iterable[str], gone: Iterable[str]) -> tuple[str, ...]:
    """Capitals do not count."""
    folded = set(map(str.casefold, gone))
    return tuple(text for text in texts if text.casefold() not in folded)


def filled_in(own: Details, other: Details) -> Details:
    """But for its turns, since an editor may have turned the picture too."""
    return replace(
        own,
        caption=other.caption if own.caption is None else own.caption,
        tags=(*own.tags, *without(other.tags, (*own.tags, *own.removed_tags))),
        removed_tags=(*own.removed_tags, *without(other.removed_tags, own.tags + own.removed_tags)),
        people=(*own.people, *without(other.people, (*own.people, *own.removed_tags))),
        place=own.place or other.place,
    )


def by_photo(notes: Mapping[str, Details], aliases: Mapping[str, str]) -> dict[str, Details]:
    """They pass to a photo's edit or twin, under what that has of its own."""
    found = dict(notes)
    for key in sorted(notes.keys() & aliases.keys()):
        found[aliases[key]] = filled_in(found.get(aliases[key], Details()), notes[key])
    return found


def apply_to(file: FileRow, details: Details) -> None:
    if details.caption is not None:
        file.caption = details.caption
    if details.tags or details.removed_tags:
        own = without(json.loads(file.keywords), (*details.removed_tags, *details.tags))
        file.keywords = json.dumps([*own, *details.tags])
    if place := details.place:
        file.lat, file.lon = place.lat, place.lon
        file.typed_place = json.dumps(place.typed) if any(place.typed) else None
    file.turns = (file.turns + details.turns) % 4


def change(
    photos: Photos, user: UserData, rows: Rows, edit: Callable[[Details, int], Details]
) -> None:
    """`edit` is given each photo's details and its row."""
    known, changes = by_photo(user.details.all(), photos.aliases), {}
    for row in rows.tolist():
        before = known.get(key := photos.ids[row], Details())
        if (after := edit(before, row)) != before:
            changes[key] = after
    user.details.save(changes)
