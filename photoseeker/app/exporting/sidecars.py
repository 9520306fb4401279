"""Writing what the library knows as XMP sidecars, so that nothing is locked into it."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from photoseeker.app.engine import Engine
from photoseeker.app.exporting.companions import Companions
from photoseeker.cooperation import unlocked
from photoseeker.library import details
from photoseeker.library.catalog import Catalog
from photoseeker.library.likings import likings
from photoseeker.library.user.records import Details
from photoseeker.library.user.store import unused_name
from photoseeker.paths import replacing
from photoseeker.photos import own_xmp
from photoseeker.photos.formats import UnreadablePhoto, owner_of
from photoseeker.photos.header import picture_header
from photoseeker.photos.own_xmp import Known
from photoseeker.photos.sidecars import read_sidecar
from photoseeker.photos.xmp import parse_xmp
from photoseeker.progress import Meter, Progress
from photoseeker.wording import count

# EXIF's orientations, each a quarter turn further clockwise; plain, and mirrored.
ORIENTATIONS = ((1, 6, 3, 8), (2, 7, 4, 5))
WRITTEN = "written"
PASSED_OVER = {
    "other": "{} got none, since another program wrote or changed the sidecar of that name.",
    "owned": "{} inside another program's library got none; choose a folder for those.",
    "offline": "{} offline or read-only got none.",
}


def _orientation(path: Path, turns: int) -> int:
    """Only a JPEG's tag is sure to mean the same to every program."""
    with suppress(UnreadablePhoto):
        if turns and path.suffix.lower() in (".jpg", ".jpeg"):
            own = picture_header(path).exif.tags.get("Orientation", 1)
            ring = next((ring for ring in ORIENTATIONS if own in ring), None)
            return ring[(ring.index(own) + turns) % 4] if ring else 0
    return 0


def _people(engine: Engine, catalog: Catalog) -> dict[int, list[str]]:
    """Those whom the files or the user named. A face that merely looks like theirs is a guess."""
    names, pins = defaultdict(list), engine.library.user.face_pins.all()
    for person in engine.context_over(catalog).get_people().everyone:
        pinned = (face.photo_id for face in person.faces if face.key in pins)
        for row in (
            catalog.rows([*pinned, *person.named_in]).tolist() if person.profile.name else ()
        ):
            names[row].append(person.profile.name)
    return names


def _known(engine: Engine, catalog: Catalog, is_hidden: bool) -> Iterator[tuple[int, Known]]:
    user, albums = engine.library.user, defaultdict(list)
    for album in user.albums.all().values():
        for row in catalog.rows(album.ids).tolist() if album.name else ():
            albums[row].append(album.name)
    companions, liked = Companions(engine.library, catalog), likings(catalog, user)
    people, given = _people(engine, catalog), details.by_photo(user.details.all(), catalog.aliases)
    typed = {row: place for place, rows in catalog.typed_places.items() for row in rows.tolist()}
    for row, key in enumerate(catalog.ids):
        when_and_where = companions.given(row, with_own_time=True)
        yield (
            row,
            Known(
                when_and_where.taken,
                when_and_where.point,
                typed.get(row, ()),
                catalog.captions[row],
                tuple(catalog.keywords(row)),
                given.get(key, Details()).removed_tags,
                tuple(people[row]),
                tuple(albums[row]),
                int(liked.stars[row]),
                bool(liked.is_favourite[row]),
                is_hidden,
                int(catalog.turns[row]),
            ),
        )


def _write(sidecar: Path, known: Known, writer: str, orientation: int) -> str:
    """One that another library wrote keeps its writer, so that this library goes on reading it."""
    text = ""
    if os.path.lexists(sidecar):
        try:
            xmp = parse_xmp(text := read_sidecar(sidecar))
        except (OSError, ValueError):
            return "other"
        if sidecar.is_symlink() or not own_xmp.is_as_written(text, xmp):
            return "other"
        writer = own_xmp.writer_of(xmp)
        removed = details.without(xmp.texts("photoseeker:RemovedTags"), known.tags)
        known = replace(known, removed_tags=tuple(sorted({*known.removed_tags, *removed})))
    if (content := own_xmp.packet(known, writer, orientation)) != text.encode():
        with replacing(sidecar) as scratch:
            scratch.write_bytes(content)
    return WRITTEN


class _Targets:
    """In a chosen `folder`, each of the library's own folders has one of its name."""

    def __init__(self, roots: list[Path], folder: Path | None) -> None:
        self._folder = folder
        self._names: dict[Path, str] = {}
        for root in roots:
            self._names[root] = unused_name(root.name or "Photos", self._names.values())

    def put(self, path: Path, known: Known, library_id: str) -> str:
        """Returns what came of it."""
        name, content = f"{path.name}.xmp", (known, library_id, _orientation(path, known.turns))
        if self._folder:
            root = next((root for root in self._names if path.is_relative_to(root)), path.parent)
            below = path.relative_to(root).with_name(name)
            return _write(self._folder / self._names.get(root, root.name) / below, *content)
        if owner_of(path):
            return "owned"
        if not (path.is_file() and os.access(path.parent, os.W_OK)):
            return "offline"
        return _write(path.with_name(name), *content)


def write_sidecars(engine: Engine, folder: Path | None) -> Iterator[Progress | str]:
    """With no `folder`, beside the photos. Yields its progress, and at last a sentence."""
    library_id = engine.library.user.ensure_library_id()
    targets, fates = _Targets(engine.library.user.folders(), folder), Counter[str]()
    catalogs = engine.catalog(), engine.hidden_catalog()
    meter = Meter("embedding", "Writing sidecars", sum(map(len, catalogs)))
    for catalog, is_hidden in zip(catalogs, (False, True), strict=True):
        for row, known in _known(engine, catalog, is_hidden):
            with unlocked():
                for path in map(Path, catalog.all_paths(row)):
                    fates[targets.put(path, known, library_id)] += 1
            yield meter.advance(1)
    where = f"in {folder}" if folder else "beside the photos"
    others = (
        words.format(count(fates[fate], "file"))
        for fate, words in PASSED_OVER.items()
        if fates[fate]
    )
    yield " ".join([f"Wrote {count(fates[WRITTEN], 'sidecar')} {where}.", *others])
