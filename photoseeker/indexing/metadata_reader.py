"""Reading the dates and places of new and changed files into the index."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from pathlib import Path
from typing import Any

from photoseeker.events.clock import to_seconds
from photoseeker.indexing.decoders import Cause, Failure
from photoseeker.indexing.edit_tracking import EditTracker, Evidence, read_file
from photoseeker.indexing.scan import Scan, batches, failed
from photoseeker.indexing.walk import Listing, size_and_date
from photoseeker.library.address_book import AddressBook
from photoseeker.library.index.files import AT_HAND, FileRecord
from photoseeker.library.index.tombstones import Former, time_digest
from photoseeker.photos.facts import Facts
from photoseeker.photos.identity import digest
from photoseeker.progress import Meter, Progress

READ_BATCH = 64


def _as_former(facts: Facts, volume: str) -> Former:
    taken = time_digest(to_seconds(facts.taken), facts.time_source)
    return Former(facts.photo_id, volume, taken, facts.camera)


class MetadataReader:
    """`known` are the paths at hand that the index has.

    While some file is away, `arrivals` collects the photo and the volume of each new path.
    """

    def __init__(self, scan: Scan, listing: Listing, known: Set[str]) -> None:
        self._scan = scan
        self._index = scan.index
        self._listing = listing
        self._known = known
        self.arrivals: set[tuple[str | None, str]] = set()
        self._departed = scan.index.tombstones.by_path_digest()
        self._roots = scan.library.user.folders()
        self._library_id = scan.library.user.library_id
        self._has_absences = bool(scan.index.files.absences())

    def _records_at(self, path: str) -> list[FileRecord]:
        return self._index.files.at(path) if path in self._known or self._has_absences else []

    def _formers(self, path: str) -> list[Former]:
        stored = (_as_former(r.facts, r.volume) for r in self._records_at(path) if r.facts)
        return [*stored, *self._departed.get(digest(path), ())]

    def _folders_down_to(self, folder: Path) -> tuple[str, ...]:
        """From the library's folder, since what lies above it says nothing about a photo."""
        root = next((root for root in self._roots if folder.is_relative_to(root)), folder)
        return folder.parts[len(root.parts) - 1 :]

    def _task(self, path: str) -> tuple[Any, ...]:
        volume, _ = self._listing.volume_and_signature(path)
        around = self._listing.around(path)
        folders = self._folders_down_to(Path(path).parent)
        around = replace(around, folders=folders, library=self._library_id)
        return Path(path), volume, around, self._formers(path), self._scan.library.thumbnails

    def _record(
        self, path: str, result: tuple[Facts, list[Evidence], str] | Failure
    ) -> FileRecord | None:
        """None for a file that has changed again since it was listed."""
        volume, signature = self._listing.volume_and_signature(path)
        old = next((r for r in self._records_at(path) if r.absence == AT_HAND), None)
        tries = old.tries if old and old.signature == signature else 0
        record = FileRecord(path, signature, volume=volume, tries=tries)
        if isinstance(result, Failure):
            if result.cause is Cause.CHANGE:
                return None
            if result.cause is Cause.LEFT_OUT:
                return record
            # It may be half saved, so the photo stays until something readable takes its place.
            return failed(replace(record, facts=old.facts if old else None), result)
        facts, _, as_read = result
        if as_read != size_and_date(signature):
            return None
        facts = self._scan.supplement(Path(path), facts)
        self._scan.report.warnings += [facts.warning] if facts.warning else []
        return replace(record, facts=facts)

    def read(self, paths: Sequence[str], edit_tracker: EditTracker) -> Iterator[Progress]:
        scan, index = self._scan, self._index
        addresses = AddressBook(index, scan.gazetteer)
        meter = Meter("reading", "Reading dates and places", len(paths))
        index.state.unread = sum(path not in self._known for path in paths)
        results = scan.decoders.map(read_file, map(self._task, paths), READ_BATCH)
        for batch in batches(zip(paths, results, strict=True), lambda: READ_BATCH):
            records, edits = [], dict[str, str]()
            for path, result in batch:
                if not (record := self._record(path, result)):
                    scan.saw_change = True
                    continue
                records.append(record)
                if not isinstance(result, Failure):
                    edits |= edit_tracker.edits(path, result[0], result[1])
                    if self._has_absences and path not in self._known:
                        self.arrivals.add((result[0].photo_id, record.volume))
            facts = [record.facts for record in records if record.facts]
            addresses.learn(
                (f.lat, f.lon) for f in facts if f.lat is not None and f.lon is not None
            )
            if edits:
                scan.library.user.record_edits(edits)
            with index.db.transaction():
                index.files.save(records)
                index.state.unread -= sum(path not in self._known for path, _ in batch)
            scan.report.read += len(batch)
            yield meter.advance(len(batch))
