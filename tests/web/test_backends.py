"""Loopback stand-ins that reply as each service's documentation says."""

import json
from contextlib import suppress
from dataclasses import replace
from unittest.mock import Mock
from urllib.parse import parse_qs, urlsplit

import pytest
from ddgs.engines import ENGINES
from PIL import Image, ImageDraw

from photoseeker.app.settings import save_settings
from photoseeker.errors import PhotoSeekerError
from photoseeker.network import http_client
from photoseeker.web import passages, snapshots
from photoseeker.web.backends import Ddgs, Kiwix, MediaWiki, api_of
from photoseeker.web.fetch import Fetcher
from photoseeker.web.geocoding import CREDIT, Geocoder
from photoseeker.web.guard import Guard, origin
from photoseeker.web.lookup import LookupFailed, Source
from tests.support.running import ask, stems
from tests.support.servers import stand_in

HTML = {"Content-Type": "text/html"}


def fetcher(server):
    return Fetcher(Guard(origin(server.url)), {origin(server.url): "me@example.org"})


def test_mediawiki_waits_when_told_to_and_follows_its_paging():
    def page(title, **more):
        hit = {"title": title, "snippet": "<span>a</span> &amp; b"}
        return 200, {}, json.dumps({"query": {"search": [hit]}, **more}).encode()

    replies = [
        (429, {"Retry-After": "0"}, b""),
        page("A", **{"continue": {"sroffset": 1}}),
        page("B"),
    ]
    with stand_in(lambda request: replies.pop(0)) as server:
        results = MediaWiki(server.url, fetcher(server)).search("x&y")
    assert [(r.title, r.snippet) for r in results] == [("A", "a & b"), ("B", "a & b")]
    asked = parse_qs(urlsplit(server.requests[-1].path).query)
    assert (asked["srsearch"], asked["sroffset"]) == (["x&y"], ["1"])
    assert "(me@example.org)" in server.requests[0].headers["user-agent"]


@pytest.mark.parametrize(
    ("backend", "body", "message"),
    [
        (MediaWiki, b'{"error": {"info": "Search is off."}}', "Search is off"),
        (MediaWiki, b"<html>", "not that of a MediaWiki"),
        (Kiwix, b"{}", "not that of kiwix-serve"),
    ],
)
def test_errors_become_sentences(backend, body, message):
    with stand_in(lambda r: (200, {}, body)) as server, pytest.raises(LookupFailed, match=message):
        backend(server.url, fetcher(server)).search("x")


@pytest.mark.parametrize(
    ("pasted", "api"),
    [
        ("", "/w/api.php"),
        ("/wiki/Main_Page", "/w/api.php"),
        ("/team/wiki/A/B#top", "/team/w/api.php"),
        ("/index.php?title=Main_Page", "/api.php"),
        ("/wiki/api.php", "/wiki/api.php"),
    ],
)
def test_the_api_is_found_from_any_address_of_a_wiki(pasted, api):
    assert api_of(f"https://wiki.example{pasted}") == f"https://wiki.example{api}"


@pytest.mark.parametrize(("has_contact", "sent"), [(False, 10), (True, 12)])
def test_wikipedia_is_asked_as_its_rules_want(has_contact, sent):
    found = {"general": {"articlepath": "/wiki/$1"}, "search": [{"title": "Tea & cake?"}]}
    offline = Mock(**{"get.return_value.body": json.dumps({"query": found})})
    wiki = MediaWiki("https://de.wikipedia.org", offline, has_contact)
    assert wiki.search("x")[0].url == "https://de.wikipedia.org/wiki/Tea_%26_cake%3F"
    for _ in range(11):
        with suppress(LookupFailed):
            wiki.search("x")
    assert offline.get.call_count == sent


def test_ddgs_asks_one_engine_and_tells_no_results_from_a_block(monkeypatch):
    hit = b'<div class="body"><h2>Tea</h2><a href="https://tea.example/">A tea drink</a></div>'
    replies = [(200, HTML, hit), (200, HTML, b"<p>Nothing</p>"), (202, HTML, b"<p>A bot?</p>")]
    with stand_in(lambda request: replies.pop(0)) as server:
        engine = type("Engine", (ENGINES["text"]["duckduckgo"],), {"search_url": server.url})
        monkeypatch.setitem(ENGINES, "text", {"duckduckgo": engine})
        assert Ddgs().search("tea") == [Source("Tea", "https://tea.example/", "A tea drink")]
        assert Ddgs().search("nothing") == []
        with pytest.raises(LookupFailed, match="refusing"):
            Ddgs().search("tea")
    monkeypatch.setitem(ENGINES, "text", {})
    with pytest.raises(LookupFailed, match="cannot search DuckDuckGo"):
        Ddgs().search("tea")


def test_nominatim_is_asked_once_for_a_name_that_the_local_data_lacks(engine):
    place = [
        {
            "display_name": "Quillet Yard",
            "lat": "48.85",
            "lon": "2.35",
            "boundingbox": ["48.85", "48.86", "2.34", "2.36"],
        }
    ]
    with stand_in(lambda request: (200, {}, json.dumps(place).encode())) as server:
        on = {"web_service": "kiwix", "web_address": server.url, "web_places": True}
        save_settings(replace(engine.settings, **on, web_nominatim=server.url))
        first, second, _ = (ask(engine, f"cats in {p}") for p in ("Quillet Yard",) * 2 + ("Paris",))
    assert first.notes == ()
    assert stems(engine, first.ids) == stems(engine, second.ids) == ["c3"]
    assert first.sets[0].lookup.sent == ("Nominatim: Quillet Yard",) and len(server.requests) == 1
    assert second.sets[0].lookup.sources[0].credit == CREDIT


@pytest.mark.slow
def test_a_screenshot_holds_what_the_guard_allows_and_nothing_else():
    with stand_in(lambda request: (200, {}, b"")) as other:
        page = f"""<html><head><link rel="stylesheet" href="/s.css"></head><body><p>Words</p>
            <img src="{other.url}/a"><iframe src="{other.url}/b"></iframe>
            <div style="height: 2000px; background-image: url({other.url}/c)"></div>"""
        style = 200, {"Content-Type": "text/css"}, b"body { background: #00f }"
        with stand_in(lambda r: style if r.path == "/s.css" else (200, HTML, page.encode())) as own:
            camera = snapshots.Camera(fetcher(own))
            picture = camera.shoot(fetcher(own).get(own.url), whole=True)
            camera.close()
    assert picture.height > 2000 and picture.getpixel((900, 1900)) == (0, 0, 255)
    assert other.requests == []


def test_blank_bands_are_dropped_and_slices_are_limited():
    page = Image.new("RGB", (512, 9000), "white")
    for y in (100, 8000):
        ImageDraw.Draw(page).text((20, y), "Some words", "black")
    ImageDraw.Draw(page).line((400, 0, 400, 9000), "black")
    (only,) = snapshots.slices(page)
    assert 16 < only.height < 60
    assert len(snapshots.slices(Image.effect_noise((512, 9000), 90))) == 10


def test_passages_are_ranked_by_meaning(minilm):
    filler = "Rain fell on the fields all through the long grey week. " * 200
    parts = passages.chunks(f"{filler}\nThe cathedral's spire rises 120 metres.\n{filler}")
    assert max(len(part.split()) for part in parts) <= 200
    assert "spire" in passages.best("church tower height", parts)[0]


def test_a_place_name_goes_through_no_proxy_to_this_machine_and_is_not_stored(
    tmp_path, monkeypatch
):
    def nothing(request):
        return 200, {}, b"[]"

    with stand_in(nothing) as server, stand_in(nothing) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        Geocoder(cache := tmp_path / "places.json", "tests", server.url).bounds("Hope Clinic")
    assert server.requests and not proxy.requests and "clinic" not in cache.read_text().lower()
    assert Geocoder(cache, "tests", server.url).knows("hope clinic")


@pytest.mark.parametrize("scheme", ["socks", "socks5"])
def test_a_socks_proxy_is_named_as_the_cause(monkeypatch, scheme):
    monkeypatch.setenv("all_proxy", f"{scheme}://127.0.0.1:9")
    with pytest.raises(PhotoSeekerError, match="must be an HTTP proxy"):
        http_client()
