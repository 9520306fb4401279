"""Changing photos in the library, by a menu and by typing, and taking that back."""

import json
from contextlib import suppress
from datetime import date

import pytest
from PIL import Image

from photoseeker.agent.answer import OnScreen, Question
from photoseeker.app.requests.answers import Agree, Ask
from photoseeker.app.requests.people import DescribePerson, ListPeople
from photoseeker.app.requests.photos import GetDetails, GetLiked
from photoseeker.app.requests.tidying import FollowTrack, SetHome, Tidy
from photoseeker.app.views import TurnKey
from photoseeker.cli.main import main
from photoseeker.errors import PhotoSeekerError
from photoseeker.library.user.command import Command
from photoseeker.photos.identity import photo_id
from photoseeker.question.commands import positions_in
from tests.support.exports import photo, write
from tests.support.pictures import LISBON, PARIS, describe, is_upright, marked, save

DAYS = {"a": "2019-01-05", "b": "2019-07-06", "c": "2020-01-04", "d": "2020-01-12"}


@pytest.fixture
def ids(owner, tmp_path):
    """By stem. No file may have changed by the end of the test."""
    paths = {s: photo(tmp_path / "in" / f"{s}.jpg", f"{d} 10:30", PARIS) for s, d in DAYS.items()}
    describe(paths["a"], dc_subject=["Old", "work"], dc_description="First")
    owner.scan(tmp_path / "in")
    before = {path: path.read_bytes() for path in (tmp_path / "in").iterdir()}
    yield {stem: photo_id(path) for stem, path in paths.items()}
    assert {path: path.read_bytes() for path in before} == before


def tidy(owner, does, keys, *values):
    return owner.do(Tidy(Command(does, values), tuple(keys)))


def favourites(owner):
    return owner.stems(owner.do(GetLiked()).favourites)


def test_tags_and_captions_go_over_the_files_own_and_the_words_count_only_what_changed(owner, ids):
    assert (
        tidy(owner, "tag", ids.values(), "garden", "work") == "Tagged 4 photos “garden” and “work”"
    )
    assert tidy(owner, "untag", ids.values(), "old") == "Took the tag “old” off 1 photo"
    assert tidy(owner, "tag", ids.values(), "GARDEN") == ""
    tidy(owner, "caption", [ids["a"]], "=1+1; <b>Dawn</b>")
    owner.reopen()
    details = owner.do(GetDetails(ids["a"]))
    assert (details.tags, details.caption) == (("garden", "work"), "=1+1; <b>Dawn</b>")
    assert owner.found("photos tagged garden") == "a b c d"
    tidy(owner, "tag", [ids["b"]], "garden trip")
    assert owner.found("photos tagged garden trip") == "b"


@pytest.mark.parametrize(
    ("name", "label", "has_point"),
    [
        ("Kyoto", "Kyoto, Japan", True),
        ("paris", "Paris, France", True),
        ("Springfield, Illinois", "Springfield, United States", True),
        ("Portland, OR", "Portland, United States", True),
        ("Japan", "Japan", False),
        ("Tuscany", "Tuscany, Italy", False),
    ],
)
def test_a_place_by_name_takes_the_place_of_the_files_own(owner, ids, name, label, has_point):
    tidy(owner, "place", [ids["b"]], name)
    catalog = owner.engine.catalog()
    assert catalog.address(catalog.row_of[ids["b"]]).label == label
    assert (owner.do(GetDetails(ids["b"])).point is not None) == has_point


@pytest.mark.parametrize(("name", "error"), [("Springfield", "which"), ("Xyzzyton", "no place")])
def test_a_place_is_never_guessed(owner, ids, name, error):
    with pytest.raises(PhotoSeekerError, match=error):
        tidy(owner, "place", ids.values(), name)
    assert not owner.engine.library.user.details.all()


def test_a_day_keeps_the_hour_and_a_year_is_a_rough_date(owner, ids):
    tidy(owner, "date", [ids["a"]], "1987-05-03")
    assert tidy(owner, "date", [ids["b"], ids["c"]], "2020") == "Dated 1 photo 2020"
    catalog = owner.engine.catalog()
    assert owner.time_of(ids["a"]) == "1987-05-03 10:30:00"
    assert owner.stems(catalog.ids_of(catalog.is_rough.nonzero()[0])) == "b"


def test_a_person_who_was_added_by_hand_follows_a_rename_and_goes_with_the_face_data(owner, ids):
    tidy(owner, "name", [ids["a"], ids["c"]], "Mia")
    owner.do(DescribePerson(owner.do(ListPeople())[0].key, "Maria"))
    tidy(owner, "name", [ids["d"]], "maria")
    assert [(person.name, person.size) for person in owner.do(ListPeople())] == [("Maria", 3)]
    owner.erase_faces()
    assert not owner.do(ListPeople())


def test_a_turned_photo_is_upright_in_the_grid_and_in_exports(owner, tmp_path):
    path = save(marked().rotate(90, expand=True), tmp_path / "in" / "side.jpg")
    owner.scan(tmp_path / "in")
    tidy(owner, "rotate_right", owner.photos)
    assert owner.engine.catalog().aspect.tolist() == [1.5]
    owner.export(owner.photos, tmp_path / "out", side=500)
    assert is_upright(Image.open(tmp_path / "out" / path.name))


def test_a_track_places_only_what_has_no_position_and_was_taken_along_it(owner, tmp_path):
    points = "".join(
        f'<trkpt lat="{lat}" lon="-9.14"><time>2021-06-05T{time}:00Z</time></trkpt>'
        for lat, time in ((38.70, "09:00"), (38.72, "09:10"), (39.5, "15:00"))
    )
    track = write(tmp_path / "walk.gpx", f"<gpx><trk><trkseg>{points}</trkseg></trk></gpx>")
    # Lisbon is an hour ahead of UTC in June.
    on_it = photo(tmp_path / "in" / "on.jpg", "2021-06-05 10:05")
    photo(tmp_path / "in" / "gap.jpg", "2021-06-05 13:00")
    photo(tmp_path / "in" / "own.jpg", "2021-06-05 10:06", PARIS)
    owner.scan(tmp_path / "in")
    owner.do(FollowTrack(track, tuple(owner.photos)))
    ((key, given),) = owner.engine.library.user.details.all().items()
    assert key == photo_id(on_it) and given.place.lat == pytest.approx(38.71)
    with pytest.raises(PhotoSeekerError, match="no GPX track"):
        owner.do(FollowTrack(on_it, tuple(owner.photos)))


def test_home_and_a_move_decide_what_is_a_trip(owner, tmp_path):
    for year in (2019, 2021):
        for month, place in ((3, LISBON), (8, PARIS)):
            photo(tmp_path / "in" / f"{year}-{month}.jpg", f"{year}-0{month}-05 10:00", place)
    owner.scan(tmp_path / "in")
    owner.do(SetHome("Lisbon", None))
    owner.do(SetHome("Paris", date(2020, 1, 1)))
    catalog = owner.engine.catalog()
    assert owner.stems(catalog.ids_of((catalog.trip >= 0).nonzero()[0])) == "2019-8 2021-3"


@pytest.mark.parametrize(
    ("words", "positions"),
    [
        ("hide those", ()),
        ("make the third one a favourite", (3,)),
        ("the last two", (-1, -2)),
        ("the second to last", (-2,)),
        ("numbers 2, 5 and #7", (2, 5, 7)),
        ("add 3 to 5 to", (3, 4, 5)),
        ("the first and 12th", (1, 12)),
        ("turn no.4 by 180", (4,)),
        ("hide those three", ()),
        ("tag all 5", ()),
    ],
)
def test_photos_are_counted_off(words, positions):
    assert positions_in(words) == positions


def test_typed_commands_change_the_answer_and_leave_its_thread(owner, ids):
    owner.ask("all photos")
    assert owner.ask("tag them garden", follows=True).sentence == "Tagged 4 photos “garden”."
    owner.ask("make the third a favourite", follows=True)
    assert favourites(owner) == "c"
    assert owner.stems(owner.ask("rotate it", follows=True).acted_on) == "c"
    owner.ask("photos from 2020")
    owner.ask("these were taken in Kyoto", follows=True)
    owner.ask("put them in an album called Spring", follows=True)
    assert owner.found("photos from Kyoto") == owner.stems(owner.album("Spring")) == "c d"


def test_hiding_a_part_is_told_and_can_be_taken_back_by_typing(owner, ids):
    owner.ask("all photos")
    hidden = owner.ask("hide the ones from 2019", follows=True)
    assert hidden.sentence == "Hid 2 photos." and not (hidden.ids or hidden.acted_on)
    assert owner.stems(owner.photos) == "c d"
    owner.ask("unhide the second one", follows=True)
    assert owner.stems(owner.photos) == "b c d"
    assert owner.ask("undo that", follows=True).sentence == "Undone: Unhid 1 photo."
    assert owner.stems(owner.photos) == "c d"


def test_a_command_that_could_mean_other_photos_asks_first(owner, ids):
    assert "changed nothing" in owner.ask("hide those").sentence
    owner.ask("all photos")
    asked = owner.ask("rotate it", follows=True)
    assert asked.awaits_agreement and not owner.engine.catalog().turns.any()
    agreement = Agree(TurnKey(owner.conversation, asked.turn))
    owner.do(agreement)
    with pytest.raises(PhotoSeekerError, match="already"):
        owner.do(agreement)
    assert owner.engine.catalog().turns.tolist() == [1] * 4
    owner.ask("make the third a favourite", follows=True)
    assert owner.ask("hide those", follows=True).awaits_agreement and not owner.hidden


def test_a_command_goes_by_the_order_and_the_selection_on_screen(owner, ids):
    def say(text, shown, selected=""):
        screen = OnScreen(*(tuple(ids[stem] for stem in stems) for stems in (shown, selected)))
        return owner.do(Ask(owner.conversation, Question(text), screen))

    owner.ask("all photos")
    say("make the third a favourite", "dcba")
    say("hide those", "dcba", "d")
    assert (favourites(owner), owner.stems(owner.photos)) == ("b", "a b c")
    owner.ask("photos from 2020")
    assert say("tag them garden", "abc").awaits_agreement


def test_the_command_line_changes_only_in_a_conversation_and_undoes_later(owner, ids, capsys):
    def run(*words):
        assert main([*words, "--json", "--library", str(owner.folder)]) == 0
        return json.loads(capsys.readouterr().out.splitlines()[-1])

    assert not run("ask", "hide the ones from 2019")["changed"]
    run("ask", "--new", "photos from 2020")
    assert run("ask", "--follow-up", "these were taken in Kyoto")["changed"]
    assert run("photos")["place"] == "Kyoto, Japan" and run("photos")["lon"] > 135
    assert run("undo")["summary"] == "Undone: Put 2 photos in Kyoto, Japan."
    assert run("photos")["place"] == "Paris, France" and not run("undo")["changed"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "command", "stems"),
    [
        ("new album called Red and Gold with the 2019 pics", ["new_album", "Red and Gold"], "a b"),
        ("caption the first one Best day of the year", ["caption", "Best day of the year"], "a"),
        ("they should be tagged garden", ["tag", "garden"], "a b c d"),
        ("give the last two four stars", ["rate", "4"], "c d"),
        ("hide the last one, it's blurry", ["hide"], "d"),
    ],
)  # fmt: skip
def test_a_command_gets_its_whole_value_and_its_photos(owner, ids, words, command, stems):
    owner.ask("all photos")
    answer = owner.ask(words, follows=True)
    assert [answer.command.does, *answer.command.values] == command
    assert set(answer.acted_on or owner.hidden) == {ids[stem] for stem in stems.split()}


@pytest.mark.slow
@pytest.mark.parametrize(
    "question",
    [
        "did I hide any of these?",
        "how do I rotate a photo?",
        "which ones are tagged garden?",
        "were these taken in Kyoto?",
        "hidden valleys",
        "so these were taken in Paris?",
        "don't undo that",
        "do not unfavourite these",
        "hide all but the first",
        "hide the others",
        "hide the 2nd from the end",
        "hide every second one",
        "hide those three",
    ],
)
def test_a_question_or_a_doubtful_command_changes_nothing(owner, ids, question):
    tidy(owner, "favourite", ids.values())
    owner.ask("all photos")
    owner.ask("tag them garden", follows=True)
    with suppress(PhotoSeekerError):
        owner.ask(question, follows=True)
    assert owner.engine.library.user.undo_log.latest().words == "Tagged 4 photos “garden”"


@pytest.mark.slow
def test_asking_for_a_pdf_leads_to_export(asker):
    answer = asker.ask("make a PDF of the best 3 photos of 2021")
    assert "Export" in " ".join([answer.sentence, *answer.notes])
