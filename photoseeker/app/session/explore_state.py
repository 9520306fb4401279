"""The tiles of the Explore page, as the window has them."""

from collections.abc import Callable

from photoseeker.app.requests.explore import GetTiles, MakeTiles
from photoseeker.app.session.link import Link
from photoseeker.app.views import Tile
from photoseeker.app.worker.messages import Finished


class ExploreState:
    """`tiles` is None until they have been read. While it `is_making`, more may come."""

    def __init__(self, link: Link, changed: Callable[["ExploreState"], None]) -> None:
        self.tiles: tuple[Tile, ...] | None = None
        self.is_making = True
        self._link = link
        self._changed = changed
        self._loading = 0
        self._making = 0

    def _take(self, tiles: tuple[Tile, ...]) -> None:
        if tiles != self.tiles:
            self.tiles = tiles
            self._changed(self)

    def load(self) -> None:
        """Those that were last made, which is quick."""
        self._link.drop(self._loading)
        self._loading = self._link.send(GetTiles(), self._take, lambda ending: None)

    def forget(self) -> None:
        """They may show a photo or a name that must not be seen any more."""
        self.tiles = None
        self._changed(self)
        self.load()

    def make(self, is_indexing: bool) -> None:
        def end(ending: Finished) -> None:
            self.is_making = False
            self._changed(self)

        self._link.drop(self._making)
        self.is_making = True
        self._making = self._link.send(MakeTiles(is_indexing), lambda _: self.load(), end)
