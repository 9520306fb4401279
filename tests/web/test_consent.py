"""No query reaches another machine before the user has seen it and agreed."""

import socket
from dataclasses import replace
from urllib.parse import unquote_plus

import pytest

from photoseeker.api import PhotoLibrary
from photoseeker.app.settings import save_settings
from photoseeker.web import consent
from tests.support.running import json_lines
from tests.support.servers import stand_in

LAUNCH = "cats from the day the Falcon rocket launched"


def switch_on(owner, service, address, **more):
    save_settings(replace(owner.engine.settings, web_service=service, web_address=address, **more))


@pytest.fixture
def hosts_sought(monkeypatch):
    """No name is really looked up."""

    def refuse(host, *details, **options):
        sought.append(host)
        raise socket.gaierror("no network in this test")

    sought = []
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    return sought


@pytest.mark.parametrize(
    "question",
    [
        "photos from the day Argentina won the World Cup",
        "photos taken in Zorblax Hollow",
    ],
)
def test_nothing_leaves_unasked(asker, hosts_sought, question):
    other = "https://wiki.invalid"
    switch_on(asker, "mediawiki", other, web_places=True, web_nominatim=other)
    answer = asker.ask(question)
    assert hosts_sought == []
    (query,) = answer.waiting_queries
    assert "wiki.invalid" in query.service and query.text.split()[-1].lower() in question.lower()


@pytest.mark.parametrize("event", ["day Grandma died", "week Aunt Carol miscarried"])
def test_a_private_event_is_not_even_offered_for_sending(asker, hosts_sought, event):
    switch_on(asker, "mediawiki", "https://wiki.invalid")
    assert asker.ask(f"photos from the {event}").queries == [] == hosts_sought


def test_nor_does_a_photos_position_or_subject(asker, hosts_sought, history):
    switch_on(asker, "mediawiki", "https://wiki.invalid", web_coordinates=True)
    answer = asker.ask("what is this?", photo=str(history / "a1.jpg"))
    assert hosts_sought == []
    position, subject = (query.text for query in answer.waiting_queries)
    assert position == "38.7139, -9.1394" and "Lisbon" in subject


@pytest.fixture
def wiki(asker, monkeypatch):
    """An empty one on loopback, which is taken for another machine."""
    monkeypatch.setattr(consent, "is_this_machine", lambda address: False)
    with stand_in(lambda request: (200, {}, b'{"query": {"search": []}}')) as server:
        switch_on(asker, "mediawiki", server.url)
        yield server


def test_only_the_words_that_were_agreed_to_leave(asker, wiki):
    answer = asker.ask(LAUNCH)
    (query,) = answer.waiting_queries
    answer = asker.decide(answer, replace(query, text="Starship maiden flight", state="agreed"))
    (request,) = wiki.requests
    assert "Starship maiden flight" in unquote_plus(request.path) and "Falcon" not in request.path
    # Trying again with fewer words is another query.
    assert [query.text for query in answer.waiting_queries] == ["Starship"]
    asker.mark(answer, {answer.ids[0]: False})
    asker.ask(LAUNCH)
    assert len(wiki.requests) == 1


def test_declining_looks_for_it_in_the_photos(asker, wiki):
    answer = asker.ask(LAUNCH)
    answer = asker.decide(answer, replace(answer.waiting_queries[0], state="declined"))
    assert asker.stems(answer.ids) == "a2 a3" and "not looked up" in answer.notes[0]
    assert not (wiki.requests or answer.waiting_queries or asker.read_again().waiting_queries)


def test_a_look_up_that_finds_nothing_claims_no_date(asker, wiki):
    answer = asker.ask("photos from the day the Tiger submarine sank")
    while answer.waiting_queries:
        answer = asker.decide(answer, replace(answer.waiting_queries[0], state="agreed"))
    assert answer.sentence.startswith("No photos: I could not find the date")


def test_a_script_agrees_with_a_flag(asker, wiki, cli_here):
    arguments = "ask", LAUNCH, "--json", "--library", asker.folder
    (reply,) = json_lines(cli_here(*arguments).stdout)
    assert reply["unsent_queries"] and "--send-queries" in reply["notes"][-1]
    with PhotoLibrary(asker.folder) as library:
        assert library.ask(LAUNCH).unsent_queries and not wiki.requests
        assert not library.ask(LAUNCH, send_queries=True).unsent_queries
    sent = len(wiki.requests)
    (reply,) = json_lines(cli_here(*arguments, "--send-queries").stdout)
    assert not reply["unsent_queries"] and len(wiki.requests) == 2 * sent > 0
