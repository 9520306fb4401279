"""Brings a library up to date: list the folders, read what changed, then embed."""

import os
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import TypeVar

import numpy as np

from photoseeker.errors import PhotoSeekerError
from photoseeker.indexing import pictures
from photoseeker.indexing.decoders import Decoders, Failure
from photoseeker.indexing.moments import update_moments
from photoseeker.indexing.walk import Listing, Walker
from photoseeker.library.index import FileRecord
from photoseeker.library.library import Library
from photoseeker.library.places.gazetteer import Gazetteer
from photoseeker.models.clip.clip_specs import DEFAULT_CLIP, Encoder
from photoseeker.photos.facts import Facts
from photoseeker.photos.metadata import read_facts
from photoseeker.progress import Meter, Progress

Item = TypeVar("Item")
EncoderLoader = Callable[[str], Generator[Progress, None, Encoder]]
READ_BATCH, THUMBNAILS_CHECKED = 64, 5000


@dataclass
class IndexReport:
    photos: int = 0
    read: int = 0
    embedded: int = 0
    removed: int = 0
    failed: int = 0
    videos: int = 0
    placeholders: int = 0
    wordless: int = 0
    skipped: list[str] = field(default_factory=list)
    offline: list[str] = field(default_factory=list)
    unlisted: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def batches(items: Iterator[Item], size: Callable[[], int]) -> Iterator[list[Item]]:
    while batch := list(islice(items, size())):
        yield batch


def checked_folders(library: Library | None, folders: Sequence[Path]) -> list[Path]:
    """A folder that the library already has may be missing: it is offline, not a mistake."""
    known = library.user.folders() if library else []
    resolved = [folder.expanduser().resolve() for folder in folders]
    for given, folder in zip(folders, resolved, strict=True):
        if folder in known:
            continue
        if not folder.exists():
            raise PhotoSeekerError(f"The folder {given} does not exist.")
        if not folder.is_dir():
            raise PhotoSeekerError(f"{given} is a file; add the folder that holds it.")
        if not os.access(folder, os.R_OK | os.X_OK):
            raise PhotoSeekerError(f"There is no permission to read the folder {given}.")
    return resolved


def _within(path: str, folders: set[str]) -> bool:
    while path not in folders:
        parent = os.path.dirname(path)
        if parent == path:
            return False
        path = parent
    return True


class Indexer:
    """Every batch is its own transaction, so stopping anywhere loses at most one."""

    def __init__(
        self,
        library: Library,
        gazetteer: Gazetteer,
        load_encoder: EncoderLoader,
        decoders: Decoders | None = None,
        supplement: Callable[[Path, Facts], Facts] = lambda path, facts: facts,
    ) -> None:
        self.report = IndexReport()
        self._library, self._gazetteer, self._load_encoder = library, gazetteer, load_encoder
        self._decoders = decoders or Decoders()
        self._supplement = supplement

    def run(self, folders: Sequence[Path] = ()) -> Generator[Progress, None, None]:
        """Adds and refreshes `folders`; with none, refreshes all."""
        library = self._library
        folders = checked_folders(library, folders)
        with library.writing(), self._decoders:
            for folder in folders:
                library.user.add_folder(folder)
            library.user.back_up()
            known = {os.fsdecode(path): mark for path, mark in library.index.signatures().items()}
            listing = yield from self._list(
                folders if known else (), known
            )  # A new index needs all.
            yield from self._read(listing, known)
            self._prune(listing, known)
            yield from self._update_events()
            yield from self._embed()
            yield from self._update_events()
            self.report.photos, self.report.failed = library.index.counts()

    def _list(
        self, folders: Sequence[Path], known: dict[str, str]
    ) -> Generator[Progress, None, Listing]:
        index, roots = self._library.index, self._library.user.folders()
        walker = Walker(roots, excluded=[self._library.folder])
        listing, was_offline = walker.listing, index.state("offline", [])
        for root in roots:
            count_before, name = len(listing.signatures), str(root)
            if folders and not any(map(root.is_relative_to, folders)):
                listing.unlisted.append(name)
                is_offline = name in was_offline or not root.is_dir()
            else:
                for count in walker.walk(root):
                    yield Progress("scanning", "Looking for photos", count)
                inner = {str(other) for other in roots if root in other.parents}
                is_offline = name in listing.unlisted or (
                    len(listing.signatures) == count_before
                    and any(_within(path, {name}) and not _within(path, inner) for path in known)
                )
            if is_offline:
                self.report.offline.append(name)
                listing.unlisted.append(name)
        if self.report.offline != was_offline:
            index.set_state("offline", self.report.offline)
            index.touch(index.state("events_are_stale", False))
        self.report.videos, self.report.placeholders = listing.videos, listing.placeholders
        self.report.unlisted = [
            path for path in listing.unlisted if os.path.isdir(path) and Path(path) not in roots
        ]
        return listing

    def _read(self, listing: Listing, known: dict[str, str]) -> Iterator[Progress]:
        index = self._library.index
        changed = sorted(
            path for path, mark in listing.signatures.items() if known.get(path) != mark
        )
        meter = Meter("reading", "Reading dates and places", len(changed))
        unread = sum(path not in known for path in changed)
        if unread != index.state("unread", 0):
            index.set_state("unread", unread)
        tasks = ((Path(path), *listing.sidecars.get(path, ())) for path in changed)
        results = zip(changed, self._decoders.map(read_facts, tasks, READ_BATCH), strict=True)
        for batch in batches(results, lambda: READ_BATCH):
            records, edits = [], {}
            for path, result in batch:
                old_id = index.photo_at(path) if path in known else None
                if not isinstance(result, Failure):
                    facts = self._supplement(Path(path), result)
                    records.append(FileRecord(path, listing.signatures[path], facts))
                    self.report.warnings += [facts.warning] if facts.warning else []
                    if old_id and old_id != facts.photo_id:
                        edits[old_id] = facts.photo_id
                elif not result.may_pass:
                    records.append(FileRecord(path, listing.signatures[path], error=result.reason))
                elif not old_id:
                    records.append(FileRecord(path, "", error=result.reason))
            if edits:
                self._library.user.record_edits(edits)
            self.report.read += len(batch)
            unread -= sum(path not in known for path, _ in batch)
            index.set_state("unread", unread)
            index.save_files(records)
            yield meter.advance(len(batch))

    def _prune(self, listing: Listing, known: dict[str, str]) -> None:
        unlisted, roots = set(listing.unlisted), set(map(str, self._library.user.folders()))

        def is_kept(path: str) -> bool:
            while path not in unlisted and path not in roots and path != os.path.dirname(path):
                path = os.path.dirname(path)
            return path in unlisted

        if gone := [path for path in known.keys() - listing.signatures.keys() if not is_kept(path)]:
            self._library.index.remove_files(map(os.fsencode, gone))
            self.report.removed = len(gone)

    def _update_events(self) -> Iterator[Progress]:
        library = self._library
        if library.index.state("events_are_stale"):
            yield Progress("preparing", "Finding stops, days and trips")
            library.thumbnails.remove(library.index.collect_orphans())
            update_moments(library, self._gazetteer)

    def _source(self, photo_id: str, has_thumbnail: bool) -> Path | None:
        paths = [Path(record.path) for record in self._library.index.files_of(photo_id)]
        paths += [self._library.thumbnails.path(photo_id)] * has_thumbnail
        return next(filter(os.path.isfile, paths), None)

    def _check_thumbnails(self) -> None:
        """Each scan checks the next few thousand, and all of them if any of those is damaged."""
        index, thumbnails = self._library.index, self._library.thumbnails
        some = index.thumbnail_sizes(index.state("thumbnails_checked", ""), THUMBNAILS_CHECKED)
        index.set_state("thumbnails_checked", max(some) if len(some) == THUMBNAILS_CHECKED else "")
        if thumbnails.damaged(some):
            index.forget_thumbnails(thumbnails.damaged(index.thumbnail_sizes()))

    def _embed(self) -> Iterator[Progress]:
        library, index = self._library, self._library.index
        model = library.user.setting("clip", DEFAULT_CLIP)
        self._check_thumbnails()
        if index.state("model") is None:
            index.set_state("model", model)
        if index.is_settled("pictures") and index.state("model") == model:
            return
        if not (unfinished := index.unfinished(model)):
            index.settle("pictures")
        else:
            needs_model = any(needs_vector for _, _, needs_vector in unfinished)
            encoder = (yield from self._load_encoder(model)) if needs_model else None
            yield from self._finish(unfinished, model, encoder)
        if index.state("model") != model:
            index.adopt_model(model)

    def _finish(
        self, unfinished: list[tuple[str, bool, bool]], model: str, encoder: Encoder | None
    ) -> Iterator[Progress]:
        library, sent = self._library, list[str]()
        meter = Meter("embedding", "Looking at photos", len(unfinished))
        yield meter.advance(0)

        def tasks() -> Iterator[tuple[Path, Path | None, int | None]]:
            for photo_id, needs_thumbnail, needs_vector in unfinished:
                if source := self._source(photo_id, not needs_thumbnail):
                    sent.append(photo_id)
                    thumbnail = library.thumbnails.path(photo_id) if needs_thumbnail else None
                    yield (
                        source,
                        thumbnail,
                        encoder.image_side if encoder and needs_vector else None,
                    )

        def size() -> int:
            return encoder.batch_size if encoder else READ_BATCH

        for batch in batches(
            enumerate(self._decoders.map(pictures.render, tasks(), 2 * size())), size
        ):
            thumbnails, squares = {}, {}
            for number, result in batch:
                if isinstance(result, Failure):
                    self._fail(sent[number], result)
                    continue
                if result.thumbnail_bytes:
                    thumbnails[sent[number]] = result.thumbnail_bytes
                if result.square is not None:
                    squares[sent[number]] = result.square
            vectors = {}
            if encoder and squares:
                embedded = encoder.embed_pixels(np.stack(list(squares.values())))
                vectors = dict(zip(squares, embedded, strict=True))
            library.index.save_pictures(model, thumbnails, vectors)
            self.report.embedded += len(vectors)
            yield meter.advance(len(batch))

    def _fail(self, photo_id: str, failure: Failure) -> None:
        records = self._library.index.files_of(photo_id)
        if any(os.path.exists(record.path) for record in records):  # Else the drive just left.
            self._library.index.save_files(
                replace(r, error=failure.reason, signature="" if failure.may_pass else r.signature)
                for r in records
            )
