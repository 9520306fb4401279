"""Fits the weights that turn a search model's scores into probabilities, and its bar for a clue.

Searches of a whole library fit the wide weights, and searches inside an event the narrow ones.
Prints F1 / exact match on the questions that each fit did not see.
"""

from collections import defaultdict
from dataclasses import dataclass, replace

import labelled
import numpy as np
from labelled import EMPTY_SHARE, FOLDS, Case
from sklearn.linear_model import LogisticRegression

from photoseeker.models.clip.specs import clip_spec
from photoseeker.search.matching import relevance
from photoseeker.search.matching.clues import clue_strength
from photoseeker.search.matching.cut import cut, narrowness, sigmoid, weighed
from photoseeker.search.matching.relevance import Features, presence_of

KINDS = {"whole": relevance.of_whole_photos, "regions": relevance.with_regions}
# The many photos below this are plainly wrong, and would only slow the fit.
LEAST_STANDING, MANY_PHOTOS = 0.0, 400
# These tell which photos match, not whether any does.
NOT_FOR_PRESENCE = ("breadth", "whole_for_scene")


@dataclass(frozen=True)
class Seen:
    """`emptied` is the same search with the right photos taken out of its event."""

    case: Case
    known: Features
    emptied: Features | None


def seen(case: Case, kind: str) -> Seen:
    scorer, others = case.context.get_scorer(), case.rows[case.counts & ~case.is_right]
    can_empty = case.is_right.any() and len(others) and narrowness(len(case.rows)) > 0.5
    emptied = KINDS[kind](scorer, case.texts, others) if can_empty else None
    return Seen(case, KINDS[kind](scorer, case.texts, case.rows), emptied)


def regress(columns: dict[str, np.ndarray], labels, weights) -> dict[str, float]:
    names = [name for name in columns if name != "constant"]
    model = LogisticRegression(solver="newton-cholesky")
    model.fit(np.column_stack([columns[name] for name in names]), labels, sample_weight=weights)
    fitted = np.append(model.coef_[0], model.intercept_).round(3).tolist()
    return dict(zip([*names, "constant"], fitted, strict=True))


def fit_photos(searches: list[Seen]) -> dict[str, float]:
    """Large answers are weighted down, since every question counts the same."""
    answered = [s for s in searches if s.case.is_right.any()]
    typical = np.median([s.case.is_right.sum() for s in answered])
    columns, labels, weights = defaultdict(list), [], []
    for search in answered:
        case, photos = search.case, search.known.photos
        is_near = (photos["among_photos"] > LEAST_STANDING) | (len(case.rows) < MANY_PHOTOS)
        kept = case.counts & (is_near | case.is_right)
        for name, column in photos.items():
            columns[name].extend(np.broadcast_to(column, len(kept))[kept])
        labels.extend(case.is_right[kept])
        weights += [(typical / max(typical / 2, case.is_right.sum())) ** 0.5] * kept.sum()
    return regress(columns, labels, weights)


def fit_presence(searches: list[Seen]) -> dict[str, float]:
    present = [s.known.scope for s in searches if s.case.is_right.any()]
    absent = [s.known.scope for s in searches if not s.case.is_right.any()]
    kinds = [
        scopes for scopes in (absent, [s.emptied.scope for s in searches if s.emptied]) if scopes
    ]
    share = EMPTY_SHARE * len(present) / len(kinds)
    weights = [1.0] * len(present) + [share / len(scopes) for scopes in kinds for _ in scopes]
    scopes = present + [scope for scopes in kinds for scope in scopes]
    columns = {n: [scope[n] for scope in scopes] for n in scopes[0] if n not in NOT_FOR_PRESENCE}
    return regress(columns, np.arange(len(scopes)) < len(present), 3 * np.array(weights))


def fit(searches: list[Seen], kind: str) -> dict[str, dict[str, float]]:
    fitted = {}
    for scope, is_narrow in (("wide", False), ("narrow", True)):
        own = [s for s in searches if (narrowness(len(s.case.rows)) > 0.5) == is_narrow]
        fitted[f"{kind}_{scope}"] = fit_photos(own)
        fitted[f"{kind}_presence_{scope}"] = fit_presence(own)
    return fitted


def f1(search: Seen, kind: str, weights: dict[str, dict[str, float]]) -> float:
    case, known, size = search.case, search.known, len(search.case.rows)
    scale = replace(case.context.get_scorer().calibration, cut=weights)
    chances = sigmoid(weighed(scale, kind, known.photos, size))
    found = cut(np.arange(size), chances, presence_of(scale, kind, known.scope, size)).rows
    total = case.counts[found].sum() + case.is_right.sum()
    return 2 * case.is_right[found].sum() / total if total else 1.0


def report_unseen(searches: list[Seen], kind: str) -> None:
    scores = defaultdict(list)
    for fold in range(FOLDS):
        weights = fit([s for number, s in enumerate(searches) if number % FOLDS != fold], kind)
        for search in searches[fold::FOLDS]:
            group = search.case.group if search.case.is_right.any() else "empty"
            scores[group].append(f1(search, kind, weights))
    for group, values in sorted(scores.items()):
        exact = np.mean(np.array(values) == 1)
        print(f"{kind}, {len(values)} {group}: {np.mean(values):.3f} / {exact:.3f}")


def fit_clues(clues: list[Case], absent: list[Case]) -> float:
    """The bar with the fewest mistakes, when clues are missing as often as answers are."""
    strengths = [clue_strength(c.context.get_scorer(), c.texts[0], c.rows) for c in clues + absent]
    bests, is_there = np.array([s.max() for s in strengths]), np.arange(len(strengths)) < len(clues)
    days = [case.context.catalog.day for case in clues]
    is_found = [
        d[s.argmax()] in d[c.is_right] for c, s, d in zip(clues, strengths, days, strict=False)
    ]
    weights = np.where(is_there, 1, EMPTY_SHARE * len(clues) / len(absent))
    line = regress({"best": bests}, is_there, 10 * weights)
    bar = round(-line["constant"] / line["best"], 2)
    print(
        f"{len(clues)} clues: {np.mean(is_found):.3f} lead to the right day and "
        f"{np.mean(bests[is_there] > bar):.3f} pass the bar of {bar}, "
        f"as do {np.mean(bests[~is_there] > bar):.3f} of {len(absent)} that are not there"
    )
    return bar


def main() -> None:
    args, fitted = labelled.arguments(__doc__), {}
    photos = labelled.photos_of(args.data, "objects", "histories")
    with labelled.indexed(args.model, photos, args.libraries) as engines:
        cases = labelled.searches(args.data, engines)
        for kind in list(KINDS)[: 1 + clip_spec(args.model).has_regions]:
            searches = [seen(case, kind) for case in cases]
            report_unseen(searches, kind)
            fitted |= fit(searches, kind)
        absent = [c for c in cases if c.group in ("things", "scenes") and not c.is_right.any()]
        least_clue = fit_clues(labelled.clues(engines), absent)
    labelled.save(args.model, {"cut": fitted, "least_clue": least_clue})


if __name__ == "__main__":
    main()
