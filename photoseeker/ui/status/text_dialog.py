"""A window of plain text that fills in as the worker replies."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from photoseeker.app.messages import Finished
from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.widgets import button, column, label, row


class ReportDialog(QDialog):
    def __init__(self, title: str, bridge: Bridge, action: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.text, self._status = (
            QPlainTextEdit(readOnly=True),
            label("Working…", "quiet", wraps=False),
        )
        self.text.setAccessibleName(title)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setLayout(
            column(self.text, row(self._status, None, button("Close", self.accept)), margin=14)
        )
        self.resize(760, 380)
        self._is_done = False
        number = bridge.call(self, action, then=self.text.appendPlainText, end=self._end)
        self.finished.connect(lambda: None if self._is_done else bridge.client.cancel(number))

    def _end(self, ending: Finished) -> None:
        self._is_done = True
        self._status.setText(ending.error)
