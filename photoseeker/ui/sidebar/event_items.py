"""The sidebar's timeline: trips and months at home, their days, and their stops."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QTreeWidgetItem

from photoseeker.app.requests.about_events import EventPhotos, MergeEvent, NameEvent
from photoseeker.app.views import EventEntry
from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.pixmap_cache import ThumbnailCache
from photoseeker.ui.common.prompts import ask_for_name, confirm
from photoseeker.ui.common.widgets import plain_tip
from photoseeker.ui.sidebar.sidebar_tree import MEANING, Item
from photoseeker.wording import quoted

ENTRY = Qt.ItemDataRole.UserRole + 1


def entry_of(row: QTreeWidgetItem) -> EventEntry | None:
    entry: EventEntry | None = row.data(0, ENTRY)
    return entry


class EventItems(QObject):
    def __init__(
        self, section: QTreeWidgetItem, bridge: Bridge, thumbnails: ThumbnailCache
    ) -> None:
        super().__init__(tree := section.treeWidget())
        self._section, self._tree, self._thumbnails = section, tree, thumbnails
        self._session, self._shelves = bridge.session, bridge.session.shelves
        tree.verticalScrollBar().valueChanged.connect(self._on_scroll)
        tree.itemExpanded.connect(self._on_expanded)
        tree.itemCollapsed.connect(self._on_collapsed)
        bridge.shelves_changed.connect(self._redraw)
        bridge.state_changed.connect(self._redraw)  # Trips are known before their thumbnails.

    def _redraw(self) -> None:
        self._match(self._section, self._shelves.timeline)
        self._section.setHidden(not self._shelves.timeline)

    def _item(self, entry: EventEntry) -> Item:
        photos = EventPhotos(entry.level, entry.first)
        show = partial(self._session.gallery.show, entry.title, photos, entry.detail)
        text = f"{entry.title}\n{entry.detail}"
        if entry.level == "home":
            return Item(text, show, photos)
        rename = partial(self._rename, NameEvent(entry.level, entry.first, entry.title))
        merge = partial(self._merge, MergeEvent(entry.level, entry.first), entry)
        return Item(
            text,
            show,
            photos,
            rename=rename,
            merge=merge if entry.merges_with else None,
            merges_with=entry.merges_with,
        )

    def _match(self, parent: QTreeWidgetItem, entries: Sequence[EventEntry]) -> None:
        """Rows are changed in place, so that the list does not jump."""
        while parent.childCount() > len(entries):
            parent.takeChild(len(entries))
        for position, entry in enumerate(entries):
            row = parent.child(position) or QTreeWidgetItem(parent)
            if entry_of(row) != entry:
                row.setData(0, ENTRY, entry)
                row.setData(0, MEANING, item := self._item(entry))
                row.setText(0, item.text)
                row.setToolTip(0, plain_tip(item.text))
                row.setIcon(0, QIcon())
                if entry.level != "stop":
                    row.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
                row.setExpanded(entry.key in self._shelves.children)
            if row.icon(0).isNull() and (path := self._thumbnails.files.path(entry.cover)).exists():
                (icon := QIcon()).addFile(str(path), self._tree.iconSize())  # Read when shown.
                row.setIcon(0, icon)
            self._match(row, self._shelves.children.get(entry.key, ()))

    def _on_scroll(self, position: int) -> None:
        if position >= self._tree.verticalScrollBar().maximum() - 2:
            self._shelves.show_more()

    def _on_expanded(self, row: QTreeWidgetItem) -> None:
        if entry := entry_of(row):
            self._shelves.open_out(entry)

    def _on_collapsed(self, row: QTreeWidgetItem) -> None:
        if entry := entry_of(row):
            self._shelves.fold(entry)

    def _rename(self, old: NameEvent) -> None:
        def save(name: str) -> None:
            if name != old.name:
                self._session.change(NameEvent(old.level, old.photo_id, name))

        about = "You can then ask for it by this name. Leave it empty for the usual title."
        ask_for_name(self._tree, "Rename", about, old.name, save, may_be_empty=True)

    def _merge(self, merge: MergeEvent, entry: EventEntry) -> None:
        question = f"Make {quoted(entry.title)} part of {quoted(entry.merges_with)}?"
        confirm(self._tree, question, "Merge", partial(self._session.change, merge, done="Merged."))
