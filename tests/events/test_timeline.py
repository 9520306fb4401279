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


def test_a_summer_at_the_cottage_is_a_trip_and_a_yearly_hotel_no_home():
    home, cottage = (
        [(day, PARIS) for day in range(0, 700, 5)],
        [(d, LISBON) for d in range(300, 350)],
    )
    with_cottage = sorted([*(entry for entry in home if not 300 <= entry[0] < 350), *cottage])
    hotel = [(365 * year + day, LISBON) for year in range(6) for day in range(14)]
    for photos, trips in ((with_cottage, [50]), (hotel, [14] * 6)):
        days, positions = map(np.array, zip(*photos, strict=True))
        known = np.ones(len(days), bool)
        found = find_events(Timeline(days * 86400 + 43200, known, known, days * np.nan, positions))
        assert np.bincount(found.trip[found.trip >= 0]).tolist() == trips
