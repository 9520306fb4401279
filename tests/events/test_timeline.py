from datetime import datetime

import numpy as np
import pytest

from benchmarks.family_timeline import SCORERS, family, trip_scores
from photoseeker.events.clock import to_seconds
from photoseeker.events.timeline import Timeline, find_events
from tests.support.pictures import LISBON, PARIS

NOWHERE = (np.nan, np.nan)


def events(*photos, guessed=()):
    size = len(photos)
    return find_events(
        Timeline(
            np.array([to_seconds(datetime.fromisoformat(f"2020-06-{t}")) for t, _ in photos]),
            ~np.isin(np.arange(size), guessed),
            np.ones(size, bool),
            np.full(size, np.nan),
            np.array([position for _, position in photos]),
        )
    )


def test_a_party_stays_one_day_past_midnight():
    found = events(*((t, PARIS) for t in ("05 22:00", "05 23:50", "06 01:30", "06 10:00")))
    assert (found.day - found.day[0]).tolist() == [0, 0, 0, 1]


def test_a_trip_survives_quiet_days_but_not_weeks():
    days = ("01", "02", "03", "07", "08", "28")
    assert events(*((f"{day} 12:00", LISBON) for day in days)).trip.tolist() == [0, 0, 0, 0, 0, 1]


def test_a_second_camera_borrows_the_place_and_a_guessed_date_gets_nothing():
    times = ("05 10:00", "05 10:05", "05 10:06", "20 10:00")
    found = events(*zip(times, (PARIS, NOWHERE, NOWHERE, NOWHERE), strict=True), guessed=[2])
    assert found.stop.tolist() == [0, 0, -1, 1]
    assert tuple(found.position[1]) == PARIS and np.isnan(found.position[2:]).all()


@pytest.mark.parametrize(("level", "least"), [("stop", 0.98), ("day", 0.98), ("trip", 0.9)])
def test_a_familys_events_are_found(level, least):
    timeline, truth = family(seed=7, years=2)
    assert SCORERS[level](getattr(find_events(timeline), level), truth[level])[2] >= least


def test_calling_every_day_a_trip_scores_badly():
    _, truth = family(seed=7, years=2)
    assert trip_scores(truth["day"], truth["trip"])[2] < 0.3


def life(*spells):
    """Each spell is its days from a Monday, its position, and its photos a day, an hour apart."""
    photos = sorted(
        (to_seconds(datetime(2020, 1, 6, 10 + hour)) + day * 86400, position)
        for days, position, each_day in spells
        for day in days
        for hour in range(each_day)
    )
    taken, positions = map(np.array, zip(*photos, strict=True))
    known = np.ones(len(taken), bool)
    found = find_events(Timeline(taken, known, known, taken * np.nan, positions))
    return [len(set(found.day[found.trip == trip])) for trip in range(found.trip.max() + 1)]


def runs(starts, length):
    return [start + day for start in starts for day in range(length)]


def every(step, but):
    return [day for day in range(2, 700, step) if day not in but]


SUMMER, FORTNIGHTS = range(300, 350), runs(range(60, 700, 120), 14)


@pytest.mark.parametrize(
    ("spells", "trips"),
    [
        ([(every(5, SUMMER), PARIS, 1), (SUMMER, LISBON, 1)], [50]),
        ([(runs(range(0, 2000, 365), 14), LISBON, 1)], [14] * 6),
        ([(runs((88, 165, 249), 8), LISBON, 3)], [8] * 3),
        ([(range(7), PARIS, 3), (range(200, 236), LISBON, 3)], [7, 36]),
        ([(range(0, 200, 7), PARIS, 1), (range(200, 240), LISBON, 3)], [40]),
        ([(every(7, range(200, 291)), PARIS, 1), (range(200, 291), LISBON, 1)], [91]),
        (
            [
                ([d for d in range(2, 170, 7) if d % 28 != 23], PARIS, 1),
                (runs(range(5, 170, 14), 2), LISBON, 1),
            ],
            [2] * 12,
        ),
        ([(every(10, FORTNIGHTS), NOWHERE, 2), (FORTNIGHTS, NOWHERE, 8)], [14] * 6),
        ([(every(7, SUMMER), PARIS, 2), (SUMMER, NOWHERE, 9)], [50]),
        ([(range(0, 150, 3), NOWHERE, 2)], []),
    ],
    ids=[
        "a summer at the cottage",
        "a yearly hotel",
        "one resort three times a year",
        "five weeks away",
        "a library that ends on a long trip",
        "three months abroad",
        "every other weekend away",
        "no positions, and most photos from holidays",
        "a long trip with a camera that has no GPS",
        "no positions and no holidays",
    ],
)
def test_home_is_told_from_away(spells, trips):
    assert life(*spells) == trips
