"""What the passes that the user may switch on have in common."""

import os
from collections.abc import Iterator, Mapping
from typing import Any

from photoseeker.indexing.decoders import Cause, Failure
from photoseeker.indexing.scan import Scan
from photoseeker.library.index.files import FileRecord
from photoseeker.library.index.worklists import Stage
from photoseeker.models.ocr.line_reader import THREADS
from photoseeker.progress import Progress


class DetailPass:
    """Each photo is its own transaction. A failure here never hides the photo."""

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
