"""What a look-up sent and found. Whatever a page said is plain text here."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRectF, Qt, QUrl
from PySide6.QtGui import QColor, QDesktopServices, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QLabel, QLayout

from photoseeker.ui.common.widgets import button, column, label, row
from photoseeker.web.lookup import Lookup, Region

BOX_COLOUR, LONGEST_TITLE = "#ffb020", 40


def _boxed(preview: bytes, regions: Sequence[Region]) -> QLabel:
    (picture := QPixmap()).loadFromData(preview)
    width, height = picture.width() - 2, picture.height() - 2
    with QPainter(picture) as painter:
        for number, (left, top, right, bottom) in enumerate((r.box for r in regions), 1):
            box = QRectF(
                left * width, top * height, (right - left) * width, (bottom - top) * height
            )
            tab = QRectF(box.left() + 1, box.top() + 1, 18, 18)
            painter.setPen(QPen(QColor(BOX_COLOUR), 2))
            painter.drawRect(box.translated(1, 1))
            painter.fillRect(tab, QColor(BOX_COLOUR))
            painter.setPen(QColor("black"))
            painter.drawText(tab, Qt.AlignmentFlag.AlignCenter, str(number))
    shown = QLabel()
    shown.setPixmap(picture)
    shown.setAccessibleName("The photo, with a box around each part that was looked at")
    return shown


def lookup_view(lookup: Lookup) -> QLayout:
    body = column(spacing=4)
    if lookup.preview:
        body.addWidget(_boxed(bytes.fromhex(lookup.preview), lookup.regions))
    for number, region in enumerate(lookup.regions, 1):
        body.addWidget(label(f"{number}. {region.description}"))
    lines = [f"Looked into: {question}" for question in lookup.sub_questions]
    lines += [f"Sent to {query}" for query in lookup.sent]
    lines += [f"Not sent: {query.text}" for query in lookup.queries if query.state == "declined"]
    for line in lines:
        body.addWidget(label(line, "quiet"))
    if lookup.answer and not lookup.regions:
        body.addWidget(label(lookup.answer))
    for source in lookup.sources:
        url = QUrl(source.url)
        title = source.title[:LONGEST_TITLE] + "…" * (len(source.title) > LONGEST_TITLE)
        link = button(f"{title} ↗", partial(QDesktopServices.openUrl, url), "link")
        link.setEnabled(url.scheme() in ("http", "https"))
        link.setMinimumWidth(1)
        body.addLayout(row(link, None))
        body.addWidget(label(" · ".join(filter(None, [url.host(), source.credit])), "quiet"))
    return body
