"""Which photos are hidden: what their source says, under the user's own word."""

from collections.abc import Mapping, Sequence

from photoseeker.library.catalog import Catalog
from photoseeker.library.index.file_groups import FileRow
from photoseeker.library.index.files import Files
from photoseeker.library.user.records import Hiding
from photoseeker.library.user.store import UserData
from photoseeker.photos.facts import Visibility
from photoseeker.photos.identity import digest


def hidden_among(
    photos: Mapping[str, FileRow],
    aliases: Mapping[str, str],
    twins: Mapping[str, str],
    hidings: Mapping[str, Hiding],
) -> frozenset[str]:
    """The user's word passes to a photo's edit, unless that has its own. A twin's hiding holds."""
    hiding_last = sorted(hidings.items(), key=lambda entry: entry[1].is_hidden)
    words = {aliases[key]: hiding for key, hiding in hiding_last if key in aliases} | dict(hidings)
    words |= {twins[key]: note for key, note in hidings.items() if note.is_hidden and key in twins}
    at_source = {key for key, shot in photos.items() if shot.visibility == Visibility.HIDDEN}
    overruled = {key for key, hiding in words.items() if hiding.overrules_source}
    by_user = {key for key, hiding in words.items() if hiding.is_hidden and key in photos}
    return frozenset(at_source - overruled | by_user)


def follow_sources(files: Files, user: UserData) -> None:
    """Notes what an export hides under the photo's id, so that it outlasts the file and its record.

    Only the same source can take it back, by saying that the photo is shown.
    """
    hidden = files.hidden()
    notes = user.hidings.all()
    successors = user.successors()
    settled = {key for key, hiding in notes.items() if hiding.is_hidden or hiding.overrules_source}
    settled |= {
        successors[k] for k, hiding in notes.items() if hiding.overrules_source and k in successors
    }
    changes: dict[str, Hiding | None] = {
        key: Hiding(True, source=digest(path)) for key, path in hidden.items() if key not in settled
    }
    for key, note in notes.items():
        current = successors.get(key, key)
        paths = files.said_to_be_shown(current) if note.source and current not in hidden else ()
        if note.source in map(digest, paths):
            changes[key] = None
    if changes:
        user.hidings.save(changes)


def set_hidden(
    shown: Catalog, hidden: Catalog, user: UserData, ids: Sequence[str], is_hidden: bool
) -> None:
    source, changes = shown if is_hidden else hidden, {}
    for row in source.rows(ids).tolist():
        overrules = not is_hidden and source.visibility[row] == Visibility.HIDDEN
        changes[source.ids[row]] = Hiding(is_hidden, bool(overrules))
    photos, related = {*shown.ids, *hidden.ids}, {}
    for old, new in shown.aliases.items():
        if new in changes and old not in photos:
            related[old] = changes[new]  # A RAW file stays hidden when its JPEG goes.
        elif old in changes and new not in user.hidings.all():
            related[new] = Hiding(new in shown.hidden)  # An edited copy is a photo of its own now.
    user.hidings.save(related | changes)
