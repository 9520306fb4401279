"""The albums of an export become the user's own."""

from collections import defaultdict
from dataclasses import replace
from itertools import count

from photoseeker.library.index.files import Files
from photoseeker.library.user.records import Album, ImportedAlbum
from photoseeker.library.user.user_store import UserData


def _free_name(title: str, user: UserData) -> str:
    names = (f"{title}{f' ({number})' * (number > 1)}" for number in count(1))
    return next(name for name in names if name not in user.albums.all())


def import_albums(files: Files, user: UserData) -> None:
    """Each photo is put in once, so what the user has taken out or deleted stays so."""
    members: dict[str, dict[str, None]] = defaultdict(dict)
    for photo_id, title in files.albums():
        members[" ".join(title.split())][photo_id] = None
    for title, ids in members.items():
        before = user.imported_albums.get(title)
        known = set(before.ids if before else ())
        if not (new := [key for key in ids if key not in known]):
            continue
        name = before.name if before else _free_name(title, user)
        album = user.albums.get(name) if before else Album(())
        with user.file.changing():
            if album:
                user.albums.save(
                    {name: replace(album, ids=tuple(dict.fromkeys([*album.ids, *new])))}
                )
            done = (*(before.ids if before else ()), *new)
            user.imported_albums.save({title: ImportedAlbum(name, done)})
