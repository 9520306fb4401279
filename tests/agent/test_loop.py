"""A scripted model drives the real loop, the real executor and the real CLIP model."""

import re

import pytest

from photoseeker.agent import viewing
from photoseeker.agent.answer import Answer, Question
from photoseeker.agent.conversation import Conversation
from photoseeker.agent.loop import Agent, Limits
from photoseeker.models.vlm.vision import ContextFull, ModelFailed
from photoseeker.search.executor import Executor
from photoseeker.search.plan import Plan
from photoseeker.search.step_json import step_from_json
from photoseeker.search.steps import STEP_TYPES
from tests.support.fakes import ScriptedModel
from tests.support.running import id_of, stems

QUESTION = "cats from the day we saw the rocket"
CHINESE = "看到火箭那天的猫"
ROCKET = {"step": "anchor", "name": "rocket", "clue": "a rocket"}
DAY = {"step": "expand", "name": "day", "source": "rocket", "to": "day"}
CATS = {"step": "search", "name": "cats", "text": "a cat", "within": "day"}
ALL_CATS = {"step": "search", "name": "all", "text": "a cat"}


def reply(*steps, answer="cats", **more):
    return {"steps": list(steps), "answer": answer, **more}


def run(engine, model, question=CHINESE, conversation=None, **limits):
    engine.vision = model
    asker = engine.asker(conversation or Conversation(), limits=Limits(**limits))
    events = asker.ask(Question(question, "model", verify=False))
    return [event for event in events if isinstance(event, Answer)]


def test_the_rules_answer_shows_first_and_the_agent_sees_what_it_found(engine):
    model = ScriptedModel(reply(ROCKET, DAY, CATS), reply())
    quick, final = run(engine, model, QUESTION)
    assert (quick.planner, quick.is_final, final.planner, final.is_final) == (
        "rules",
        False,
        "model",
        True,
    )
    assert stems(engine, final.ids) == ["a2", "a3"]
    first, second = model.prompts
    assert "Earlier question" not in first[-1].text
    assert "Draft: " in first[-1].text and second[: len(first)] == first
    assert "@day: 5 photos, 5 June 2021 · Lisbon" in second[-1].text
    assert len(second[-1].pictures) == 3
    assert "\n#1 5 June 2021, 09:00, Lisbon, Portugal (it has no rival)\n" in second[-1].text


def test_the_model_revises_after_viewing(engine):
    view = {"step": "view", "name": "seen", "source": "day"}
    model = ScriptedModel(reply(ROCKET, DAY, view, answer="day"), reply(CATS), reply())
    assert stems(engine, run(engine, model)[-1].ids) == ["a2", "a3"]
    assert len(model.prompts[1][-1].pictures) == 1 + 4 + 5


def numbers_of(messages, *hours):
    """The numbers that the last message gives to the photos taken at those hours."""
    return [int(re.search(rf"#(\d+) [^\n]*, {hour}", messages[-1].text)[1]) for hour in hours]


@pytest.mark.parametrize(
    ("act", "stem", "photos", "told"),
    [
        ("keep", "a3", "a3", "kept 1"),
        ("drop", "a3", "a2", "dropped 1"),
        ("add", "a4", "a2 a3 a4", "added 1"),
    ],
)
def test_the_model_answers_with_the_photos_that_it_saw(engine, act, stem, photos, told):
    catalog = engine.context().catalog
    hour = f"{catalog.time(catalog.row_of[id_of(engine, stem)]):%H:%M}"

    def choose(messages, schema):
        step = {"step": "choose", "name": "seen", "source": "cats", "act": act}
        return reply(step | {"numbers": numbers_of(messages, hour)}, answer="seen")

    view = {"step": "view", "name": "look", "source": "day"}
    model = ScriptedModel(reply(ROCKET, DAY, CATS, view), choose, reply(answer="seen"))
    conversation = Conversation(engine.library.user)
    final = run(engine, model, QUESTION, conversation)[-1]
    assert (final.planner, " ".join(stems(engine, final.ids))) == ("model", photos)
    assert final.sets_on_show[-1].sentence == f"The model looked at @cats, and {told}."
    stored = Conversation(engine.library.user, conversation.number).latest(1)[0]
    *_, again = engine.asker(conversation).revise(stored, stored.plan)
    assert again.ids == final.ids


def test_a_photo_that_breaks_a_condition_cannot_be_chosen(engine):
    everything = {"step": "filter", "name": "all"}, {"step": "view", "name": "v", "source": "all"}

    def choose(messages, schema):
        number = int(re.search(r"#(\d+) 19 December 2022", messages[-1].text)[1])
        step = {"step": "choose", "name": "x", "source": "cats", "act": "add"}
        return reply(step | {"numbers": [number]}, answer="x")

    model = ScriptedModel(reply(ROCKET, DAY, CATS, *everything), choose, reply())
    assert stems(engine, run(engine, model, QUESTION)[-1].ids) == ["a2", "a3"]
    assert "Only photos of @day can be chosen" in model.prompts[2][-1].text


def test_the_model_chooses_a_rival_anchor_and_the_later_steps_follow(engine):
    bike = {"step": "anchor", "name": "bike", "clue": "a motorcycle"}
    day = DAY | {"source": "bike"}
    replies = reply(bike, day, answer="day"), reply(bike | {"number": 2}, answer="day")
    model = ScriptedModel(*replies, reply(answer="day"))
    final = run(engine, model, "?!")[-1]
    rival = re.search(r"#2 (\d+ \w+ \d{4}).*\(a rival", model.prompts[1][-1].text)[1]
    assert [report.name for report in final.sets] == ["bike", "day"]
    assert final.final.detail.startswith(rival) and "the model chose" in final.sets[0].sentence


def test_a_view_turns_its_pages_and_shows_the_near_misses(engine, monkeypatch):
    monkeypatch.setattr(viewing, "VIEWED", 10)
    view = {"step": "view", "name": "v", "source": "all"}
    best = {"step": "best", "name": "best", "source": "all", "count": 2}
    model = ScriptedModel(
        reply({"step": "filter", "name": "all"}, best, view, answer="v"),
        reply(view | {"page": 2}, answer="v"),
        reply(view | {"source": "best", "near_misses": True}, answer="v"),
        reply(answer="best"),
    )
    final = run(engine, model, "?!")[-1]
    first, second, near = (
        {p.key[:32] for p in prompt[-1].pictures} for prompt in model.prompts[1:]
    )
    assert (len(first), len(second), len(first | second)) == (10, 5, 15)
    assert near and near <= set(final.final.maybe)


@pytest.mark.parametrize(
    ("bad", "observation"),
    [
        ("no JSON here", "Reply with JSON"),
        (reply(CATS), "no set called 'day'"),
        (reply({"step": "exec", "name": "x"}), "one of: search"),
        (reply(DAY | {"to": "century"}), "In expand, to"),
        (reply(ALL_CATS, ALL_CATS | {"name": "again"}), "already made that call"),
        (reply(ROCKET | {"number": 7}), "not been shown #7"),
        (reply(answer="nothing"), "not a set made for this question"),
        (reply({"step": "web", "name": "x", "question": "?"}), "switched off"),
    ],
)
def test_a_bad_call_becomes_an_observation(engine, bad, observation):
    model = ScriptedModel(bad, reply(ROCKET, DAY, CATS), reply())
    assert stems(engine, run(engine, model, "?!")[-1].ids) == ["a2", "a3"]
    assert observation in model.prompts[1][-1].text


def test_a_dropped_constraint_is_sent_back(engine):
    replies = reply(ALL_CATS, answer="all"), reply(answer="all"), reply(ROCKET, DAY, CATS), reply()
    model = ScriptedModel(*replies)
    assert stems(engine, run(engine, model, QUESTION)[-1].ids) == ["a2", "a3"]
    assert "does not use the clue “rocket”" in model.prompts[2][-1].text


def test_a_model_that_keeps_dropping_a_constraint_does_not_replace_the_rules_answer(engine):
    model = ScriptedModel(reply(ALL_CATS, answer="all"), reply(answer="all"))
    final = run(engine, model, QUESTION)[-1]
    assert (final.planner, stems(engine, final.ids)) == ("rules", ["a2", "a3"])
    assert "left out the clue “rocket”" in final.notes[-1]
    assert final.other_readings[-1].words == "photos of “a cat”"


@pytest.mark.parametrize(
    ("is_unsure", "objections"), [(True, ["If the draft misread"]), (False, ["Not accepted"] * 2)]
)
def test_only_an_unsure_draft_may_be_overruled(engine, is_unsure, objections):
    model = ScriptedModel(reply(ALL_CATS, answer="all"), reply(answer="all"))
    agent = Agent(model, Executor(engine.context()), STEP_TYPES, Limits())
    draft = Plan(tuple(map(step_from_json, (ROCKET, DAY, CATS))))
    list(agent.run(Question(QUESTION), draft, "", is_unsure))
    told = [prompt[-1].text for prompt in model.prompts[2:]]
    assert all(part in text for part, text in zip(objections, told, strict=True))


@pytest.mark.parametrize(("asks", "context_tokens"), [(True, 32_000), (False, 3000)])
def test_the_summary_replaces_the_rounds_and_the_sets_remain(engine, asks, context_tokens):
    script = [reply("bad"), reply(ROCKET, DAY, answer="day", summarise=asks), reply(CATS), reply()]

    def respond(messages, schema):
        is_summary = "findings" in schema["properties"]
        return {"findings": "the day is @day", "plan": "find cats"} if is_summary else script.pop(0)

    model, conversation = ScriptedModel(respond, context_tokens=context_tokens), Conversation()
    assert stems(engine, run(engine, model, conversation=conversation)[-1].ids) == ["a2", "a3"]
    restarted = [p[-1].text for p in model.prompts if len(p) == len(model.prompts[0])][1:]
    assert any(
        "Findings: the day is @day" in t and "Failed: " in t and "@day: 5" in t for t in restarted
    )
    assert conversation.summary.plan == "find cats"


def test_a_context_with_no_room_for_a_picture_is_said(engine):
    model = ScriptedModel(reply(ROCKET, DAY, CATS), reply(), context_tokens=2000)
    assert "context of 2,000 tokens is too small" in run(engine, model)[-1].notes[-1]


def test_a_full_context_starts_over_from_the_sets(engine):
    model = ScriptedModel(reply(ROCKET, DAY, answer="day"), ContextFull(), reply(CATS), reply())
    assert stems(engine, run(engine, model)[-1].ids) == ["a2", "a3"]
    assert len(model.prompts[2]) == len(model.prompts[0])


def test_out_of_rounds_gives_the_best_set_so_far_and_says_so(engine):
    def never_done(messages, schema):
        span = len(model.prompts)
        return reply(DAY | {"name": f"d{span}", "span": span}, answer="not yet")

    model = ScriptedModel(reply(ROCKET, DAY, CATS), never_done, context_tokens=10**6)
    final = run(engine, model)[-1]
    assert len(model.prompts) == 30
    assert final.is_partial and stems(engine, final.ids) == ["a2", "a3"]
    assert "ran out of rounds" in final.notes[-1]


def test_a_failing_model_leaves_the_rules_answer(engine):
    final = run(engine, ScriptedModel(ModelFailed("Out of memory.")), QUESTION)[-1]
    assert stems(engine, final.ids) == ["a2", "a3"]
    assert final.notes[-1].startswith("Out of memory.")


def test_a_follow_up_reads_the_conversations_sets(engine):
    conversation = Conversation()
    run(engine, ScriptedModel(reply(ROCKET, DAY, CATS), reply()), conversation=conversation)
    coffee = CATS | {"name": "coffee", "text": "coffee"}
    model = ScriptedModel(reply(coffee, answer="coffee"), reply(answer="coffee"))
    assert stems(engine, run(engine, model, "那天的咖啡呢", conversation)[-1].ids) == ["a4"]
    assert "day (5)" in model.prompts[0][-1].text


def test_a_clue_and_a_subject_that_changed_places_are_sent_back(engine):
    model = ScriptedModel(
        reply(ROCKET | {"clue": "a cat"}, DAY, CATS | {"text": "a rocket"}), reply()
    )
    assert run(engine, model, QUESTION)[-1].planner == "rules"
    assert "the clue as the anchor" in model.prompts[2][-1].text


def test_a_half_finished_plan_does_not_replace_the_rules_answer(engine):
    final = run(engine, ScriptedModel(reply(ROCKET, DAY, answer="day")), QUESTION, rounds=1)[-1]
    assert (final.planner, stems(engine, final.ids)) == ("rules", ["a2", "a3"])


def test_the_model_may_adopt_the_draft(engine):
    model = ScriptedModel(reply())
    final = run(engine, model, QUESTION)[-1]
    assert (final.planner, stems(engine, final.ids)) == ("model", ["a2", "a3"])
    assert "@that_day: 5 photos" in model.prompts[1][-1].text
