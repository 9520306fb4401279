"""Fits models/clip/siglip_cut.json, the weights that turn CLIP scores into probabilities.

    python benchmarks/fit_cut.py --libraries DIR --wide OBJECTS --narrow HISTORIES [QUESTIONS...]

OBJECTS and HISTORIES are question sets in DISBench's layout; QUESTIONS are other question files
for the photos of HISTORIES. Searches of a whole library fit the wide weights, and searches
inside an event the narrow ones. Prints each fit's F1 on questions that it did not see.
"""

import argparse
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from photoseeker.agent.answer import Answer, Question
from photoseeker.app.engine import Engine
from photoseeker.app.model_choice import Encoders
from photoseeker.errors import PhotoSeekerError
from photoseeker.evaluation.dataset import Query, load_queries, photo_folder
from photoseeker.models.clip.calibration import SIGLIP_CALIBRATION
from photoseeker.search.scoring.cut import cut, narrowness, sigmoid
from photoseeker.search.scoring.relevance import features
from photoseeker.search.steps import Search

FOLDS = 5
# How often a question has no answer. Each question also stands as its own empty case, with the
# right photos taken out, so the empty cases are weighted down to this.
EMPTY_SHARE = 0.08


@dataclass
class Case:
    table: np.ndarray
    is_right: np.ndarray
    counts: np.ndarray
    summary: np.ndarray
    summary_without: np.ndarray | None


def make_case(engine: Engine, query: Query) -> Case | None:
    """Only where the plan's scope holds the whole answer, so that the cut alone is measured."""
    try:
        answer = list(engine.ask(Question(query.text, "rules", verify=False)))[-1]
    except PhotoSeekerError:
        return None
    assert isinstance(answer, Answer) and answer.final
    step, context = answer.final.step, engine.context()
    if not isinstance(step, Search) or step.also or step.without or not step.text:
        return None
    scope = answer.set_named(step.within)
    rows = np.sort(context.catalog.rows(scope.ids)) if scope else context.everything.rows
    names = np.array([Path(context.catalog.paths[row]).stem for row in rows])
    is_right, counts = np.isin(names, list(query.answer)), ~np.isin(names, list(query.optional))
    if not len(rows) or is_right.sum() < len(query.answer):
        return None
    texts, others = [step.text, *step.alternatives], rows[counts & ~is_right]
    table, summary, _ = features(context.get_scorer(), texts, rows)
    without = features(context.get_scorer(), texts, others)[1] if len(others) else None
    if without is not None and not scope:
        without[3] = without[0]  # The library's best photos left with the answer.
    return Case(table, is_right, counts, summary, without)


def gather(folder: Path, files: list[Path], libraries: Path, encoders: Encoders) -> Iterator[Case]:
    queries = [query for file in files for query in load_queries(file)]
    for user in dict.fromkeys(query.user for query in queries):
        with Engine(libraries / user, encoders=encoders) as engine:
            for _ in engine.index([photo_folder(folder, user)]):
                pass
            yield from filter(None, (make_case(engine, q) for q in queries if q.user == user))


def regress(table: np.ndarray, labels: np.ndarray, weight: np.ndarray) -> np.ndarray:
    model = LogisticRegression(max_iter=1000).fit(table[:, :-1], labels, sample_weight=weight)
    return np.append(model.coef_[0], model.intercept_)


def fit_photos(cases: list[Case]) -> np.ndarray:
    """Large answers are weighted down, since every question counts the same."""
    parts = [(c, c.counts & (c.table[:, 0] > 0)) for c in cases if c.is_right.any()]
    typical = np.median([case.is_right.sum() for case, _ in parts])
    weights = [
        np.full(kept.sum(), (typical / max(typical / 2, c.is_right.sum())) ** 0.5)
        for c, kept in parts
    ]
    return regress(
        np.concatenate([case.table[kept] for case, kept in parts]),
        np.concatenate([case.is_right[kept] for case, kept in parts]),
        np.concatenate(weights),
    )


def fit_presence(cases: list[Case]) -> np.ndarray:
    present = [case.summary for case in cases if case.is_right.any()]
    absent = [case.summary for case in cases if not case.is_right.any()]
    made = [c.summary_without for c in cases if c.is_right.any() and c.summary_without is not None]
    share = EMPTY_SHARE * len(present) / 2
    weights = (
        [1.0] * len(present) + [share / len(absent)] * len(absent) + [share / len(made)] * len(made)
    )
    labels = np.arange(len(weights)) < len(present)
    return regress(np.array(present + absent + made), labels, 10 * np.array(weights))


def unseen_f1(cases: list[Case]) -> float:
    scores = []
    for fold in range(FOLDS):
        training = [case for number, case in enumerate(cases) if number % FOLDS != fold]
        photos, presence = fit_photos(training), fit_presence(training)
        for case in cases[fold::FOLDS]:
            rows = np.arange(len(case.table))
            found = cut(
                rows, sigmoid(case.table @ photos), float(sigmoid(case.summary @ presence))
            ).rows
            size = case.counts[found].sum() + case.is_right.sum()
            scores.append(2 * case.is_right[found].sum() / size if size else 1.0)
    return float(np.mean(scores))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--libraries", type=Path, required=True)
    parser.add_argument("--wide", type=Path, required=True)
    parser.add_argument("--narrow", type=Path, required=True)
    parser.add_argument("questions", type=Path, nargs="*")
    args, encoders, fitted = parser.parse_args(), Encoders(), {}
    wide = list(gather(args.wide, [args.wide / "queries.jsonl"], args.libraries, encoders))
    files = args.questions or [args.narrow / "queries.jsonl"]
    narrow = [
        c
        for c in gather(args.narrow, files, args.libraries, encoders)
        if narrowness(len(c.table)) > 0.4
    ]
    for name, cases in (("wide", wide), ("narrow", narrow)):
        print(f"{name}: {len(cases)} questions, F1 {unseen_f1(cases):.3f} on unseen folds")
        fitted[f"photo_{name}"] = fit_photos(cases).round(3).tolist()
        fitted[f"presence_{name}"] = fit_presence(cases).round(3).tolist()
    lines = ",\n".join(f'  "{key}": {json.dumps(value)}' for key, value in fitted.items())
    SIGLIP_CALIBRATION.cut_path.write_text(f"{{\n{lines}\n}}\n")


if __name__ == "__main__":
    main()
