import pytest

from photoseeker.agent.answer import Answer, Question, SetReport
from photoseeker.agent.conversation import Conversation
from tests.support.running import ask, found, stems


@pytest.mark.parametrize(
    ("question", "photos"),
    [
        ("cat pics from the day we saw the rocket", "a2 a3"),
        ("cats the day after the rocket", "b2"),
        ("a dog from the day we saw the rocket", ""),
        ("coffee from the trip with the astronaut", "c2"),
        ("all cats except from the rocket day", "b2 c3"),
        ("the last photo of a cat in Portugal", "b2"),
        ("photos from the day before 7 June 2021", "b1 b2 b3"),
    ],
)
def test_questions(engine, question, photos):
    assert found(engine, question) == photos


def test_each_set_arrives_before_the_answer(engine):
    events = list(engine.ask(Question("cats from the day we saw the rocket")))
    assert list(map(type, events)) == [SetReport] * 3 + [Answer]
    assert events[0].detail == "5 June 2021 · Lisbon, Portugal"
    assert events[-1].sentence == "2 photos from 5 June 2021, in Lisbon, Portugal."


@pytest.mark.parametrize(
    ("question", "sentence"),
    [
        ("cats from the day we saw the giraffe", "nothing shows the clue “giraffe”"),
        ("cats from the day before the rocket", "“Day before” came up empty"),
        ("when did we see the rocket?", "On 5 June 2021"),
        ("where did we see the coins?", "In Paris (Île-de-France), France"),
        ("how many cat photos do I have?", "4 photos, taken on 3 days."),
    ],
)
def test_sentences(engine, question, sentence):
    assert sentence in ask(engine, question).sentence


def test_an_answer_during_indexing_says_how_much_it_covers(engine):
    engine.library.index.db.run("DELETE FROM vectors WHERE number > 10")
    assert ask(engine, "cats").notes == ("Indexing is not finished: searched 10 of 15.",)


def test_follow_ups_work_on_earlier_sets_even_after_a_restart(engine):
    user = engine.library.user
    conversation = Conversation(user)
    assert found(engine, "cats from the day we saw the rocket", conversation) == "a2 a3"
    conversation = Conversation(user, conversation.number)
    assert stems(engine, conversation.latest(1)[0].ids) == ["a2", "a3"]
    assert found(engine, "and the day after?", conversation) == "b2"
    assert found(engine, "everything in @that_day", conversation) == "a1 a2 a3 a4 a5"
    assert found(engine, "more like the fourth", conversation) == "c2"
    assert found(engine, "motorcycles", conversation) == "b1 d1"
    assert found(engine, "only the ones in Paris", conversation) == "d1"
    assert "19 December 2022" in ask(engine, "when was that?", conversation).sentence


def test_when_an_attached_photo_was_taken(engine, history):
    answer = ask(engine, "when was this taken?", photo=str(history / "b1.jpg"))
    assert answer.sentence == "On 6 June 2021 (1 photo)."
