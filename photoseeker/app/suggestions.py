"""Example questions drawn from the user's own library."""

import calendar

import numpy as np

from photoseeker.events.clock import date_of
from photoseeker.models.clip.bank import bank_subjects
from photoseeker.search.context import Context

SAMPLE, LEAST_STRENGTH = 3000, 3.5


def suggestions(context: Context) -> list[str]:
    catalog = context.catalog
    if not len(catalog) or context.library.index.vectors.is_empty():
        return []
    scorer = context.get_scorer()
    rows = scorer.embedded(context.everything.rows)
    rows = rows[:: 1 + len(rows) // SAMPLE]
    scores = scorer.photo_vectors(rows) @ scorer.encoder.bank().T
    strength = (scores.max(axis=1) - scores.mean(axis=1)) / scores.std(axis=1)
    clear = strength > LEAST_STRENGTH
    rows, strength, subject = rows[clear], strength[clear], scores.argmax(axis=1)[clear]
    if not len(rows):
        return []
    names, counts = bank_subjects(), np.bincount(subject)
    commonest = np.argsort(-counts, kind="stable")
    questions = [f"every photo with {names[commonest[0]]}"]
    dated = ~catalog.is_guess[rows]
    # A good clue is seen once, on a day that also holds something common.
    for clue in sorted(np.flatnonzero((counts[subject] == 1) & dated), key=lambda n: -strength[n]):
        same_day = subject[catalog.day[rows] == catalog.day[rows[clue]]]
        if counts[target := same_day[np.argmax(counts[same_day])]] > 2:
            questions.insert(0, f"{names[target]} from the day we saw {names[subject[clue]]}")
            break
    for common in commonest[1:2]:
        if len(own := rows[(subject == common) & dated]):
            time, town = date_of(catalog.day[own[0]]), catalog.address(own[0]).town
            questions.append(f"{names[common]} in {calendar.month_name[time.month]} {time.year}")
            questions += [f"photos from the last day in {town}"] * bool(town)
    return questions
