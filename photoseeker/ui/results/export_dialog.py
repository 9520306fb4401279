"""The Export dialog: what to make of the photos, how it will look, and how far it has come."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import count as counting
from pathlib import Path

from PySide6.QtCore import QRect, QStandardPaths, Qt, QTimer, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFormLayout,
    QLineEdit,
    QProgressBar,
    QSizePolicy,
    QWidget,
)

from photoseeker.app.requests.photos import Export, PreviewOf
from photoseeker.app.session.session import Notice
from photoseeker.app.views import EXPORT_KINDS, ExportKind, ExportOptions, Preview
from photoseeker.app.worker.messages import Finished
from photoseeker.progress import Progress
from photoseeker.text import file_name
from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.dialogs import choose_folder, open_outside
from photoseeker.ui.common.widgets import Segments, button, choice, column, label, row
from photoseeker.wording import count, photos_and_videos

ICONS = {"zip": "archive", "pdf": "book-open", "web": "browser", "mp4": "film-strip"}
ABOUT: dict[ExportKind, str] = {
    "zip": "One file of all the photos, each named by its date.",
    "pdf": "A book of A4 pages, with a cover, and the date under each photo.",
    "web": "A folder with a page that opens in any browser, with no internet.",
    "mp4": "A video without sound: three seconds for each photo, and the start of each clip.",
    "copies": "Copies in a folder. Nothing is overwritten, and nothing is copied twice.",
}
SIZES = {
    "1280": "Small: 1280 pixels, for messages",
    "2048": "Medium: 2048 pixels, for screens",
    "4096": "Large: 4096 pixels, for big prints",
    "0": "Full size",
}
AS_THEY_ARE = "They are exact copies, with their RAW files, Live Photo videos and sidecars."
NO_POSITION = "It holds no coordinates."
VIDEOS_LEFT_OUT = "A video whose position cannot be taken out is left out."
IN_LIBRARY = "That folder is part of your library, so the copies will appear in it too."
PREVIEW_HEIGHT, WORDS_HEIGHT, GAP, TYPING_MILLISECONDS = 190, 40, 8, 350


def usual_folder() -> Path:
    places = QStandardPaths.StandardLocation
    wanted = places.DesktopLocation, places.DocumentsLocation
    found = (Path(QStandardPaths.writableLocation(place)) for place in wanted)
    return next((folder for folder in found if folder.is_dir()), Path.home())


class PreviewStrip(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.pictures: list[tuple[QPixmap, str]] = []
        self.setMinimumHeight(PREVIEW_HEIGHT)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAccessibleName("Preview")

    def show_preview(self, preview: Preview) -> None:
        self.pictures = []
        for encoded, words in preview:
            (pixmap := QPixmap()).loadFromData(encoded)
            self.pictures.append((pixmap, words))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        palette = self.palette()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.fillRect(self.rect(), palette.alternateBase())
            painter.setPen(palette.placeholderText().color())
            if not self.pictures:
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Making a preview…")
                return
            below = WORDS_HEIGHT if any(words for _, words in self.pictures) else 0
            width = (self.width() - GAP) // len(self.pictures) - GAP
            for number, (pixmap, words) in enumerate(self.pictures):
                room = QRect(
                    GAP + number * (width + GAP), GAP, width, self.height() - 2 * GAP - below
                )
                box = QRect(room)
                box.setSize(pixmap.size().scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
                box.moveCenter(room.center())
                painter.drawPixmap(box, pixmap)
                line = QRect(room.left(), room.bottom() + 4, width, below)
                painter.drawText(line, Qt.AlignmentFlag.AlignHCenter, words)


class ExportDialog(QDialog):
    """It starts with the choices of the `last` export, and tells of its own."""

    started = Signal(ExportOptions)

    def __init__(
        self, bridge: Bridge, ids: tuple[str, ...], title: str, last: ExportOptions, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._bridge = bridge
        self._exhibit = bridge.session.gallery.exhibit
        self._previewing = self._running = 0
        self._sentence = ""
        self._build_choices(ids, title, last)
        self.heading, self._about = label(role="title"), label(role="quiet")
        self.preview, self.warning = PreviewStrip(), label(role="warning")
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Export progress")
        self.progress.hide()
        self.export = button("", self._start, "primary")
        self.export.setDefault(True)
        self._choices = QWidget()
        self._choices.setLayout(column(self.kinds, self._about, self.preview, self._form))
        buttons = row(self.progress, None, button("Cancel", self.reject), self.export)
        buttons.setStretch(0, 100)
        self.setLayout(column(self.heading, self._choices, self.warning, buttons, margin=18))
        self.setWindowTitle("Export")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(900, 530)
        self._typing = QTimer(self, singleShot=True, interval=TYPING_MILLISECONDS)
        self._typing.timeout.connect(self._load_preview)
        self._connect()
        self._change()

    def _build_choices(self, ids: tuple[str, ...], title: str, last: ExportOptions) -> None:
        every = self._exhibit.shown.ids
        titles = {name: kind.title for name, kind in EXPORT_KINDS.items()}
        self.kinds = Segments("What to make", titles, ICONS | {"copies": "copy"})
        self.kinds.current = last.kind
        scopes = {"own": f"The {len(ids):,} selected", "all": f"All {len(every):,} shown"}
        self.scope, self._scopes = choice(scopes, "own"), {"own": ids, "all": every}
        self.title = QLineEdit(title, maxLength=120)
        self.sizes = choice(SIZES, str(last.side))
        self.towns = QCheckBox("&Name the town of each photo")
        self.captions = QCheckBox("Show &captions")
        self.numbered = QCheckBox("N&umber the files in the order shown")
        self.keeps_position = QCheckBox("&Keep the exact position in each file")
        self.towns.setChecked(last.names_towns)
        self.captions.setChecked(last.has_captions)
        self.numbered.setChecked(self._exhibit.collection is not None)
        self.folder = QLineEdit(str(usual_folder()))
        self.folder.setAccessibleName("Folder")
        self._form = QFormLayout()
        self._form.addRow("&Photos", self.scope)
        self._form.setRowVisible(self.scope, len(every) > len(ids))
        self._form.addRow("&Title", self.title)
        self._form.addRow("&Size", self.sizes)
        for box in (self.towns, self.captions, self.numbered, self.keeps_position):
            self._form.addRow("", box)
        self._form.addRow("Save in", row(self.folder, button("Choose…", self._choose)))

    def _connect(self) -> None:
        self.kinds.chosen.connect(self._change)
        for menu in (self.scope, self.sizes):
            menu.currentIndexChanged.connect(self._change)
        for box in (self.towns, self.captions, self.numbered, self.keeps_position):
            box.toggled.connect(self._change)
        self.title.textChanged.connect(self._explain)
        self.title.textChanged.connect(lambda: self._typing.start())
        self.folder.textChanged.connect(self._explain)

    @property
    def _kind(self) -> ExportKind:
        return next(kind for kind in EXPORT_KINDS if kind == self.kinds.current)

    @property
    def _ids(self) -> tuple[str, ...]:
        return self._scopes[self.scope.currentData()]

    @property
    def _folder(self) -> Path:
        return Path(os.path.expanduser(self.folder.text().strip()))

    @property
    def target(self) -> Path:
        """Under a name that is free. Only copies are added to a folder that is there."""
        name, suffix = file_name(self.title.text()), EXPORT_KINDS[self._kind].suffix
        stems = (f"{name} ({number})" if number > 1 else name for number in counting(1))
        paths = (self._folder / (stem + suffix) for stem in stems)
        return next(p for p in paths if self._kind == "copies" or not os.path.lexists(p))

    @property
    def _request(self) -> Export:
        has_files = self._kind in ("zip", "copies")
        options = ExportOptions(
            self._kind,
            self.title.text(),
            int(self.sizes.currentData()),
            self.numbered.isChecked(),
            not (has_files and self.keeps_position.isChecked()),
            self.towns.isChecked(),
            self.captions.isChecked(),
        )
        is_ordered = self._exhibit.collection is not None or self._kind == "copies"
        return Export(self._ids, self.target, options, keeps_order=is_ordered)

    def _change(self) -> None:
        kind = self._kind
        shown: Sequence[tuple[QWidget, bool]] = (
            (self.sizes, kind in ("zip", "copies")),
            (self.keeps_position, kind in ("zip", "copies")),
            (self.towns, kind != "copies"),
            (self.captions, kind not in ("zip", "copies")),
            (self.numbered, kind == "copies"),
        )
        for field, is_shown in shown:
            self._form.setRowVisible(field, is_shown)
        self._explain()
        self._load_preview()

    def _explain(self) -> None:
        kind, options = self._kind, self._request.options
        videos = len(self._exhibit.shown.lengths.keys() & self._ids)
        self.heading.setText(f"Export {photos_and_videos(len(self._ids), videos)}")
        about = [ABOUT[kind], NO_POSITION if options.hides_position else ""]
        if kind in ("zip", "copies") and options.hides_position and videos:
            about.append(VIDEOS_LEFT_OUT)
        if not (options.hides_position or options.side):
            about.append(AS_THEY_ARE)
        self._about.setText(" ".join(filter(None, about)))
        refusal = EXPORT_KINDS[kind].refusal(len(self._ids))
        refusal = refusal if self._folder.is_absolute() else "Choose a folder."
        is_inside = any(map(self._folder.is_relative_to, self._bridge.session.state.folders))
        self.warning.setText(
            refusal or (IN_LIBRARY if is_inside and kind not in ("zip", "pdf") else "")
        )
        self.export.setText(
            "Export" if kind == "copies" else f"Make the {EXPORT_KINDS[kind].title}"
        )
        self.export.setEnabled(not refusal)

    def _load_preview(self) -> None:
        request = self._request
        if most := EXPORT_KINDS[self._kind].most:
            request = replace(request, ids=request.ids[:most])
        self._bridge.session.link.drop(self._previewing)
        self.preview.show_preview(())
        self._previewing = self._bridge.call(self, PreviewOf(request), self.preview.show_preview)

    def _choose(self) -> None:
        if folder := choose_folder(self, "Save In"):
            self.folder.setText(folder)

    def _start(self) -> None:
        request = self._request
        self._choices.setEnabled(False)
        self.export.setEnabled(False)
        self.progress.setRange(0, 0)
        self.progress.show()
        self._running = self._bridge.call(self, request, self._take, partial(self._end, request))
        self.started.emit(request.options)

    def _take(self, news: Progress | str) -> None:
        if isinstance(news, str):
            self._sentence = news
        else:
            self.progress.setRange(0, news.total)
            self.progress.setValue(news.done)
            self.heading.setText(f"Exporting: {news.done:,} of {count(news.total)}")

    def _end(self, request: Export, ending: Finished) -> None:
        self._running = 0
        if ending.error:
            self._choices.setEnabled(True)
            self.progress.hide()
            self._explain()
            self.warning.setText(ending.error)
            return
        target, kind = request.target, request.options.kind
        offers = [
            (
                "Show the Folder",
                partial(open_outside, target if kind == "copies" else target.parent),
            )
        ]
        if kind in ("pdf", "mp4", "web"):
            offers.insert(
                0,
                ("Open", partial(open_outside, target / "index.html" if kind == "web" else target)),
            )
        if ending.was_cancelled:
            kept = " What was exported so far is kept." if kind == "copies" else ""
            self._sentence, offers = f"The export was cancelled.{kept}", []
        self._bridge.session.show_notice(Notice(self._sentence, False, offers=tuple(offers)))
        self.accept()

    def reject(self) -> None:
        """An export under way is stopped first, and the dialog closes when it has cleaned up."""
        self._bridge.session.link.drop(self._previewing)
        if self._running:
            self._bridge.session.link.transport.cancel(self._running)
        else:
            super().reject()
