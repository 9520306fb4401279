"""The bar under the grid: how many photos are in hand, and what can be done with them."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy, QSlider, QSpinBox, QWidget

from photoseeker.app.requests.photos import ThesePhotos
from photoseeker.app.session.chat import Turn
from photoseeker.app.session.session import Session
from photoseeker.app.views import Rearrangement
from photoseeker.ui.common.dialogs import ask_in_dialog
from photoseeker.ui.common.widgets import (
    action_button,
    add_entry,
    button,
    column,
    label,
    menu_button,
    panel,
    row,
)
from photoseeker.ui.results.photo_actions import PhotoActions
from photoseeker.wording import count, photos_and_videos, quoted

SMALLEST, USUAL, LARGEST = 70, 150, 340
USUAL_PICKS = 20


class ActionBar(QWidget):
    """Its height never changes, so that the first click of a double-click moves no photo."""

    def __init__(self, session: Session, actions: PhotoActions) -> None:
        super().__init__()
        self._session = session
        self._gallery = session.gallery
        self._actions = actions
        self.count = label(role="strong", wraps=False)
        self.count.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.swap, self.remove = (
            action_button(actions.swap, "swap"),
            action_button(actions.remove, "minus"),
        )
        self.wrong, self.right = (
            action_button(actions.wrong, "x"),
            action_button(actions.right, "check"),
        )
        self.favourite = action_button(actions.favourite, "heart")
        self.hide_photos = action_button(actions.hide, "eye-slash")
        actions.hide.enabledChanged.connect(self.hide_photos.setEnabled)
        self.add_selected = button("", self._add_selected, "primary")
        self.cancel = button("Cancel", self._cancel)
        self.clear = button("Select None", partial(self._gallery.select, ()), "link")
        self.use_as_clue = button("Use as the Clue", self._use_as_clue, "primary")
        self.reveal = action_button(actions.reveal)
        self.best = button("Pick the Best…", self._pick_best, symbol="sparkle")
        self.add_photos = button("Add Photos…", self._collect, symbol="plus")
        self.save = menu_button("Add to Album", actions.saving.fill_save, "folder-plus")
        self.export = button("Export…", actions.saving.export, symbol="export")
        self.more = menu_button("More", self._fill_more)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(SMALLEST, LARGEST)
        self.slider.setValue(USUAL)
        self.slider.setSingleStep(15)
        self.slider.setPageStep(45)
        self.slider.setFixedSize(100, self.fontMetrics().height() + 10)
        self.slider.setAccessibleName("Size of the photos")
        self._tools = (
            *(
                self.add_selected,
                self.use_as_clue,
                self.cancel,
                self.swap,
                self.remove,
                self.wrong,
                self.right,
            ),
            *(self.favourite, self.reveal, self.hide_photos, self.best, self.add_photos),
        )
        top = row(self.count, self.clear, label("Size", "quiet", wraps=False), self.slider)
        top.setStretch(0, 1)
        tools = row(*self._tools, None, self.save, self.export, self.more, spacing=5)
        panel("bar", column(top, tools, margin=8, spacing=5), self)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    @property
    def _target(self) -> str | Turn | None:
        """What selected photos would be added to: a runner-up goes to the picks above it."""
        gallery = self._gallery
        is_runner_up = gallery.selection and gallery.selection <= set(gallery.exhibit.maybe.ids)
        return (
            gallery.exhibit.collection
            if is_runner_up and not gallery.collecting
            else gallery.collecting
        )

    def _words(self) -> str:
        gallery, selected = self._gallery, len(self._gallery.selection)
        size = len(gallery.exhibit.shown.ids)
        if gallery.seeking:
            return "Select the photo that you meant as the clue"
        if gallery.collecting:
            return f"Click photos to add to {quoted(self._session.title_of(gallery.collecting))}"
        if gallery.exhibit.is_hidden_page and not size:
            return ""
        every = photos_and_videos(size, len(gallery.exhibit.shown.lengths))
        if gallery.exhibit.zoom not in (None, "all"):
            every = f"The best of each {gallery.exhibit.zoom}. Click a heading to look closer."
        words = f"{selected:,} selected" if selected else ("" if gallery.exhibit.waiting else every)
        return words + (
            " · drag to reorder" if gallery.exhibit.collection is not None and size > 1 else ""
        )

    def _wanted_tools(self) -> list[QPushButton]:
        gallery, actions, exhibit = self._gallery, self._actions, self._gallery.exhibit
        if exhibit.is_hidden_page:
            return [self.hide_photos]
        if gallery.seeking:
            return [self.use_as_clue, self.cancel]
        if self._target:
            return [self.add_selected, self.cancel] if gallery.collecting else [self.add_selected]
        if exhibit.collection is not None:
            by_hand = [self.remove, self.swap if actions.swap.isEnabled() else self.hide_photos]
            return by_hand if gallery.selection else [self.add_photos]
        if not gallery.selection:
            return [self.best] if len(exhibit.shown.ids) > 1 else []
        step = exhibit.report.step if exhibit.report else None
        if step and (step.arguments.get("duplicates") or step.arguments.get("blurry")):
            # A hidden photo takes its copies with it, so that is no way to tidy duplicates.
            return (
                [self.reveal]
                if step.arguments.get("duplicates")
                else [self.reveal, self.hide_photos]
            )
        is_markable = step.kind != "anchor" if step else isinstance(exhibit.subject, ThesePhotos)
        if is_markable and actions.right.isEnabled():
            return [self.wrong if actions.wrong.isEnabled() else self.right, self.hide_photos]
        return [self.favourite, self.hide_photos]

    def redraw(self) -> None:
        gallery, wanted = self._gallery, self._wanted_tools()
        selected, size = len(gallery.selection), len(gallery.exhibit.shown.ids)
        self.count.setText(self._words())
        self.clear.setVisible(bool(selected))
        self.add_selected.setText(f"Add {count(selected, 'Photo')}" if selected else "Add")
        self.add_selected.setEnabled(bool(selected))
        self.use_as_clue.setEnabled(selected == 1)
        for tool in self._tools:
            tool.setVisible(tool in wanted)
        for tool in (self.save, self.export, self.more):
            tool.setEnabled(
                bool(size or selected or (tool is self.more and gallery.exhibit.report))
            )
            is_for_else = gallery.collecting or gallery.seeking or gallery.exhibit.is_hidden_page
            tool.setVisible(not is_for_else)

    def _use_as_clue(self) -> None:
        if clue := self._gallery.seeking:
            self._gallery.seek(None)
            self._session.chat.change_step(
                clue.turn, clue.name, {"photo_id": self._gallery.selected[0]}
            )

    def _add_selected(self) -> None:
        if target := self._target:
            self._session.arrange(target, Rearrangement(self._gallery.selected))

    def _collect(self) -> None:
        """Picks go to the set that they were picked from."""
        gallery, collection = self._gallery, self._gallery.exhibit.collection
        has, turn = gallery.exhibit.shown.ids, collection if isinstance(collection, Turn) else None
        if (
            turn
            and turn.answer
            and turn.picks
            and (source := turn.answer.set_named(turn.picks.step.picked_from))
        ):
            gallery.show_set(turn, source)
        else:
            gallery.look_for_more()
        gallery.collect_for(collection, has)

    def _cancel(self) -> None:
        if collection := self._gallery.collecting:
            self._gallery.show_collection(collection)
        else:
            self._gallery.seek(None)
            self._gallery.go_back()

    def _take_up(self, best: int = 0) -> None:
        gallery = self._gallery
        title = "My selection" if gallery.selection else gallery.exhibit.title
        self._session.chat.take_up(title, gallery.in_hand, best)

    def _pick_best(self) -> None:
        size = len(self._gallery.in_hand)
        number = QSpinBox(minimum=1, maximum=min(size, 1000))
        number.setValue(min(USUAL_PICKS, max(1, size // 2)))
        number.setAccessibleName("How many")
        about = label(f"How many of these {count(size)}? You can then swap any of them.")
        ask_in_dialog(self, "Pick the Best", lambda: self._take_up(number.value()), about, number)
        number.selectAll()

    def _look_for_missed(self) -> None:
        self._gallery.look_for_more()
        self._session.tell("Right-click the photo, and choose Mark as Right.", is_warning=False)

    def _fill_more(self, menu: QMenu) -> None:
        gallery, exhibit = self._gallery, self._gallery.exhibit
        if gallery.selection:
            self._actions.fill(menu)
            menu.addSeparator()
        if gallery.in_hand:
            add_entry(menu, "Pick the Best…", self._pick_best)
            add_entry(menu, "Ask About These Photos", self._take_up)
        if exhibit.report and exhibit.collection is None:
            add_entry(menu, "Find a Photo That It Missed…", self._look_for_missed)
        if exhibit.collection is not None:
            by_date = partial(
                self._session.arrange, exhibit.collection, Rearrangement(by_date=True)
            )
            add_entry(menu, "Sort by Date", by_date)
        add_entry(menu, "Write a List for a Spreadsheet…", self._actions.saving.export_list)
