"""Entry point of the process that draws pages: off the record, with no scripts and no network."""

import os
import tempfile
from pathlib import Path

from PySide6.QtCore import QBuffer, QEventLoop, QIODevice, Qt, QTimer, QUrl
from PySide6.QtWebEngineCore import (
    QWebEnginePage,
    QWebEngineProfile,
    QWebEngineScript,
    QWebEngineSettings,
    QWebEngineUrlRequestInfo,
    QWebEngineUrlRequestInterceptor,
)
from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import QApplication

from photoseeker.child import Parent

WIDTH, TOP_HEIGHT, TALLEST = 1024, 768, 12_000
LOAD_MILLISECONDS, PAINT_MILLISECONDS = 10_000, 400
FLAGS = '--disable-gpu --disable-background-networking "--host-resolver-rules=MAP * ~NOTFOUND"'


class _Closed(QWebEngineUrlRequestInterceptor):
    page = QUrl()

    def interceptRequest(self, info: QWebEngineUrlRequestInfo) -> None:
        info.block(info.requestUrl() != self.page and info.requestUrl().scheme() != "data")


def _wait(milliseconds: int, view: QWebEngineView | None = None) -> None:
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop, loop.quit)
    if view:
        view.loadFinished.connect(loop.quit)
    loop.exec()


def _height(view: QWebEngineView) -> int:
    """The page's own, asked of its layout. `contentsSize` follows only once a frame is drawn."""
    loop, heights = QEventLoop(), [TOP_HEIGHT]

    def take(height: float | None) -> None:
        heights.append(int(height or 0))
        loop.quit()

    # A script of ours runs in a world of its own, where the page's scripts stay switched off.
    world = QWebEngineScript.ScriptWorldId.ApplicationWorld
    view.page().runJavaScript("document.documentElement.scrollHeight", world, take)
    QTimer.singleShot(LOAD_MILLISECONDS, loop, loop.quit)
    loop.exec()
    return max(heights)


def _draw(view: QWebEngineView, page: QUrl, whole: bool) -> bytes:
    view.resize(WIDTH, TOP_HEIGHT)
    view.load(page)
    _wait(LOAD_MILLISECONDS, view)
    for _ in range(LOAD_MILLISECONDS // PAINT_MILLISECONDS):
        _wait(PAINT_MILLISECONDS)
        if not view.page().contentsSize().isEmpty():  # On a busy machine the first frame is late.
            break
    if whole and (height := _height(view)) > TOP_HEIGHT:
        view.resize(WIDTH, min(TALLEST, height))
        _wait(2 * PAINT_MILLISECONDS)
    picture = QBuffer()
    picture.open(QIODevice.OpenModeFlag.WriteOnly)
    view.grab().save(picture, "PNG")
    return bytes(picture.data().data())


def serve() -> None:
    parent = Parent()
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Chromium's sandbox refuses root.
    os.environ["QTWEBENGINE_CHROMIUM_FLAGS"] = FLAGS + (" --no-sandbox" if is_root else "")
    os.environ.update(QT_QPA_PLATFORM="offscreen", QT_QUICK_BACKEND="software")
    app = QApplication(["photoseeker"])
    profile = QWebEngineProfile(app)
    gate = _Closed()
    view = QWebEngineView()
    profile.setUrlRequestInterceptor(gate)
    settings, attribute = profile.settings(), QWebEngineSettings.WebAttribute
    for name in ("JavascriptEnabled", "LocalContentCanAccessFileUrls", "ShowScrollBars"):
        settings.setAttribute(attribute[name], False)
    view.setPage(QWebEnginePage(profile, view))
    view.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    view.show()
    while True:
        html, whole = parent.inbox.get()
        with tempfile.TemporaryDirectory() as folder:  # setHtml stops at 2 MB.
            (path := Path(folder, "page.html")).write_text(html, "utf-8-sig", errors="replace")
            gate.page = QUrl.fromLocalFile(path)
            picture = _draw(view, gate.page, whole)
        parent.send(picture)
