"""The outside services that the user has switched on, for the length of one question."""

from collections.abc import Callable

from photoseeker.models.vlm.vision import VisionModel
from photoseeker.paths import home
from photoseeker.web.backends import Backend, Ddgs, Kiwix, MediaWiki
from photoseeker.web.fetch import Fetcher, user_agent
from photoseeker.web.geocoding import Geocoder
from photoseeker.web.guard import Guard, origin
from photoseeker.web.lookup import Lookup
from photoseeker.web.mmsearch import Pipeline
from photoseeker.web.permissions import NOMINATIM, USUAL_ADDRESSES, Permissions


class Services:
    """Outlives a question, since the servers' limits do."""

    def __init__(self, allowed: Permissions) -> None:
        address = allowed.address or USUAL_ADDRESSES[allowed.service]
        own = origin(address) if allowed.service != "ddgs" else None
        guard = Guard(own, only_own=allowed.service == "kiwix")
        self.allowed = allowed
        # The contact is given for a wiki's operators, so nobody else is told it.
        is_wiki = allowed.service == "mediawiki"
        self.fetcher = Fetcher(guard, {own: allowed.contact} if own and is_wiki else {})
        self.geocoder = Geocoder(
            home() / "nominatim.json", user_agent(), allowed.nominatim or NOMINATIM
        )
        self.backend: Backend = Kiwix(address, self.fetcher) if own else Ddgs()
        if is_wiki:
            self.backend = MediaWiki(address, self.fetcher, bool(allowed.contact))


class Researcher:
    def __init__(
        self, services: Services, model: VisionModel | None, announce: Callable[[str], None]
    ) -> None:
        self.sent: list[str] = []
        self.pipeline = Pipeline(services.backend, services.fetcher, model, self.announce)
        self.geocoder, self._show = services.geocoder, announce
        self.may_geocode = services.allowed.places
        self._services, self._answers = services, dict[str, Lookup]()

    def announce(self, query: str) -> None:
        self.sent.append(query)
        self._show(query)

    def answer(self, question: str) -> Lookup:
        """A plan runs again for each rival and for a closer look; the server is asked once."""
        if question not in self._answers:
            self._answers[question] = self.pipeline.answer(question)
        return self._answers[question]

    def nearby_query(self, lat: float, lon: float) -> str:
        """Empty unless the user allows coordinates to be sent."""
        backend = self._services.backend
        is_allowed = self._services.allowed.coordinates and isinstance(backend, MediaWiki)
        return f"{backend.name}: articles near {lat:.4f}, {lon:.4f}" if is_allowed else ""

    def nearby(self, lat: float, lon: float) -> tuple[str, ...]:
        backend = self._services.backend
        if not (query := self.nearby_query(lat, lon)) or not isinstance(backend, MediaWiki):
            return ()
        self.announce(query)
        return tuple(source.title for source in backend.near(lat, lon))
