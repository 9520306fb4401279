"""The sidebar's timeline: trips and months at home, their days, and their stops."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QInputDialog, QMenu, QTreeWidgetItem

from photoseeker.app.requests.about_events import EventPhotos, MergeEvent, NameEvent
from photoseeker.app.views import EventEntry
from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.pixmap_cache import ThumbnailCache

MEANING = Qt.ItemDataRole.UserRole


def entry_of(item: QTreeWidgetItem | None) -> EventEntry | None:
    meaning = item.data(0, MEANING) if item else None
    return meaning if isinstance(meaning, EventEntry) else None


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

    def _match(self, parent: QTreeWidgetItem, entries: Sequence[EventEntry]) -> None:
        """Items are changed in place, so that the list does not jump."""
        while parent.childCount() > len(entries):
            parent.takeChild(len(entries))
        for position, entry in enumerate(entries):
            item = parent.child(position) or QTreeWidgetItem(parent)
            if entry_of(item) != entry:
                item.setData(0, MEANING, entry)
                item.setText(0, f"{entry.title}\n{entry.detail}")
                item.setIcon(0, QIcon())
                if entry.level != "stop":
                    item.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
                item.setExpanded(entry.key in self._shelves.children)
            if (
                item.icon(0).isNull()
                and (path := self._thumbnails.files.path(entry.cover)).exists()
            ):
                (icon := QIcon()).addFile(str(path), self._tree.iconSize())  # Read when shown.
                item.setIcon(0, icon)
            self._match(item, self._shelves.children.get(entry.key, ()))

    def _on_scroll(self, position: int) -> None:
        if position >= self._tree.verticalScrollBar().maximum() - 2:
            self._shelves.show_more()

    def _on_expanded(self, item: QTreeWidgetItem) -> None:
        if entry := entry_of(item):
            self._shelves.open_out(entry)

    def _on_collapsed(self, item: QTreeWidgetItem) -> None:
        if entry := entry_of(item):
            self._shelves.fold(entry)

    def show(self, entry: EventEntry) -> None:
        self._session.gallery.show(entry.title, EventPhotos(entry.level, entry.first), entry.detail)

    def add_actions(self, menu: QMenu, entry: EventEntry) -> None:
        if entry.level == "home":
            return
        menu.addAction("Rename…", partial(self._rename, NameEvent(entry.level, entry.first, "")))
        if entry.level != "day":
            merge = partial(self._session.change, MergeEvent(entry.level, entry.first))
            menu.addAction(f"Merge with the {entry.level.title()} Before", merge)

    def _rename(self, unnamed: NameEvent) -> None:
        prompt = "You can then ask for it by this name:"
        name, is_given = QInputDialog.getText(self._tree, "Rename", prompt)
        if is_given:
            self._session.change(NameEvent(unnamed.level, unnamed.photo_id, name))
