"""Nominatim, for a typed place name that the offline data lacks."""

import json
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from photoseeker.certificates import trusted
from photoseeker.cooperation import aside
from photoseeker.paths import replacing
from photoseeker.web.lookup import LookupFailed

CREDIT = "© OpenStreetMap contributors, ODbL"
SECONDS_BETWEEN = 1.0


class Geocoder:
    """Its policy allows one request a second, and asks that replies are cached."""

    def __init__(self, cache: Path, user_agent: str, address: str) -> None:
        self._cache, self._user_agent, self._address = cache, user_agent, urlsplit(address)
        self._known: dict[str, list[float]] = {}
        self._asked_at = -SECONDS_BETWEEN
        with suppress(OSError, ValueError, TypeError):
            self._known = dict(json.loads(cache.read_bytes()))

    def knows(self, name: str) -> bool:
        return name.lower() in self._known

    def bounds(self, name: str) -> list[float]:
        """South, north, west and east; empty when there is no such place."""
        if not self.knows(name):
            with aside():
                self._known[name.lower()] = self._ask(name)
            with suppress(OSError), replacing(self._cache) as scratch:
                scratch.write_text(json.dumps(self._known))
        return self._known[name.lower()]

    def _ask(self, name: str) -> list[float]:
        from geopy.exc import GeopyError
        from geopy.geocoders import Nominatim

        service = Nominatim(
            user_agent=self._user_agent,
            domain=self._address.netloc + self._address.path.rstrip("/"),
            scheme=self._address.scheme,
            ssl_context=trusted(),
        )
        time.sleep(max(0, self._asked_at + SECONDS_BETWEEN - time.monotonic()))
        try:
            place = service.geocode(name, timeout=10)
            return [float(edge) for edge in place.raw["boundingbox"]] if place else []
        except (GeopyError, KeyError, ValueError, TypeError):
            raise LookupFailed(f"Nominatim could not be asked about {name}.") from None
        finally:
            self._asked_at = time.monotonic()
