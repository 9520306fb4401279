"""Large or odd input costs work in proportion to its size. The work is counted, not timed."""

import re
from datetime import date
from unittest.mock import Mock

import pytest

from photoseeker.errors import PhotoSeekerError
from photoseeker.library.user.records import Album, Profile
from photoseeker.photos.exports import facebook, icloud
from photoseeker.question import masking
from photoseeker.question.context import Knowledge
from photoseeker.question.reader import check_question
from tests.support.exports import HEADER, icloud_row, photo, write
from tests.support.pictures import xmp


def counting(monkeypatch, module, name):
    monkeypatch.setattr(module, name, spy := Mock(side_effect=getattr(module, name)))
    return spy


def test_each_list_of_an_export_is_read_once(owner, tmp_path, monkeypatch):
    root = tmp_path / "facebook-someone" / "your_facebook_activity" / "posts"
    for number in range(1100):
        write(root / "album" / f"{number}.json", {"photos": [{"uri": f"x/{number}.jpg"}]})
    for number in range(3):
        photo(root / "media" / f"{number}.jpg")
    parse = counting(monkeypatch, facebook, "parse_facebook")
    assert owner.scan(root.parent.parent).photos == 3 and parse.call_count == 1100


def test_only_the_rows_that_have_a_file_are_worked_out(owner, tmp_path, monkeypatch):
    photo(tmp_path / "in" / "7.jpg")
    rows = "".join(icloud_row(f"{number}.jpg") for number in range(500))
    write(tmp_path / "in" / "Photo Details.csv", HEADER + rows)
    dates = counting(monkeypatch, icloud, "_stamp")
    owner.scan(tmp_path / "in")
    assert dates.call_count == 2


@pytest.mark.slow
def test_a_question_makes_no_pattern_for_each_album_or_person(owner, tmp_path, monkeypatch):
    photo(tmp_path / "in" / "a.jpg", "2020-01-01 10:00")
    owner.scan(tmp_path / "in")
    owner.ask("photos from 2020")
    for number in range(600):
        owner.engine.library.user.add_album(f"Outing {number}", Album(()))
    people = {f"guest {number}": Profile(f"Guest {number}") for number in range(600)}
    compiled = counting(monkeypatch, re, "_compile")
    owner.ask("photos from 2020")
    knowledge = Knowledge(date(2024, 1, 1), range(2020, 2021), people=people)
    assert len(masking.names_in("photos of Guest 5", knowledge, (), ())) == 1
    assert not any("outing" in str(call).lower() for call in compiled.mock_calls)
    assert sum("guest" in str(call).lower() for call in compiled.mock_calls) < 5


def test_a_question_is_as_long_as_its_ligatures_spell():
    with pytest.raises(PhotoSeekerError, match="too long"):
        check_question("\ufdfa" * 1000)


def test_a_sidecar_that_is_nested_without_end_is_named(owner, tmp_path):
    nested = "<dc:subject>x" * 500 + "</dc:subject>" * 500
    write(photo(tmp_path / "in" / "a.jpg").with_suffix(".xmp"), xmp(nested))
    report = owner.scan(tmp_path / "in")
    assert report.photos == 1 and "nested too deeply" in report.warnings[0]
