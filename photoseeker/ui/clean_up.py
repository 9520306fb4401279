"""Clean Up: one group at a time, side by side. Its Move to Bin is the one act that moves a file."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QFile, QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import (
    QDialog,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from photoseeker.app.requests.photos import Hide
from photoseeker.app.requests.tidying import AfterBinning, FindClutter, ListForBin
from photoseeker.app.views import BinList, Candidate, Clutter, ClutterKind
from photoseeker.app.worker.messages import Finished
from photoseeker.ui.common.badges import BOTTOM_LEFT, paint_badge
from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.dialogs import ask_in_dialog
from photoseeker.ui.common.thumbnails import ThumbnailCache
from photoseeker.ui.common.widgets import (
    EmptyState,
    Segments,
    button,
    column,
    label,
    on_enter,
    on_keys,
    plain_tip,
    row,
)
from photoseeker.wording import count, file_size

KINDS: dict[ClutterKind, str] = {
    "copies": "Copies",
    "bursts": "Bursts",
    "blurred": "Blurred",
    "screenshots": "Screenshots",
    "videos": "Large Videos",
}
KEYS = "Click or Space keeps one, or lets it go. {}N goes on to the next group, and P back."
ABOUT_COPIES = "These are files of one photo, so hiding cannot help: the others can go to the bin."
NO_BIN = "{} could not be moved, since its drive has no bin or refuses. {} moved before it."
WORDS_HEIGHT, GAP, LEAST_SIDE, MOST_SIDE = 58, 6, 200, 440
Index = QModelIndex | QPersistentModelIndex


class CandidateCard(QStyledItemDelegate):
    def __init__(self, thumbnails: ThumbnailCache, parent: "CandidateList") -> None:
        super().__init__(parent)
        self._thumbnails, self._list = thumbnails, parent

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        """As large as lets them all stand in one row, within limits."""
        room = self._list.maximumViewportSize().width() - 24
        across = max(1, min(self._list.count(), room // LEAST_SIDE))
        side = min(MOST_SIDE, room // across)
        return QSize(side, side * 4 // 5 + WORDS_HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        candidate, is_kept = self._list.candidates[index.row()], index.row() in self._list.kept
        card, palette = option.rect.adjusted(GAP, GAP, -GAP, -GAP), option.palette
        picture = card.adjusted(0, 0, 0, -WORDS_HEIGHT)
        painter.save()
        painter.fillRect(picture, palette.alternateBase())
        self._thumbnails.paint(painter, picture, candidate.photo_id, palette)
        paint_badge(painter, picture, "✓ Keep" if is_kept else "Let go", BOTTOM_LEFT)
        line = QRect(card.left(), picture.bottom() + 4, card.width(), WORDS_HEIGHT // 3 - 1)
        for text, brush in zip(
            _lines(candidate),
            (palette.text(), palette.placeholderText(), palette.link()),
            strict=True,
        ):
            painter.setPen(brush.color())
            short = option.fontMetrics.elidedText(text, Qt.TextElideMode.ElideLeft, line.width())
            painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, short)
            line.translate(0, line.height())
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if is_kept:
            painter.setPen(QPen(palette.highlight(), 3))
            painter.drawRect(picture)
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(QPen(palette.text(), 1, Qt.PenStyle.DotLine))
            painter.drawRect(option.rect.adjusted(1, 1, -2, -2))
        painter.restore()


def _lines(candidate: Candidate) -> tuple[str, str, str]:
    path, pixels = Path(candidate.path), f"{candidate.width:,} × {candidate.height:,}"
    where = os.path.join(path.parent.name, path.name)
    return where, f"{pixels} · {file_size(candidate.size)}", candidate.why_kept


class CandidateList(QListWidget):
    """`kept` are the numbers of those that are to stay."""

    def __init__(self, thumbnails: ThumbnailCache) -> None:
        super().__init__()
        self.candidates: Sequence[Candidate] = ()
        self.kept = set[int]()
        self.setViewMode(QListWidget.ViewMode.IconMode)
        self.setMovement(QListWidget.Movement.Static)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setItemDelegate(CandidateCard(thumbnails, self))
        self.setAccessibleName("The photos of this group")
        thumbnails.loaded.connect(self.viewport().update)

    def show_group(self, candidates: Sequence[Candidate]) -> None:
        self.clear()
        self.candidates = candidates
        self.kept = {number for number, candidate in enumerate(candidates) if candidate.why_kept}
        for number, candidate in enumerate(candidates):
            QListWidgetItem(self).setToolTip(plain_tip(candidate.path))
            self._describe(number)
        self.setCurrentRow(0)

    def _describe(self, number: int) -> None:
        words = "Keep" if number in self.kept else "Let go", *_lines(self.candidates[number])
        self.item(number).setData(Qt.ItemDataRole.AccessibleTextRole, ". ".join(words))

    def toggle(self) -> None:
        if (number := self.currentRow()) >= 0:
            self.kept ^= {number}
            self._describe(number)

    def those(self, are_kept: bool) -> tuple[Candidate, ...]:
        return tuple(c for n, c in enumerate(self.candidates) if (n in self.kept) == are_kept)


def move_to_bin(files: Sequence[str]) -> int:
    """Returns how many went, up to the first that could not. Qt never deletes one instead."""
    for number, path in enumerate(files):
        if not QFile(path).moveToTrash():
            return number
    return len(files)


class CleanUpDialog(QDialog):
    def __init__(self, bridge: Bridge, thumbnails: ThumbnailCache, parent: QWidget) -> None:
        super().__init__(parent)
        self._bridge, self._session = bridge, bridge.session
        self._kind: ClutterKind = "copies"
        self._groups: list[Clutter] | None = None
        self._position = self._finding = 0
        self._hidden: tuple[str, ...] = ()
        self.kinds, self.list = Segments("What to look at", KINDS), CandidateList(thumbnails)
        self.title, self._about = label(role="title"), label(role="quiet")
        self.outcome, self.empty = label(role="strong"), EmptyState()
        self.hide_them = button("", self._hide, "primary", "eye-slash")
        self.bin = button("", self._ask_about_bin, symbol="trash")
        self.previous = button("Previous", partial(self._step, -1))
        self.next = button("Keep All and Go On", partial(self._step, 1))
        self.undo = button("Undo", self._undo, "link")
        self.undo.hide()
        tools = row(
            self.previous, self.next, None, self.bin, self.hide_them, button("Close", self.accept)
        )
        parts = row(self.kinds, None), self.title, self._about, self.list, self.empty
        self.setLayout(layout := column(*parts, row(self.outcome, self.undo), tools, margin=16))
        layout.setStretch(3, 1)
        layout.setStretch(4, 1)
        self.setWindowTitle("Clean Up")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(parent.width() - 120, parent.height() - 80)
        self.kinds.chosen.connect(self.look_at)
        self.list.itemClicked.connect(self._toggle)
        on_enter(self.list, self.hide_them.click)
        for keys, act in (
            ("Space", self._toggle),
            ("N", self.next.click),
            ("P", self.previous.click),
        ):
            on_keys(self.list, keys, act)
        on_keys(self.list, "Del", self.bin.click)
        self.finished.connect(lambda: self._session.link.drop(self._finding))
        self.look_at("copies")

    def look_at(self, kind: ClutterKind, position: int = 0) -> None:
        def take(groups: list[Clutter]) -> None:
            self._groups, self._position = groups, position
            self._show_group()

        self._kind = self.kinds.current = kind
        self._groups = None
        self._show_group()
        self._session.link.drop(self._finding)
        self._finding = self._bridge.call(self, FindClutter(kind), take)

    def _show_group(self) -> None:
        groups = self._groups or []
        group = groups[self._position] if self._position < len(groups) else None
        self.list.show_group(group.candidates if group else ())
        for part in (self.title, self._about, self.list):
            part.setVisible(bool(group))
        self.empty.setVisible(not group)
        if group:
            self.title.setText(f"{group.title} ({self._position + 1:,} of {len(groups):,})")
            keys = KEYS.format("" if self._kind == "copies" else "Enter hides the rest. ")
            self._about.setText(f"{ABOUT_COPIES} {keys}" if self._kind == "copies" else keys)
            self.list.setFocus()
        elif self._groups is None:
            self.empty.tell("eraser", "Looking…", "A large library can take a minute.", None)
        else:
            self.empty.tell("check", "None to look through", "Choose another kind, above.", None)
        self._show_tools()

    def _show_tools(self) -> None:
        going, are_copies = len(self.list.those(are_kept=False)), self._kind == "copies"
        self.hide_them.setText(f"Hide {going:,}")
        self.hide_them.setVisible(bool(self.list.candidates) and not are_copies)
        self.bin.setVisible(bool(self.list.candidates))
        self.hide_them.setEnabled(bool(going) and not are_copies)
        self.bin.setText(f"Move {going:,} to Bin…")
        self.bin.setEnabled(bool(going) and bool(self.list.kept or not are_copies))
        self.previous.setEnabled(bool(self._groups) and self._position > 0)
        self.next.setEnabled(bool(self.list.candidates))

    def _toggle(self) -> None:
        self.list.toggle()
        self._show_tools()

    def _step(self, by: int) -> None:
        self._position += by
        self._show_group()

    def _tell(self, outcome: str, can_undo: bool = False) -> None:
        self.outcome.setText(outcome)
        self.undo.setVisible(can_undo)

    def _done_with(self, group: Sequence[Candidate]) -> None:
        self._groups = self._groups and [g for g in self._groups if g.candidates is not group]
        self._show_group()

    def _hide(self) -> None:
        self._hidden = tuple(candidate.photo_id for candidate in self.list.those(are_kept=False))
        told = f"Hid {count(len(self._hidden))}. Hidden, in the sidebar, has what you hide."
        self._session.change(
            Hide(self._hidden), end=self._bridge.ending(self, partial(self._end, told))
        )
        self._done_with(self.list.candidates)

    def _end(self, told: str, ending: Finished) -> None:
        self._tell(ending.error or told, can_undo=not ending.error)

    def _undo(self) -> None:
        self._session.change(Hide(self._hidden, is_hidden=False))
        self._tell("They are back.")
        self.look_at(self._kind, self._position)

    def _list_for_bin(self, request: ListForBin, then: Callable[[BinList], object]) -> None:
        def end(ending: Finished) -> None:
            if ending.error:
                self._tell(ending.error)

        self._bridge.call(self, request, then, end)

    def _ask_about_bin(self) -> None:
        going, staying = self.list.those(are_kept=False), self.list.those(are_kept=True)
        request, group = ListForBin(going, staying, self._kind == "copies"), self.list.candidates

        def ask(listed: BinList) -> None:
            files = QPlainTextEdit("\n".join(listed.files), readOnly=True, tabChangesFocus=True)
            files.setAccessibleName("The files that would be moved")
            files.setMinimumWidth(560)
            question = f"Move {count(len(listed.files), 'file')} to the system's bin?"
            warning = f"That takes {count(listed.favourites, 'favourite')}." * bool(
                listed.favourites
            )
            about = "PhotoSeeker cannot undo this, but you can restore them from the bin."
            parts = (
                label(question, "strong"),
                label(warning, "warning"),
                files,
                label(about, "quiet"),
            )
            # The files are checked once more, since the question may have stood open for hours.
            agree = partial(self._list_for_bin, request, partial(self._move, group, listed))
            ask_in_dialog(
                self, "Move to Bin", agree, *parts, action="Move to Bin", is_default=False
            )

        self._list_for_bin(request, ask)

    def _move(self, group: Sequence[Candidate], agreed: BinList, now: BinList) -> None:
        if now != agreed:
            self._tell("Those files have changed meanwhile, so nothing was moved.")
            return
        files = list(agreed.files)
        is_whole = (moved := move_to_bin(files)) == len(files)
        self._session.link.send(AfterBinning(tuple(files[:moved]), agreed.heir))
        if is_whole:
            self._tell(f"Moved {count(moved, 'file')} to the bin.")
            self._done_with(group)
        else:
            self._tell(NO_BIN.format(files[moved], count(moved, "file")))
