import csv
from datetime import datetime

import pytest

from photoseeker.app.requests.albums import SaveAlbum
from photoseeker.app.requests.answers import ListAnswers, Suggest, Why
from photoseeker.app.requests.events import (
    CorrectTime,
    EventPhotos,
    ListEvents,
    MergeEvent,
    NameEvent,
    SplitEvent,
)
from photoseeker.app.requests.library import CheckModels, ForgetFolder, UseSettings
from photoseeker.app.requests.people import NameThing
from photoseeker.app.requests.photos import ExportList
from photoseeker.app.settings import Settings, load_settings, settings_problem
from photoseeker.app.views import TurnKey
from photoseeker.errors import PhotoSeekerError
from tests.support.pictures import LISBON, PARIS, marked, sample, save, unrelated
from tests.support.running import id_of

QUESTION = "cats from the day we saw the rocket"


def test_another_anchor_or_other_words_run_the_later_steps_again(asker):
    answer = asker.ask(QUESTION)
    anchor, _, search = (report.name for report in answer.sets)
    chosen = asker.change_step(answer, anchor, photo_id=id_of(asker.engine, "c1"))
    assert asker.stems(chosen.ids) == "c3"
    assert asker.stems(asker.change_step(answer, search, text="coffee").ids) == "c2"
    asker.change_step(answer, "that_day", name="paris")
    assert asker.found("cats in @paris", follows=True) == "c3"
    assert len(asker.do(ListAnswers(asker.conversation, 9))) == 2
    with pytest.raises(PhotoSeekerError, match="already a set"):
        asker.change_step(answer, "paris", name=anchor)


def test_marks_are_final_and_why_names_the_step(asker):
    answer = asker.ask(QUESTION)
    a2, a3, a4, b2 = (id_of(asker.engine, stem) for stem in ("a2", "a3", "a4", "b2"))
    reasons = [asker.do(Why(TurnKey(asker.conversation, answer.turn), key)) for key in (a2, a4, b2)]
    assert [reason.partition(":")[0] for reason in reasons] == [
        "Kept by “Cats”",
        "It scored too low for “Cats”",
        "It is not in “That day”",
    ]
    assert asker.stems(asker.mark(answer, {b2: True, a3: False, a2: True}).ids) == "a2 b2"


def test_only_a_live_album_gains_new_photos(asker, tmp_path):
    answer = asker.ask(QUESTION)
    asker.do(SaveAlbum("fixed", answer.ids))
    asker.save_live_album("live", asker.mark(answer, {id_of(asker.engine, "c2"): True}))
    with pytest.raises(PhotoSeekerError, match="already an album"):
        asker.do(SaveAlbum("fixed", ()))
    asker.scan(
        save(sample("chelsea.png", 70), tmp_path / "new" / "n.jpg", "2021-06-05 14:10").parent
    )
    assert [len(asker.album(name)) for name in ("fixed", "live")] == [2, 4]


def test_export_overwrites_nothing_and_cells_stay_text(owner, tmp_path):
    original = save(marked(), tmp_path / "in" / "x.jpg", ImageDescription="=1+1")
    owner.scan(original.parent)
    out = tmp_path / "out"
    before = save(marked(1), out / "x.jpg").read_bytes()
    owner.export(owner.photos, out)
    copies = [(out / name).read_bytes() for name in ("x.jpg", "x (2).jpg")]
    assert copies == [before, original.read_bytes()]
    owner.do(ExportList(tuple(owner.photos), out / "list.csv"))
    (row,) = csv.DictReader((out / "list.csv").read_text("utf-8-sig").splitlines())
    assert (row["path"], row["caption"]) == (str(original), "'=1+1")


def test_events_are_named_split_and_merged(asker):
    paris, lisbon = asker.events()
    asker.do(NameEvent("trip", lisbon.first, "Honeymoon"))
    assert asker.found("cats from the honeymoon") == "a2 a3 b2"
    asker.do(SplitEvent("trip", second_day := id_of(asker.engine, "b1")))
    assert asker.found("cats from the honeymoon") == "a2 a3"
    asker.do(MergeEvent("trip", paris.first))
    assert asker.trips() == [5, 10]
    asker.do(MergeEvent("trip", second_day))
    assert asker.trips() == [15]


def test_days_at_home_are_listed_by_month_and_can_join_two_trips(owner, tmp_path):
    days = [(f"2020-{1 + n // 4:02}-{1 + 7 * (n % 4):02}", PARIS) for n in range(12)]
    days += [("2020-02-05", LISBON), ("2020-02-10", LISBON)]
    for number, (day, position) in enumerate(days):
        save(unrelated(number), tmp_path / "in" / f"{day}.jpg", f"{day} 12:00", position)
    owner.scan(tmp_path / "in")
    march, _, second, between, *_ = entries = owner.events()
    assert [entry.level for entry in entries] == [
        "home",
        "home",
        "trip",
        "home",
        "trip",
        "home",
        "home",
    ]
    assert (march.title, march.detail) == ("March 2020", "4 photos · At home")
    assert (
        len(owner.do(ListEvents(march))) == len(owner.do(EventPhotos("home", march.first)).ids) == 4
    )
    owner.do(MergeEvent("trip", second.first))
    assert owner.trips() == [2 + between.size]
    first_of_all = entries[-1].first
    owner.do(SplitEvent("trip", first_of_all))
    assert len(owner.trips()) == 2
    owner.do(MergeEvent("trip", first_of_all))
    assert owner.trips() == [2 + between.size]


def test_a_wrong_clock_is_corrected_in_the_library_only(asker, history):
    before = (history / "c1.jpg").read_bytes()
    asker.do(CorrectTime(id_of(asker.engine, "c1"), datetime(2023, 12, 18, 10), whole_camera=True))
    assert asker.found("photos from 19 December 2023") == "d1 d2 d3"
    assert (history / "c1.jpg").read_bytes() == before
    with pytest.raises(PhotoSeekerError, match="between the years"):
        asker.do(CorrectTime(id_of(asker.engine, "c1"), datetime.max, whole_camera=True))


def test_a_pet_and_a_place_are_named_once(asker):
    asker.do(NameThing("Chelsea", id_of(asker.engine, "a2")))
    asker.do(NameThing("Grandma’s house", id_of(asker.engine, "c1"), is_place=True))
    assert asker.found("photos of Chelsea") == "a2 a3 b2 c3"
    assert asker.found("Chelsea at Grandma's house") == "c3"


def test_offline_photos_can_be_forgotten_alone(owner, tmp_path):
    kept = save(unrelated(1), tmp_path / "in" / "kept.jpg")
    gone = save(unrelated(2), tmp_path / "in" / "emptied" / "gone.jpg")
    owner.scan(kept.parent)
    gone.parent.rename(tmp_path / "drawer")
    gone.parent.mkdir()
    assert owner.scan().offline == [str(gone.parent)]
    owner.do(ForgetFolder(gone.parent, only_offline=True))
    assert owner.stems(owner.photos) == "kept" and owner.scan().offline == []
    assert len(list(owner.folder.rglob("*.jpg"))) == 1


def test_suggestions_come_from_the_library_and_have_answers(asker):
    questions = asker.do(Suggest())
    assert len(questions) >= 4
    assert all(asker.found(question) for question in questions)


def test_a_server_on_another_machine_needs_agreement(owner):
    remote = Settings(vision_model="server", server_url="http://models.example")
    warning = owner.do(UseSettings(remote))
    assert "not this machine" in warning and load_settings() != remote
    assert owner.do(UseSettings(remote, warning)) == "" and load_settings() == remote


def test_other_settings_and_a_check_leave_the_vision_model_loaded(asker, small):
    small.load()
    pid, asker.engine.vision = small.remote.pid, small
    asker.do(UseSettings(Settings(vision_model="small", theme="dark")))
    findings = CheckModels().run(asker.app)
    assert any(finding.startswith("✓ Light checker: checking") for finding in findings)
    assert asker.engine.vision is small and small.remote.pid == pid


@pytest.mark.parametrize("content", ["{", "[]", '{"web_service": true, "web_coordinates": "yes"}'])
def test_damaged_settings_fall_back_to_private_ones(home, content):
    (home / "settings.json").write_text(content)
    assert load_settings() == Settings() and "settings.json" in settings_problem()
