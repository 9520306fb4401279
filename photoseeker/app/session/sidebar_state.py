"""What the sidebar lists, and which photos are liked."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from photoseeker.app.requests.events import ListEvents
from photoseeker.app.requests.library import GetOverview
from photoseeker.app.requests.photos import GetLiked
from photoseeker.app.session.link import Link
from photoseeker.app.views import EventEntry, Liked, Overview


class SidebarState:
    """`timeline` has the years, and `children` the parts of each entry that is opened out."""

    def __init__(self, link: Link, changed: Callable[["SidebarState"], None]) -> None:
        self.overview, self.timeline = Overview(), list[EventEntry]()
        self.liked, self._liking = Liked(), 0
        self.children: dict[tuple[str, str], list[EventEntry]] = {}
        self._opened: dict[tuple[str, str], EventEntry] = {}
        self._link, self._changed = link, changed
        self._loading = 0
        self._open_years = set[str]()

    def _take_overview(self, overview: Overview) -> None:
        if overview != self.overview:
            self.overview = overview
            self._changed(self)

    def _take_timeline(self, entries: list[EventEntry]) -> None:
        """The newest year begins opened out. A year stays so, though its first photo changes."""
        if entries and not self.timeline:
            self._open_years.add(entries[0].title)
        for year in entries:
            if year.title in self._open_years and year.key not in self._opened:
                self.open_out(year)
        if entries != self.timeline:
            self.timeline = entries
            self._changed(self)

    def _load_timeline(self) -> None:
        self._link.drop(self._loading)
        self._loading = self._link.send(ListEvents(), self._take_timeline)

    def refresh_overview(self) -> None:
        self._link.send(GetOverview(), self._take_overview)

    def refresh_liked(self) -> None:
        def take(liked: Liked) -> None:
            if liked != self.liked:
                self.liked = liked
                self._changed(self)

        self._link.drop(self._liking)
        self._liking = self._link.send(GetLiked(), take)

    def expect_favourites(self, ids: Sequence[str], are_added: bool) -> None:
        """At once, so that a second press takes the first back."""
        self._link.drop(self._liking)
        known = self.liked.favourites
        self.liked = replace(
            self.liked, favourites=known.union(ids) if are_added else known.difference(ids)
        )
        self._changed(self)

    def refresh(self) -> None:
        self.refresh_liked()
        self.refresh_overview()
        self._load_timeline()
        for entry in self._opened.values():
            self.open_out(entry)

    def is_open(self, entry: EventEntry) -> bool:
        return entry.key in self._opened

    def open_out(self, entry: EventEntry) -> None:
        def take(children: list[EventEntry]) -> None:
            if entry.key in self._opened and children != self.children.get(entry.key):
                self.children[entry.key] = children
                self._changed(self)

        self._opened[entry.key] = entry
        if entry.level == "year":
            self._open_years.add(entry.title)
        self._link.send(ListEvents(entry), take)

    def fold(self, entry: EventEntry) -> None:
        if entry.level == "year":
            self._open_years.discard(entry.title)
        self._opened.pop(entry.key, None)
        self.children.pop(entry.key, None)
