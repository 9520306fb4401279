"""One scan: what each part of it works with, and its report, as data and in words."""

import os
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import TypeVar

from photoseeker.indexing.decoders import Cause, Decoders, Failure
from photoseeker.indexing.volumes import Volumes
from photoseeker.library.index.files import FileRecord
from photoseeker.library.index.store import Index
from photoseeker.library.index.worklists import retry_time
from photoseeker.library.library import Library
from photoseeker.library.places.gazetteer import Gazetteer
from photoseeker.models.clip.specs import Encoder
from photoseeker.photos.facts import Facts
from photoseeker.progress import Progress
from photoseeker.wording import count, how_to_allow

Item = TypeVar("Item")


@dataclass
class IndexReport:
    """What one scan did. Its fields are the JSON of `photoseeker index`."""

    photos: int = 0
    read: int = 0
    embedded: int = 0
    removed: int = 0
    failed: int = 0
    videos: int = 0
    placeholders: int = 0
    wordless: int = 0
    frames: int = 0
    hidden: int = 0  # Files that `photos` and `videos` leave out.
    skipped: list[str] = field(default_factory=list)
    offline: list[str] = field(default_factory=list)
    unlisted: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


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


def index_sentence(report: IndexReport) -> str:
    if not (report.photos or report.videos or report.hidden or report.removed or report.failed):
        return "The library has no photos yet."
    changes = [
        f"{number:,} {what}"
        for number, what in (
            (report.embedded, "new"),
            (report.removed, "gone"),
            (report.failed, "unreadable"),
        )
        if number
    ]
    videos = f" and {count(report.videos, 'video')}" if report.videos else ""
    return f"The library has {count(report.photos, 'photo file')}{videos}" + (
        f" ({', '.join(changes)})." if changes else "."
    )


def index_remarks(report: IndexReport) -> list[str]:
    lines = [
        f"Photos that were in {folder} are offline; they stay searchable until you forget them."
        if os.path.isdir(folder)
        else f"{folder} is offline; its photos stay searchable."
        for folder in report.offline
    ]
    lines += [
        f"{folder} could not be listed; its photos are kept.{how_to_allow()}"
        for folder in report.unlisted
    ]
    lines += [f"{warning}." for warning in list(dict.fromkeys(report.warnings))[:20]]
    lines += report.skipped
    if report.placeholders:
        lines.append(f"Skipped {count(report.placeholders, 'file')} kept only in the cloud.")
    return lines
