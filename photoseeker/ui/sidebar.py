"""The sidebar: the pages, albums, conversations, named things and the timeline."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QModelIndex, QObject, QPersistentModelIndex, QPoint, QRect, QSize, Qt
from PySide6.QtGui import (
    QAction,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QFont,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import (
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from photoseeker.app.requests.albums import AlbumPhotos, DeleteAlbum, RenameAlbum
from photoseeker.app.requests.answers import DeleteConversation
from photoseeker.app.requests.events import EventPhotos, MergeEvent, NameEvent
from photoseeker.app.requests.people import DeleteThing, RenameThing
from photoseeker.app.requests.photos import AllPhotos, Favourites, HiddenPhotos, Like
from photoseeker.app.session.gallery import Everyone, Home, MapOf, SetOf
from photoseeker.app.views import AlbumEntry, EventEntry, Overview, Rearrangement, ThingEntry
from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.dialogs import ask_for_name, confirm
from photoseeker.ui.common.dragging import dragged_ids
from photoseeker.ui.common.theme import icon
from photoseeker.ui.common.thumbnails import ThumbnailCache
from photoseeker.ui.common.widgets import (
    add_entry,
    button,
    column,
    icon_button,
    on_enter,
    on_keys,
    panel,
    plain_tip,
    row,
)
from photoseeker.wording import quoted

MEANING = Qt.ItemDataRole.UserRole
Act = Callable[[], object]
ENTRY = Qt.ItemDataRole.UserRole + 1
Index = QModelIndex | QPersistentModelIndex
CONVERSATIONS_SHOWN, COVER, ROW_HEIGHT = 3, 34, 28


@dataclass(frozen=True)
class Item:
    """It is highlighted while the gallery shows `subject`."""

    text: str
    choose: Act
    subject: object = None
    take: Callable[[tuple[str, ...]], object] | None = None
    rename: Act | None = None
    delete: Act | None = None
    merge: Act | None = None
    merges_with: str = ""
    symbol: str = ""


def item_of(row: QTreeWidgetItem | None) -> Item | None:
    meaning = row.data(0, MEANING) if row else None
    return meaning if isinstance(meaning, Item) else None


def entry_of(row: QTreeWidgetItem) -> EventEntry | None:
    entry: EventEntry | None = row.data(0, ENTRY)
    return entry


class EventRow(QStyledItemDelegate):
    """Paints an event as a square cover, its title, and a quieter line beneath."""

    def __init__(self, thumbnails: ThumbnailCache, parent: QWidget) -> None:
        super().__init__(parent)
        self._thumbnails = thumbnails

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        entry, size = index.data(ENTRY), super().sizeHint(option, index)
        return QSize(size.width(), COVER + 8 if entry and entry.level != "year" else ROW_HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if not (entry := index.data(ENTRY)) or entry.level == "year":
            super().paint(painter, option, index)
            return
        palette, box = option.palette, option.rect
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, palette.mid())
        cover = QRect(box.left() + 2, box.top() + 4, COVER, COVER)
        self._thumbnails.paint(painter, cover, entry.cover, palette, crops=True)
        line = QRect(cover.right() + 7, cover.top(), box.right() - cover.right() - 9, COVER // 2)
        small = QFont(option.font)
        small.setPixelSize(11)
        for text, font, brush in (
            (entry.title, option.font, palette.text()),
            (entry.detail, small, palette.placeholderText()),
        ):
            painter.setFont(font)
            painter.setPen(brush.color())
            short = painter.fontMetrics().elidedText(
                text, Qt.TextElideMode.ElideRight, line.width()
            )
            painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, short)
            line.translate(0, line.height())
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(QPen(palette.placeholderText(), 1, Qt.PenStyle.DotLine))
            painter.drawRect(box.adjusted(0, 0, -1, -1))
        painter.restore()


class SidebarTree(QTreeWidget):
    def __init__(self, thumbnails: ThumbnailCache) -> None:
        super().__init__()
        self.setItemDelegate(EventRow(thumbnails, self))
        thumbnails.loaded.connect(self.viewport().update)
        self._target = QRect()
        self.setHeaderHidden(True)
        self.setIndentation(10)
        self.setAccessibleName("Library")
        self.setIconSize(QSize(18, 18))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAcceptDrops(True)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dragged_ids(event.mimeData())))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        item = item_of(row := self.itemAt(event.position().toPoint()))
        self._target = self.visualItemRect(row) if row and item and item.take else QRect()
        event.setAccepted(self._target.isValid())
        self.viewport().update()

    def dragLeaveEvent(self, event: QDragLeaveEvent | QDropEvent) -> None:
        self._target = QRect()
        self.viewport().update()

    def dropEvent(self, event: QDropEvent) -> None:
        self.dragLeaveEvent(event)
        if (item := item_of(self.itemAt(event.position().toPoint()))) and item.take:
            item.take(dragged_ids(event.mimeData()))
            event.accept()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._target.isValid():
            with QPainter(self.viewport()) as painter:
                painter.setPen(QPen(self.palette().highlight(), 2))
                painter.drawRoundedRect(self._target.adjusted(1, 1, -2, -1), 4, 4)


class EventItems(QObject):
    """The sidebar's timeline: years, their trips and months at home, days, and stops."""

    def __init__(self, section: QTreeWidgetItem, bridge: Bridge) -> None:
        super().__init__(tree := section.treeWidget())
        self._section = section
        self._tree = tree
        self._session, self._state = bridge.session, bridge.session.sidebar
        tree.itemExpanded.connect(self._on_expanded)
        tree.itemCollapsed.connect(self._on_collapsed)
        bridge.sidebar_changed.connect(self._redraw)

    def _redraw(self) -> None:
        self._match(self._section, self._state.timeline)
        self._section.setHidden(not self._state.timeline)

    def _item(self, entry: EventEntry) -> Item:
        photos = EventPhotos(entry.level, entry.first)
        show = partial(self._session.gallery.show, entry.title, photos, entry.detail)
        text = f"{entry.title}\n{entry.detail}"
        if entry.level == "year":
            return Item(entry.title, show, photos)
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
                if entry.level == "year":
                    row.setIcon(0, icon("calendar-blank"))
                if entry.level != "stop":
                    row.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
                row.setExpanded(self._state.is_open(entry))
            self._match(row, self._state.children.get(entry.key, ()))

    def _on_expanded(self, row: QTreeWidgetItem) -> None:
        if entry := entry_of(row):
            self._state.open_out(entry)

    def _on_collapsed(self, row: QTreeWidgetItem) -> None:
        if entry := entry_of(row):
            self._state.fold(entry)

    def _rename(self, old: NameEvent) -> None:
        def save(name: str) -> None:
            if name != old.name:
                self._session.change(NameEvent(old.level, old.photo_id, name))

        about = "You can then ask for it by this name. Leave it empty for the usual title."
        ask_for_name(self._tree, "Rename", about, old.name, save, may_be_empty=True)

    def _merge(self, merge: MergeEvent, entry: EventEntry) -> None:
        question = f"Make {quoted(entry.title)} part of {quoted(entry.merges_with)}?"
        confirm(self._tree, question, "Merge", partial(self._session.change, merge, done="Merged."))


class Sidebar(QWidget):
    """The pages, albums, conversations, named things and the timeline.

    A conversation's subject is its number.
    """

    def __init__(
        self,
        bridge: Bridge,
        thumbnails: ThumbnailCache,
        chat_switch: QAction,
        add_folder: Callable[[], None],
        new_album: Callable[[], None],
        clean_up: Callable[[], None],
    ) -> None:
        super().__init__()
        self._session = bridge.session
        gallery = bridge.session.gallery
        self.tree = SidebarTree(thumbnails)
        self._overview: Overview | None = None
        self._new_album = Item("New Album…", new_album, take=lambda ids: new_album(), symbol="plus")
        favourites = partial(gallery.show, "Favourites", Favourites())
        pages = [
            Item("Explore", gallery.show_home, Home(), symbol="compass"),
            Item("All Photos", gallery.show_everything, AllPhotos(), symbol="image"),
            Item("Favourites", favourites, Favourites(), self._add_favourites, symbol="heart"),
            Item("People", gallery.show_people, Everyone(), symbol="users"),
            Item("Places", gallery.show_map, MapOf(), symbol="map-pin"),
            Item(
                "Hidden",
                gallery.show_hidden,
                HiddenPhotos(),
                self._session.hide,
                symbol="eye-slash",
            ),
            Item("Clean Up…", clean_up, symbol="eraser"),
        ]
        self._fill(self.tree.invisibleRootItem(), pages)
        self.albums, self.conversations, self.things, self.timeline = map(
            self._section, ("Albums", "Conversations", "Named Things", "Trips and Days")
        )
        self.events = EventItems(self.timeline, bridge)
        self.tree.itemClicked.connect(lambda item: self._do("choose", item))
        on_enter(self.tree, partial(self._do, "choose"))
        on_keys(self.tree, "F2", partial(self._do, "rename"))
        on_keys(self.tree, "Del", partial(self._do, "delete"))
        self.tree.customContextMenuRequested.connect(self._pop_up)
        self.chat_button = icon_button("chat-text", chat_switch.text(), chat_switch.trigger)
        for name in (self.chat_button.setToolTip, self.chat_button.setAccessibleName):
            chat_switch.changed.connect(partial(lambda set_it: set_it(chat_switch.text()), name))
        add = button("Add Folder…", add_folder, symbol="folder-plus")
        panel(
            "sidebar",
            column(row(add, None, self.chat_button, margin=8), self.tree, spacing=0),
            self,
        )
        self.setMinimumWidth(180)
        bridge.sidebar_changed.connect(self._redraw)
        bridge.gallery_changed.connect(self._highlight)

    def _section(self, title: str) -> QTreeWidgetItem:
        section = QTreeWidgetItem(self.tree, [title])
        (font := section.font(0)).setBold(True)
        section.setFont(0, font)
        section.setFlags(Qt.ItemFlag.ItemIsEnabled)
        section.setExpanded(True)
        section.setHidden(True)
        return section

    def _fill(self, section: QTreeWidgetItem, items: Sequence[Item]) -> None:
        section.takeChildren()
        for item in items:
            (row_item := QTreeWidgetItem(section, [item.text])).setData(0, MEANING, item)
            row_item.setIcon(0, icon(item.symbol))
            row_item.setToolTip(0, plain_tip(item.text) if len(item.text) > 20 else "")
        section.setHidden(not items)

    def _add_favourites(self, ids: tuple[str, ...]) -> None:
        self._session.change(Like(ids, is_favourite=True), done="Added to Favourites.")

    def _album(self, album: AlbumEntry) -> Item:
        session, (key, name, size) = self._session, album
        done = f"Deleted the album {quoted(name)}. Its photos are still in the library."

        def rename() -> None:
            others = [album.name for album in session.sidebar.overview.albums if album.id != key]
            about = "The album's new name:"
            ask_for_name(
                self,
                "Rename",
                about,
                name,
                lambda new: session.change(RenameAlbum(key, new)),
                others,
            )

        return Item(
            f"{name} ({size:,})",
            partial(session.gallery.show_album, key),
            AlbumPhotos(key),
            take=lambda ids: session.arrange(key, Rearrangement(ids)),
            rename=rename,
            delete=partial(session.delete, DeleteAlbum(key), done),
            symbol="book-open",
        )

    def _conversation(self, number: int, title: str) -> Item:
        question = "Delete this conversation for good? Its photos are not affected."
        delete = partial(self._session.delete, DeleteConversation(number))
        choose = partial(self._session.open_conversation, number)
        ask_first = partial(confirm, self, question, "Delete", delete)
        return Item(title, choose, number, delete=ask_first, symbol="chat-circle")

    def _thing(self, thing: ThingEntry) -> Item:
        session, (key, name) = self._session, thing

        def rename(new_name: str) -> None:
            session.change(RenameThing(key, new_name))

        return Item(
            name,
            partial(session.chat.ask, name),
            rename=partial(ask_for_name, self, "Rename", "Its new name:", name, rename),
            delete=partial(session.delete, DeleteThing(key), f"Forgot the name {quoted(name)}."),
            symbol="tag",
        )

    def _redraw(self) -> None:
        if (overview := self._session.sidebar.overview) != self._overview:
            self._overview = overview
            conversations = [
                self._conversation(*conversation) for conversation in overview.conversations
            ]
            self._fill(self.albums, [*map(self._album, overview.albums), self._new_album])
            self._fill(self.conversations, conversations[:CONVERSATIONS_SHOWN])
            if older := conversations[CONVERSATIONS_SHOWN:]:
                self._fill(QTreeWidgetItem(self.conversations, ["Older"]), older)
            self._fill(self.things, list(map(self._thing, overview.things)))
        self._highlight()

    def _highlight(self) -> None:
        subject = self._session.gallery.exhibit.subject
        subject = self._session.chat.conversation if isinstance(subject, SetOf) else subject
        subject = AllPhotos() if self._session.gallery.exhibit.zoom else subject
        subject = HiddenPhotos() if isinstance(subject, HiddenPhotos) else subject
        for entry in self.tree.findItems(
            "", Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive
        ):
            item = item_of(entry)
            if item and subject is not None and item.subject == subject:
                if not entry.isSelected():
                    self.tree.setCurrentItem(entry)
                    entry.setSelected(True)
                return
        self.tree.clearSelection()

    def _do(self, what: str, clicked: QTreeWidgetItem | None = None) -> None:
        if (item := item_of(clicked or self.tree.currentItem())) and (act := getattr(item, what)):
            act()
        self._highlight()

    def menu_for(self, clicked: QTreeWidgetItem | None) -> QMenu:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if item := item_of(clicked):
            for text, act in (
                ("Rename…", item.rename),
                (f"Merge with {quoted(item.merges_with)}…", item.merge),
                ("Delete", item.delete),
            ):
                if act:
                    add_entry(menu, text, act)
        menu.aboutToHide.connect(self._highlight)
        return menu

    def _pop_up(self, where: QPoint) -> None:
        if (menu := self.menu_for(self.tree.itemAt(where))).actions():
            menu.popup(self.tree.viewport().mapToGlobal(where))
        else:
            menu.deleteLater()
            self._highlight()
