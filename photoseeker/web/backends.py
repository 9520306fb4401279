"""The search services: Kiwix, the MediaWiki API and ddgs."""

import html
import json
import os
import re
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, Protocol
from urllib.parse import quote, urlencode, urljoin, urlsplit

from defusedxml import ElementTree

from photoseeker.cooperation import unlocked
from photoseeker.web.fetch import Fetcher
from photoseeker.web.lookup import LookupFailed, Source

RESULTS, MOST_PAGES, MOST_BOOKS = 8, 3, 8
ATOM = "{http://www.w3.org/2005/Atom}"
LONGEST_MEDIAWIKI_QUERY, NEARBY_METRES = 300, 500
DDGS_ENGINE, DDGS_ADDRESS = "duckduckgo", "https://duckduckgo.com"
WIKIMEDIA = re.compile(r"(^|\.)(wiki(pedia|voyage|media|news|source|books)|wiktionary)\.org$")
ANONYMOUS_A_MINUTE = 10


class Backend(Protocol):
    name: str

    def search(self, query: str) -> list[Source]:
        """At most RESULTS, best first. Raises LookupFailed."""


@contextmanager
def _expecting(service: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, ElementTree.ParseError):
        raise LookupFailed(f"The server's reply is not that of {service}.") from None


class Kiwix:
    name = "Kiwix"

    def __init__(self, address: str, fetcher: Fetcher) -> None:
        self._root, self._fetcher = address.rstrip("/") + "/", fetcher

    def _xml(self, path: str, **parameters: object) -> Any:
        """None for a book that has no full-text index."""
        reply = self._fetcher.get(f"{self._root}{path}?{urlencode(parameters)}", also_good=(404,))
        # Some releases leave "&" bare in their links.
        mended = re.sub(rb"&(?!#?\w+;)", b"&amp;", reply.body)
        return ElementTree.fromstring(mended) if reply.status == 200 else None

    def search(self, query: str) -> list[Source]:
        """Book by book, since a server refuses one search across several languages."""
        with _expecting("kiwix-serve"):
            catalogue = self._xml("catalog/v2/entries", count=MOST_BOOKS)
            ranked = []
            for entry in catalogue.iter(f"{ATOM}entry"):
                book = {"books.id": entry.findtext(f"{ATOM}id").removeprefix("urn:uuid:")}
                feed = self._xml("search", pattern=query, format="xml", pageLength=RESULTS, **book)
                for rank, item in enumerate(() if feed is None else feed.iter("item")):
                    about = item.find("description")
                    source = Source(
                        item.findtext("title"),
                        urljoin(self._root, item.findtext("link")),
                        "" if about is None else "".join(about.itertext()),
                        entry.findtext(f"{ATOM}title"),
                    )
                    ranked.append((rank, source))
            return [source for _, source in sorted(ranked, key=lambda pair: pair[0])][:RESULTS]


def api_of(address: str) -> str:
    """From a wiki's api.php, its bare address, or the address of any of its pages."""
    parts = urlsplit(address)
    script = re.match(r"(.*)/(?:api|index)\.php\b", parts.path)
    folder = script[1] if script else f"{parts.path.partition('/wiki/')[0].rstrip('/')}/w"
    return f"{parts.scheme}://{parts.netloc}{folder}/api.php"


class MediaWiki:
    name = "MediaWiki"

    def __init__(self, address: str, fetcher: Fetcher, has_contact: bool = False) -> None:
        self._api, self._fetcher = api_of(address), fetcher
        is_rationed = not has_contact and WIKIMEDIA.search(urlsplit(address).hostname or "")
        self._asked_at = deque[float](maxlen=ANONYMOUS_A_MINUTE if is_rationed else 0)

    def _keep_to_ration(self) -> None:
        asked_at, now = self._asked_at, time.monotonic()
        if len(asked_at) == ANONYMOUS_A_MINUTE and now - asked_at[0] < 60:
            raise LookupFailed(
                f"Wikipedia allows {ANONYMOUS_A_MINUTE} searches a minute without a contact "
                "address; wait a little, or give one under Settings > Privacy."
            )
        asked_at.append(now)

    def _page(self, title: str, article_path: str) -> str:
        """At its usual address, which is served from the wiki's cache."""
        name = quote(title.replace(" ", "_"), safe="/:")
        return urljoin(self._api, article_path.replace("$1", name))

    def _query(self, kind: str, parameters: dict[str, object]) -> Iterator[Source]:
        fixed = {"action": "query", "list": kind, "meta": "siteinfo"}
        fixed |= {"siprop": "general|rightsinfo", "format": "json", "formatversion": "2"}
        onward = dict[str, object]()
        credit = ""
        article_path = "index.php?title=$1"
        for _ in range(MOST_PAGES):
            self._keep_to_ration()
            url = f"{self._api}?{urlencode(fixed | parameters | onward)}"
            reply = json.loads(self._fetcher.get(url).body)
            if "error" in reply:
                raise LookupFailed(f"The wiki refused: {str(reply['error']['info'])[:160]}")
            found = reply.get("query", {})
            credit = found.get("rightsinfo", {}).get("text") or credit
            article_path = found.get("general", {}).get("articlepath") or article_path
            for hit in found.get(kind, ()):
                snippet = html.unescape(re.sub("<[^>]*>", "", hit.get("snippet", "")))
                page = self._page(hit["title"], article_path)
                yield Source(str(hit["title"]), page, snippet, str(credit))
            if not (onward := reply.get("continue")):
                return

    def search(self, query: str) -> list[Source]:
        asked = {"srsearch": query[:LONGEST_MEDIAWIKI_QUERY], "srwhat": "text", "srlimit": RESULTS}
        with _expecting("a MediaWiki API"):
            return list(islice(self._query("search", asked), RESULTS))

    def near(self, lat: float, lon: float) -> list[Source]:
        """Discloses a position."""
        asked = {"gscoord": f"{lat:.4f}|{lon:.4f}", "gsradius": NEARBY_METRES, "gslimit": RESULTS}
        with _expecting("a MediaWiki API"):
            return list(islice(self._query("geosearch", asked), RESULTS))


class Ddgs:
    name = "DuckDuckGo"

    def search(self, query: str) -> list[Source]:
        try:
            from ddgs.engines import ENGINES
            from ddgs.exceptions import DDGSException
        except ImportError:
            raise LookupFailed("Searching DuckDuckGo needs PhotoSeeker's 'web' extra.") from None
        if DDGS_ENGINE not in ENGINES["text"]:
            raise LookupFailed("This release of ddgs cannot search DuckDuckGo.")
        try:
            with unlocked():
                # The engine itself, since DDGS reports being blocked as finding nothing.
                proxy = os.environ.get("DDGS_PROXY")
                proxy = "socks5h://127.0.0.1:9150" if proxy == "tb" else proxy  # Tor Browser's.
                hits = ENGINES["text"][DDGS_ENGINE](proxy, timeout=10).search(query)
        except DDGSException:
            raise LookupFailed("DuckDuckGo does not answer.") from None
        if hits is None:
            raise LookupFailed("DuckDuckGo is refusing searches from here; try again later.")
        return [Source(hit.title, hit.href, hit.body) for hit in hits if hit.href][:RESULTS]
