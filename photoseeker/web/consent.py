"""What the user has allowed to leave the machine, and the gate that every query passes.

Importing this loads nothing heavy.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from photoseeker.network import is_this_machine
from photoseeker.web.lookup import Lookup, LookupFailed, Query

USUAL_ADDRESSES = {
    "kiwix": "http://localhost:8080",
    "mediawiki": "https://en.wikipedia.org",
    "ddgs": "",
}
NOMINATIM = "https://nominatim.openstreetmap.org"


@dataclass(frozen=True)
class Permissions:
    """`service` is a key of USUAL_ADDRESSES. `places` allows Nominatim, at `nominatim` if given."""

    service: str
    address: str = ""
    contact: str = ""
    coordinates: bool = False
    places: bool = False
    nominatim: str = ""


@dataclass(frozen=True)
class Consent:
    """What the user agreed to: `to_all` that one question sends, or the queries `decided`."""

    to_all: bool = False
    decided: Sequence[Query] = ()


NOTHING_AGREED = Consent()


class NotAgreed(LookupFailed):
    """The query waits for the user, or was declined."""


class Trail:
    """What one look-up has sent, and what it had to ask the user about."""

    def __init__(self) -> None:
        self._sent: list[str] = []
        self._asked: list[Query] = []

    def note_sent(self, query: str) -> None:
        self._sent.append(query)

    def note_asked(self, query: Query) -> None:
        if query not in self._asked:
            self._asked.append(query)

    def added_to(self, lookup: Lookup) -> Lookup:
        sent, queries = (*self._sent, *lookup.sent), (*self._asked, *lookup.queries)
        return replace(lookup, sent=sent, queries=queries)


@dataclass(frozen=True)
class Gate:
    """To the service called `name`. `announce` is told of each query that is let through."""

    name: str
    address: str
    consent: Consent
    announce: Callable[[str], None]

    def let_through(self, subject: str, text: str, trail: Trail, form: str = "{}") -> str:
        """The text to send, as the user may have edited it. Raises NotAgreed.

        `subject` is what the query is to find out. `form` is how the text is told of.
        """
        if not (self.consent.to_all or is_this_machine(self.address)):
            host = urlsplit(self.address).hostname
            query = Query(f"{self.name} ({host})", subject, text)
            query = next(filter(query.is_same_as, self.consent.decided), query)
            trail.note_asked(query)
            if query.state != "agreed":
                raise NotAgreed
            text = query.text
        trail.note_sent(sent := f"{self.name}: {form.format(text)}")
        self.announce(sent)
        return text
