"""A window of plain text that fills in as the worker replies."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from photoseeker.app.requests.kinds import Request
from photoseeker.app.worker.messages import Finished
from photoseeker.ui.common.bridge import Bridge
from photoseeker.ui.common.widgets import button, column, label, row


class ReportDialog(QDialog):
    def __init__(self, title: str, bridge: Bridge, request: Request[str], parent: QWidget) -> None:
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
        number = bridge.call(self, request, self.text.appendPlainText, self._end)
        self.finished.connect(lambda: bridge.session.link.drop(number))

    def _end(self, ending: Finished) -> None:
        self._status.setText(ending.error)
