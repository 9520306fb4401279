"""What the sidebar lists."""

from collections.abc import Callable

from photoseeker.app.requests.about_events import ListEvents
from photoseeker.app.requests.about_library import GetOverview
from photoseeker.app.session.link import Link
from photoseeker.app.views import EventEntry, Overview

# Thousands at once would stall the window, so more come as the end is scrolled to.
EVENTS_AT_ONCE = 60


class Shelves:
    """`children` has the days or stops of each entry that has been opened out."""

    def __init__(self, link: Link, changed: Callable[[object], None]) -> None:
        self.overview, self.timeline = Overview(), list[EventEntry]()
        self.children: dict[tuple[str, str], list[EventEntry]] = {}
        self._opened: dict[tuple[str, str], EventEntry] = {}
        self._link, self._changed = link, changed
        self._most, self._loading = EVENTS_AT_ONCE, 0

    def _take_overview(self, overview: Overview) -> None:
        if overview != self.overview:
            self.overview = overview
            self._changed(self)

    def _take_timeline(self, entries: list[EventEntry]) -> None:
        if entries != self.timeline:
            self.timeline = entries
            self._changed(self)

    def _load_timeline(self) -> None:
        self._link.drop(self._loading)
        self._loading = self._link.send(ListEvents(None, self._most), self._take_timeline)

    def refresh_overview(self) -> None:
        self._link.send(GetOverview(), self._take_overview)

    def refresh(self) -> None:
        self.refresh_overview()
        self._load_timeline()
        for entry in self._opened.values():
            self.open_out(entry)

    def show_more(self) -> None:
        if len(self.timeline) >= self._most:
            self._most += EVENTS_AT_ONCE
            self._load_timeline()

    def open_out(self, entry: EventEntry) -> None:
        def take(children: list[EventEntry]) -> None:
            if entry.key in self._opened and children != self.children.get(entry.key):
                self.children[entry.key] = children
                self._changed(self)

        self._opened[entry.key] = entry
        self._link.send(ListEvents(entry), take)

    def fold(self, entry: EventEntry) -> None:
        self._opened.pop(entry.key, None)
        self.children.pop(entry.key, None)
