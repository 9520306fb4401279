"""The albums of an export become the user's own, and lose their titles when it leaves."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from photoseeker.library.index.file_groups import groups_around
from photoseeker.library.index.store import Index
from photoseeker.library.user.records import Album, ImportedAlbum
from photoseeker.library.user.store import UserData, new_id, unused_name
from photoseeker.photos.identity import digest


def _members(index: Index) -> dict[str, dict[str, None]]:
    """By title, in order."""
    members: dict[str, dict[str, None]] = defaultdict(dict)
    for photo_id, title in index.files.albums():
        members[" ".join(title.split())][photo_id] = None
    return members


def _not_yet_in(ids: Iterable[str], done: Iterable[str], index: Index, user: UserData) -> list[str]:
    """A photo that was put in is the same one after an edit, and in its RAW file."""
    successors, known = user.successors(), set(done)
    known |= {successors[key] for key in known if key in successors}
    if not (new := [key for key in ids if key not in known]) or not known:
        return new
    twins = groups_around(index.db, new, ())[0].twins
    known = {twins.get(key, key) for key in known}
    return [key for key in new if twins.get(key, key) not in known]


def import_albums(index: Index, user: UserData) -> None:
    """Each photo is put in once, so what the user has taken out or deleted stays so."""
    albums, imports = dict[str, Album](), dict[str, ImportedAlbum]()
    known, imported = user.albums.all(), user.imported_albums.all()
    names = set(user.album_names().values())
    for title, ids in _members(index).items():
        before = imported.get(key := digest(title))
        album = known.get(before.album) if before else Album((), has_exports_title=True)
        if album is None:  # The user deleted it. Should that be undone, it catches up then.
            continue
        before = before or ImportedAlbum(new_id(), ())
        new = _not_yet_in(ids, before.ids, index, user)
        if new or not album.name:
            names.add(name := album.name or unused_name(title, names))
            every = tuple(dict.fromkeys([*album.ids, *new]))
            albums[before.album] = replace(album, name=name, ids=every)
            imports[key] = replace(before, ids=(*before.ids, *new))
    if albums:
        with user.file.changing():
            user.albums.save(albums)
            user.imported_albums.save(imports)


def drop_titles(index: Index, user: UserData) -> bool:
    """Of the albums that only an export made, and that have no photo left. Whether any had one.

    Their order, and what the user took out of them, wait for the export to come back.
    """
    if not (imported := user.imported_albums.all()):
        return False
    titles, successors = set(map(digest, _members(index))), user.successors()
    nameless = {}
    for key, before in imported.items():
        album = user.albums.get(before.album)
        if key in titles or not (album and album.name and album.has_exports_title):
            continue
        kept, put_in = ({successors.get(k, k) for k in ids} for ids in (album.ids, before.ids))
        if kept <= put_in and not any(map(index.files.of_photo, {*kept, *album.ids})):
            nameless[before.album] = replace(album, name="")
    if nameless:
        with user.file.changing():
            user.albums.save(nameless)
            user.file.note_erasure()
    return bool(nameless)
