"""What a pass is, and the one loop that runs them all."""

import os
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from photoseeker.cooperation import unlocked
from photoseeker.indexing.decoders import Cause, Failure
from photoseeker.indexing.scan import Scan, batches
from photoseeker.library.index.files import AT_HAND, FileRecord
from photoseeker.library.index.worklists import Stage
from photoseeker.models.ocr import THREADS
from photoseeker.photos.identity import holding
from photoseeker.progress import Meter, Progress

# A page of print takes as long as many photos, and the other decoders must not wait for it.
AHEAD_WITH_OWN_DECODERS = 64


@dataclass(frozen=True)
class Task:
    """A decoder calls `function` with a file that holds the photo, then `arguments`.

    When there is no such file, `fallback` is another picture and the task to do on that.
    One of several on the same photo has a key of its own, and names its `photo_id`.
    """

    function: Callable[..., Any]
    arguments: tuple[object, ...] = ()
    fallback: "tuple[Path, Task] | None" = None
    photo_id: str = ""


class Pass(Protocol):
    label: str
    # How many decoders of its own it needs; 0 to share the scan's.
    decoders: int

    @property
    def batch_size(self) -> int:
        """How many results `save` is given at once."""

    def prepare(self) -> Generator[Progress, None, list[str]]:
        """Returns the keys of its tasks, in order. As a rule they are photos' ids."""

    def task(self, key: str, /) -> Task | None:
        """None if there is no longer any point in it."""

    def save(self, results: Mapping[str, Any]) -> None:
        """In one transaction."""

    def fail(self, key: str, /, file: FileRecord, failure: Failure) -> None: ...

    def finish(self) -> Iterator[Progress]: ...


def _perform(path: Path, photo_id: str | None, task: Task) -> Any:
    with holding(path, photo_id) if photo_id else nullcontext():
        return task.function(path, *task.arguments)


def run_pass(work: Pass, scan: Scan) -> Iterator[Progress]:
    files, waiting = scan.index.files, (yield from work.prepare())
    sent: list[tuple[str, FileRecord | None]] = []

    def tasks() -> Iterator[tuple[Path, str | None, Task]]:
        for key in waiting:
            if not (task := work.task(key)):
                continue
            photo_id = task.photo_id or key
            usable = [f for f in files.of_photo(photo_id) if f.absence == AT_HAND and not f.error]
            with unlocked():
                file = next((file for file in usable if os.path.isfile(file.path)), None)
            if file:
                sent.append((key, file))
                yield Path(file.path), photo_id, task
            elif usable:
                scan.saw_change = True
            elif task.fallback and task.fallback[0].exists():
                sent.append((key, None))
                yield task.fallback[0], None, task.fallback[1]

    if waiting:
        meter = Meter("embedding", work.label, len(waiting))
        yield meter.advance(0)
        pool = scan.decoders.fewer(work.decoders) if work.decoders else nullcontext(scan.decoders)
        with pool as decoders:
            ahead = AHEAD_WITH_OWN_DECODERS if work.decoders else 2 * work.batch_size
            results = enumerate(decoders.map(_perform, tasks(), ahead))
            for batch in batches(results, lambda: work.batch_size):
                done = {}
                for number, result in batch:
                    key, file = sent[number]
                    if not isinstance(result, Failure):
                        done[key] = result
                    elif file and result.cause is Cause.CHANGE:
                        scan.saw_change = True
                        files.doubt(file.path)
                    elif file:
                        work.fail(key, file, result)
                work.save(done)
                yield meter.advance(len(batch))
    yield from work.finish()


class DetailPass:
    """What the passes that the user may switch on have in common.

    Each photo is its own transaction. A failure here never hides the photo.
    """

    stage: Stage
    batch_size, decoders = 1, max(1, min(4, (os.cpu_count() or 2) // THREADS))

    def __init__(self, scan: Scan) -> None:
        self._scan, self._index = scan, scan.index
        self._is_on = bool(scan.library.user.is_on(self.stage))

    def _store(self, photo_id: str, found: Any) -> None:
        raise NotImplementedError

    def _waiting(self) -> list[str]:
        waiting = self._index.work.unscanned(self.stage) if self._is_on else []
        if self._is_on and not waiting:
            self._index.work.settle(self.stage)
        return waiting

    def save(self, results: Mapping[str, Any]) -> None:
        with self._index.db.transaction():
            for photo_id, found in results.items():
                self._store(photo_id, found)
            self._index.work.mark_scanned(self.stage, results)

    def fail(self, photo_id: str, file: FileRecord, failure: Failure) -> None:
        if failure.cause is Cause.CONTENT:
            self.save({photo_id: []})
        elif failure.cause is Cause.DECODER:
            self._index.work.mark_failed(self.stage, photo_id)

    def finish(self) -> Iterator[Progress]:
        return iter(())
