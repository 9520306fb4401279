"""Which addresses may be loaded: public ones, and the server that the user named."""

import ipaddress
import socket
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from photoseeker.web.lookup import LookupFailed

PORTS = {"http": 80, "https": 443}
# IPv6 ranges that only wrap an IPv4 address, in their last 32 bits.
WRAPPERS = tuple(map(ipaddress.ip_network, ("64:ff9b::/96", "::ffff:0:0/96", "::/96")))


@dataclass(frozen=True)
class Origin:
    scheme: str
    host: str
    port: int


def origin(url: str) -> Origin:
    try:
        parts = urlsplit(url)
        if parts.scheme in PORTS and parts.hostname and "@" not in parts.netloc:
            host = parts.hostname.encode("idna").decode()
            return Origin(parts.scheme, host, parts.port or PORTS[parts.scheme])
    except ValueError:
        pass
    raise LookupFailed(f"{url[:80]!r} is not a web address like https://example.org.")


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address.partition("%")[0])
    if isinstance(ip, ipaddress.IPv6Address):
        if any(ip in network for network in WRAPPERS):
            return is_public(str(ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF)))
        if ip.sixtofour or ip.teredo or ip.is_site_local:
            return False
    return ip.is_global and not (ip.is_multicast or ip.is_reserved)


def resolve(host: str) -> list[str]:
    return [str(entry[4][0]) for entry in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


@dataclass(frozen=True)
class Guard:
    """With `only_own`, not even public addresses load: Kiwix keeps everything on the machine."""

    own: Origin | None = None
    only_own: bool = False
    resolver: Callable[[str], Sequence[str]] = resolve

    def addresses(self, url: str) -> list[str]:
        """Connect to these and not to the name, which might resolve differently a second time."""
        place = origin(url)
        if self.only_own and place != self.own:
            raise LookupFailed(f"{place.host} is not the server that you named.")
        try:
            found = list(dict.fromkeys(self.resolver(place.host)))
        except OSError:
            raise LookupFailed(f"{place.host} cannot be found.") from None
        if place != self.own and not all(map(is_public, found)):
            raise LookupFailed(f"{place.host} is not a public address, so it was not loaded.")
        return found
