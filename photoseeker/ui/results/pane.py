"""The page that shows one set of photos."""

from datetime import date
from functools import partial

from PySide6.QtCore import QPoint, Qt, QUrl, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QMenu, QWidget
from shiboken6 import isValid

from photoseeker.app.requests.events import EventPhotos
from photoseeker.app.requests.photos import AllPhotos, Favourites, GetPaths, HiddenPhotos
from photoseeker.app.session.gallery import LONGEST_TRAIL, Exhibit
from photoseeker.app.session.session import Notice
from photoseeker.app.views import Rearrangement
from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.dragging import drag, photos_as_data
from photoseeker.ui.common.thumbnails import ThumbnailCache
from photoseeker.ui.common.widgets import PageHeader, button, column, label, on_keys, panel, row
from photoseeker.ui.results.action_bar import USUAL, ActionBar
from photoseeker.ui.results.date_navigation import DatePicker, Scrubber
from photoseeker.ui.results.grid import PhotoGrid
from photoseeker.ui.results.photo_actions import PhotoActions
from photoseeker.ui.results.rows_view import Spot

MAYBE_SIDE = 64
NEVER_DELETES = "PhotoSeeker never deletes photos. Hide them, or delete their files."
ABOUT_HIDDEN = (
    "Hidden photos stay out of every answer, album, map and export. Those that were hidden in "
    "Google Photos, iCloud or Apple Photos are here too. They are not locked: anyone at this "
    "computer can look."
)
NEAR_MISSES, RUNNERS_UP = "Maybe: these only just missed.", "Runners-up"


def _when_empty(exhibit: Exhibit) -> str:
    if exhibit.waiting:
        return exhibit.waiting
    if exhibit.subject == Favourites():
        return "No favourites yet. Select a photo and press Favourite."
    if exhibit.is_hidden_page:
        return "Nothing is hidden. Select a photo and press Hide."
    if exhibit.collection is not None:
        return "Nothing here yet. Press Add Photos, or drag photos onto the album's name."
    return (
        "Photos appear here as they are found." if exhibit.subject == AllPhotos() else "No photos."
    )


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
        self.map = button("Map", self._show_map, "link")
        self.slide_show = button("Slide Show", self.start_slide_show, "link")
        self.header = PageHeader(bridge, self.date, self.map, self.slide_show)
        self.reveal = button("Show Hidden Photos", partial(self._gallery.show_hidden, True))
        about = label(ABOUT_HIDDEN, "quiet")
        about.setAlignment(Qt.AlignmentFlag.AlignCenter)
        curtain = column(None, about, row(None, self.reveal, None), None, margin=48, spacing=16)
        self._curtain = panel("page", curtain)
        photos = row(self.grid, self.scrubber, self._curtain, spacing=0)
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
        self.grid.zoomed.connect(lambda by: slider.setValue(slider.value() + by))
        self.grid.verticalScrollBar().valueChanged.connect(self._show_date)
        slider.valueChanged.connect(self.grid.set_side)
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
        grid.is_numbered, grid.empty_text = exhibit.collection is not None, _when_empty(exhibit)
        is_veiled = exhibit.subject == HiddenPhotos()
        self._curtain.setVisible(is_veiled)
        for part in (grid, self.bar):
            part.setVisible(not is_veiled)
        days = [section.day for section in sections if section.day]
        has_months = len({f"{date.fromordinal(day):%Y%m}" for day in days[:1] + days[-1:]}) > 1
        self.scrubber.setVisible(has_months)
        policies = Qt.ScrollBarPolicy
        grid.setVerticalScrollBarPolicy(
            policies.ScrollBarAlwaysOff if has_months else policies.ScrollBarAlwaysOn
        )
        grid.show_photos(
            exhibit.shown, is_same, self._spots.get(exhibit.subject) if exhibit.is_return else None
        )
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
        self.date.setVisible(len(days) > 1)
        for tool in (self.map, self.slide_show):
            tool.setVisible(bool(exhibit.shown.ids) and not exhibit.is_hidden_page)
        self._show_date()
        self._redraw_badges()

    def _redraw_badges(self) -> None:
        remarks = self._gallery.remarks
        for grid in (self.grid, self.maybe_grid):
            grid.selection, grid.remarks = self._gallery.selection, remarks
            grid.liked, grid.moments = self._session.sidebar.liked, self._gallery.exhibit.moments
            grid.viewport().update()
        self.bar.redraw()

    @property
    def day_in_view(self) -> int:
        sections = self.grid.cells.shown.sections
        return sections[self.grid.rows.section_at(self.grid.top)].day if sections else 0

    def _show_date(self) -> None:
        day = self.day_in_view
        self.date.setText(f"{date.fromordinal(day):%b %Y} ▾" if day else "Go to a Day ▾")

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
        if exhibit.subject == AllPhotos():
            self._gallery.show_map()
        else:
            self._gallery.show_map(f"Map of {exhibit.title}", exhibit.shown.ids)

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
