"""What every part of one scan works with."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import TypeVar

from photoseeker.indexing.decoders import Cause, Decoders, Failure
from photoseeker.indexing.scan_report import IndexReport
from photoseeker.indexing.volumes import Volumes
from photoseeker.library.index.files import FileRecord
from photoseeker.library.index.index_store import Index
from photoseeker.library.index.retries import retry_time
from photoseeker.library.library import Library
from photoseeker.library.places.gazetteer import Gazetteer
from photoseeker.models.clip.clip_specs import Encoder
from photoseeker.photos.facts import Facts
from photoseeker.progress import Progress

Item = TypeVar("Item")


@dataclass
class Scan:
    """`index` is the library's own, or the one that a rebuild is filling.

    `supplement` may add to a file's facts. `saw_change` is set when a file is found to have
    changed since it was listed. `folders` are all that it has listed.
    """

    library: Library
    index: Index
    gazetteer: Gazetteer
    load_encoder: Callable[[str], Generator[Progress, None, Encoder]]
    supplement: Callable[[Path, Facts], Facts] = lambda path, facts: facts
    find_volumes: Callable[[], Volumes] = Volumes
    decoders: Decoders = field(default_factory=Decoders)
    report: IndexReport = field(default_factory=IndexReport)
    saw_change: bool = False
    folders: set[str] = field(default_factory=set)


def batches(items: Iterator[Item], size: Callable[[], int]) -> Iterator[list[Item]]:
    while batch := list(islice(items, size())):
        yield batch


def failed(record: FileRecord, failure: Failure) -> FileRecord:
    """Only bad content waits for the file to change before it is tried again."""
    if failure.cause is Cause.DECODER:
        tries = record.tries + 1
        return replace(record, error=failure.reason, tries=tries, retry_at=retry_time(tries))
    retry_at = None if failure.cause is Cause.CONTENT else 0
    return replace(record, error=failure.reason, retry_at=retry_at)
