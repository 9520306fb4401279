"""The page that shows one set of photos."""

from datetime import date
from functools import partial
from typing import Literal

from PySide6.QtCore import QPoint, Qt, QUrl, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QMenu, QWidget
from shiboken6 import isValid

from photoseeker.app.requests.events import EventPhotos
from photoseeker.app.requests.photos import Favourites, GetPaths, HiddenPhotos
from photoseeker.app.session.gallery import LONGEST_TRAIL, Exhibit
from photoseeker.app.session.session import Notice
from photoseeker.app.views import Order, Rearrangement, Shown, Zoom
from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.dragging import drag, photos_as_data
from photoseeker.ui.common.thumbnails import ThumbnailCache
from photoseeker.ui.common.widgets import (
    EmptyState,
    PageHeader,
    Segments,
    button,
    column,
    icon_button,
    label,
    on_keys,
    panel,
    row,
)
from photoseeker.ui.results.action_bar import USUAL, ActionBar
from photoseeker.ui.results.date_navigation import DatePicker, Scrubber, month_of
from photoseeker.ui.results.grid import PhotoGrid
from photoseeker.ui.results.layout import CHAPTER, HEADING
from photoseeker.ui.results.photo_actions import PhotoActions
from photoseeker.ui.results.rows_view import Spot

MAYBE_SIDE = 80
NEVER_DELETES = "PhotoSeeker never deletes photos. Hide them, or bin them in Clean Up."
ABOUT_HIDDEN = (
    "Hidden photos stay out of every answer, album, map and export. Those that were hidden in "
    "Google Photos, iCloud or Apple Photos are here too. They are not locked: anyone at this "
    "computer can look."
)
NEAR_MISSES, RUNNERS_UP = "Maybe: these only just missed.", "Runners-up"


ZOOMS: dict[Zoom | Literal["all"], str] = {
    "year": "Years",
    "month": "Months",
    "day": "Days",
    "all": "All",
}
ORDERS: dict[Order, str] = {"packed": "Best First", "days": "By Date"}


def _when_empty(exhibit: Exhibit) -> tuple[str, str, str]:
    """An icon, a title, and what to do."""
    if exhibit.subject == Favourites():
        return "heart", "No favourites yet", "Select a photo, and press Favourite or F."
    if exhibit.is_hidden_page:
        return "eye-slash", "Nothing is hidden", "Select a photo, and press Hide or H."
    if exhibit.collection is not None:
        return "book-open", "Nothing here yet", "Press Add Photos, or drag some onto its name."
    if exhibit.zoom == "all":
        return "image", "No photos yet", "They appear here as they are found."
    if exhibit.zoom:
        return "calendar-blank", "No photo has a date yet", "All shows every photo."
    if exhibit.maybe.ids:
        return "magnifying-glass", "None for sure", "The nearest are below. Select one to mark it."
    return "magnifying-glass", "No photos", "Try other words, or take away a date or a place."


def _spot_of(day: int, shown: Shown) -> Spot | None:
    """Sections run from the newest, and each is known by its last day."""
    reaching = [section for section in shown.sections if section.day >= day]
    if len(reaching) < 2:
        return None
    return shown.ids[reaching[-1].start], HEADING + (CHAPTER if reaching[-1].chapter else 0)


class ResultsPane(QWidget):
    # The photos to go through, the one to begin with, and whether as a slide show.
    photo_opened = Signal(object, str, bool)

    def __init__(self, bridge: Bridge, thumbnails: ThumbnailCache, actions: PhotoActions) -> None:
        super().__init__()
        self._bridge = bridge
        self._session = bridge.session
        self._gallery = bridge.session.gallery
        self._thumbnails, self._actions = thumbnails, actions
        self._subject: object = None
        self._order: Order | None = None
        self._spots: dict[object, Spot | None] = {}
        self.grid = PhotoGrid(thumbnails, "Photos", USUAL)
        self.maybe_grid = PhotoGrid(thumbnails, "Photos that only just missed", MAYBE_SIDE)
        self.maybe_grid.setFixedHeight(MAYBE_SIDE + 24)
        self._maybe_title = label(role="quiet", wraps=False)
        self._maybe_title.setContentsMargins(12, 6, 12, 0)
        self._maybe = panel("maybe", column(self._maybe_title, self.maybe_grid, spacing=0))
        self.scrubber, self.bar = Scrubber(self.grid), ActionBar(self._session, actions)
        self.date = button("", self.pick_date, "link")
        self.date.setAccessibleName("Go to a day")
        self.map = icon_button("map-trifold", "Show on the map", self._show_map)
        self.slide_show = icon_button("play", "Slide show", self.start_slide_show)
        self.zooms, self.orders = Segments("Zoom", ZOOMS), Segments("Order", ORDERS)
        tools = self.date, self.zooms, self.orders, self.map, self.slide_show
        self.header, self.empty = PageHeader(bridge, *tools), EmptyState()
        photos = row(self.grid, self.scrubber, self.empty, spacing=0)
        layout = column(self.header, photos, self._maybe, self.bar, spacing=0)
        layout.setStretch(1, 1)
        panel("results", layout, self)
        self.setMinimumWidth(430)
        self.setFocusProxy(self.grid)
        self.addActions(actions.every)
        self._connect()
        self._redraw()

    def _connect(self) -> None:
        bridge, slider = self._bridge, self.bar.slider
        for grid in (self.grid, self.maybe_grid):
            grid.selected.connect(self._gallery.select)
            grid.opened.connect(partial(self._open, grid))
            grid.menu_wanted.connect(self._pop_up)
            grid.dragged.connect(partial(self._drag, grid))
        self.grid.dropped.connect(self._place)
        self.grid.trip_opened.connect(
            lambda key: self._gallery.show("That Trip", EventPhotos("trip", key))
        )
        self.grid.laid_out.connect(self._show_date)
        self.grid.zoomed.connect(self.zoom)
        self.grid.heading_opened.connect(self._zoom_in_on)
        self.zooms.chosen.connect(lambda zoom: self._gallery.show_library(zoom, self.day_in_view))
        self.orders.chosen.connect(self._gallery.set_order)
        self.grid.verticalScrollBar().valueChanged.connect(self._show_date)
        slider.valueChanged.connect(self._resize_photos)
        on_keys(self.grid, "B", self._toggle_burst)
        bridge.gallery_changed.connect(self._redraw)
        bridge.selection_changed.connect(self._redraw_badges)
        bridge.sidebar_changed.connect(self._redraw_badges)

    def _redraw(self) -> None:
        exhibit, grid = self._gallery.exhibit, self.grid
        if not (is_same := exhibit.subject == self._subject):
            self._spots.pop(self._subject, None)
            self._spots = dict(
                [*self._spots.items(), (self._subject, grid.spot())][-2 * LONGEST_TRAIL :]
            )
        self._subject, sections = exhibit.subject, exhibit.shown.sections
        grid.is_numbered, grid.empty_text = exhibit.collection is not None, exhibit.waiting
        grid.has_open_headings = exhibit.zoom not in (None, "all")
        if not is_same:
            grid.fills = exhibit.zoom is None
        self._show_if_empty(exhibit)
        days = [section.day for section in sections if section.day]
        has_months = len({f"{date.fromordinal(day):%Y%m}" for day in days[:1] + days[-1:]}) > 1
        self.scrubber.setVisible(has_months)
        policies = Qt.ScrollBarPolicy
        grid.setVerticalScrollBarPolicy(
            policies.ScrollBarAlwaysOff if has_months else policies.ScrollBarAlwaysOn
        )
        spot = self._spots.get(exhibit.subject) if exhibit.is_return else None
        is_reordered, self._order = exhibit.order != self._order, exhibit.order
        is_arriving = not grid.ids and exhibit.day and not exhibit.is_return
        spot = _spot_of(exhibit.day, exhibit.shown) if is_arriving else spot
        grid.show_photos(exhibit.shown, is_same and not (is_reordered or is_arriving), spot)
        if (
            exhibit.pointed_out
            and grid.current is None
            and (cell := grid.cells.cell_of(exhibit.pointed_out)) is not None
        ):
            grid.point_out(cell)
        grid.is_ticking = bool(self._gallery.collecting)
        self.maybe_grid.show_photos(exhibit.maybe, is_same)
        self._maybe_title.setText(RUNNERS_UP if grid.is_numbered else NEAR_MISSES)
        self._maybe.setVisible(bool(exhibit.maybe.ids))
        self.date.setVisible(len(days) > 1 and not grid.has_open_headings)
        self.zooms.setVisible(exhibit.zoom is not None)
        self.zooms.current = exhibit.zoom or "all"
        self.orders.setVisible(exhibit.order is not None and len(exhibit.shown.ids) > 1)
        self.orders.current = exhibit.order or "packed"
        is_ranked = exhibit.report and exhibit.report.probabilities
        self.orders.buttons["packed"].setText(ORDERS["packed"] if is_ranked else "Together")
        for tool in (self.map, self.slide_show):
            tool.setVisible(bool(exhibit.shown.ids) and not exhibit.is_hidden_page)
        self._show_date()
        self._redraw_badges()

    def _show_if_empty(self, exhibit: Exhibit) -> None:
        is_veiled = exhibit.subject == HiddenPhotos()
        is_empty = is_veiled or not (exhibit.shown.ids or exhibit.waiting)
        if is_veiled:
            reveal = "Show Hidden Photos", partial(self._gallery.show_hidden, True)
            self.empty.tell("eye-slash", "Hidden photos", ABOUT_HIDDEN, reveal)
        elif is_empty:
            browse = "Show All Photos", self._gallery.show_everything
            is_offered = exhibit.zoom != "all" and not (exhibit.report or exhibit.collection)
            self.empty.tell(*_when_empty(exhibit), browse if is_offered else None)
        self.empty.setVisible(is_empty)
        self.grid.setVisible(not is_empty)
        self.bar.setVisible(not is_veiled)

    def _resize_photos(self, side: int) -> None:
        self.grid.fills = False
        self.grid.set_side(side)

    def zoom(self, by: int) -> None:
        """Beyond the smallest photos, the whole library goes on to days, months and years."""
        slider, zoom = self.bar.slider, self._gallery.exhibit.zoom
        if zoom and (zoom != "all" or (by < 0 and slider.value() == slider.minimum())):
            levels = list(ZOOMS)
            level = levels[max(0, levels.index(zoom) + (1 if by > 0 else -1))]
            self._gallery.show_library(level, self.day_in_view)
        else:
            slider.setValue(self.grid.shown_side + by)

    def _zoom_in_on(self, day: int) -> None:
        levels = list(ZOOMS)
        if zoom := self._gallery.exhibit.zoom:
            self._gallery.show_library(levels[levels.index(zoom) + 1], day)

    def _redraw_badges(self) -> None:
        remarks = self._gallery.remarks
        for grid in (self.grid, self.maybe_grid):
            grid.selection, grid.remarks = self._gallery.selection, remarks
            grid.liked, grid.moments = self._session.sidebar.liked, self._gallery.exhibit.moments
            grid.viewport().update()
        self.bar.redraw()

    @property
    def day_in_view(self) -> int:
        return section.day if (section := self.grid.section_in_view) else 0

    def _show_date(self) -> None:
        section = self.grid.section_in_view
        self.date.setText(f"{month_of(section) if section and section.day else 'Go to a Day'} ▾")

    def pick_date(self) -> None:
        if days := [section.day for section in self.grid.cells.shown.sections if section.day]:
            picker = DatePicker(days, self.day_in_view, self)
            picker.chosen.connect(self._go_to_day)
            picker.adjustSize()
            corner = QPoint(self.width() - picker.width() - 8, self.header.height())
            picker.move(self.mapToGlobal(corner))
            picker.show()

    def _go_to_day(self, day: int) -> None:
        grid = self.grid
        for number, section in enumerate(grid.cells.shown.sections):
            if section.day == day:
                grid.verticalScrollBar().setValue(grid.rows.section_tops[number])
                grid.current = grid.cells.section_starts[number]
                grid.setFocus()

    def _show_map(self) -> None:
        exhibit = self._gallery.exhibit
        if exhibit.zoom:
            self._gallery.show_map()
        else:
            self._gallery.show_map(f"Map: {exhibit.title}", exhibit.shown.ids)

    def _toggle_burst(self) -> None:
        if self.grid.current is not None and (burst := self.grid.cells.burst_at(self.grid.current)):
            self.grid.toggle_burst(burst)

    def _open(self, grid: PhotoGrid, photo_id: str) -> None:
        self.photo_opened.emit(grid.ids, photo_id, False)

    def start_slide_show(self) -> None:
        """A folded burst is one slide."""
        selected = self._gallery.selected
        if ids := selected if len(selected) > 1 else tuple(self.grid.cells.ids):
            self.photo_opened.emit(
                ids, selected[0] if selected and selected[0] in ids else ids[0], True
            )

    def come_back_to(self, photo_id: str) -> None:
        """From the viewer."""
        if (cell := self.grid.cells.cell_of(photo_id)) is not None:
            self.grid.current = cell
            if len(self._gallery.selection) == 1:
                self.grid.go_to(cell)
            self.grid.reveal(cell)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Delete gets here only where it has no meaning."""
        if event.key() == Qt.Key.Key_Delete and self._gallery.selection:
            actions = self._actions.hide, self._actions.reveal
            offers = tuple(
                (action.text(), action.trigger) for action in actions if action.isEnabled()
            )
            self._session.show_notice(Notice(NEVER_DELETES, is_warning=False, offers=offers))
        else:
            event.ignore()

    def _pop_up(self, where: QPoint) -> None:
        if self._gallery.selection:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            self._actions.fill(menu)
            menu.popup(where)

    def _place(self, ids: tuple[str, ...], before: str) -> None:
        if (collection := self._gallery.exhibit.collection) is not None:
            self._session.arrange(collection, Rearrangement(ids, before=before))
            self._gallery.select(())  # Else Save would next take only these.

    def _drag(self, grid: PhotoGrid) -> None:
        """The files' paths follow while the drag is under way, so that it starts at once."""
        if not (ids := self._gallery.selected) or self._gallery.exhibit.is_hidden_page:
            return
        data = photos_as_data(ids)

        def add_files(paths: list[str]) -> None:
            if isValid(data):
                data.setUrls(list(map(QUrl.fromLocalFile, paths)))

        number = self._session.link.send(GetPaths(ids), add_files)
        drag(grid, data, self._thumbnails.pixmap(ids[0]), len(ids))
        self._session.link.drop(number)
