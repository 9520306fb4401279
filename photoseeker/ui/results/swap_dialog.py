"""One of an answer's picks, and the runners-up that could take its place."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from photoseeker.app.arranging import Rearrangement
from photoseeker.app.requests.about_answers import ListRunnersUp
from photoseeker.app.session.chat import Turn
from photoseeker.app.session.gallery import LOADING
from photoseeker.app.views import Shown
from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.pixmap_cache import ThumbnailCache
from photoseeker.ui.common.widgets import Strip, button, column, label, row
from photoseeker.ui.results.grid import PhotoGrid


class SwapDialog(QDialog):
    def __init__(
        self, bridge: Bridge, thumbnails: ThumbnailCache, turn: Turn, photo_id: str, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._session, self._turn, self._leaving = bridge.session, turn, photo_id
        self.grid = PhotoGrid(thumbnails, "Runners-up", 120)
        self.grid.empty_text = LOADING
        self.grid.selected.connect(self._select)
        self.grid.opened.connect(self.accept)
        self.swap = button("Swap", self.accept, "primary")
        self.swap.setEnabled(False)
        words = (
            label("Swap this photo for…", "title"),
            label("The nearest in time and subject come first.", "quiet"),
        )
        top = row(Strip(thumbnails, [photo_id], 90), column(None, *words, None), spacing=14)
        top.setStretch(1, 1)
        layout = column(
            top, self.grid, row(None, button("Cancel", self.reject), self.swap), margin=16
        )
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setWindowTitle("Swap")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(760, 560)
        assert turn.key
        bridge.call(self, ListRunnersUp(turn.key, photo_id), self._show)

    def _show(self, shown: Shown) -> None:
        self.grid.empty_text = "Every photo of that set is already picked."
        self.grid.show_photos(shown, is_same_subject=False)
        self.grid.setFocus()

    def _select(self, ids: frozenset[str]) -> None:
        self.grid.selection = ids
        self.swap.setEnabled(len(ids) == 1)

    def accept(self) -> None:
        if len(chosen := tuple(self.grid.selection)) == 1:
            self._session.arrange(
                self._turn, Rearrangement(chosen, (self._leaving,), self._leaving)
            )
            super().accept()
