"""One photo, large, in place of the panes."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from PySide6.QtCore import QRect, Qt, QTimer, Signal
from PySide6.QtGui import (
    QHideEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QShortcut,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from photoseeker.app.requests.answers import WhereItMatched
from photoseeker.app.requests.photos import GetDetails, GetHighlights, GetMotion, GetPicture
from photoseeker.app.session.gallery import LOADING
from photoseeker.app.views import PhotoDetails
from photoseeker.app.worker.messages import Finished
from photoseeker.library.thumbnails import frame_key, matching_frame
from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.theme import icon
from photoseeker.ui.common.thumbnails import ThumbnailCache
from photoseeker.ui.common.widgets import (
    action_button,
    button,
    column,
    icon_button,
    label,
    menu_button,
    panel,
    row,
)
from photoseeker.ui.results.photo_actions import PhotoActions
from photoseeker.ui.viewer.canvas import Canvas
from photoseeker.ui.viewer.details_panel import DetailsPanel
from photoseeker.ui.viewer.player_bar import PlayerBar

WIDTH, HEIGHT, GAP = 72, 54, 4
REST_MILLISECONDS, SLIDE_MILLISECONDS = 120, 3500


class FilmStrip(QWidget):
    """The photos on either side of the one that is viewed."""

    stepped = Signal(int)

    def __init__(self, thumbnails: ThumbnailCache) -> None:
        super().__init__()
        self._thumbnails = thumbnails
        self._position = 0
        self._turned = 0
        self._ids: Sequence[str] = ()
        self.moments: Mapping[str, Sequence[float]] = {}
        self.setFixedHeight(HEIGHT + 4 * GAP)
        self.setAccessibleName("Film strip")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        thumbnails.loaded.connect(self.update)

    def show_photos(self, ids: Sequence[str], position: int) -> None:
        self._ids, self._position = ids, position
        self.update()

    def frames(self) -> Iterator[tuple[int, QRect]]:
        """Each by its distance from the middle one."""
        reach = self.width() // (2 * (WIDTH + GAP)) + 1
        for by in range(
            max(-reach, -self._position), min(reach + 1, len(self._ids) - self._position)
        ):
            yield (
                by,
                QRect((self.width() - WIDTH) // 2 + by * (WIDTH + GAP), 2 * GAP, WIDTH, HEIGHT),
            )

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for by, box in self.frames():
                key = matching_frame(self._ids[self._position + by], self.moments)
                self._thumbnails.paint(painter, box, key, self.palette())
                if not by:
                    painter.setPen(QPen(self.palette().highlight(), 3))
                    painter.drawRect(box.adjusted(-1, -1, 1, 1))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for by, box in list(self.frames()):
            if box.contains(event.position().toPoint()):
                self.stepped.emit(by)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._turned -= event.angleDelta().y() + event.angleDelta().x()
        if steps := int(self._turned / 120):
            self._turned = 0
            self.stepped.emit(steps)


class Viewer(QWidget):
    closed = Signal(str)  # With the photo that was viewed last.
    full_screen_wanted = Signal(bool)

    def __init__(self, bridge: Bridge, thumbnails: ThumbnailCache, actions: PhotoActions) -> None:
        super().__init__()
        self._bridge = bridge
        self._session = bridge.session
        self._actions = actions
        self._thumbnails, self._requests = thumbnails, list[int]()
        self._ids: Sequence[str] = ()
        self._position = self._visit = 0
        self._explains = self._follows_set = self.is_full_screen = self.is_playing = False
        self.canvas, self.strip = Canvas(), FilmStrip(thumbnails)
        self.panel = DetailsPanel(bridge, thumbnails, actions)
        self._build_bar()
        self.player = PlayerBar(self._session.tell)
        self.player.frame_shown.connect(self._show_frame)
        middle = row(column(self.canvas, self.player, spacing=0), self.panel, spacing=0)
        middle.setStretch(0, 1)
        panel("viewer", column(self._bar, middle, self.strip, spacing=0), self)
        self.setFocusProxy(self.canvas)
        self.addActions(actions.every)
        # A held arrow key must not queue a decode of every photo passed.
        self._rest = QTimer(self, singleShot=True, interval=REST_MILLISECONDS)
        self._rest.timeout.connect(self._load_picture)
        self.player.still_wanted.connect(lambda: self._rest.start())
        self.slide = QTimer(self, singleShot=True, interval=SLIDE_MILLISECONDS)
        self.slide.timeout.connect(self._next_slide)
        self.canvas.box_drawn.connect(self._choose_region)
        self.canvas.clicked.connect(partial(self._set_full_screen, False))
        self.strip.stepped.connect(self.step)
        self.panel.answer_wanted.connect(self.close_photo)
        self.player.ended.connect(self._after_motion)
        self._add_keys()
        self._space = QShortcut(QKeySequence("Space"), self, self._pause)
        self._space.setEnabled(False)  # On a photo, outside full screen, it presses buttons.
        bridge.gallery_changed.connect(self._follow_gallery)
        bridge.sidebar_changed.connect(self._show_liking)
        thumbnails.turned.connect(lambda: self._ids and self._go_to(self._position))
        actions.viewed_photo_hidden.connect(self._drop_viewed)
        bridge.altered.connect(lambda: self._ids and self._load_details())

    def _build_bar(self) -> None:
        actions = self._actions
        self.back = button("Back", self.close_photo, symbol="caret-left")
        self.counter = label(role="quiet", wraps=False)
        self.previous = icon_button("arrow-left", "Previous photo", partial(self.step, -1))
        self.next = icon_button("arrow-right", "Next photo", partial(self.step, 1))
        self.live = button("Live", self._play, symbol="play-circle")
        self.live.setAccessibleName("Play this Live Photo")
        self.unedited = button("Original", self._load_picture, symbol="clock-counter-clockwise")
        self.unedited.setAccessibleName("Show it as it was before it was edited")
        self.unedited.setCheckable(True)
        self.favourite = button("Favourite", actions.favourite.trigger)
        self.rating = menu_button("Rate", lambda menu: menu.addActions(actions.ratings), "star")
        self.show_day = action_button(actions.show_day, "calendar-blank")
        self.play = button("Slide Show", self.start_slide_show, symbol="play")
        fill_screen = partial(self._set_full_screen, True)
        self.full_screen = button("Full Screen", fill_screen, symbol="corners-out")
        self.show_details = button("Details", self._toggle_details, symbol="info")
        self.show_details.setCheckable(True)
        self.show_details.setChecked(True)
        tools = row(
            *(self.back, self.previous, self.next, self.counter, None, self.unedited, self.live),
            *(
                self.favourite,
                self.rating,
                self.show_day,
                self.play,
                self.full_screen,
                self.show_details,
            ),
            menu_button("More", actions.fill),
            margin=8,
            spacing=4,
        )
        self._bar = panel("viewer_bar", tools)

    def _add_keys(self) -> None:
        for keys, action in (
            ("Left", partial(self.step, -1)),
            ("Right", partial(self.step, 1)),
            ("Home", lambda: self._go_to(0)),
            ("End", lambda: self._go_to(len(self._ids) - 1)),
            ("+; =", partial(self.canvas.zoom, 1.5)),
            ("-", partial(self.canvas.zoom, 1 / 1.5)),
            ("Z", self.canvas.fit),
            ("I", self.show_details.click),
            ("K", self._play),
            ("P", self.start_slide_show),
            ("F11", lambda: self._set_full_screen(not self.is_full_screen)),
            ("Esc", self.leave),
        ):
            shortcut = QShortcut(self)
            shortcut.setKeys(QKeySequence.listFromString(keys))
            shortcut.activated.connect(action)

    @property
    def photo_id(self) -> str:
        return self._ids[self._position]

    def view(self, ids: Sequence[str], photo_id: str, explains: bool = False) -> None:
        """One that `explains` says why each photo was kept, and outlines the parts that matched."""
        gallery = self._session.gallery
        self._ids = ids
        self._explains = explains
        self._visit = gallery.visits
        self._follows_set = ids is gallery.exhibit.shown.ids
        for tool in (self.favourite, self.rating, self.show_day, self.panel.tools):
            tool.setVisible(not gallery.exhibit.is_hidden_page)
        self.show_details.setChecked(explains or self.show_details.isChecked())
        self._toggle_details()
        self._go_to(ids.index(photo_id))
        self.setFocus()

    def _follow_gallery(self) -> None:
        """When the user takes the photo out of its set, the next one takes its place."""
        if not self._ids:
            return
        gallery, viewed = self._session.gallery, self.photo_id
        ids = gallery.exhibit.shown.ids
        is_taken_out = gallery.exhibit.collection is not None or viewed in gallery.exhibit.marks
        if gallery.visits != self._visit:
            self.close_photo()
        elif not self._follows_set or ids == self._ids:
            return
        elif viewed in ids:
            self._ids, self._position = ids, ids.index(viewed)
            self._show_position()
        elif is_taken_out and ids:
            self._ids = ids
            self._go_to(self._position)
        elif is_taken_out:
            self.close_photo()

    def _drop_viewed(self) -> None:
        """The user is hiding or unhiding it, so the next one takes its place."""
        viewed = self.photo_id
        if others := tuple(key for key in self._ids if key != viewed):
            self._ids = others
            self._go_to(self._position)
        else:
            self.close_photo()

    def step(self, by: int) -> None:
        if 0 <= self._position + by < len(self._ids) or abs(by) > 1:
            self._go_to(self._position + by)

    def _show_position(self, is_loading: bool = False) -> None:
        words = f"{self._position + 1:,} of {len(self._ids):,}"
        self.counter.setText(f"{words} · {LOADING}" if is_loading else words)
        self.canvas.setAccessibleName(f"Photo {words}")
        self.strip.moments = self._session.gallery.exhibit.moments
        self.strip.show_photos(self._ids, self._position)

    def _drop_requests(self) -> None:
        self.slide.stop()
        self._rest.stop()
        self.player.put_away()
        self._space.setEnabled(self.is_full_screen)
        while self._requests:
            self._session.link.drop(self._requests.pop())

    def _go_to(self, position: int) -> None:
        """Until the original is decoded, its thumbnail stands in; in a show, the last slide."""
        self._drop_requests()
        self._position = max(0, min(position, len(self._ids) - 1))
        self._actions.viewed = self.panel.photo_id = key = self.photo_id
        self.panel.region, self.panel.second = (), self._second
        self.panel.show_details(None)
        self.live.hide()
        self.unedited.hide()
        self.unedited.setChecked(False)
        self._show_position(is_loading=True)
        self._show_liking()
        if not self.is_playing:
            self._show_thumbnail()
        self.canvas.highlight(())
        self._rest.start()
        self._load_details()
        gallery, call = self._session.gallery, partial(self._bridge.call, self)
        answer = gallery.turn.answer if gallery.turn and gallery.exhibit.report else None
        phrase = " ".join(r.step.arguments.get("words", "") for r in answer.sets) if answer else ""
        self._requests.append(call(GetHighlights(key, phrase), self._outline))
        why = gallery.why(key) if self._explains else None
        self.panel.show_reason(LOADING if why else "")
        if why:
            self._requests += [
                call(why, self.panel.show_reason),
                call(WhereItMatched(why), self._outline),
            ]

    def _show_thumbnail(self) -> None:
        key = frame_key(self.photo_id, self._second)
        self.canvas.show_picture(
            self._thumbnails.pixmap(key) or self._thumbnails.stored_picture(key)
        )

    @property
    def _moments(self) -> tuple[float, ...]:
        return self._session.gallery.exhibit.moments.get(self.photo_id, ())

    @property
    def _second(self) -> float:
        return next(iter(self._moments), 0) if self.player.isHidden() else self.player.second

    def _show_frame(self, frame: QPixmap) -> None:
        self.canvas.highlight(())
        self.canvas.show_frame(frame)

    def _show_liking(self) -> None:
        if self._ids:
            liked, key = self._session.sidebar.liked, self.photo_id
            self.favourite.setIcon(icon("heart-fill" if key in liked.favourites else "heart"))
            self.favourite.setAccessibleName(
                "Unfavourite" if key in liked.favourites else "Favourite"
            )
            self.rating.setText(f"{liked.stars[key]} of 5 ▾" if key in liked.stars else "Rate ▾")
            self._actions.refresh()

    def _load_details(self) -> None:
        details = GetDetails(self.photo_id, self._session.gallery.exhibit.is_hidden_page)
        self._requests.append(
            self._bridge.call(self, details, self._show_details, self._end_details)
        )

    def _end_details(self, ending: Finished) -> None:
        """A photo that has been hidden or deleted meanwhile must not stay on show."""
        self._session.link.report(ending)
        if ending.error and self._ids:
            self.close_photo()

    def _show_details(self, details: PhotoDetails) -> None:
        self.panel.show_details(details)
        self.unedited.setVisible(details.is_edit)
        self.live.setVisible(details.is_live and details.original is not None)
        if details.length is not None and self.player.isHidden() and not self.is_playing:
            self.player.offer(details.original or "", details.length, self._moments)
            self._space.setEnabled(True)
        elif self.is_playing:
            self._move_slide()

    def _play(self) -> None:
        details = self.panel.details
        if details and details.is_live:
            motion = GetMotion(self.photo_id, self._session.gallery.exhibit.is_hidden_page)
            self._requests.append(self._bridge.call(self, motion, self.player.play_motion))
        else:
            self.player.toggle()

    def _move_slide(self) -> None:
        """A video in a slide show plays, and the next slide waits for its end."""
        details = self.panel.details
        is_video = details and details.length is not None and details.original
        if details and is_video and self.player.play_alone(details.original or ""):
            self.slide.stop()

    def _after_motion(self) -> None:
        if self.is_playing:
            self._next_slide()
        elif self._ids:
            self._rest.start()

    def _next_slide(self) -> None:
        self._go_to((self._position + 1) % len(self._ids))

    def _load_picture(self) -> None:
        is_hidden = self._session.gallery.exhibit.is_hidden_page
        picture = GetPicture(self.photo_id, self._second, is_hidden, self.unedited.isChecked())
        self._requests.append(self._bridge.call(self, picture, self._show_picture))

    def _show_picture(self, encoded: bytes) -> None:
        if not self.player.is_playing and (pixmap := QPixmap()).loadFromData(encoded):
            self.canvas.show_picture(pixmap)
        self._show_position()
        if self.is_playing and not self.player.is_playing:
            self.slide.start()

    def _outline(self, boxes: Sequence[tuple[float, ...]]) -> None:
        if not self.panel.region:
            shown = (self._thumbnails.turned_box(self.photo_id, box) for box in boxes)
            self.canvas.highlight([*self.canvas.boxes, *shown])

    def _choose_region(self, region: tuple[float, ...]) -> None:
        self.panel.region = self._thumbnails.turned_box(self.photo_id, region, -1)
        self.canvas.highlight([region])

    def _toggle_details(self) -> None:
        self.panel.setVisible(self.show_details.isChecked() and not self.is_full_screen)

    def _set_full_screen(self, is_full: bool) -> None:
        self.is_playing &= is_full
        if not is_full:
            self.slide.stop()
            self._stop_slide()
        if is_full == self.is_full_screen:
            return
        self.is_full_screen = is_full
        self._space.setEnabled(is_full or not self.player.isHidden())
        for part in (self._bar, self.strip):
            part.setVisible(not is_full)
        self._toggle_details()
        self.setFocus()
        self.full_screen_wanted.emit(is_full)

    def start_slide_show(self) -> None:
        self.player.put_away()
        self.is_playing = True
        self._set_full_screen(True)
        self.slide.start()
        self._move_slide()

    def _stop_slide(self) -> None:
        """A video that played as a slide gets its controls back."""
        if self.player.is_playing and self.player.isHidden():
            self.player.put_away()
            self._load_details()

    def _pause(self) -> None:
        if not (self.is_playing or self.player.isHidden()):
            self.player.toggle()
            return
        self.is_playing = not self.is_playing
        (self.slide.start if self.is_playing else self.slide.stop)()
        self._stop_slide()

    def leave(self) -> None:
        """Full screen first."""
        if self.is_full_screen:
            self._set_full_screen(False)
        else:
            self.close_photo()

    def close_photo(self) -> None:
        if self._ids:
            self._set_full_screen(False)
            self._drop_requests()
            last = self.photo_id
            self._ids = ()
            self._actions.viewed = ""
            self._actions.refresh()
            self.closed.emit(last)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # The window is not merely minimised.
            self._drop_requests()
