"""Loading an address through the guard, within limits on size, time and redirects."""

import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urljoin

import httpx2

from photoseeker import __version__
from photoseeker.cooperation import checkpoint, unlocked
from photoseeker.network import http_client, is_about_certificate, seconds_to_wait
from photoseeker.web.guard import Guard, Origin, origin
from photoseeker.web.lookup import LookupFailed

MOST_BYTES, MOST_SECONDS, MOST_HOPS, LONGEST_WAIT = 5 * 2**20, 15.0, 6, 5
REDIRECTS, BUSY = (301, 302, 303, 307, 308), (429, 503)


def user_agent(contact: str = "") -> str:
    plain = contact.encode("ascii", "ignore").decode().split()
    return f"PhotoSeeker/{__version__} ({' '.join(plain) or 'desktop photo search'})"


@dataclass(frozen=True)
class Fetched:
    url: str
    status: int
    headers: httpx2.Headers
    body: bytes

    @property
    def media_type(self) -> str:
        return self.headers.get("content-type", "").partition(";")[0].strip().lower()

    @property
    def retry_after(self) -> float | None:
        return seconds_to_wait(self.headers.get("retry-after", ""))


class Fetcher:
    """One request at a time, with no cookies. `contacts` says which server is told which."""

    def __init__(
        self,
        guard: Guard,
        contacts: Mapping[Origin, str] | None = None,
        seconds: float = MOST_SECONDS,
    ) -> None:
        self._guard = guard
        self._contacts = contacts or {}
        self._seconds = seconds
        self._quiet_until: dict[str, float] = {}

    def get(self, url: str, seconds: float = 0, also_good: tuple[int, ...] = ()) -> Fetched:
        deadline = time.monotonic() + (seconds or self._seconds)
        for _ in range(MOST_HOPS):
            host = origin(url).host
            checkpoint()
            with unlocked():
                self._wait_for(host)
            with unlocked():
                reply = self._request(url, deadline)
            if reply.status in REDIRECTS and "location" in reply.headers:
                with suppress(ValueError):
                    url = urljoin(url, reply.headers["location"])
            elif reply.status in BUSY and (wait := reply.retry_after) is not None:
                self._quiet_until[host] = time.monotonic() + wait
            elif reply.status in (200, *also_good):
                return reply
            else:
                raise LookupFailed(f"{host} answered with error {reply.status}.")
        raise LookupFailed(f"{origin(url).host} kept redirecting or asking to wait.")

    def _wait_for(self, host: str) -> None:
        wait = self._quiet_until.get(host, 0) - time.monotonic()
        if wait > LONGEST_WAIT:
            raise LookupFailed(f"{host} is busy, and asks to wait {wait:.0f} seconds.")
        time.sleep(max(0, wait))

    def _request(self, url: str, deadline: float) -> Fetched:
        problem = "does not answer"
        for address in self._guard.addresses(url):
            try:
                return self._exchange(url, address, deadline)
            except httpx2.ConnectError as error:
                if is_about_certificate(error):
                    problem = "has no certificate that is trusted here"
            except (httpx2.TimeoutException, TimeoutError):
                problem = "is too slow"
            except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError):
                problem = "sent a broken reply"
        raise LookupFailed(f"{origin(url).host} {problem}.")

    def _exchange(self, url: str, address: str, deadline: float) -> Fetched:
        """Connects to the `address` that the guard has passed, under the name in `url`."""
        place, parsed = origin(url), httpx2.URL(url)
        if (seconds := deadline - time.monotonic()) <= 0:
            raise TimeoutError
        headers = {
            "Host": parsed.netloc.decode(),
            "User-Agent": user_agent(self._contacts.get(place, "")),
            "Accept-Encoding": "gzip",
        }
        with (
            http_client(trust_env=False, timeout=seconds) as client,
            client.stream(
                "GET",
                parsed.copy_with(host=address),
                headers=headers,
                extensions={"sni_hostname": place.host},
            ) as response,
        ):
            body = bytearray()
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > MOST_BYTES:
                    raise LookupFailed(f"{place.host} sent more than {MOST_BYTES // 2**20} MB.")
                if time.monotonic() > deadline:
                    raise TimeoutError
            return Fetched(url, response.status_code, response.headers, bytes(body))
