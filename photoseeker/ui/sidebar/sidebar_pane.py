"""Conversations, albums and the timeline of trips, days and stops."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QKeySequence, QShortcut
from PySide6.QtWidgets import QInputDialog, QMenu, QTreeWidget, QTreeWidgetItem, QWidget

from photoseeker.app.views import EventEntry
from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.pixmap_cache import ThumbnailCache
from photoseeker.ui.common.widgets import button, column, confirm, panel

MEANING = Qt.ItemDataRole.UserRole
CONVERSATIONS_SHOWN, TRIPS_AT_ONCE = 8, 60


def _meaning(item: QTreeWidgetItem | None) -> tuple[str, Any]:
    kind, key = (item.data(0, MEANING) if item else None) or ("", None)
    return kind, key


class Sidebar(QWidget):
    """Each item's meaning is a kind ("album", "event" and so on) and a key."""

    chosen = Signal(str, object)

    def __init__(
        self,
        bridge: Bridge,
        thumbnails: ThumbnailCache,
        add_folder: Callable[[], None],
        new_chat: Callable[[], None],
    ) -> None:
        super().__init__()
        self._bridge, self._thumbnails = bridge, thumbnails
        self._trips: list[EventEntry] = []
        self.tree = QTreeWidget()
        self.tree.setHeaderHidden(True)
        self.tree.setIndentation(12)
        self.tree.setAccessibleName("Library")
        self.tree.setIconSize(QSize(36, 36))
        self.tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self._add(self.tree.invisibleRootItem(), "All Photos", "all", None)
        self._add(self.tree.invisibleRootItem(), "People", "people", None)
        self.conversations, self.albums, self.things, self.timeline = map(
            self._section, ("Conversations", "Albums", "Named Things", "Timeline")
        )
        self.tree.itemClicked.connect(self._choose)
        # Not itemActivated, which a click also sends on some desktops.
        for keys in ("Return", "Enter"):
            shortcut = QShortcut(
                QKeySequence(keys), self.tree, lambda: self._choose(self.tree.currentItem())
            )
            shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
        self.tree.verticalScrollBar().valueChanged.connect(self._add_more_trips)
        self.tree.itemExpanded.connect(self._load_children)
        self.tree.customContextMenuRequested.connect(self._pop_up)
        buttons = column(
            button("New Conversation", new_chat),
            button("Add Folder…", add_folder),
            margin=10,
            spacing=6,
        )
        panel("sidebar", column(buttons, self.tree, spacing=0), self)
        self.setMinimumWidth(170)

    def _section(self, title: str) -> QTreeWidgetItem:
        item = QTreeWidgetItem(self.tree, [title])
        font = item.font(0)
        font.setBold(True)
        item.setFont(0, font)
        item.setExpanded(True)
        item.setHidden(True)
        return item

    def _add(self, parent: QTreeWidgetItem, text: str, kind: str, key: object) -> QTreeWidgetItem:
        item = QTreeWidgetItem(parent, [text])
        item.setData(0, MEANING, (kind, key))
        return item

    def _fill(self, section: QTreeWidgetItem, kind: str, entries: list[tuple[str, object]]) -> None:
        section.takeChildren()
        for text, key in entries:
            self._add(section, text, kind, key)
        section.setHidden(not entries)

    def _show_conversations(self, found: list[tuple[int, str]]) -> None:
        entries: list[tuple[str, object]] = [(title, number) for number, title in found]
        self._fill(self.conversations, "conversation", entries[:CONVERSATIONS_SHOWN])
        if older := entries[CONVERSATIONS_SHOWN:]:
            self._fill(QTreeWidgetItem(self.conversations, ["Older"]), "conversation", older)

    def refresh(self, _: object = None) -> None:
        call = partial(self._bridge.call, self)
        call(
            "conversations",
            then=self._show_conversations,
        )
        call(
            "albums",
            then=lambda found: self._fill(
                self.albums, "album", [(f"{name} ({size:,})", name) for name, size in found]
            ),
        )
        call("things", then=lambda found: self._fill(self.things, "thing", [(n, n) for n in found]))
        call("events", "", then=self._show_trips)

    def _show_trips(self, trips: list[EventEntry]) -> None:
        if trips != self._trips:
            self._trips = trips
            self._show_events(self.timeline, trips[:TRIPS_AT_ONCE])

    def _add_more_trips(self, position: int) -> None:
        """Thousands at once would stall the window, so they come as the end is scrolled to."""
        if position >= self.tree.verticalScrollBar().maximum() - 2:
            self._add_events(
                self.timeline, self._trips[self.timeline.childCount() :][:TRIPS_AT_ONCE]
            )

    def _show_events(self, parent: QTreeWidgetItem, entries: list[EventEntry]) -> None:
        parent.takeChildren()
        self._add_events(parent, entries)

    def _add_events(self, parent: QTreeWidgetItem, entries: list[EventEntry]) -> None:
        for entry in entries:
            item = self._add(parent, f"{entry.title}\n{entry.detail}", "event", entry)
            self._add_cover(item, entry)
            if entry.has_children:
                item.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
        self.timeline.setHidden(not self._trips)

    def _add_cover(self, item: QTreeWidgetItem, entry: EventEntry) -> None:
        if (path := self._thumbnails.files.path(entry.cover)).exists():
            (icon := QIcon()).addFile(str(path), self.tree.iconSize())  # Read when first shown.
            item.setIcon(0, icon)

    def add_missing_covers(self) -> None:
        """Trips are known before their thumbnails are made."""
        for number, entry in enumerate(self._trips[: self.timeline.childCount()]):
            if (item := self.timeline.child(number)) and item.icon(0).isNull():
                self._add_cover(item, entry)

    def _load_children(self, item: QTreeWidgetItem) -> None:
        kind, entry = _meaning(item)
        if kind == "event" and not item.childCount():
            self._bridge.call(self, "events", entry.key, then=partial(self._show_events, item))

    def _choose(self, item: QTreeWidgetItem | None) -> None:
        if (meaning := _meaning(item))[0]:
            self.chosen.emit(*meaning)

    def _pop_up(self, where: QPoint) -> None:
        item, menu = self.tree.itemAt(where), QMenu(self)
        kind, key = _meaning(item)
        if kind in ("conversation", "album", "thing"):
            menu.addAction("Delete…", partial(self._delete, kind, key))
        elif kind == "event":
            menu.addAction("Rename…", partial(self._rename, key))
            if not key.key.startswith("day"):
                menu.addAction(
                    "Merge with the One Before",
                    partial(self._change, "set_boundary", key.key, False),
                )
        if menu.actions():
            menu.popup(self.tree.viewport().mapToGlobal(where))

    def _change(self, action: str, *arguments: object) -> None:
        self._bridge.call(self, action, *arguments, then=self.reload)

    def reload(self, _: object = None) -> None:
        """Also the days and stops, which can change while their trips stay the same."""
        self._trips = []
        self.refresh()

    def _delete(self, kind: str, key: object) -> None:
        if confirm(self, f"Delete this {kind}? Its photos are not affected.", "Delete"):
            self._change(f"delete_{kind}", key)

    def _rename(self, entry: EventEntry) -> None:
        name, is_given = QInputDialog.getText(
            self, "Rename", "You can then ask for it by this name:"
        )
        if is_given:
            self._change("name_event", entry.key, name)
