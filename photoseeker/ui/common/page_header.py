"""A page's title, with the way back."""

from PySide6.QtWidgets import QWidget

from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.widgets import ShortLabel, button, column, label, row


class PageHeader(QWidget):
    def __init__(self, bridge: Bridge, *tools: QWidget) -> None:
        super().__init__()
        self._gallery = bridge.session.gallery
        self.back = button("‹", self._gallery.go_back, "back")
        self.title, self.subtitle = ShortLabel("title"), label(role="quiet")
        top = row(self.back, self.title, *tools, spacing=4)
        top.setStretch(1, 1)
        self.setLayout(layout := column(top, self.subtitle, spacing=2))
        layout.setContentsMargins(12, 10, 8, 4)
        bridge.gallery_changed.connect(self._redraw)
        self._redraw()

    def _redraw(self) -> None:
        exhibit, earlier = self._gallery.exhibit, self._gallery.earlier_title
        self.title.set_words(exhibit.title)
        self.subtitle.setText(exhibit.waiting or exhibit.about)
        self.subtitle.setVisible(bool(self.subtitle.text()))
        self.back.setVisible(bool(earlier))
        self.back.setAccessibleName(f"Back to {earlier}")
        self.back.setToolTip("Back")
