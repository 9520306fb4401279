"""Events on a generated family's times and places, where the true ones are known.

    python benchmarks/family_timeline.py

Everyday photos and outings near home lie between day trips, holidays in other time zones with
quiet days inside them, parties past midnight and bursts. A second camera has no GPS. Halfway
through, the family moves house, and now and then goes back to visit.
"""

from dataclasses import replace

import numpy as np

from photoseeker.events.clock import DAY, HOUR, MINUTE, NO_EVENT
from photoseeker.events.timeline import Timeline, find_events

HOMES, FIRST_DAY, DEGREES_A_KM = ((51.45, -2.59), (54.97, -1.61)), 18_000, 1 / 111
# Position, and hours ahead of home.
HOLIDAYS = (((41.39, 2.17), 1), ((40.71, -74.0), -5), ((35.0, 135.77), 9), ((57.48, -4.22), 0))
SECOND_CAMERA_SHARE = 0.25
# A trip counts as found when this much of its photos and of the found one's are shared.
LEAST_OVERLAP = 0.8


class _Diary:
    def __init__(self, seed):
        self.random, self.rows, self.stop, self.trip = np.random.default_rng(seed), [], 0, 0

    def near(self, centre, least_km, most_km):
        angle, km = self.random.uniform(0, 2 * np.pi), self.random.uniform(least_km, most_km)
        return np.asarray(centre) + km * DEGREES_A_KM * np.array(
            [np.sin(angle), 1.5 * np.cos(angle)]
        )

    def visit(self, day, hour, hours, photos, spot, zone=0):
        self.stop += 1
        times = day * DAY + HOUR * (hour + self.random.uniform(0, hours, photos))
        if self.random.random() < 0.15:
            times = np.append(times, times[0] + np.arange(1, 9))
        for time in times:
            has_gps = self.random.random() > SECOND_CAMERA_SHARE
            known = (*self.near(spot, 0, 0.15), zone * HOUR / MINUTE) if has_gps else (np.nan,) * 3
            self.rows.append((time, *known, self.stop, day, self.trip))

    def outing(self, day, centre, zone=0):
        for hour in np.arange(9, 19, 2.5)[self.random.random(4) < 0.7]:
            hours, photos = self.random.uniform(0.2, 1.6), self.random.integers(2, 15)
            self.visit(day, hour, hours, photos, self.near(centre, 1, 15), zone)

    def holiday(self, day, centre, zone, length):
        quiet = self.random.integers(0, 4)
        for number in range(length):
            if not 2 <= number < 2 + min(quiet, length - 4):
                self.outing(day + number, centre, zone)
        return length + 1

    def live(self, day, home, other_home):
        """Returns how many days that took."""
        chance, self.trip = self.random.random(), day
        if chance < 0.012:
            place = HOLIDAYS[self.random.integers(len(HOLIDAYS))]
            return self.holiday(day, *place, self.random.integers(5, 15))
        if chance < 0.017:
            return self.holiday(day, other_home, 0, 3)
        if chance < 0.067:
            self.outing(day, self.near(home, 60, 140))
            return 1
        self.trip = NO_EVENT
        if chance < 0.085:
            self.visit(day, 20, self.random.uniform(4.5, 6.5), 30, self.near(home, 2, 10))
        elif chance < 0.11:
            self.outing(day, home)
        elif chance < 0.53:
            self.visit(day, self.random.uniform(7, 21), 0.3, self.random.integers(1, 4), home)
        return 1


def family(seed, years):
    diary, day = _Diary(seed), FIRST_DAY
    while (lived := (day - FIRST_DAY) / (365 * years)) < 1:
        day += diary.live(day, *(HOMES if lived < 0.5 else HOMES[::-1]))
    rows = np.array(sorted(diary.rows, key=lambda row: row[0]))
    known = np.ones(len(rows), bool)
    timeline = Timeline(rows[:, 0].astype(np.int64), known, known, rows[:, 3], rows[:, 1:3])
    return timeline, dict(zip(("stop", "day", "trip"), rows[:, 4:].T.astype(int), strict=True))


def _scores(right, found, true):
    return right / max(found, 1), right / true, 2 * right / (found + true)


def boundary_scores(found, true):
    """Precision, recall and F1 of the places where one event gives way to the next."""
    found, true = np.diff(found) != 0, np.diff(true) != 0
    return _scores((found & true).sum(), found.sum(), true.sum())


def trip_scores(found, true):
    """Precision, recall and F1 of whole trips. A day at home that is called one is an error."""
    found_trips, true_trips = (np.unique(trips[trips != NO_EVENT]) for trips in (found, true))
    right = sum(
        ((found == one) & (true == other)).sum()
        >= LEAST_OVERLAP * ((found == one) | (true == other)).sum()
        for other in true_trips
        for one in np.intersect1d(found[true == other], found_trips)
    )
    return _scores(right, len(found_trips), len(true_trips))


SCORERS = {"stop": boundary_scores, "day": boundary_scores, "trip": trip_scores}


def main():
    families = [family(seed, years=4) for seed in range(5)]
    print(f"{sum(len(timeline.taken) for timeline, _ in families):,} photos")
    for has_gps in (True, False):
        for level, scorer in SCORERS.items():
            scores = []
            for timeline, truth in families:
                bare = replace(timeline, position=timeline.position * np.nan)
                events = find_events(timeline if has_gps else bare)
                scores.append(scorer(getattr(events, level), truth[level]))
            precision, recall, f1 = np.mean(scores, axis=0)
            print(f"GPS {has_gps!s:5} {level:4} P={precision:.3f} R={recall:.3f} F1={f1:.3f}")
    every_day = np.mean([trip_scores(truth["day"], truth["trip"])[2] for _, truth in families])
    print(f"calling every day a trip: F1={every_day:.3f}")


if __name__ == "__main__":
    main()
