"""What the user corrected holds for the same subject later, and for no other."""

import json

import pytest

from photoseeker.agent.feedback import Subject
from photoseeker.app.requests.albums import ArrangeAlbum, UpdateAlbum
from photoseeker.app.requests.answers import ListAnswers, Mark, TakeUp
from photoseeker.app.requests.kinds import PutBack, recorded
from photoseeker.app.views import Rearrangement, TurnKey
from photoseeker.errors import Cancelled
from photoseeker.library.user.journal import recording
from photoseeker.search.plan import Plan
from photoseeker.search.steps import Search
from tests.support.fakes import ScriptedModel
from tests.support.owner import plant_faces
from tests.support.running import id_of

QUESTION = "cats from the day we saw the rocket"


def test_marks_hold_in_a_later_conversation_within_its_scope(asker):
    a2, b3 = (id_of(asker.engine, stem) for stem in ("a2", "b3"))
    with recording() as earlier:
        asker.mark(asker.ask("cats"), {a2: False, b3: True})
    later = asker.ask("a cat in Lisbon")
    assert asker.stems(later.ids) == "a3 b2 b3"
    assert later.notes == ("With 2 marks that you made before.",)
    assert asker.found("cats in Paris") == "c3"
    assert "a2" in asker.found("animals") and "a2" in asker.found("photos from Lisbon")
    asker.do(PutBack(earlier))
    assert asker.found("cats") == "a2 a3 b2 c3"


def test_a_mark_on_a_question_without_a_subject_holds_for_that_question(asker):
    asker.mark(asker.ask("photos from Paris"), {id_of(asker.engine, "c1"): False})
    assert "c1" in asker.found("photos from 2022")
    assert "c1" not in asker.stems((again := asker.ask("photos from Paris")).ids)
    assert "c1" in asker.stems(asker.mark(again, None).ids)


def test_a_chosen_anchor_is_remembered_and_the_first_is_offered_back(asker):
    first = (answer := asker.ask(QUESTION)).sets[0]
    chosen = asker.change_step(answer, first.name, photo_id=id_of(asker.engine, "c1"))
    assert chosen.sets[0].rivals[0].photo_id == first.best[0]
    assert chosen.sets[0].rivals[0].answer_size == 2
    later = asker.ask("coffee from the day we saw the rocket")
    assert asker.stems(later.ids) == "c2" and "that you chose before" in later.notes[0]
    assert asker.found("coffee from the day we saw the rocket in 2021") == "a4"
    assert asker.mark(asker.ask(QUESTION), None).ids == answer.ids


def test_in_an_album_of_the_first_release_a_mark_holds_for_its_own_photo(asker):
    steps = [{"step": "search", "name": "both", "text": "cats", "alternatives": ["coffee"]}]
    stored = {"name": "Old", "ids": [], "steps": steps, "marks": {id_of(asker.engine, "a4"): False}}
    insert = "INSERT INTO notes VALUES ('album', 'Old', ?)"
    asker.engine.library.user.file.write(insert, json.dumps(stored))
    asker.reopen()
    assert asker.stems(asker.do(UpdateAlbum("Old")).ids) == "a2 a3 b2 c2 c3"
    asker.do(ArrangeAlbum("Old", Rearrangement(removing=(id_of(asker.engine, "a2"),))))
    assert asker.stems(asker.do(UpdateAlbum("Old")).ids) == "a3 b2 c2 c3"


def test_a_mark_teaches_no_other_subject(asker):
    for question in ("photos from my last trip", "my first photo of a cat", "all my photos"):
        answer = asker.ask(question)
        asker.mark(answer, {answer.ids[0]: False})
    assert len(asker.ask("all my photos").ids) == 15 and asker.found("cats") == "a2 a3 b2 c3"


@pytest.mark.parametrize(
    ("with_feedback", "other"),
    [("glasses", "a glass"), ("a plane", "a plan"), ("a dog on a cat", "a cat on a dog")],
)
def test_subjects_that_are_spelled_alike_stay_apart(owner, with_feedback, other):
    user = owner.engine.library.user
    for text in (with_feedback, other):
        Subject(owner.engine.context(), Plan((Search("it", text),)), ()).remember({"photo": True})
    assert len(user.lessons.all()) == 2


def test_the_agent_follows_earlier_marks(asker):
    asker.mark(asker.ask("cats"), {id_of(asker.engine, "a3"): False})
    steps = [{"step": "search", "name": "cats", "text": "cats"}]
    asker.engine.vision = ScriptedModel({"thought": "", "steps": steps, "answer": "cats"})
    answer = asker.ask("cats", planner="model", verify=False)
    assert (answer.planner, asker.stems(answer.ids)) == ("model", "a2 b2 c3")


def test_a_correction_that_is_stopped_teaches_nothing(asker):
    def stop(news):
        raise Cancelled

    answer = asker.ask("cats")
    mark = Mark(TurnKey(asker.conversation, answer.turn), {answer.ids[0]: False})
    with pytest.raises(Cancelled):
        recorded(mark).serve(asker.app, stop)
    assert (
        asker.do(ListAnswers(asker.conversation, 1))[0].ids == asker.ask("cats").ids == answer.ids
    )


def test_deleting_the_face_data_leaves_no_name_in_what_was_taught_or_picked(asker):
    plant_faces(asker, key := id_of(asker.engine, "c1"), 1)
    asker.engine.library.index.db.run("UPDATE faces SET grouping = 1")
    asker.name_first_person("Zebulon")
    asker.do(TakeUp(None, "Zebulon", (key, id_of(asker.engine, "c2")), best=1))
    his_cat = Plan((Search("it", "zebulon's cat"),))
    Subject(asker.engine.context(), his_cat, ()).remember({key: True})
    asker.erase_faces()
    asker.close()
    stored = (path.read_bytes().lower() for path in asker.folder.rglob("*.sqlite*"))
    assert not any(b"zebulon" in content for content in stored)
    asker.open()
