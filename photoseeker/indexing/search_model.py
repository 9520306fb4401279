"""Which search model looks at the photos, and when a newly chosen one takes over."""

from collections.abc import Iterator

from photoseeker.errors import PhotoSeekerError
from photoseeker.indexing.passes.pictures import PicturePass
from photoseeker.indexing.passes.protocol import run_pass
from photoseeker.indexing.scan import Scan
from photoseeker.library.database import Damaged, Unwritable
from photoseeker.models.clip.specs import CLIP_SPECS, DEFAULT_CLIP
from photoseeker.progress import Progress
from photoseeker.wording import count


def _stand_in(scan: Scan, wanted: str) -> str | None:
    """The model that answers so far. A library with no vectors yet makes do with any at hand."""
    answering = scan.index.state.model
    if answering and answering != wanted:
        return answering
    is_open = not scan.library.user.search_model and scan.index.vectors.is_empty()
    at_hand = (name for name, spec in CLIP_SPECS.items() if spec.is_installed and name != wanted)
    return next(at_hand, None) if is_open else None


def _take_over(scan: Scan, wanted: str) -> None:
    """Never while that would leave a photo without a vector."""
    index, answering = scan.index, scan.index.state.model or wanted
    if answering == wanted and not index.vectors.has_others(wanted):
        return
    if not (waiting := index.work.only_in(answering, wanted)):
        index.adopt_model(wanted)
    elif not scan.saw_change:
        scan.report.skipped.append(
            f"The new search model is waiting for {count(waiting)} that cannot be read now. "
            "It takes over once those are back, or removed from the library."
        )


def look_at_photos(scan: Scan) -> Iterator[Progress]:
    """Until the chosen model can take over, the one that answers keeps up with new photos."""
    wanted = scan.library.chosen_model() or DEFAULT_CLIP
    stand_in = _stand_in(scan, wanted)
    try:
        yield from run_pass(PicturePass(scan, wanted), scan)
    except PhotoSeekerError as error:
        if isinstance(error, Damaged | Unwritable) or not stand_in:
            raise
        scan.report.skipped.append(f"{error} The earlier search model is used meanwhile.")
    else:
        _take_over(scan, wanted)
        if scan.index.state.model == wanted or scan.saw_change or not stand_in:
            return
    yield from run_pass(PicturePass(scan, stand_in), scan)
