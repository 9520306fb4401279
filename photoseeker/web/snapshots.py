"""Screenshots of pages.

The browser itself has no network. What a page embeds is loaded here, through the guard, and
written into the page before the browser sees it.
"""

import base64
import io
import time
from contextlib import suppress
from importlib.util import find_spec
from urllib.parse import urljoin

import numpy as np
from PIL import Image, ImageFilter

from photoseeker.child import Child, ChildDied
from photoseeker.web.fetch import Fetched, Fetcher
from photoseeker.web.lookup import LookupFailed

MOST_EMBEDS, EMBED_SECONDS, RENDER_SECONDS = 12, 4.0, 30
SLIM_WIDTH, SLICE_HEIGHT, MOST_SLICES = 512, 512, 10
LEAST_EDGE, BLANK_ROWS_KEPT = 24, 6


def self_contained(page: Fetched, fetcher: Fetcher) -> str:
    import lxml.html
    from trafilatura.utils import load_html

    if (tree := load_html(page.body)) is None:
        return ""
    for element in tree.xpath("//script|//iframe|//object|//embed|//source|//base|//meta"):
        element.drop_tree()
    deadline = time.monotonic() + EMBED_SECONDS
    embeds = [*tree.xpath("//link[@rel='stylesheet'][@href]"), *tree.xpath("//img[@src]")]
    for element in embeds[:MOST_EMBEDS]:
        attribute = "href" if element.tag == "link" else "src"
        element.attrib.pop("srcset", None)
        if (seconds := deadline - time.monotonic()) > 0:
            with suppress(LookupFailed, ValueError):
                part = fetcher.get(urljoin(page.url, element.get(attribute)), seconds)
                encoded = base64.b64encode(part.body).decode()
                element.set(attribute, f"data:{part.media_type};base64,{encoded}")
    return str(lxml.html.tostring(tree, encoding="unicode", doctype="<!doctype html>"))


class Camera:
    """Gives None where Qt WebEngine is missing or fails; the pipeline then goes on with text."""

    def __init__(self, fetcher: Fetcher) -> None:
        self._fetcher = fetcher
        self._child: Child | None = None
        self.works = find_spec("PySide6.QtWebEngineWidgets") is not None

    def shoot(self, page: Fetched, whole: bool) -> Image.Image | None:
        if not self.works or not (html := self_contained(page, self._fetcher)):
            return None
        self._child = self._child or Child("photoseeker.web.snapshot_process")
        self._child.send((html, whole))
        try:
            return Image.open(io.BytesIO(self._child.receive(RENDER_SECONDS))).convert("RGB")
        except (ChildDied, TimeoutError, OSError):
            self.close()
            self.works = False
            return None

    def close(self) -> None:
        if self._child:
            self._child.kill()
            self._child = None


def slices(screenshot: Image.Image) -> list[Image.Image]:
    """The page without its blank bands, cut into at most MOST_SLICES."""
    height = max(3, screenshot.height * SLIM_WIDTH // screenshot.width)
    page = screenshot.convert("RGB").resize((SLIM_WIDTH, height))
    edges = np.asarray(page.convert("L").filter(ImageFilter.FIND_EDGES))[:, 1:-1]
    # A rule down the page has edges in every row, so only what changes from row to row counts.
    busy = np.abs(np.diff(edges[1:-1].astype(int), axis=0)).max(axis=1, initial=0) >= LEAST_EDGE
    kept = np.convolve(np.pad(busy, (1, 2)), np.ones(BLANK_ROWS_KEPT), "same")[:height] > 0
    rows = np.asarray(page)[kept]
    starts = range(0, len(rows), SLICE_HEIGHT)[:MOST_SLICES]
    return [Image.fromarray(rows[start : start + SLICE_HEIGHT]) for start in starts]
