"""The pages, albums, conversations, named things and the timeline."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QTreeWidgetItem, QWidget

from photoseeker.app.arranging import Rearrangement
from photoseeker.app.requests.about_albums import AlbumPhotos, DeleteAlbum, RenameAlbum
from photoseeker.app.requests.about_answers import DeleteConversation
from photoseeker.app.requests.about_people import DeleteThing, RenameThing
from photoseeker.app.requests.about_photos import AllPhotos, Favourites, HiddenPhotos, Like
from photoseeker.app.session.gallery import Everyone, MapOf, SetOf
from photoseeker.app.views import AlbumEntry, Overview, ThingEntry
from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.pixmap_cache import ThumbnailCache
from photoseeker.ui.common.prompts import ask_for_name, confirm
from photoseeker.ui.common.widgets import (
    action_button,
    add_entry,
    button,
    column,
    on_enter,
    on_keys,
    panel,
    plain_tip,
    row,
)
from photoseeker.ui.sidebar.event_items import EventItems
from photoseeker.ui.sidebar.sidebar_tree import MEANING, Item, SidebarTree, item_of
from photoseeker.wording import quoted

CONVERSATIONS_SHOWN = 3


class Sidebar(QWidget):
    """A conversation's subject is its number."""

    def __init__(
        self,
        bridge: Bridge,
        thumbnails: ThumbnailCache,
        chat_switch: QAction,
        add_folder: Callable[[], None],
        new_album: Callable[[], None],
    ) -> None:
        super().__init__()
        self._session, gallery, self.tree = bridge.session, bridge.session.gallery, SidebarTree()
        self._overview: Overview | None = None
        self._new_album = Item("+ New Album…", new_album, take=lambda ids: new_album())
        favourites = partial(gallery.show, "Favourites", Favourites())
        pages = [
            Item("All Photos", gallery.show_everything, AllPhotos()),
            Item("Favourites", favourites, Favourites(), self._add_favourites),
            Item("People", gallery.show_people, Everyone()),
            Item("Places", gallery.show_map, MapOf()),
            Item("Hidden", gallery.show_hidden, HiddenPhotos(), self._session.hide),
        ]
        self._fill(self.tree.invisibleRootItem(), pages)
        self.albums, self.conversations, self.things, self.timeline = map(
            self._section, ("Albums", "Conversations", "Named Things", "Trips and Days")
        )
        self.events = EventItems(self.timeline, bridge, thumbnails)
        self.tree.itemClicked.connect(lambda own: self._do("choose", own))
        on_enter(self.tree, partial(self._do, "choose"))
        on_keys(self.tree, "F2", partial(self._do, "rename"))
        on_keys(self.tree, "Del", partial(self._do, "delete"))
        self.tree.customContextMenuRequested.connect(self._pop_up)
        self.chat_button = action_button(chat_switch)
        buttons = row(button("Add Folder…", add_folder), self.chat_button, margin=8, spacing=5)
        panel("sidebar", column(buttons, self.tree, spacing=0), self)
        self.setMinimumWidth(215)
        bridge.shelves_changed.connect(self._redraw)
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
            (own := QTreeWidgetItem(section, [item.text])).setData(0, MEANING, item)
            own.setToolTip(0, plain_tip(item.text) if len(item.text) > 20 else "")
        section.setHidden(not items)

    def _add_favourites(self, ids: tuple[str, ...]) -> None:
        self._session.change(Like(ids, is_favourite=True), done="Added to Favourites.")

    def _album(self, album: AlbumEntry) -> Item:
        session, (key, name, size) = self._session, album
        done = f"Deleted the album {quoted(name)}. Its photos are still in the library."

        def rename() -> None:
            others = [own.name for own in session.shelves.overview.albums if own.id != key]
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
        )

    def _conversation(self, number: int, title: str) -> Item:
        question = "Delete this conversation for good? Its photos are not affected."
        delete = partial(self._session.delete, DeleteConversation(number))
        choose = partial(self._session.open_conversation, number)
        return Item(
            title, choose, number, delete=partial(confirm, self, question, "Delete", delete)
        )

    def _thing(self, thing: ThingEntry) -> Item:
        session, (key, name) = self._session, thing

        def rename(new_name: str) -> None:
            session.change(RenameThing(key, new_name))

        return Item(
            name,
            partial(session.chat.ask, name),
            rename=partial(ask_for_name, self, "Rename", "Its new name:", name, rename),
            delete=partial(session.delete, DeleteThing(key), f"Forgot the name {quoted(name)}."),
        )

    def _redraw(self) -> None:
        if (overview := self._session.shelves.overview) != self._overview:
            self._overview = overview
            conversations = [self._conversation(*own) for own in overview.conversations]
            self._fill(self.albums, [*map(self._album, overview.albums), self._new_album])
            self._fill(self.conversations, conversations[:CONVERSATIONS_SHOWN])
            if older := conversations[CONVERSATIONS_SHOWN:]:
                self._fill(QTreeWidgetItem(self.conversations, ["Older"]), older)
            self._fill(self.things, list(map(self._thing, overview.things)))
        self._highlight()

    def _highlight(self) -> None:
        subject = self._session.gallery.exhibit.subject
        subject = self._session.chat.conversation if isinstance(subject, SetOf) else subject
        subject = HiddenPhotos() if isinstance(subject, HiddenPhotos) else subject
        for own in self.tree.findItems(
            "", Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive
        ):
            item = item_of(own)
            if item and subject is not None and item.subject == subject:
                if not own.isSelected():
                    self.tree.setCurrentItem(own)
                    own.setSelected(True)
                return
        self.tree.clearSelection()

    def _do(self, what: str, own: QTreeWidgetItem | None = None) -> None:
        if (item := item_of(own or self.tree.currentItem())) and (act := getattr(item, what)):
            act()
        self._highlight()

    def menu_for(self, own: QTreeWidgetItem | None) -> QMenu:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if item := item_of(own):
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
