"""A chat that keeps its thread, on a library."""

import json

import pytest

from photoseeker.agent.answer import Question
from photoseeker.api import PhotoLibrary
from photoseeker.errors import PhotoSeekerError
from tests.support.pictures import PARIS, save, unrelated

DAYS = {"a": "2019-01-05", "b": "2019-07-06", "c": "2020-01-04", "d": "2020-01-12"}
DAYS |= {"e": "2020-03-07", "f": "2020-05-02", "g": "2020-08-01", "h": "2020-11-07"}


@pytest.fixture
def years(owner, tmp_path):
    for number, (stem, day) in enumerate(DAYS.items()):
        tags = {
            "Make": "Canon",
            "Model": "Canon EOS 5D",
            "XPKeywords": "trevel".encode("utf-16-le"),
        }
        save(unrelated(number), tmp_path / "in" / f"{stem}.jpg", f"{day} 12:00", PARIS, **tags)
    owner.scan(tmp_path / "in")
    return owner


def drop(owner, chip):
    return owner.ask("Drop", follows=True, dropping=Question.without(chip).dropping)


def test_the_thread_outlasts_small_talk_and_a_restart(years):
    assert years.ask("photos from Paris in 2019").in_force == ("2019", "Paris")
    assert years.ask("how many?", follows=True).in_force == ("2019", "Paris", "how many")
    years.ask("thanks", follows=True)
    years.reopen()
    count = years.ask("and in 2020?", follows=True)
    assert count.sentence == "6 photos, taken on 6 days." and "@" not in count.reading
    assert [report.step.title for report in count.sets_on_show][-1] == "2020"


def test_a_chip_can_be_dropped_and_a_new_topic_takes_nothing_over(years):
    years.ask("photos from Paris in 2019")
    wider = drop(years, "2019")
    assert len(wider.ids) == 8 and wider.in_force == ("Paris",)
    with pytest.raises(PhotoSeekerError, match="In force: Paris"):
        drop(years, "2019")
    years.ask("thanks", follows=True, is_new_topic=True)
    assert years.ask("and in 2020?", follows=True).in_force == ("2020",)


def test_the_thread_follows_an_edited_step(years):
    answer = years.ask("photos from Paris in 2019")
    assert years.change_step(answer, answer.answer_name, place="France").in_force[1] == "France"
    assert years.ask("and in 2020?", follows=True).in_force == ("2020", "France")


def test_changed_picks_keep_the_others_and_are_filled_up(years):
    picks = years.ask("the best 3 from 2020")
    years.arrange(picks, [key for key in years.photos if years.stems([key]) in "cde"])
    changed = years.found("not the ones from January", follows=True).split()
    assert len(changed) == 3 and "e" in changed and not {"c", "d"} & {*changed}
    more = years.ask("two more", follows=True)
    assert years.stems(more.ids) == "e f g h" and "too few" in more.notes[0]


def test_a_hidden_photos_day_is_not_pointed_at(years, tmp_path):
    years.ask("photos from Paris in 2019")
    years.hide(tmp_path / "in" / "a.jpg")
    assert years.ask("the same month in 2020", follows=True).in_force[0] == "July 2020"


def test_one_of_each_year_and_counts_by_year(years):
    assert years.found("the first photo of each year") == "a c"
    years.ask("all photos")
    first, second = years.found("just one from each year", follows=True).split()
    assert first in "ab" and second in "cdefgh"
    assert years.ask("how many photos each year?").sentence == "2019 (2 photos) and 2020 (6)."


def test_comparisons_name_the_larger_first(years):
    told = years.ask("did I take more photos in 2019 or in 2020?").sentence
    assert told == "2020: 6 photos on 6 days, against 2 photos on 2 days for 2019."
    assert years.ask("more photos on Saturdays or Sundays?").sentence.startswith("Saturdays: 7 ")


@pytest.mark.parametrize(
    ("question", "missing", "nearest"),
    [
        ("photos tagged travel", "no tag called “travel”", "trevel"),
        ("photos taken with my Nikon", "no camera called “Nikon”", "Canon EOS 5D"),
        ("photos in the Simmer album", "no album called “Simmer”", "Summer"),
    ],
)
def test_what_does_not_exist_is_named_with_the_nearest(years, tmp_path, question, missing, nearest):
    years.save_album("Summer", [tmp_path / "in" / "b.jpg"])
    answer = years.ask(question)
    told = " ".join([answer.sentence, *answer.notes])
    assert not answer.ids and missing in told and f"The nearest is “{nearest}”" in told


@pytest.mark.parametrize(
    ("turns", "photos"),
    [
        ("the rocket / any cats that day?", "a2 a3"),
        ("the rocket / any cats that day? / and the day after?", "b2"),
        ("the astronaut / cats that day / what about coffee", "c2"),
        ("cats in 2021 / and 2022?", "c3"),
        ("cats in 2020 / ok any year", "a2 a3 b2 c3"),
        ("cats / when did I last see one?", "c3"),
        ("the rocket / cats that day / back to the rocket", "a1"),
        ("the best 3 from Paris / no cats / add the cat", "+c3"),
    ],
)
def test_chats(asker, turns, photos):
    first, *later = turns.split(" / ")
    asker.ask(first)
    *_, last = (asker.found(turn, follows=True) for turn in later)
    assert last == photos or (photos[1:] in last.split() and len(last.split()) == 4)


def test_fewer_of_something_leaves_half_and_fills_up(asker):
    picks = asker.ask("the best 4 from Lisbon")
    asker.arrange(picks, [key for key in asker.photos if asker.stems([key]) in "a1 a2 b2 b3"])
    after = set(asker.found("fewer cats", follows=True).split())
    assert len(after) == 4 and {"a1", "b3"} < after and len(after & {"a2", "a3", "b2"}) == 1


def test_overviews(asker):
    assert "motorcycle" in asker.ask("which vehicles did I see in Paris?").sentence
    most = asker.ask("what do I photograph most?")
    assert "cat" in most.sentence.lower().split(" (")[0] and {"a2", "a3", "b2", "c3"} <= set(
        asker.stems(most.ids).split()
    )
    told = asker.ask("tell me about our Lisbon trip").sentence
    assert told.startswith("8 photos on 2 days, from 5–6 June 2021") and "cat" in told


def test_the_command_line_and_the_api_keep_the_same_thread(cli_here, library, monkeypatch):
    def ask(*arguments):
        record = json.loads(cli_here("ask", *arguments, "--library", library, "--json").stdout)
        return len(record["photos"]), tuple(record["in_force"])

    said = [ask("cats in 2021", "--new"), ask("and 2022?", "--follow-up"), ask("2022", "--drop")]
    assert said == [(3, ("cats", "2021")), (1, ("cats", "2022")), (4, ("cats",))]
    with PhotoLibrary(library) as photos:
        results = [photos.ask("cats in 2021"), photos.ask("and 2022?", follow_up=True)]
        results.append(photos.drop("2022"))
        assert [(len(result.photos), result.in_force) for result in results] == said
        assert photos.ask("2022").in_force == ("2022",)
