"""What every HTTP client here shares: whom it trusts, and how it reads a server's wishes."""

import ipaddress
import ssl
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import cache
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from photoseeker.errors import PhotoSeekerError

if TYPE_CHECKING:
    import httpx2


@cache
def trusted() -> ssl.SSLContext:
    """The system's certificates, which hold an employer's or a school's own, and certifi's.

    The installers' Python may find no system store.
    """
    import certifi
    import truststore

    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(certifi.where())
    return context


def http_client(**options: Any) -> "httpx2.Client":
    import httpx2

    try:
        return httpx2.Client(verify=trusted(), **options)
    except (ImportError, ValueError):
        raise PhotoSeekerError(
            "The proxy that is set on this computer cannot be used: it must be an HTTP proxy."
        ) from None


def is_about_certificate(error: BaseException | None) -> bool:
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None


def is_this_machine(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def seconds_to_wait(retry_after: str) -> float | None:
    """How long a busy server asks to be left alone. Its header has seconds, or a date."""
    with suppress(ValueError, TypeError):
        if retry_after.strip().isdigit():
            return int(retry_after)
        return max(0.0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    return None
