"""A query that waits for the user's word before it goes to another machine."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QLineEdit, QWidget

from photoseeker.ui.common.widgets import button, column, label, panel, row
from photoseeker.web.lookup import Query

LONGEST_QUERY = 300
ABOUT = (
    "Nothing has been sent yet. You can change the words; a search also loads pages that it finds."
)


class QueryCard(QWidget):
    """Only a press of Send agrees, since a stray Enter must send nothing."""

    def __init__(self, query: Query, decide: Callable[[Query], object]) -> None:
        super().__init__()
        self._query = query
        self._decide = decide
        self.text = QLineEdit(query.text, maxLength=LONGEST_QUERY)
        self.text.setAccessibleName("The words to send")
        self.text.setCursorPosition(0)
        self.send = button("Send", self._agree, "primary")
        self.decline = button("Don't Send", self._refuse)
        self.text.textChanged.connect(lambda text: self.send.setEnabled(bool(text.strip())))
        title = label(f"Send this to {query.service}?", "strong")
        buttons = row(self.send, self.decline, None)
        panel("card", column(title, self.text, label(ABOUT, "quiet"), buttons, margin=10), self)

    def _agree(self) -> None:
        self._decide(replace(self._query, text=self.text.text(), state="agreed"))

    def _refuse(self) -> None:
        self._decide(replace(self._query, state="declined"))
