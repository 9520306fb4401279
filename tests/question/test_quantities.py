import pytest

from photoseeker.question.quantities import read_length, read_stars
from photoseeker.search.conditions.curation import Favourites, Rating
from photoseeker.search.conditions.file import ENDLESS


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("under 10 seconds", (0, 10)),
        ("longer than a minute", (60, ENDLESS)),
        ("over 1:30", (90, ENDLESS)),
        ("between 10 and 20 seconds", (10, 20)),
        ("30 seconds to 2 minutes", (30, 120)),
        ("at least 1 minute 30 seconds", (90, ENDLESS)),
        ("20-second", (15, 25)),
        ("kürzer als 5 Sekunden", (0, 5)),
        ("30秒以上", (30, ENDLESS)),
        ("short", (0, 15)),
    ],
)
def test_lengths(text, seconds):
    assert read_length(text).seconds == seconds


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        ("favourites", Favourites(True), None),
        ("3 stars", Rating(3), Rating(4)),
        ("3 stars or more", Rating(3), None),
        ("rating 4+", Rating(4), None),
        ("less than 3 stars", None, Rating(3)),
        ("unrated", None, Rating(1)),
    ],
)
def test_stars(text, wanted, unwanted):
    assert read_stars(text, text) == (wanted, unwanted)
