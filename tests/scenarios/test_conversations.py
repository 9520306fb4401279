"""What saved turns may keep, and what they may send."""

from dataclasses import replace
from types import SimpleNamespace

import pytest
from ddgs.engines import ENGINES
from PIL import ImageOps

from photoseeker.app.settings import load_settings, save_settings
from photoseeker.web import guard
from tests.support.pictures import sample, save
from tests.support.servers import stand_in

WORLD_CUP = "photos from the day Argentina won the World Cup"


@pytest.mark.slow
def test_deleting_face_data_leaves_the_name_nowhere(owner, tmp_path, no_face_download):
    face = sample("astronaut.png")
    save(face, tmp_path / "in" / "one.jpg", "2018-05-01 10:00")
    save(ImageOps.mirror(face), tmp_path / "in" / "two.jpg", "2022-05-01 10:00")
    owner.switch_on("faces")
    owner.scan(tmp_path / "in")
    owner.name_first_person("Zebedee Quill")
    owner.save_live_album("hers", owner.ask("photos of Zebedee Quill"))
    later = owner.ask("photos of zebedee in 2022", follows=True)
    owner.reopen()
    owner.erase_faces()
    files = [path for path in owner.folder.rglob("*") if path.is_file()]
    assert not [
        p for p in files for word in (b"zebedee", b"quill") if word in p.read_bytes().lower()
    ]
    assert owner.stems(owner.album("hers")) == "one two"
    assert owner.found(f"photos in @{later.answer_name}", follows=True) == "two"


def test_a_later_turn_can_be_corrected_after_a_set_that_it_reads_is_renamed(asker):
    first = asker.ask("cats from the day we saw the rocket")
    later = asker.ask("coffee in @that_day", follows=True)
    asker.change_step(first, "that_day", name="lisbon")
    revised = asker.change_step(later, later.answer_name, text="grass")
    assert asker.stems(revised.ids) == "a5" and revised.final.step.arguments["within"] == "lisbon"


def test_a_mark_sends_no_query_again(asker):
    with stand_in(lambda request: (200, {}, b'{"query": {"search": []}}')) as server:
        save_settings(replace(load_settings(), web_service="mediawiki", web_address=server.url))
        answer = asker.ask(WORLD_CUP)
        sent, marked = len(server.requests), next(iter(asker.photos - set(answer.ids)))
        revised = asker.mark(answer, {marked: True})
    assert len(server.requests) == sent > 0
    assert marked in revised.ids and revised.sets[0].lookup == answer.sets[0].lookup


def test_a_contact_given_for_a_wiki_goes_to_nobody_else(asker, monkeypatch):
    monkeypatch.setattr(guard, "is_public", lambda address: address == "127.0.0.1")
    with stand_in(lambda request: (200, {}, b"[]")) as site:
        hit = {"title": "Final", "href": f"{site.url}/page", "body": "It was 18 December 2022."}
        engine = SimpleNamespace(search=lambda query: [SimpleNamespace(**hit)])
        monkeypatch.setitem(ENGINES["text"], "duckduckgo", lambda *given, **options: engine)
        allowed = {"web_service": "ddgs", "web_contact": "me@example.org", "web_places": True}
        save_settings(replace(load_settings(), **allowed, web_nominatim=site.url))
        answer = asker.ask(WORLD_CUP)
        asker.decide(answer, replace(answer.waiting_queries[0], state="agreed"))
        asker.ask("photos in Xqzzyville")
    assert {request.path[:5] for request in site.requests} == {"/page", "/sear"}
    assert not [r for r in site.requests if "example.org" in r.headers["User-Agent"]]
