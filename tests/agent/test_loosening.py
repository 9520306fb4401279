"""What an empty answer says, and offers instead."""

import pytest

from photoseeker.app.requests.answers import UseReading
from photoseeker.app.views import TurnKey
from tests.support.pictures import LISBON, PARIS, save, unrelated

QUESTION = "photos from Paris in 2020"


@pytest.fixture
def photos(owner, tmp_path):
    taken = {"a": ("2020-05-01", LISBON), "b": ("2021-05-01", PARIS), "c": ("2021-08-01", PARIS)}
    for number, (stem, (day, place)) in enumerate(taken.items()):
        save(unrelated(number), tmp_path / "photos" / f"{stem}.jpg", f"{day} 12:00", place)
    owner.scan(tmp_path / "photos")
    return tmp_path / "photos"


def test_each_condition_that_empties_it_can_be_dropped_with_one_click(owner, photos):
    answer = owner.ask(QUESTION)
    assert answer.sentence == "No photos in 2020, in Paris. There are 2 in 2021."
    offers = {other.dropped: owner.stems(other.ids) for other in answer.other_readings}
    assert offers == {"time": "b c", "place": "a"}
    loosened = owner.do(
        UseReading(TurnKey(owner.conversation, answer.turn), answer.other_readings[0])
    )
    assert owner.stems(loosened.ids) == "b c"
    assert not any(other.dropped for other in loosened.other_readings)


def test_the_whole_library_is_no_offer(owner, photos):
    answer = owner.ask("photos from January 2015")
    assert (answer.ids, answer.other_readings) == ((), ())


def test_a_pick_is_told_how_many_there_are_to_pick_from(owner, photos):
    answer = owner.ask("the first photo from Paris in 2020")
    assert answer.sentence == "No photos in 2020, in Paris. There are 2 in 2021."
    assert answer.other_readings[0].words == "photos in Paris"


def test_one_of_two_places_is_not_dropped(owner, photos):
    answer = owner.ask("photos from Berlin or Oslo")
    assert (answer.sentence, answer.other_readings) == ("No photos in Berlin or in Oslo.", ())


def test_hidden_photos_leave_the_offer(owner, photos):
    owner.ask(QUESTION)
    owner.hide(photos / "b.jpg", photos / "c.jpg")
    answer = owner.read_again()
    assert [other.dropped for other in answer.other_readings] == ["place"]
    assert "2021" not in answer.sentence


def test_with_no_position_anywhere_it_cannot_tell(owner, tmp_path):
    owner.scan(save(unrelated(1), tmp_path / "photos" / "a.jpg", "2020-05-01 12:00").parent)
    assert owner.ask("photos from Porto").sentence.startswith("I cannot tell which photos are from")


def test_a_subject_that_is_there_in_another_year(asker):
    answer = asker.ask("coins in 2021")
    assert answer.ids == () and asker.stems(answer.other_readings[0].ids) == "d2"
    assert answer.sentence == "No photos of “coins” in 2021. There is one from 19 December 2022."
