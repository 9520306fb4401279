"""The search services: Kiwix, the MediaWiki API and ddgs."""

import html
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, Protocol
from urllib.parse import urlencode, urljoin

from defusedxml import ElementTree

from photoseeker.cooperation import aside
from photoseeker.web.fetch import Fetcher
from photoseeker.web.lookup import LookupFailed, Source

RESULTS, MOST_PAGES, MOST_BOOKS = 8, 3, 8
ATOM = "{http://www.w3.org/2005/Atom}"
LONGEST_MEDIAWIKI_QUERY, NEARBY_METRES = 300, 500
DDGS_ENGINE = "duckduckgo"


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


class MediaWiki:
    name = "MediaWiki"

    def __init__(self, address: str, fetcher: Fetcher) -> None:
        """`address` is the wiki's api.php, or a Wikipedia's front page."""
        self._api = address if address.endswith(".php") else f"{address.rstrip('/')}/w/api.php"
        self._fetcher = fetcher

    def _query(self, kind: str, parameters: dict[str, object]) -> Iterator[Source]:
        fixed = {"action": "query", "list": kind, "meta": "siteinfo", "siprop": "rightsinfo"}
        fixed |= {"format": "json", "formatversion": "2"}
        onward, credit = dict[str, object](), ""
        for _ in range(MOST_PAGES):
            url = f"{self._api}?{urlencode(fixed | parameters | onward)}"
            reply = json.loads(self._fetcher.get(url).body)
            if "error" in reply:
                raise LookupFailed(f"The wiki refused: {str(reply['error']['info'])[:160]}")
            found = reply.get("query", {})
            credit = found.get("rightsinfo", {}).get("text") or credit
            for hit in found.get(kind, ()):
                snippet = html.unescape(re.sub("<[^>]*>", "", hit.get("snippet", "")))
                page = urljoin(self._api, f"index.php?{urlencode({'title': hit['title']})}")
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
            from ddgs import DDGS
            from ddgs.engines import ENGINES
            from ddgs.exceptions import DDGSException
        except ImportError:
            raise LookupFailed("Searching DuckDuckGo needs PhotoSeeker's 'web' extra.") from None
        if DDGS_ENGINE not in ENGINES["text"]:  # It would ask several other companies instead.
            raise LookupFailed("This release of ddgs cannot search DuckDuckGo.")
        try:
            with aside():
                hits = DDGS(timeout=10).text(query, backend=DDGS_ENGINE, max_results=RESULTS)
        except DDGSException as error:
            if "no results" in str(error).lower():
                return []
            raise LookupFailed("DuckDuckGo does not answer.") from None
        return [Source(hit["title"], hit["href"], hit["body"]) for hit in hits]
