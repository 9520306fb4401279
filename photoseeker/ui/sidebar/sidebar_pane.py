"""Conversations, albums, named things and the timeline."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QTreeWidget, QTreeWidgetItem, QWidget

from photoseeker.app.requests.about_albums import DeleteAlbum
from photoseeker.app.requests.about_answers import DeleteConversation
from photoseeker.app.requests.about_people import DeleteThing
from photoseeker.app.requests.kinds import Write
from photoseeker.app.views import Overview
from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.pixmap_cache import ThumbnailCache
from photoseeker.ui.common.widgets import button, column, confirm, panel
from photoseeker.ui.sidebar.event_items import MEANING, EventItems, entry_of

CONVERSATIONS_SHOWN = 8


@dataclass(frozen=True)
class _Item:
    text: str
    choose: Callable[[], object]
    noun: str = ""
    deletion: Write[None] | None = None


class Sidebar(QWidget):
    def __init__(
        self,
        bridge: Bridge,
        thumbnails: ThumbnailCache,
        add_folder: Callable[[], None],
        new_chat: Callable[[], None],
        open_people: Callable[[], None],
    ) -> None:
        super().__init__()
        self._session, self._overview = bridge.session, Overview()
        self.tree = QTreeWidget()
        self.tree.setHeaderHidden(True)
        self.tree.setIndentation(12)
        self.tree.setAccessibleName("Library")
        self.tree.setIconSize(QSize(36, 36))
        self.tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        everything = _Item("All Photos", self._session.gallery.show_everything)
        self._fill(self.tree.invisibleRootItem(), [everything, _Item("People", open_people)])
        self.conversations, self.albums, self.things, self.timeline = map(
            self._section, ("Conversations", "Albums", "Named Things", "Timeline")
        )
        self.events = EventItems(self.timeline, bridge, thumbnails)
        self.tree.itemClicked.connect(self._choose)
        # Not itemActivated, which a click also sends on some desktops.
        for keys in ("Return", "Enter"):
            shortcut = QShortcut(
                QKeySequence(keys), self.tree, lambda: self._choose(self.tree.currentItem())
            )
            shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
        self.tree.customContextMenuRequested.connect(self._pop_up)
        buttons = column(
            button("New Conversation", new_chat),
            button("Add Folder…", add_folder),
            margin=10,
            spacing=6,
        )
        panel("sidebar", column(buttons, self.tree, spacing=0), self)
        self.setMinimumWidth(170)
        bridge.shelves_changed.connect(self._redraw)

    def _section(self, title: str) -> QTreeWidgetItem:
        item = QTreeWidgetItem(self.tree, [title])
        font = item.font(0)
        font.setBold(True)
        item.setFont(0, font)
        item.setExpanded(True)
        item.setHidden(True)
        return item

    def _fill(
        self, section: QTreeWidgetItem, items: Sequence[_Item], chosen: Write[None] | None = None
    ) -> None:
        """An item is known by its `deletion`, which a new size or title does not change."""
        section.takeChildren()
        for item in items:
            (row := QTreeWidgetItem(section, [item.text])).setData(0, MEANING, item)
            if item.deletion and item.deletion == chosen:
                self.tree.setCurrentItem(row)
        section.setHidden(not items)

    def _redraw(self) -> None:
        session = self._session
        if session.shelves.overview == self._overview:
            return
        self._overview = overview = session.shelves.overview
        conversations = [
            _Item(
                title, partial(session.open_conversation, n), "conversation", DeleteConversation(n)
            )
            for n, title in overview.conversations
        ]
        albums = [
            _Item(
                f"{n} ({size:,})", partial(session.gallery.show_album, n), "album", DeleteAlbum(n)
            )
            for n, size in overview.albums
        ]
        things = [
            _Item(n, partial(session.chat.ask, n), "name", DeleteThing(n)) for n in overview.things
        ]
        current = self.tree.currentItem()
        meaning = current.data(0, MEANING) if current else None
        if chosen := meaning.deletion if isinstance(meaning, _Item) else None:
            self.tree.selectionModel().clear()  # Else Qt selects whatever is next to it.
        self._fill(self.conversations, conversations[:CONVERSATIONS_SHOWN], chosen)
        if older := conversations[CONVERSATIONS_SHOWN:]:
            self._fill(QTreeWidgetItem(self.conversations, ["Older"]), older, chosen)
        self._fill(self.albums, albums, chosen)
        self._fill(self.things, things, chosen)

    def _choose(self, item: QTreeWidgetItem | None) -> None:
        if entry := entry_of(item):
            self.events.show(entry)
        elif item and isinstance(meaning := item.data(0, MEANING), _Item):
            meaning.choose()

    def _pop_up(self, where: QPoint) -> None:
        item, menu = self.tree.itemAt(where), QMenu(self)
        if entry := entry_of(item):
            self.events.add_actions(menu, entry)
        elif item and isinstance(meaning := item.data(0, MEANING), _Item) and meaning.deletion:
            menu.addAction("Delete…", partial(self._delete, meaning.noun, meaning.deletion))
        if menu.actions():
            menu.popup(self.tree.viewport().mapToGlobal(where))

    def _delete(self, noun: str, deletion: Write[None]) -> None:
        if confirm(self, f"Delete this {noun}? Its photos are not affected.", "Delete"):
            self._session.delete(deletion)
