from dataclasses import replace

import pytest

from photoseeker.agent.answer import Question
from photoseeker.agent.conversation import Conversation
from photoseeker.app.settings import save_settings
from photoseeker.web.mmsearch import WITHOUT_MODEL
from tests.support.fakes import ScriptedModel
from tests.support.running import ask, found, stems
from tests.support.servers import stand_in

pytestmark = pytest.mark.usefixtures("minilm")
WORLD_CUP = "photos from the day Argentina won the World Cup"


def switch_on(engine, service, address, **more):
    save_settings(replace(engine.settings, web_service=service, web_address=address, **more))
    return engine


@pytest.fixture(params=["kiwix", "mediawiki"])
def online(request, engine):
    return switch_on(engine, request.param, request.getfixturevalue(request.param))


def test_the_day_of_a_public_event(online):
    statuses, conversation = [], Conversation(online.library.user)
    *_, answer = online.ask(Question(WORLD_CUP), conversation, statuses.append)
    lookup = answer.sets[0].lookup
    assert stems(online, answer.ids) == ["c1", "c2", "c3", "c4"]
    assert lookup.answer.startswith("18 December 2022") and WITHOUT_MODEL in answer.notes
    assert lookup.sources[0].title == "2022 World Cup final" and lookup.sources[0].credit
    assert [status.text for status in statuses] == [f"Sent to {query}" for query in lookup.sent]
    assert Conversation(online.library.user, conversation.number).latest(9) == [answer]
    assert found(online, "coins from the day after Argentina won the World Cup") == "d2"
    assert "found nothing" in ask(online, "photos from the day King Zorblax abdicated").notes[0]


def test_a_question_about_a_photo_with_the_real_small_model(online, small, history):
    online.vision = small
    question = "what is this rocket, and did we photograph it again?"
    answer = ask(online, question, photo=str(history / "a1.jpg"))
    lookup = answer.sets[0].lookup
    assert "White Needle" in answer.sentence and answer.ids == ()
    assert lookup.sub_questions == ("rocket Lisbon",)
    assert "rocket" in lookup.regions[0].description.lower()
    assert len(lookup.regions[0].description.split()) > 3
    assert [source.title for source in lookup.sources] == ["Lisbon rocket"]


def test_a_planning_model_sees_screenshots_and_runs_the_chain(engine, kiwix, history):
    chain = [["Which cup was played for?"], ["What is the Lisbon rocket called?"], []]
    queries, seen = ["cup", "Lisbon rocket"], {}

    def respond(messages, schema):
        field = schema and schema["required"][0]
        seen.setdefault(field, []).append(messages[-1])
        replies = {
            "boxes": lambda: [[0, 0, 500, 1000], [400, 100, 600, 900], [9, 9, 1, 1]],
            "description": lambda: "A white rocket.",
            "questions": lambda: chain.pop(0) if chain else [],
            "query": lambda: queries.pop(0),
            "number": lambda: "unusable",
            "answer": lambda: "White Needle",
        }
        return {field: replies[field]()} if field else "A mast."

    switch_on(engine, "kiwix", kiwix).vision = ScriptedModel(respond, identity="qwen3-vl")
    answer = ask(engine, "what is this?", photo=str(history / "a1.jpg"), planner="rules")
    lookup = answer.sets[0].lookup
    assert (answer.sentence, lookup.sent) == (
        "White Needle",
        ("Kiwix: cup", "Kiwix: Lisbon rocket"),
    )
    assert [(r.box[2], r.description) for r in lookup.regions] == [
        (0.5, "A white rocket."),
        (0.6, "A white rocket."),
    ]
    tops = seen["number"][0].pictures
    assert len(tops) == 2 and all(top.image.convert("L").getextrema()[0] < 128 for top in tops)
    assert seen["answer"][1].pictures and "known as the White Needle" in seen["answer"][1].text
    assert "Which cup was played for? White Needle" in seen["questions"][1].text


def test_a_chain_that_never_has_enough_stops_at_ten(engine, kiwix, history):
    def respond(messages, schema):
        return {"questions": [f"tea {len(model.prompts)}"], "query": "nothingatall"}

    model = switch_on(engine, "kiwix", kiwix).vision = ScriptedModel(respond)
    answer = ask(engine, "what is this?", photo=str(history / "a1.jpg"), planner="rules")
    assert len(answer.sets[0].lookup.sub_questions) == 10


def test_a_failing_server_gives_a_message_and_the_plan_goes_on(engine):
    with stand_in(lambda request: (500, {}, b"")) as server:
        answer = ask(
            switch_on(engine, "mediawiki", server.url),
            "cats from the day the Falcon rocket launched",
        )
    assert "error 500" in answer.notes[0] and stems(engine, answer.ids) == ["a2", "a3"]


@pytest.mark.parametrize("allowed", [False, True])
def test_coordinates_need_their_own_switch_and_no_photo_is_sent(engine, history, allowed):
    with stand_in(lambda request: (200, {}, b'{"query": {"search": []}}')) as server:
        switch_on(engine, "mediawiki", server.url, web_coordinates=allowed)
        sent = ask(engine, "what is this?", photo=str(history / "a1.jpg")).sets[0].lookup.sent
    assert any("38.71" in request.path for request in server.requests) == allowed
    assert len(sent) == len(server.requests)
    assert all(request.command == "GET" and len(request.path) < 300 for request in server.requests)


def test_while_it_is_off_the_answer_says_what_would_help(engine, history):
    assert "outside knowledge" in ask(engine, WORLD_CUP).notes[-1]
    answer = ask(engine, "what is this?", photo=str(history / "a2.jpg"))
    assert "cat" in answer.sentence and "switched off" in answer.notes[0]


def test_switching_off_elsewhere_stops_an_open_library(engine):
    with stand_in(lambda request: (200, {}, b"{}")) as server:
        ask(switch_on(engine, "mediawiki", server.url), WORLD_CUP)
        sent = len(server.requests)
        ask(switch_on(engine, "", server.url), WORLD_CUP)
    assert len(server.requests) == sent > 0


def test_a_models_date_stands_even_outside_the_librarys_years(engine, kiwix):
    model = ScriptedModel({"query": "Argentina", "number": 1, "answer": "1986-06-29"})
    switch_on(engine, "kiwix", kiwix).vision = model
    answer = ask(engine, WORLD_CUP)
    assert (answer.sets[0].lookup.answer, answer.ids) == ("29 June 1986.", ())
