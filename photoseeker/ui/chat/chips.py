"""The chips above the question box: what the next question takes over."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QPushButton, QWidget

from photoseeker.ui.common.widgets import button

GAP, WIDEST = 5, 250


class Chips(QWidget):
    """A click on a chip drops it. They flow on to further lines, with New Topic at the end."""

    def __init__(self, drop: Callable[[str], None], start_new_topic: Callable[[], None]) -> None:
        super().__init__()
        self.chips: dict[str, QPushButton] = {}
        self._drop = drop
        self.new_topic = button("New Topic", start_new_topic, "link")
        self.new_topic.setToolTip("The next question takes nothing over.")
        self.new_topic.setParent(self)
        self.hide()

    def show_chips(self, in_force: tuple[str, ...]) -> None:
        if in_force == tuple(self.chips):
            return
        for chip in self.chips.values():
            chip.hide()
            chip.deleteLater()
        self.chips = {words: self._chip(words) for words in in_force}
        self.setVisible(bool(in_force))
        self._arrange()

    def _chip(self, words: str) -> QPushButton:
        short = self.fontMetrics().elidedText(words, Qt.TextElideMode.ElideRight, WIDEST)
        chip = button(f"{short}  ✕", partial(self._drop, words), "chip")
        chip.setAccessibleName(f"Drop {words}")
        chip.setParent(self)
        chip.show()
        return chip

    def _arrange(self) -> None:
        parts = [*self.chips.values(), self.new_topic]
        height = max(part.sizeHint().height() for part in parts)
        x = y = 0
        for part in parts:
            width = part.sizeHint().width()
            if x and x + width > self.width():
                x = 0
                y += height + GAP
            part.setGeometry(x, y, width, height)
            x += width + GAP
        self.setFixedHeight(y + height)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
