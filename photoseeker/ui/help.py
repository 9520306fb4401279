"""Help: examples to click, the keys, the guide and About."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QLabel,
    QScrollArea,
    QTabWidget,
    QTextBrowser,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

import photoseeker
from photoseeker.ui.common.theme import app_icon
from photoseeker.ui.common.widgets import WrappingButton, button, column, label, panel, row

TOPICS = ("Examples", "Keys", "Guide", "About")
EXAMPLES = {
    "Say what the photo shows": (
        "every photo with a dog",
        "sunsets over water",
        "food, but not desserts",
    ),
    "Add what else you remember": (
        "photos from the day we saw a waterfall",
        "the day after we were on a boat",
        "flowers in spring",
    ),
    "Pick and tidy": (
        "the best 20 from my last trip",
        "my favourites",
        "blurry photos",
        "duplicates",
    ),
    "Ask for a fact": (
        "which countries have I been to?",
        "when did I last see snow?",
        "what do I photograph most?",
        "tell me about my last trip",
    ),
}
KEYS = {
    "Everywhere": (
        ("Ctrl+F", "Ask a question"), ("Ctrl+N", "New conversation"), ("Esc", "Stop a question"),
        ("Ctrl+J", "Fold the chat away, or bring it back"), ("Ctrl+Z; Ctrl+Shift+Z", "Undo; redo"),
        ("Ctrl+0; Ctrl+1", "Explore; All Photos"),
        ("Ctrl+2; Ctrl+3; Ctrl+4", "Favourites; People; Places"),
        ("Alt+Left", "Back"), ("F6", "Next pane"), ("Ctrl+O", "Add a folder"),
        ("Ctrl+,", "Settings"), ("Ctrl+K", "Clean Up"), ("F1", "Help"),
    ),
    "Photos": (
        ("Left; Right; Up; Down", "Move; with Shift, select on the way"), ("Return", "Open"),
        ("Ctrl+Space", "Select one more"), ("Ctrl+A; Esc", "Select all; none"),
        ("Ctrl+G", "Go to a day"), ("Ctrl++; Ctrl+-", "Zoom in; out, to days and years"),
        ("B", "Open out or fold a burst"), ("D", "Show that day"), ("F", "Favourite"),
        ("1; 2; 3; 4; 5; 0", "Give stars, or none"), ("R; W", "Mark as right; as wrong"),
        ("H", "Hide or unhide"), ("Ctrl+S; Ctrl+E", "Save as an album; export"),
        ("Ctrl+R; Ctrl+Shift+R", "Rotate right; left"), ("C; T; L", "Caption; tag; set the place"),
        ("Shift+F10", "Everything else"),
    ),
    "Albums and picks": (
        ("[; ]", "Move earlier; later"), ("Del", "Remove"), ("S", "Swap for a runner-up"),
        ("F2", "Rename, in the sidebar"),
    ),
    "One photo": (
        ("Left; Right", "Previous; next"), ("+; -; Z", "Zoom in; out; to fit"), ("I", "Details"),
        ("K", "Play or pause a video or a Live Photo"),
        ("P", "Slide show"), ("F11", "Full screen"), ("Esc", "Back"),
    ),
    "Map": (
        ("Left; Right; Up; Down", "Move"), ("+; -", "Zoom"), ("Return", "Open the photos in view"),
    ),
}  # fmt: skip
ABOUT = (
    "Ask your photos a question and get the complete set. It all happens on this computer, and "
    "your originals are never changed.\n\nThe map is made with Natural Earth, and place names are "
    "from GeoNames (CC BY 4.0). Built with Qt for Python (LGPL)."
)


def _document(name: str) -> QUrl:
    """Beside the package in a checkout, and under the prefix once installed."""
    checkout = Path(photoseeker.__file__).parents[1] / "docs" / name
    installed = Path(sys.prefix, "share", "photoseeker", name)
    return QUrl.fromLocalFile(str(checkout if checkout.exists() else installed))


def _keys_page() -> QWidget:
    tree = QTreeWidget(columnCount=2)
    tree.setHeaderHidden(True)
    tree.setRootIsDecorated(False)
    tree.setAccessibleName("Keys")
    for title, entries in KEYS.items():
        (font := (group := QTreeWidgetItem(tree, [title])).font(0)).setBold(True)
        group.setFont(0, font)
        for keys, meaning in entries:
            native = (
                sequence.toString(QKeySequence.SequenceFormat.NativeText)
                for sequence in QKeySequence.listFromString(keys)
            )
            QTreeWidgetItem(group, ["   ".join(native), meaning])
    tree.expandAll()
    tree.resizeColumnToContents(0)
    return tree


class HelpDialog(QDialog):
    """`suggestions` are questions about the user's own photos."""

    def __init__(
        self, topic: str, suggestions: list[str], ask: Callable[[str], None], parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._ask = ask
        self.tabs = QTabWidget()
        self.guide = QTextBrowser()
        self.examples: list[WrappingButton] = []
        self.guide.setAccessibleName("Guide")
        self.guide.document().setDocumentMargin(14)
        self.guide.setSource(_document("guide.md"))
        back = button("‹ Back", self.guide.backward, "link")
        back.hide()
        self.guide.backwardAvailable.connect(back.setVisible)
        guide = panel("page", column(row(back, None), self.guide, spacing=2))
        pages = self._examples_page(suggestions), _keys_page(), guide, self._about_page()
        for title, page in zip(TOPICS, pages, strict=True):
            self.tabs.addTab(page, title)
        self.tabs.setCurrentIndex(TOPICS.index(topic))
        self.tabs.tabBar().setAccessibleName("Topics")
        self.setLayout(column(self.tabs, row(None, button("Close", self.accept)), margin=14))
        self.setWindowTitle("Help")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(760, min(680, parent.height() - 30))

    def _try(self, question: str) -> None:
        self._ask(question)
        self.accept()

    def _examples_page(self, suggestions: list[str]) -> QWidget:
        lines = column(label("Click one to ask it.", "quiet"), margin=14, spacing=5)
        for title, questions in {"From your own photos": suggestions, **EXAMPLES}.items():
            if questions:
                lines.addSpacing(6)
                lines.addWidget(label(title, "strong"))
            for question in questions:
                self.examples.append(WrappingButton(question, partial(self._try, question)))
                lines.addWidget(self.examples[-1])
        area = QScrollArea(widgetResizable=True)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        area.setWidget(panel("turns", lines))
        return area

    def _show_document(self, name: str) -> None:
        self.guide.setSource(_document(name))
        self.tabs.setCurrentIndex(TOPICS.index("Guide"))

    def _about_page(self) -> QWidget:
        (icon := QLabel()).setPixmap(app_icon().pixmap(72, 72))
        links = (
            button(t, partial(self._show_document, f"{t.lower()}.md"))
            for t in ("Privacy", "Licences")
        )
        title = label(f"PhotoSeeker {photoseeker.__version__}", "hero")
        return panel(
            "page",
            column(icon, title, label(ABOUT), row(*links, None), None, margin=30, spacing=12),
        )
