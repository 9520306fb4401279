"""Addresses are classified, never connected to; fetches go only to a server of the test's own."""

import gzip
import itertools
import ssl
import time

import pytest
import trustme

from photoseeker import network
from photoseeker.web.fetch import MOST_BYTES, Fetcher
from photoseeker.web.guard import Guard, is_public, origin
from photoseeker.web.lookup import LookupFailed
from tests.support.servers import stand_in

PRIVATE = (
    "127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 "
    "::1 fe80::1%eth0 fd00::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1::"
)


def test_addresses_are_classified():
    assert [address for address in PRIVATE.split() if is_public(address)] == []
    assert is_public("93.184.216.34") and is_public("2606:2800:220:1::1")


@pytest.mark.parametrize(
    "url", ["file:///etc/hosts", "ftp://a.example", "http://", "http://me@a.example", "http://a:x"]
)
def test_only_plain_web_addresses_are_accepted(url):
    with pytest.raises(LookupFailed, match="not a web address"):
        origin(url)


def test_a_name_must_be_wholly_public_or_the_users_own_server():
    names = {
        "public": ["93.184.216.34"],
        "mixed": ["93.184.216.34", "10.0.0.1"],
        "own": ["10.0.0.2"],
    }
    guard = Guard(origin("http://own:8080"), resolver=names.get)
    assert guard.addresses("https://public/x") + guard.addresses("http://own:8080/x") == [
        "93.184.216.34",
        "10.0.0.2",
    ]
    for url in ("http://mixed", "http://own:22"):
        with pytest.raises(LookupFailed, match="not a public address"):
            guard.addresses(url)
    with pytest.raises(LookupFailed, match="not the server that you named"):
        Guard(guard.own, only_own=True, resolver=names.get).addresses("https://public")


def test_a_redirect_is_guarded_too():
    with (
        stand_in(lambda request: (200, {}, b"private")) as other,
        stand_in(lambda request: (302, {"Location": other.url}, b"")) as own,
        pytest.raises(LookupFailed, match="not a public address"),
    ):
        Fetcher(Guard(origin(own.url))).get(own.url)
    assert (len(own.requests), other.requests) == (1, [])


def dripping():
    for _ in itertools.count():
        time.sleep(0.05)
        yield b"x"


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((200, {}, itertools.repeat(b"x" * 2**16)), "more than 5 MB"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(4 * MOST_BYTES))), "more than"),
        ((200, {}, dripping()), "too slow"),
        ((302, {"Location": "/again"}, b""), "kept redirecting"),
        ((429, {"Retry-After": "600"}, b""), "asks to wait"),
    ],
)
def test_limits(reply, message):
    with stand_in(lambda request: reply) as server, pytest.raises(LookupFailed, match=message):
        Fetcher(Guard(origin(server.url)), seconds=3).get(server.url)


def test_the_certificate_must_be_for_the_name_though_the_address_is_pinned(monkeypatch):
    authority, serving = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("wiki.example").configure_cert(serving)
    authority.configure_trust(trusting := ssl.create_default_context())
    monkeypatch.setattr(network, "trusted", lambda: trusting)

    def get(url):
        return Fetcher(Guard(origin(url), resolver=lambda host: ["127.0.0.1"])).get(url)

    with stand_in(lambda request: (200, {}, b"a page"), serving) as server:
        assert get(f"https://wiki.example:{server.server_port}/é?q=a b").body == b"a page"
        with pytest.raises(LookupFailed, match="no certificate that is trusted"):
            get(f"https://other.example:{server.server_port}/")
    (request,) = server.requests
    assert request.headers["host"] == f"wiki.example:{server.server_port}"
