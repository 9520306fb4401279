"""Explore, the home page: shelves of tiles, each of which is a question about the library."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby

from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QKeyEvent,
    QLinearGradient,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractButton, QMenu, QScrollArea, QWidget

from photoseeker.app.requests.explore import Dismiss
from photoseeker.app.views import Shelf, Tile
from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.thumbnails import ThumbnailCache
from photoseeker.ui.common.widgets import (
    EmptyState,
    PageHeader,
    add_entry,
    button,
    clear,
    column,
    icon_button,
    label,
    panel,
    plain_tip,
    row,
)

# Each shelf's title, its tiles' least width, their height over their width, and its rows.
SHELVES: dict[Shelf, tuple[str, int, float, int]] = {
    "memories": ("Memories", 225, 0.8, 1),
    "trips": ("Trips", 175, 0.8, 1),
    "people": ("People", 130, 1.0, 1),
    "subjects": ("What You Photograph", 135, 1.0, 2),
    "recurring": ("Year After Year", 175, 0.8, 1),
    "places": ("Places", 135, 1.0, 1),
}
DISMISSING: dict[Shelf, str] = {
    "people": "Never Show This Person",
    "memories": "Never Show This Memory",
}
GAP, INSET, RADIUS = 10, 10, 10
WORKING = "Looking through your photos…", "Memories, trips and subjects appear here as it goes."
NOTHING = "Nothing to explore yet", "It takes a few dozen photos, from more than one day."
DISMISSED = "Explore will not put that forward again. You can still ask for it."


class TileButton(QAbstractButton):
    def __init__(
        self, tile: Tile, thumbnails: ThumbnailCache, dismiss: Callable[[str], None]
    ) -> None:
        super().__init__()
        self.tile = tile
        self._thumbnails = thumbnails
        self._dismiss = dismiss
        self.setAccessibleName(f"{tile.title}. {tile.detail}")
        self.setAccessibleDescription(f"Asks: {tile.question}")
        self.setToolTip(plain_tip(f"Ask “{tile.question}”"))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._pop_up)
        self._more: QAbstractButton | None = None

    def menu(self) -> QMenu:
        menu, tile = QMenu(self.window()), self.tile
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        title = DISMISSING.get(tile.shelf, "Never Show This")
        add_entry(menu, title, partial(self._dismiss, tile.key))
        if tile.day:
            key, day = tile.day
            add_entry(menu, f"Never Show This Photo's Day, {day}", partial(self._dismiss, key))
        return menu

    def _pop_up(self, where: QPoint) -> None:
        self.menu().popup(self.mapToGlobal(where))

    def event(self, event: QEvent) -> bool:
        """Its menu has a button while the pointer is on it."""
        if event.type() == QEvent.Type.Enter and not self._more:
            corner = lambda: self._pop_up(QPoint(self.width() - 34, 34))  # noqa: E731
            self._more = icon_button("dots-three", "Dismiss…", corner, "over_photo")
            self._more.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self._more.setParent(self)
        if event.type() in (QEvent.Type.Enter, QEvent.Type.Leave) and self._more:
            self._more.setGeometry(self.width() - 34, 6, 28, 28)
            self._more.setVisible(event.type() == QEvent.Type.Enter)
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        elif event.key() == Qt.Key.Key_Delete:
            self._dismiss(self.tile.key)
        else:
            super().keyPressEvent(event)

    def _write(self, painter: QPainter, text: str, bottom: int, size: int, is_bold: bool) -> int:
        """Returns its top."""
        (font := QFont(self.font())).setPixelSize(size)
        font.setWeight(QFont.Weight.DemiBold if is_bold else QFont.Weight.Normal)
        painter.setFont(font)
        room = QRect(INSET, 0, self.width() - 2 * INSET, bottom)
        text = painter.fontMetrics().elidedText(
            text, Qt.TextElideMode.ElideRight, 3 * room.width() // 2
        )
        flags = Qt.AlignmentFlag.AlignBottom | Qt.TextFlag.TextWordWrap
        return painter.drawText(room, flags, text).top()

    def paintEvent(self, event: QPaintEvent) -> None:
        box, outline = self.rect(), QPainterPath()
        outline.addRoundedRect(QRectF(box), RADIUS, RADIUS)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setClipPath(outline)
            self._thumbnails.paint(painter, box, self.tile.cover, self.palette(), crops=True)
            shade = QLinearGradient(0, box.height() - 90, 0, box.height())
            shade.setColorAt(0, QColor(0, 0, 0, 30 if self.underMouse() else 0))
            shade.setColorAt(1, QColor(0, 0, 0, 200))
            painter.fillRect(box, shade)
            painter.setPen(QColor("white"))
            top = box.height() - INSET + 2
            if self.tile.detail:
                top = self._write(painter, self.tile.detail, top, 11, is_bold=False)
            self._write(
                painter, self.tile.title, top, 17 if box.width() > 210 else 13, is_bold=True
            )
            if self.hasFocus():
                painter.strokePath(outline, QPen(self.palette().highlight(), 7))


class ShelfView(QWidget):
    """Tiles in rows that fill the width. It shows its first rows until it is opened out."""

    def __init__(self, shelf: Shelf, tiles: Sequence[TileButton], is_open: bool) -> None:
        super().__init__()
        title, self._least_width, self._shape, self._rows = SHELVES[shelf]
        self.tiles = tiles
        self.is_open = is_open
        self._sheet = QWidget()
        for tile in tiles:
            tile.setParent(self._sheet)
        self.more = button("", self._toggle, "link")
        self.setLayout(
            column(row(label(title, "title", wraps=False), None, self.more), self._sheet)
        )

    def _toggle(self) -> None:
        self.is_open = not self.is_open
        self._arrange()

    def _arrange(self) -> None:
        across = max(1, (self.width() + GAP) // (self._least_width + GAP))
        width = (self.width() + GAP) // across - GAP
        height, room = round(width * self._shape), across * self._rows
        shown = len(self.tiles) if self.is_open else min(room, len(self.tiles))
        for number, tile in enumerate(self.tiles):
            down, along = divmod(number, across)
            tile.setGeometry(along * (width + GAP), down * (height + GAP), width, height)
            tile.setVisible(number < shown)
        self._sheet.setFixedHeight(-(-shown // across) * (height + GAP) - GAP)
        self.more.setText("Show Fewer" if self.is_open else f"Show All {len(self.tiles)}")
        self.more.setVisible(len(self.tiles) > room)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()


class ExplorePage(QWidget):
    def __init__(self, bridge: Bridge, thumbnails: ThumbnailCache) -> None:
        super().__init__()
        self._session = bridge.session
        self._thumbnails = thumbnails
        self._drawn: tuple[Tile, ...] = ()
        self.shelves: dict[Shelf, ShelfView] = {}
        self._shelves = column(spacing=22)
        self.empty = EmptyState()
        self.bring_back = button("Bring Back What I Dismissed", self._bring_back, "link")
        sheet = column(self._shelves, self.empty, row(self.bring_back, None), None, margin=12)
        sheet.setStretch(1, 100)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setAccessibleName("Explore")
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._scroll.setWidget(panel("page", sheet))
        panel("results", column(PageHeader(bridge), self._scroll, spacing=0), self)
        self.setFocusProxy(self._scroll)
        thumbnails.loaded.connect(self.update)
        for signal in (bridge.explore_changed, bridge.working, bridge.sidebar_changed):
            signal.connect(self._redraw)
        self._redraw()

    def _dismiss(self, key: str) -> None:
        self._session.change(Dismiss(key), done=DISMISSED)

    def _bring_back(self) -> None:
        self._session.change(Dismiss(None), done="All that you dismissed may be shown again.")

    def _button(self, tile: Tile) -> TileButton:
        made = TileButton(tile, self._thumbnails, self._dismiss)
        made.clicked.connect(lambda: self._session.chat.open_tile(tile))
        return made

    def _redraw(self) -> None:
        session, tiles = self._session, self._session.explore.tiles or ()
        if tiles != self._drawn:
            self._drawn = tiles
            opened = {shelf for shelf, view in self.shelves.items() if view.is_open}
            clear(self._shelves)
            self.shelves = {
                shelf: ShelfView(shelf, list(map(self._button, on_it)), shelf in opened)
                for shelf, on_it in groupby(tiles, key=lambda tile: tile.shelf)
            }
            for view in self.shelves.values():
                self._shelves.addWidget(view)
        is_working = session.work.progress or session.explore.is_making
        words = WORKING if is_working or session.explore.tiles is None else NOTHING
        self.empty.tell("compass", *words, ("Show All Photos", session.gallery.show_everything))
        self.empty.setVisible(not tiles)
        self.bring_back.setVisible(session.sidebar.overview.has_dismissals)
