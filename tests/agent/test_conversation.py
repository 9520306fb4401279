"""Turns and albums in the shapes that earlier releases stored."""

import json

import pytest

from photoseeker.agent.answer import Answer, Question, Reading
from photoseeker.agent.conversation import answer_from_json, answer_to_json
from photoseeker.library.user.records import ALBUMS

WHO = {"step": "reckon", "name": "told", "source": "all", "what": "people"}


def version_1(**entry):
    sets = [{"sentence": ""} | entry]
    return answer_from_json({"question": {"text": "who?"}, "wish": "fact", "sets": sets}, 1)


@pytest.mark.parametrize(
    ("finding", "people"),
    [
        ("Mia, Tom Lee and someone whom you have not named (3 people in 9 photos).", "Mia|Tom Lee"),
        ("Mia, with 4 photos.", "Mia"),
        ("Mia.", "Mia"),
        ("No face was found in the 3 photos.", ""),
    ],
)
def test_a_turn_of_version_1_gives_up_the_names_in_its_finding(finding, people):
    answer = version_1(step=WHO, finding=finding)
    assert "|".join(answer.sets[0].people) == people and answer.answer_type == "fact"


def test_a_look_up_of_version_1_is_still_known_for_a_passage():
    note = "No model that can plan is in use, so this is the closest passage, not an answer."
    step = {"step": "web", "name": "event", "question": "the launch"}
    lookups = (
        version_1(step=step, lookup={"notes": notes}).sets[0].lookup for notes in ([note], [])
    )
    assert [lookup.is_passage for lookup in lookups] == [True, False]


def test_the_answers_type_is_stored_under_its_released_key():
    other = Reading("the dates", "[]", "all", "when")
    answer = Answer(Question("how many?"), answer_type="count", other_readings=(other,), turn=1)
    stored = json.loads(json.dumps(answer_to_json(answer)))
    assert (stored["wish"], stored["other_readings"][0]["wish"]) == ("count", "when")
    assert answer_from_json(stored, 1) == answer


def test_an_album_whose_marks_spread_keeps_every_photo_that_it_had():
    steps = [{"step": "search", "name": "cats", "text": "cats"}]
    old = {"ids": ["a", "b"], "steps": steps, "marks": {"a": True, "c": False}}
    album = ALBUMS.read(old)
    assert (album.edits, album.marks) == ({"a": True, "b": True}, old["marks"])
    assert ALBUMS.read(old | {"version": 2}).edits == {}
