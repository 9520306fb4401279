"""The page of Settings that lists the library's folders."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QListWidget, QWidget

from photoseeker.app.requests.about_library import ForgetFolder
from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.prompts import confirm
from photoseeker.ui.common.widgets import button, column, row


class FoldersPage(QWidget):
    """Each folder that photos are offline from has a line of its own, so that it can go alone."""

    def __init__(self, bridge: Bridge, add_folder: Callable[[], None]) -> None:
        super().__init__()
        self._bridge, self._removals = bridge, list[ForgetFolder]()
        self.lines = QListWidget()
        self.lines.setAccessibleName("Folders in the library")
        remove = button("Remove from Library…", self.remove)
        self.setLayout(
            column(self.lines, row(button("Add Folder…", add_folder), remove, None), margin=12)
        )
        bridge.state_changed.connect(self._redraw)
        self._redraw()

    def _redraw(self) -> None:
        state = self._bridge.session.state
        removals = [ForgetFolder(Path(folder)) for folder in state.folders]
        removals += [ForgetFolder(Path(folder), only_offline=True) for folder in state.offline]
        if removals != self._removals:
            self._removals = removals
            self.lines.clear()
            self.lines.addItems(
                [f"{'Offline photos from ' * r.only_offline}{r.folder}" for r in removals]
            )

    def remove(self) -> None:
        if (number := self.lines.currentRow()) < 0:
            return
        removal = self._removals[number]
        what = f"{'the offline photos from ' * removal.only_offline}{removal.folder}"
        question = f"Remove {what} from the library? No file is touched."
        confirm(self, question, "Remove", lambda: self._bridge.call(self, removal))
