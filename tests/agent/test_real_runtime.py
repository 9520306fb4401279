"""The whole loop on llama.cpp, with a tiny model whose logits are steered."""

import re
from contextlib import closing

import pytest

from photoseeker.agent import prompting
from photoseeker.agent.answer import Question
from photoseeker.agent.conversation import Conversation
from photoseeker.agent.prompting import SUMMARY_SCHEMA
from photoseeker.app import doctor
from photoseeker.app.settings import Settings
from photoseeker.search.step_json import step_schema
from photoseeker.search.steps import STEP_TYPES
from tests.support.owner import Owner
from tests.support.pictures import marked, save
from tests.support.tiny_qwen import Steered

pytestmark = pytest.mark.slow
VIEW = [{"step": "filter", "name": "all"}, {"step": "view", "name": "seen", "source": "all"}]
LOOK = [{"step": "identify", "name": "it", "source": "seen", "question": "What is it?"}]
FIELDS = {
    "findings": {"findings": "@seen has shapes. " * 15, "plan": "look at one"},
    "boxes": {"boxes": [[100, 100, 900, 900]]},
    "answer": {"answer": "A blot."},
}


def following(*rounds):
    rounds = list(rounds)

    def wish(messages, schema):
        if schema == "verdict":
            absent = (thing for _, things in doctor.SAMPLES.values() for thing in things)
            return "No" if any(f"there {thing} in" in messages[0] for thing in absent) else "Yes"
        if not schema:
            return "A coloured shape."
        first = next(iter(schema["properties"]))
        return FIELDS.get(first) or (rounds.pop(0) if rounds[1:] else rounds[0])

    return wish


def named_pictures(message):
    return len(re.findall(r"(?m)^#\d+ ", message.text))


@pytest.fixture
def many(tmp_path):
    """Of more photos than one view holds."""
    for number in range(24):
        save(marked(number).resize((640, 480)), tmp_path / "photos" / f"{number}.jpg")
    with closing(Owner(tmp_path / "library")) as owner:
        owner.scan(tmp_path / "photos")
        yield owner.engine


def answered(engine, model, conversation):
    """The reader makes nothing of the question, so the model gets no draft."""
    engine.vision = model
    *_, answer = engine.ask(Question("?!", "model", verify=False), conversation)
    return answer


def test_plan_view_summary_second_round_and_identify(many, tiny):
    rounds = (
        {"steps": VIEW, "answer": "seen"},
        {"steps": [], "answer": "seen", "summarise": True},
        {"steps": LOOK, "answer": "it"},
        {"steps": [], "answer": "it"},
    )
    model, conversation = Steered(tiny, following(*rounds)), Conversation()
    answer = answered(many, model, conversation)
    kinds = [next(iter(schema["properties"])) if schema else "" for _, schema, _ in model.calls]
    assert kinds == ["steps", "steps", "findings", "steps", "boxes", "", "answer", "steps"]
    viewing, second_round, grounding = (model.calls[n][0][-1] for n in (1, 3, 4))
    assert len(viewing.pictures) == named_pictures(viewing) == 20
    assert "Findings: @seen has shapes." in second_round.text
    assert model._picture_size(*grounding.pictures) >= 1024
    assert conversation.summary.plan == "look at one"
    assert (answer.planner, answer.final.lookup.answer) == ("model", "A blot.")
    assert answer.final.lookup.regions[0].box == (0.1, 0.1, 0.9, 0.9)


def test_a_view_that_overflows_is_summarised_and_names_only_what_it_shows(many, tiny):
    wish = following({"steps": VIEW, "answer": "seen"}, {"steps": [], "answer": "seen"})
    preamble = Steered(tiny, wish).size_of(prompting.preamble(STEP_TYPES))
    model = Steered(tiny, wish, context_tokens=(preamble + 2900) // 256 * 256)
    assert len(answered(many, model, Conversation()).ids) == 24
    assert model.calls[1][1] == SUMMARY_SCHEMA
    shown = model.calls[2][0][-1]
    assert 0 < len(shown.pictures) == named_pictures(shown) < 20


@pytest.mark.parametrize("babbles", [False, True])
def test_doctor_runs_that_loop_on_the_users_model(tiny, owner, monkeypatch, babbles):
    plan = {"steps": VIEW, "answer": "seen"}
    if babbles:  # It runs out of tokens before the closing brace.
        plan["steps"] = [{"step": "search", "name": "x", "text": "猫" * 80}] * 8
    model = Steered(tiny, following(plan))
    monkeypatch.setattr(doctor, "vision_specs", dict)
    own = Settings("own", str(tiny.model), str(tiny.projector))
    found = {f.task: f for f in doctor.examine(own, owner.encoders, model) if f.model == "own"}
    assert list(found) == ["check", "plan", "view", "summary", "second round", "identify"]
    failed = [task for task, finding in found.items() if not finding.ok]
    assert failed == ["plan", "view", "second round"] * babbles
    assert "Right on 24 of 24" in found["check"].detail
    assert babbles or "20 pictures" in found["view"].detail


def test_the_manual_has_every_choice_and_names_no_key_that_is_not_offered():
    for option in step_schema(STEP_TYPES)["anyOf"]:
        keys = option["properties"]
        manual = prompting.step_manual([keys["step"]["const"]])
        choices = {choice for shape in keys.values() for choice in shape.get("enum", ())}
        assert all(choice in manual for choice in choices)
        assert set(re.findall(r"`(\w+)`", manual)) <= keys.keys() | choices
    assert "Monday is weekday 0" in prompting.preamble(STEP_TYPES)[0].text
