"""How photos are to be exported, and where to."""

import os
import re
from functools import partial
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QLineEdit, QWidget

from photoseeker.app.requests.about_photos import ExportCopies
from photoseeker.app.session.window_session import Notice, Session
from photoseeker.app.views import ExportOptions
from photoseeker.app.worker.messages import Finished
from photoseeker.ui.common.prompts import choose_folder, open_folder
from photoseeker.ui.common.widgets import button, choice, column, label, row
from photoseeker.wording import photos_and_videos

SIZES = {
    "0": "Full size",
    "4096": "Large: 4096 pixels, for big prints",
    "2048": "Medium: 2048 pixels, for books and screens",
    "1280": "Small: 1280 pixels, for messages",
}
AS_THEY_ARE = (
    "Exact copies of the originals, with their RAW files, Live Photo videos and sidecars. "
    "Nothing is overwritten, and what is there already is not copied twice."
)
MADE_ANEW = "New pictures, without captions or keywords. Smaller ones are not enlarged."
VIDEOS_KEEP_SIZE = " Videos keep their size."
VIDEOS_LOSE = " They keep only their date; one whose position cannot be taken out is left out."
# Windows keeps these for devices, whatever follows a dot.
DEVICE_NAME = re.compile(
    r"(?i)^(con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[\d¹²³])(?= *(?:\.|$))"
)
IN_LIBRARY = "That folder is part of your library, so the copies will appear in it too."


def _usual_folder(title: str) -> Path:
    places = QStandardPaths.StandardLocation
    found = (
        Path(QStandardPaths.writableLocation(p))
        for p in (places.DesktopLocation, places.DocumentsLocation)
    )
    name = " ".join(re.sub(r'[<>:"/\\|?*\x00-\x1f]', " ", title).split())[:60].strip(". ")
    name = DEVICE_NAME.sub(r"\1 photos", name)
    return next((folder for folder in found if folder.is_dir()), Path.home()) / (name or "Photos")


class ExportDialog(QDialog):
    """It starts with the size and the privacy of the `last` export, and tells of its own."""

    started = Signal(ExportOptions)

    def __init__(
        self, session: Session, ids: tuple[str, ...], last: ExportOptions, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._session, exhibit = session, session.gallery.exhibit
        every = exhibit.shown.ids
        scopes = {"own": f"The {len(ids):,} selected", "all": f"All {len(every):,} shown"}
        self.scope, self._scopes = choice(scopes, "own"), {"own": ids, "all": every}
        self.sizes = choice(SIZES, str(last.side))
        self.numbered = QCheckBox("&Number the files in the order shown")
        self.numbered.setChecked(exhibit.collection is not None)
        self.hides_position = QCheckBox("&Leave out where they were taken")
        self.hides_position.setChecked(last.hides_position)
        self.folder = QLineEdit(str(_usual_folder(exhibit.title)))
        self.folder.setAccessibleName("Folder")
        self._about, self._warning = label(role="quiet"), label(role="warning")
        form = QFormLayout()
        form.addRow("&Photos", self.scope)
        form.setRowVisible(self.scope, len(every) > len(ids))
        form.addRow("&Size", self.sizes)
        form.addRow("", self.numbered)
        form.addRow("", self.hides_position)
        form.addRow("Folder", row(self.folder, button("Choose…", self._choose)))
        self.title, self.export = label(role="title"), button("", self.accept, "primary")
        self.export.setDefault(True)
        buttons = row(None, button("Cancel", self.reject), self.export)
        parts = self.title, form, self._about, self._warning, None, buttons
        self.setLayout(column(*parts, margin=18, spacing=12))
        self.setWindowTitle("Export")
        self.setMinimumWidth(540)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for signal in (
            self.scope.currentIndexChanged,
            self.sizes.currentIndexChanged,
            self.hides_position.toggled,
            self.folder.textChanged,
        ):
            signal.connect(self._explain)
        self.accepted.connect(self._start)
        self._explain()

    @property
    def _options(self) -> ExportOptions:
        side = int(self.sizes.currentData())
        return ExportOptions(side, self.numbered.isChecked(), self.hides_position.isChecked())

    @property
    def _target(self) -> Path:
        return Path(os.path.expanduser(self.folder.text().strip()))

    @property
    def _ids(self) -> tuple[str, ...]:
        return self._scopes[self.scope.currentData()]

    def _explain(self) -> None:
        videos = len(self._session.gallery.exhibit.shown.lengths.keys() & self._ids)
        for part in (self.title, self.export):
            part.setText(
                f"Export {photos_and_videos(len(self._ids), videos).title().replace('And', 'and')}"
            )
        options, is_whole = self._options, self._target.is_absolute()
        anew = MADE_ANEW + (VIDEOS_KEEP_SIZE + VIDEOS_LOSE * options.hides_position) * bool(videos)
        self._about.setText(anew if options.side or options.hides_position else AS_THEY_ARE)
        is_inside = any(map(self._target.is_relative_to, self._session.state.folders))
        self._warning.setText(IN_LIBRARY * is_inside if is_whole else "Choose a folder.")
        self.export.setEnabled(is_whole)
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))

    def _choose(self) -> None:
        if folder := choose_folder(self, "Export To"):
            self.folder.setText(folder)

    def _start(self) -> None:
        session, target, latest = self._session, self._target, [""]

        def show(sentence: str) -> None:
            latest[0], stop = sentence, partial(session.link.transport.cancel, number)
            session.show_notice(Notice(sentence, is_warning=False, offers=(("Stop", stop),)))

        def end(ending: Finished) -> None:
            text = (
                "Stopped. What was exported so far is kept." if ending.was_cancelled else latest[0]
            )
            offers = (("Open the Folder", partial(open_folder, target)),) * target.is_dir()
            session.show_notice(Notice(ending.error or text, bool(ending.error), offers=offers))

        number = session.link.send(ExportCopies(self._ids, target, self._options), show, end)
        show("Exporting…")
        self.started.emit(self._options)
