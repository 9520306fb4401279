"""Asking about the jobs that write new files: unpacking a zipped export, and writing sidecars."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QRadioButton, QWidget

from photoseeker.app.requests.kinds import Job
from photoseeker.app.requests.tidying import FindZipped, Unpack, WriteSidecars
from photoseeker.app.session.session import Notice, Session
from photoseeker.app.worker.messages import Finished
from photoseeker.progress import Progress
from photoseeker.ui.common.dialogs import ask_in_dialog, choose_folder
from photoseeker.ui.common.widgets import label
from photoseeker.ui.status import progress_text

if TYPE_CHECKING:
    from photoseeker.indexing.archives import Zipped

ABOUT_SIDECARS = (
    "Each photo gets a small XMP file with its date, position, tags, caption, stars, people, "
    "albums and whether it is hidden, for other programs to read. No photo is changed, and no "
    "other program's sidecar is overwritten."
)


def _run(session: Session, job: Job[Progress] | Job[Progress | str], done: str = "") -> None:
    """Its progress is told as it goes, with a way to stop."""
    told = [done]

    def take(news: Progress | str) -> None:
        if isinstance(news, str):
            told.append(news)
        else:
            stop = "Stop", partial(session.link.transport.cancel, number)
            session.show_notice(Notice(progress_text(news), False, offers=(stop,)))

    def end(ending: Finished) -> None:
        stopped = "Stopped. What was finished is kept." if ending.was_cancelled else ""
        session.tell(ending.error or stopped or told[-1], is_warning=bool(ending.error))

    number = session.link.send(job, take, end)  # type: ignore[misc]


def add_folders_and_zips(session: Session, parent: QWidget, paths: Sequence[Path]) -> None:
    """A zipped export among them, or directly in one of them, is offered to be unpacked."""

    def offer(found: list["Zipped"]) -> None:
        if not (found or folders):
            session.tell("That zip file holds no photos, or has been unpacked already.")
        for zipped in found:
            if zipped.fits:
                unpack = partial(_run, session, Unpack(zipped), "It is unpacked, and being added.")
                question = label(f"{zipped.sentence} The zip files stay as they are.")
                ask_in_dialog(parent, "A Zipped Export", unpack, question, action="Unpack and Add")
            else:
                session.tell(f"There is no room to unpack it. {zipped.sentence}")

    if folders := [path for path in paths if path.is_dir()]:
        session.scan(folders)
    session.link.send(FindZipped(tuple(paths)), offer)


def ask_about_sidecars(session: Session, parent: QWidget) -> None:
    elsewhere, beside = (
        QRadioButton("Into a &folder that I choose"),
        QRadioButton("&Beside the photos"),
    )
    elsewhere.setChecked(True)

    def write() -> None:
        if beside.isChecked():
            _run(session, WriteSidecars(None))
        elif folder := choose_folder(parent, "Write the Sidecars Into"):
            _run(session, WriteSidecars(Path(folder)))

    parts = label(ABOUT_SIDECARS), elsewhere, beside
    ask_in_dialog(parent, "Write Sidecars", write, *parts, action="Write")
