"""Computing the index again, beside the old one, which answers until the new one is whole."""

from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace

from photoseeker.indexing.indexer import Indexer
from photoseeker.indexing.passes.face_pass import regroup
from photoseeker.indexing.relocation import follow_drives
from photoseeker.indexing.scan import Scan
from photoseeker.library.database import Damaged
from photoseeker.library.index import transfer
from photoseeker.library.index.index_store import Index
from photoseeker.progress import Progress


def _begin(old: Index, new: Index) -> None:
    """What an interrupted rebuild computed is kept, if that is sound."""
    try:
        new.db.check()
    except Damaged:
        new.db.delete()
    transfer.clear_files(new)
    transfer.copy_files(old.db, new)
    transfer.copy_bookkeeping(old, new)


def rebuild(scan: Scan) -> Iterator[Progress]:
    """Every file is read again. What cannot be, since it is away, is carried over."""
    library, old, new = scan.library, scan.index, Index(scan.library.rebuild_path)
    old.db.check()
    follow_drives(library, scan.find_volumes())
    indexer = Indexer(replace(scan, index=new))
    with closing(new.db):
        _begin(old, new)
        yield from indexer.update_files((), reads_all=True)
        transfer.copy_computed(old, new, only_away=True)
        yield from indexer.run()
        transfer.copy_computed(old, new)
        new.adopt_model(new.state.model or "")
        yield from regroup(new)
        library.follow()
        old.db.overwrite_with(new.db)
    new.db.delete()
    library.cache.clear()
    library.erase_traces()
    library.thumbnails.remove(library.thumbnails.stored_ids() - old.files.photo_ids())
    with suppress(OSError):
        library.graph_path.unlink()
