"""Places: the map, beside a list of countries and their towns."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QHeaderView, QMenu, QTreeWidget, QTreeWidgetItem, QWidget

from photoseeker.app.plain_names import remedy_title
from photoseeker.app.requests.places import (
    AreaPhotos,
    FetchLandmarks,
    GetMarkers,
    ListPlaces,
    NameArea,
    OfferLandmarks,
    TownPhotos,
)
from photoseeker.app.session.gallery import LOADING, MapOf
from photoseeker.app.session.session import Session
from photoseeker.app.views import LandmarkOffer, MapData, PlaceEntry, Polygon
from photoseeker.app.worker.messages import Finished
from photoseeker.errors import Remedy
from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.dialogs import ask_for_name, ask_in_dialog
from photoseeker.ui.common.thumbnails import ThumbnailCache
from photoseeker.ui.common.widgets import (
    PageHeader,
    ShortLabel,
    add_entry,
    button,
    column,
    icon_button,
    label,
    menu_button,
    on_enter,
    panel,
    row,
)
from photoseeker.ui.places.map_view import MapView
from photoseeker.ui.status import progress_text

COMPLETE = "Parks and landmarks are known for every country in your library."
ENTRY, MOST_TOWNS = Qt.ItemDataRole.UserRole, 300
WIDE, LIST_WIDTH, LIST_HEIGHT = 640, 190, 130
HINT = "Click to see photos, double-click to zoom, and drag to move."
DRAWING = "Drag around the area whose photos you want."
NAMING = "Drag around {}. Scroll to zoom, and use the arrow keys to move."
NOWHERE = "None of these photos says where it was taken."


def offer_landmarks(session: Session, parent: QWidget, then: Callable[[], object]) -> None:
    """Asking whether the parks and landmarks of the library's countries may be downloaded."""

    def end(ending: Finished) -> None:
        session.tell(ending.error or COMPLETE, bool(ending.error))
        if not ending.was_cancelled:
            then()

    def ask(offer: LandmarkOffer) -> None:
        def fetch() -> None:
            request = FetchLandmarks(offer.countries)
            session.link.send(
                request, lambda progress: session.tell(progress_text(progress), False), end
            )

        if offer.countries:
            # Something leaves the machine, so a stray Enter must not agree to it.
            question = label(offer.question)
            ask_in_dialog(
                parent, "Parks and Landmarks", fetch, question, action="Download", is_default=False
            )
        else:
            session.tell(COMPLETE, False)

    session.link.send(OfferLandmarks(), ask)


class PlacesPage(QWidget):
    def __init__(self, bridge: Bridge, thumbnails: ThumbnailCache) -> None:
        super().__init__()
        self._session = bridge.session
        self._link, self._gallery = bridge.session.link, bridge.session.gallery
        self._subject: MapOf | None = None
        self._world: PlaceEntry | None = None
        self._views: dict[MapOf, tuple[QPointF, float]] = {}
        self._listing = self._marking = 0
        self.map = MapView(thumbnails)
        self.list = QTreeWidget()
        self.hint = ShortLabel("quiet")
        self.list.setAccessibleName("Countries and towns")
        self.list.setColumnCount(2)
        self.list.setHeaderHidden(True)
        self.list.setIndentation(10)
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.list.itemClicked.connect(self._choose)
        on_enter(self.list, lambda: self._choose(self.list.currentItem()))
        self.draw = button("Draw an Area", self._explain, symbol="selection")
        self.draw.setCheckable(True)
        self.zoom_in = icon_button("plus", "Zoom in", partial(self.map.zoom, 2), "")
        self.zoom_out = icon_button("minus", "Zoom out", partial(self.map.zoom, 0.5), "")
        self.more = menu_button("More", self._fill_menu)
        tools = row(
            self.draw, self.more, None, button("Show All", self._fit), self.zoom_out, self.zoom_in
        )
        bar = panel("bar", column(self.hint, tools, margin=8, spacing=5))
        self._halves = row(self.map, self.list, spacing=0)
        self._halves.setStretch(0, 1)
        layout = column(PageHeader(bridge), self._halves, bar, spacing=0)
        layout.setStretch(1, 1)
        panel("results", layout, self)
        self.setFocusProxy(self.map)
        self.map.moved.connect(self._load_markers)
        self.map.area_chosen.connect(self._show_area)
        bridge.gallery_changed.connect(self._follow_gallery)
        bridge.sidebar_changed.connect(lambda: self._load_places(fits=self._world is None))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Where there is little room, the list goes under the map."""
        ways, is_wide = QBoxLayout.Direction, self.width() >= WIDE
        self._halves.setDirection(ways.LeftToRight if is_wide else ways.TopToBottom)
        self.list.setMaximumSize(*(LIST_WIDTH, self.height()) if is_wide else (WIDE, LIST_HEIGHT))

    def _follow_gallery(self) -> None:
        exhibit, before = self._gallery.exhibit, self._subject
        self._subject = exhibit.subject if isinstance(exhibit.subject, MapOf) else None
        if self._subject == before:
            return
        if before:
            views = [*self._views.items(), (before, (self.map.centre, self.map.scale))]
            self._views = dict(views[-5:])
        if self._subject:
            self._world = None
            self.list.clear()
            self.draw.setChecked(bool(self._subject.naming))
            self.hint.set_words(LOADING)
            self.map.show_markers(MapData())
            view = self._views.get(self._subject) if exhibit.is_return else None
            if view:
                self.map.look_at(*view)
            self._load_places(fits=not view)

    def _load_places(self, fits: bool) -> None:
        if self._subject:
            self._link.drop(self._listing)
            self._listing = self._link.send(
                ListPlaces(self._subject.ids), partial(self._show_places, fits)
            )

    def _show_places(self, fits: bool, world: PlaceEntry | None) -> None:
        if world != self._world:
            self._world = world
            self.list.clear()
            for country in world.parts if world else ():
                item = self._add(self.list.invisibleRootItem(), country)
                for town in country.parts[:MOST_TOWNS]:
                    self._add(item, town)
                item.setExpanded(bool(world and len(world.parts) == 1))
            self._load_markers()
        if fits:
            self._fit()
        self._explain()

    @staticmethod
    def _add(parent: QTreeWidgetItem, entry: PlaceEntry) -> QTreeWidgetItem:
        item = QTreeWidgetItem(parent, [entry.key[-1], f"{entry.size:,}  "])
        item.setData(0, ENTRY, entry)
        item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        return item

    def _explain(self) -> None:
        self.map.is_drawing = self.draw.isChecked()
        name = self._subject.naming if self._subject else ""
        drawing = NAMING.format(name) if name else DRAWING
        self.hint.set_words(
            NOWHERE if not self._world else drawing if self.map.is_drawing else HINT
        )

    def _fill_menu(self, menu: QMenu) -> None:
        about, draw = "What is it called? You then draw it.", self._gallery.show_map_to_draw
        add_entry(
            menu, "Name a Place…", partial(ask_for_name, self, "Name a Place", about, "", draw)
        )
        fetch = partial(offer_landmarks, self._session, self, lambda: None)
        add_entry(menu, remedy_title(Remedy("landmarks")), fetch)

    def _fit(self) -> None:
        self.map.fit(self._world.box if self._world else (0, 0.15, 1, 0.7))

    def _load_markers(self) -> None:
        if self._subject:
            view = self.map.view
            box = view.left(), view.top(), view.right(), view.bottom()
            self._link.drop(self._marking)
            self._marking = self._link.send(
                GetMarkers(self._subject.ids, box, self.map.scale), self.map.show_markers
            )

    def _choose(self, item: QTreeWidgetItem | None) -> None:
        if item and self._subject:
            entry: PlaceEntry = item.data(0, ENTRY)
            if entry.parts:
                item.setExpanded(True)
                self.map.fit(entry.box)
            else:
                self._gallery.show(entry.key[-1], TownPhotos(self._subject.ids, entry.key))

    def _show_area(self, area: tuple[Polygon, ...]) -> None:
        if not (subject := self._subject):
            return
        name = subject.naming if self.map.is_drawing else ""
        self._gallery.show("That part of the map", AreaPhotos(subject.ids, area))
        if name:
            done, chat = f"You can now ask for {name}.", self._session.chat
            self._session.change(NameArea(name, area), lambda _: chat.ask_again(name), done=done)
