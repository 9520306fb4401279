"""What can be done with photos. The bar, the menus, the viewer and the keys all share these."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QMenu, QWidget

from photoseeker.app.requests.answers import ListRunnersUp
from photoseeker.app.requests.events import SplitEvent
from photoseeker.app.requests.photos import GetDetails, GetPaths, Like
from photoseeker.app.requests.tidying import Tidy
from photoseeker.app.session.chat import Turn
from photoseeker.app.session.gallery import LOADING, SetOf
from photoseeker.app.views import Rearrangement, Shown
from photoseeker.library.user.command import Command
from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.dialogs import correct_date, open_outside
from photoseeker.ui.common.thumbnails import ThumbnailCache
from photoseeker.ui.common.widgets import (
    Strip,
    add_entry,
    button,
    column,
    label,
    row,
    without_arguments,
)
from photoseeker.ui.results.grid import PhotoGrid
from photoseeker.ui.results.saving import Saving
from photoseeker.ui.results.tidy_dialogs import PlaceDialog, ask_for_track, ask_for_words
from photoseeker.wording import heading, quoted


class SwapDialog(QDialog):
    """One of an answer's picks, and the runners-up that could take its place."""

    def __init__(
        self, bridge: Bridge, thumbnails: ThumbnailCache, turn: Turn, photo_id: str, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._session = bridge.session
        self._turn = turn
        self._leaving = photo_id
        self.grid = PhotoGrid(thumbnails, "Runners-up", 120)
        self.grid.empty_text = LOADING
        self.grid.selected.connect(self._select)
        self.grid.opened.connect(self.accept)
        self.swap = button("Swap", self.accept, "primary")
        self.swap.setEnabled(False)
        words = (
            label("Swap this photo for…", "title"),
            label("The nearest in time and subject come first.", "quiet"),
        )
        top = row(Strip(thumbnails, [photo_id], 90), column(None, *words, None), spacing=14)
        top.setStretch(1, 1)
        layout = column(
            top, self.grid, row(None, button("Cancel", self.reject), self.swap), margin=16
        )
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setWindowTitle("Swap")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(760, 560)
        assert turn.key
        bridge.call(self, ListRunnersUp(turn.key, photo_id), self._show)

    def _show(self, shown: Shown) -> None:
        self.grid.empty_text = "Every photo of that set is already picked."
        self.grid.show_photos(shown, is_same_subject=False)
        self.grid.setFocus()

    def _select(self, ids: frozenset[str]) -> None:
        self.grid.selection = ids
        self.swap.setEnabled(len(ids) == 1)

    def accept(self) -> None:
        if len(chosen := tuple(self.grid.selection)) == 1:
            self._session.arrange(
                self._turn, Rearrangement(chosen, (self._leaving,), self._leaving)
            )
            super().accept()


class PhotoActions(QObject):
    """They act on the photo that is `viewed`, or else on the selection."""

    why_asked = Signal(str)
    viewed_photo_hidden = Signal()

    def __init__(self, bridge: Bridge, thumbnails: ThumbnailCache, window: QWidget) -> None:
        super().__init__(window)
        self._bridge = bridge
        self._thumbnails = thumbnails
        self._window = window
        self._session, self._gallery = bridge.session, bridge.session.gallery
        self.viewed, self.every = "", list[QAction]()
        self.saving = Saving(bridge, window, self._in_hand)
        make = self._action
        self.favourite = make("Favourite", "F", lambda: self._session.toggle_favourite(self.ids))
        self.ratings = [
            make("★" * stars or "No Rating", str(stars), partial(self._rate, stars))
            for stars in range(6)
        ]
        self.hide = make("Hide", "H", self._toggle_hidden)
        self.show_day = make("Show That Day", "D", self._show_day)
        self.swap = make("Swap…", "S", self._swap)
        self.remove = make("Remove", "Del; Backspace", self._remove)
        self.earlier = make("Move Earlier", "[", partial(self._shift, -1))
        self.later = make("Move Later", "]", partial(self._shift, 1))
        self.right = make("Mark as Right", "R", partial(self._mark, is_right=True))
        self.wrong = make("Mark as Wrong", "W", partial(self._mark, is_right=False))
        self.correct_date = make("Correct the Date…", "", self._correct_date)
        self.tidying = [
            make("Rotate Right", "Ctrl+R", partial(self._tidy, "rotate_right")),
            make("Rotate Left", "Ctrl+Shift+R", partial(self._tidy, "rotate_left")),
            make("Caption…", "C", partial(self._ask_for_words, "caption")),
            make("Add Tags…", "T", partial(self._ask_for_words, "tag")),
            make("Remove Tags…", "Shift+T", partial(self._ask_for_words, "untag")),
            make("Add a Person…", "", partial(self._ask_for_words, "name")),
            make(
                "Set the Place…",
                "L",
                lambda: PlaceDialog(bridge, thumbnails, self.ids, window).open(),
            ),
            make("Place from a GPX Track…", "", lambda: ask_for_track(bridge, window, self.ids)),
            self.correct_date,
        ]
        self.reveal = make(
            "Show in Folder", "", lambda: bridge.call(self, GetPaths(self.ids[:1]), self._reveal)
        )
        for signal in (bridge.gallery_changed, bridge.selection_changed, bridge.sidebar_changed):
            signal.connect(self.refresh)

    def _action(self, text: str, keys: str, act: Callable[[], object]) -> QAction:
        self.every.append(action := QAction(text, self))
        action.setShortcuts(QKeySequence.listFromString(keys))
        action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        action.triggered.connect(without_arguments(act))
        return action

    @property
    def ids(self) -> tuple[str, ...]:
        return (self.viewed,) if self.viewed else self._gallery.selected

    def _in_hand(self) -> tuple[str, ...]:
        """Hidden photos go into no album and no export."""
        return () if self._gallery.exhibit.is_hidden_page else self.ids or self._gallery.in_hand

    @property
    def _marked_turn(self) -> Turn | None:
        """Picks and albums are changed by hand instead."""
        turn = self._gallery.turn
        is_open = (
            turn and turn.answer and turn.answer.final and self._gallery.exhibit.collection is None
        )
        return turn if is_open and turn and not turn.picks else None

    def refresh(self) -> None:
        exhibit, turn = self._gallery.exhibit, self._marked_turn
        chosen = {self.viewed} if self.viewed else self._gallery.selection
        is_inside = exhibit.collection is not None and not chosen.isdisjoint(exhibit.shown.ids)
        for action in self.every:
            action.setEnabled(bool(chosen))
        for action in (self.remove, self.earlier, self.later):
            action.setEnabled(is_inside)
        self.swap.setEnabled(is_inside and len(chosen) == 1 and isinstance(exhibit.subject, SetOf))
        answered = turn.answer.ids if chosen and turn and turn.answer else ()
        self.wrong.setEnabled(not chosen.isdisjoint(answered))
        self.right.setEnabled(bool(chosen and turn))
        are_liked = bool(chosen) and chosen <= self._session.sidebar.liked.favourites
        self.favourite.setText("Unfavourite" if are_liked else "Favourite")
        self.hide.setText("Unhide" if exhibit.is_hidden_page else "Hide")
        for action in self.every if exhibit.is_hidden_page else ():
            action.setEnabled(bool(chosen) and action is self.hide)

    def _toggle_hidden(self) -> None:
        ids = self.ids
        if self.viewed:
            self.viewed_photo_hidden.emit()
        self._session.hide(ids, not self._gallery.exhibit.is_hidden_page)

    def _rate(self, stars: int) -> None:
        self._session.change(Like(self.ids, stars))

    def _tidy(self, does: str) -> None:
        self._session.tidy(Tidy(Command(does), self.ids))

    def _ask_for_words(self, does: str) -> None:
        ask = partial(ask_for_words, self._bridge, self._window, does, self.ids)
        self._bridge.call(self, GetDetails(self.ids[0]), ask)

    def _show_day(self) -> None:
        self._gallery.show_day_of(self.ids[0])

    def _correct_date(self) -> None:
        self._bridge.call(
            self, GetDetails(self.ids[0]), partial(correct_date, self._session, self._window)
        )

    def _arrange(self, change: Rearrangement) -> None:
        if (collection := self._gallery.exhibit.collection) is not None:
            self._session.arrange(collection, change)

    def _remove(self) -> None:
        self._arrange(Rearrangement(removing=self.ids))

    def _shift(self, by: int) -> None:
        inside = set(self._gallery.exhibit.shown.ids)
        self._arrange(Rearrangement(tuple(filter(inside.__contains__, self.ids)), shift=by))

    def _swap(self) -> None:
        if isinstance(turn := self._gallery.exhibit.collection, Turn):
            SwapDialog(self._bridge, self._thumbnails, turn, self.ids[0], self._window).open()

    def _mark(self, is_right: bool) -> None:
        if turn := self._marked_turn:
            self._session.mark(turn, self.ids, is_right)

    def _reveal(self, paths: list[str]) -> None:
        if paths:
            open_outside(Path(paths[0]).parent)
        else:
            self._session.tell("That photo's folder is offline.")

    def _explain(self, photo_id: str) -> None:
        if why := self._gallery.why(photo_id):
            session = self._session
            session.link.send(why, lambda text: session.tell(text, is_warning=False))

    def _add_corrections(self, menu: QMenu, turn: Turn, first: str) -> None:
        chat, answer, report = self._session.chat, turn.answer, self._gallery.exhibit.report
        assert answer
        if self._marked_turn:
            menu.addSection(f"For {quoted(heading(turn.question))}".replace("&", "&&"))
            menu.addActions([action for action in (self.right, self.wrong) if action.isEnabled()])
        if first in answer.ids or (report and report.step.subjects and first in report.ids):
            add_entry(menu, "Why This Photo?", partial(self.why_asked.emit, first))
        else:
            add_entry(menu, "Why Not This One?", partial(self._explain, first))
        for step in (report.step for report in answer.sets if report.step.kind == "anchor"):
            choose = partial(chat.change_step, turn, step.name, {"photo_id": first})
            add_entry(menu, f"Use as the Clue for {quoted(step.title)}", choose)
        menu.addSeparator()

    def fill(self, menu: QMenu) -> None:
        if not (ids := self.ids):
            add_entry(menu, "Select a photo first", lambda: None).setEnabled(False)
            return
        if self._gallery.exhibit.is_hidden_page:
            menu.addAction(self.hide)
            return
        menu.addAction(self.favourite)
        menu.addMenu("Rating").addActions(self.ratings)
        self.saving.fill_save(menu.addMenu("Add To"))
        add_entry(menu, "Export…", self.saving.export)
        menu.addMenu("Change").addActions(self.tidying)
        menu.addAction(self.hide)
        menu.addSeparator()
        by_hand = self.swap, self.remove, self.earlier, self.later
        menu.addActions([action for action in by_hand if action.isEnabled()])
        menu.addSeparator()
        turn = self._gallery.turn
        if turn and turn.answer and not isinstance(self._gallery.exhibit.collection, str):
            self._add_corrections(menu, turn, ids[0])
        menu.addAction(self.show_day)
        for split in (SplitEvent("stop", ids[0]), SplitEvent("trip", ids[0])):
            part = "Trip" if split.level == "trip" else "Part of the Day"
            done = f"A new {part.lower()} starts at that photo."
            start = partial(self._session.change, split, done=done)
            add_entry(menu, f"Start a New {part} Here", start)
        menu.addAction(self.reveal)
