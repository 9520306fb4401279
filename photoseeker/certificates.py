"""The certificates to trust: the system's, which hold an employer's or a school's own."""

import ssl
from functools import cache
from typing import Any

import certifi
import truststore
from requests.adapters import HTTPAdapter


@cache
def trusted() -> ssl.SSLContext:
    """With certifi's too, since the installers' Python may find no system store."""
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(certifi.where())
    return context


class _Adapter(HTTPAdapter):
    def init_poolmanager(self, *arguments: Any, **options: Any) -> None:
        super().init_poolmanager(*arguments, **options, ssl_context=trusted())


def requests_adapter() -> HTTPAdapter:
    return _Adapter()
