"""Nominatim, for a typed place name that the offline data lacks."""

import json
import re
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from photoseeker.cooperation import unlocked
from photoseeker.network import is_this_machine, trusted
from photoseeker.paths import replacing
from photoseeker.photos.identity import digest
from photoseeker.web.lookup import LookupFailed

CREDIT = "© OpenStreetMap contributors, ODbL"
SECONDS_BETWEEN = 1.0
KEY = re.compile(r"[0-9a-f]{32}")  # An older cache has the names themselves.


def _key(name: str) -> str:
    """A typed name must not outlive its conversation."""
    return digest(name.lower())


class Geocoder:
    """Its policy allows one request a second, and asks that replies are cached."""

    def __init__(self, cache: Path, user_agent: str, address: str) -> None:
        self._cache = cache
        self._user_agent = user_agent
        self._address = urlsplit(address)
        self._known: dict[str, list[float]] = {}
        self._asked_at = -SECONDS_BETWEEN
        with suppress(OSError, ValueError, TypeError):
            stored = dict(json.loads(cache.read_bytes())).items()
            self._known = {
                key if KEY.fullmatch(key) else _key(key): bounds for key, bounds in stored
            }

    def knows(self, name: str) -> bool:
        return _key(name) in self._known

    def bounds(self, name: str) -> list[float]:
        """South, north, west and east; empty when there is no such place."""
        if not self.knows(name):
            with unlocked():
                self._known[_key(name)] = self._ask(name)
            with suppress(OSError), replacing(self._cache, is_private=True) as scratch:
                scratch.write_text(json.dumps(self._known))
        return self._known[_key(name)]

    def _ask(self, name: str) -> list[float]:
        from geopy.exc import GeopyError
        from geopy.geocoders import Nominatim

        service = Nominatim(
            user_agent=self._user_agent,
            domain=self._address.netloc + self._address.path.rstrip("/"),
            scheme=self._address.scheme,
            ssl_context=trusted(),
            # Nobody is asked about a server on this machine, so no proxy may see its queries.
            **({"proxies": {}} if is_this_machine(self._address.geturl()) else {}),
        )
        time.sleep(max(0, self._asked_at + SECONDS_BETWEEN - time.monotonic()))
        try:
            place = service.geocode(name, timeout=10)
            return [float(edge) for edge in place.raw["boundingbox"]] if place else []
        except (GeopyError, KeyError, ValueError, TypeError):
            raise LookupFailed(f"Nominatim could not be asked about {name}.") from None
        finally:
            self._asked_at = time.monotonic()
