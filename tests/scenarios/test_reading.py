"""What the reader makes of a conversation, on a real library."""

import pytest
from PIL import ImageFilter

from photoseeker.app.engine import Engine
from photoseeker.app.requests.answers import UseReading
from photoseeker.app.views import TurnKey
from photoseeker.errors import PhotoSeekerError, Remedy
from photoseeker.models.reader.tagger import tagger
from photoseeker.models.reader.word_encoder import READER
from photoseeker.question import tagging
from tests.support.pictures import HISTORY, sample, save
from tests.support.running import ask, found, index_as_before


@pytest.mark.parametrize(
    ("question", "photos"),
    [
        ("cats outside Portugal", "c3"),
        ("catts in Portugl", "a2 a3 b2"),
        ("cats from the days we had coffee", "a2 a3 c3"),
        ("photos within 30 minutes of the grass", "a4 a5"),
        ("photos up to 3 hours after the astronaut", "c2"),
        ("b3.jpg", "b3"),
        ("20221219", "d1 d2 d3"),
        ("Katzen in Lissabon", "a2 a3 b2"),
        ("gatos del día que vimos el cohete", "a2 a3"),
        ("les chats en décembre 2022", "c3"),
        ("在巴黎拍的猫", "c3"),
    ],
)
def test_questions(engine, question, photos):
    assert found(engine, question) == photos


def test_a_chat_that_ends_in_an_album(asker):
    assert asker.ask("hi!").sentence.startswith("Hello")
    first = asker.ask("cats in Paris", follows=True)
    assert first.reading == "Read as: photos of “cats” in Paris." and not first.is_unsure
    assert asker.found("no, I meant Lisbon", follows=True) == "a2 a3 b2"
    assert not asker.ask("thanks!", follows=True).sets
    two = asker.ask("just 2 of them", follows=True)
    assert len(two.ids) == 2
    made = asker.ask("make that an album called Cat book", follows=True)
    assert made.sentence == "The new album “Cat book” has 2 photos."
    assert asker.album("Cat book") == set(two.ids)
    with pytest.raises(PhotoSeekerError, match="already an album"):
        asker.ask("save that as an album called Cat book", follows=True)


def test_another_reading_can_be_chosen_after_a_restart_and_taken_back(asker, history):
    asker.save_album("2021", [history / "d2.jpg"])
    by_date = asker.ask("photos from 2021")
    asker.reopen()
    key = TurnKey(asker.conversation, by_date.turn)
    by_album = asker.do(UseReading(key, by_date.other_readings[0]))
    assert asker.stems(by_album.ids) == "d2" and by_album.turn == by_date.turn
    assert asker.do(UseReading(key, by_album.other_readings[0])).ids == by_date.ids


def test_the_best_are_spread_out_and_a_random_pick_stays_put(asker):
    assert {stem[0] for stem in asker.found("the best 5 photos").split()} == set("abcd")
    dealt = asker.ask("3 random photos")
    assert len(dealt.ids) == 3 and asker.mark(dealt, None).ids == dealt.ids


@pytest.mark.slow
def test_blur_is_measured(owner, tmp_path):
    for stem, (name, taken, _) in HISTORY.items():
        picture = sample(name, int(stem[1]))
        picture = picture.filter(ImageFilter.GaussianBlur(4)) if stem in ("a2", "d1") else picture
        save(picture, tmp_path / "in" / f"{stem}.jpg", taken)
    owner.scan(tmp_path / "in")
    assert owner.found("blurry photos") == "a2 d1"


def test_an_english_only_search_model_brings_the_offer_to_upgrade(tmp_path, earlier_encoders):
    save(sample("chelsea.png"), tmp_path / "in" / "cat.jpg")
    index_as_before(tmp_path / "old", tmp_path / "in", earlier_encoders)
    with Engine(tmp_path / "old", encoders=earlier_encoders) as engine:
        assert Remedy("upgrade", "siglip2") in ask(engine, "zeig mir die Katzen").remedies
        assert not ask(engine, "show me the cats").notes


def test_without_the_reader_it_says_so_and_offers_the_download(engine, monkeypatch):
    monkeypatch.setattr(type(READER), "is_installed", False)
    monkeypatch.setattr(tagging, "tagger", tagger.__wrapped__)
    with pytest.raises(PhotoSeekerError, match="question reader") as refusal:
        ask(engine, "photos from Paris")
    assert refusal.value.remedy == Remedy("install", "reader")


def test_a_damaged_reader_is_named_and_can_be_fetched_again(engine, monkeypatch, tmp_path):
    (garbled := tmp_path / "garbled").write_bytes(b"no model")
    monkeypatch.setattr(type(READER), "is_installed", True)
    monkeypatch.setattr(type(READER), "paths", [garbled, garbled])
    monkeypatch.setattr(tagging, "tagger", tagger.__wrapped__)
    with pytest.raises(PhotoSeekerError, match="reader is damaged") as refusal:
        ask(engine, "photos from Paris")
    assert refusal.value.remedy == Remedy("reinstall", "reader")
