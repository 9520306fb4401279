"""The outside services that the user has switched on, for the length of one question."""

from collections.abc import Callable

from photoseeker.models.vlm.vision import VisionModel
from photoseeker.paths import home
from photoseeker.photos.coordinates import degrees, valid_point
from photoseeker.web.backends import DDGS_ADDRESS, Backend, Ddgs, Kiwix, MediaWiki
from photoseeker.web.consent import (
    NOMINATIM,
    NOTHING_AGREED,
    USUAL_ADDRESSES,
    Consent,
    Gate,
    Permissions,
    Trail,
)
from photoseeker.web.fetch import Fetcher, user_agent
from photoseeker.web.geocoding import Geocoder
from photoseeker.web.guard import Guard, origin
from photoseeker.web.lookup import Lookup, LookupFailed
from photoseeker.web.mmsearch import Pipeline

NEARBY = "What lies at this position?"


class Services:
    """Outlives a question, since the servers' limits do."""

    def __init__(self, allowed: Permissions) -> None:
        address = allowed.address or USUAL_ADDRESSES[allowed.service]
        named = origin(address) if allowed.service != "ddgs" else None
        guard = Guard(named, only_own=allowed.service == "kiwix")
        self.allowed = allowed
        self.address = address if named else DDGS_ADDRESS
        self.nominatim = allowed.nominatim or NOMINATIM
        # The contact is given for a wiki's operators, so nobody else is told it.
        is_wiki = allowed.service == "mediawiki"
        self.fetcher = Fetcher(guard, {named: allowed.contact} if named and is_wiki else {})
        self.geocoder = Geocoder(home() / "nominatim.json", user_agent(), self.nominatim)
        self.backend: Backend = Kiwix(address, self.fetcher) if named else Ddgs()
        if is_wiki:
            self.backend = MediaWiki(address, self.fetcher, bool(allowed.contact))


class Researcher:
    """Every way from a question to a service. Each leads through that service's gate."""

    def __init__(
        self,
        services: Services,
        model: VisionModel | None,
        announce: Callable[[str], None],
        consent: Consent = NOTHING_AGREED,
    ) -> None:
        self.sent: list[str] = []
        self.may_geocode = services.allowed.places
        self._services = services
        self._show = announce
        self._gate = Gate(services.backend.name, services.address, consent, self._announce)
        self._map_gate = Gate("Nominatim", services.nominatim, consent, self._announce)
        self.pipeline = Pipeline(services.backend, services.fetcher, model, self._gate)
        self._answers: dict[str, Lookup] = {}
        self._places: dict[str, tuple[list[float], Lookup]] = {}

    def _announce(self, query: str) -> None:
        self.sent.append(query)
        self._show(query)

    def answer(self, question: str) -> Lookup:
        """A plan runs again for each rival and for a closer look; the server is asked once."""
        if question not in self._answers:
            self._answers[question] = self.pipeline.answer(question)
        return self._answers[question]

    def nearby(self, lat: float, lon: float, trail: Trail) -> tuple[str, ...]:
        """The titles of articles, if positions may be sent at all. Raises LookupFailed."""
        backend = self._services.backend
        if not (self._services.allowed.coordinates and isinstance(backend, MediaWiki)):
            return ()
        text = self._gate.let_through(NEARBY, f"{lat:.4f}, {lon:.4f}", trail, "articles near {}")
        north, _, east = text.partition(",")
        if not (point := valid_point(degrees(north), degrees(east))):
            raise LookupFailed("A position is two numbers with a comma between them.")
        return tuple(source.title for source in backend.near(*point))

    def bounds(self, name: str) -> tuple[list[float], Lookup]:
        """A place's south, north, west and east, if it is found, and what was done to find it."""
        if name not in self._places:
            geocoder, trail = self._services.geocoder, Trail()
            bounds: list[float] = []
            try:
                text = name
                if not geocoder.knows(name):
                    text = self._map_gate.let_through(f"Where is {name}?", name, trail)
                bounds = geocoder.bounds(text)
                problem = "" if bounds else f"No map has a place called {text}."
            except LookupFailed as error:
                problem = str(error)
            self._places[name] = bounds, trail.added_to(Lookup(notes=(problem,) if problem else ()))
        return self._places[name]

    def recalled_bounds(self, name: str, lookup: Lookup) -> list[float]:
        """Those that an earlier look-up found. Nothing is sent."""
        geocoder = self._services.geocoder
        text = next((query.text for query in lookup.queries if query.state == "agreed"), name)
        return geocoder.bounds(text) if geocoder.knows(text) else []
