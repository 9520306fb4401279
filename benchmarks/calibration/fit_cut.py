"""Fits the weights that turn a search model's scores into probabilities, and its bar for a clue.

Each labelled search of a whole library also gives others: without its photos, with only one of
them, in a library of a few dozen, and in runs of neighbouring photos with and without them.
Prints F1 / exact match for each library, from weights that were fitted on the others.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import labelled
import numpy as np
import torch
from labelled import Case
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from torch.nn.functional import binary_cross_entropy_with_logits

from photoseeker.models.clip.specs import Calibration, clip_spec
from photoseeker.search.matching import relevance
from photoseeker.search.matching.clues import clue_strength
from photoseeker.search.matching.cut import cut, narrowness, sigmoid
from photoseeker.search.matching.features import Features, of_whole_photos, with_regions

MADE_WEIGHT = 0.3
# The objects have the COCO team's own labels, for every photo.
GROUP_WEIGHTS = {"objects": 6.0, "settings": 0.5}
# How often a search has no answer, in a library and in a part of one, and a clue no photo.
ABSENT_IN_LIBRARY, ABSENT_IN_PART, ABSENT_CLUES = 0.3, 0.2, 0.15
# A pool of 20 photos may have missed some of a larger answer.
MOST_TAKEN_OUT = 15
# The many photos below the first ones are plainly wrong, so only a share of them is fitted to.
FIRST_PHOTOS, TAIL_SHARE, TAIL_FADING = 12, 0.1, 4
SIZE_POWER = 0.25  # A photo's weight falls as this power of its answer's size.
NETWORKS, UNITS, STEPS, BATCH, DECAY = 3, 24, 8000, 512, 3e-5
FOR_WHOLE_PRESENCE = ("cosine", "among_subjects", "among_photos", "over_rivals", "library_best")


@dataclass(frozen=True)
class Search:
    """A case in one scope. `is_right` and `counts` have an entry for each photo of that."""

    case: Case
    kind: str
    is_right: np.ndarray
    counts: np.ndarray
    whole: Features
    close: Features | None

    @property
    def is_present(self) -> bool:
        return bool(self.is_right.any())

    @property
    def weight(self) -> float:
        worth = GROUP_WEIGHTS.get(self.case.group, 1)
        return worth * (1 if self.kind in ("library", "event") else MADE_WEIGHT)

    @property
    def is_in_part(self) -> bool:
        return self.kind.startswith(("event", "run"))


def scopes(case: Case, random: np.random.Generator) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """Each one's kind, its rows, and those of its library."""
    everything = case.context.everything.rows
    right = case.rows[case.is_right]
    wrong = case.rows[case.counts & ~case.is_right]
    if len(case.rows) < len(everything):
        yield "event", case.rows, everything
        if len(right):
            yield "event, emptied", wrong, np.setdiff1d(everything, np.setdiff1d(case.rows, wrong))
        return
    yield "library", everything, everything
    if 0 < len(right) <= MOST_TAKEN_OUT:
        yield "emptied", wrong, wrong
    if len(right) > 2:
        yield "one left", (rows := np.union1d(wrong, random.choice(right, 1))), rows
    few = np.unique(random.choice(wrong, random.integers(8, 70)))
    if len(right):
        yield "small", (rows := np.union1d(few, random.choice(right, random.integers(1, 4)))), rows
    if not len(right) or random.random() < 0.5:
        yield "small", few, few
    for size in (random.integers(6, 40), random.integers(40, 300)):
        if len(right):
            start = max(0, random.choice(right) - random.integers(size))
            yield "run", everything[start : start + size], everything
        if len(right) or random.random() < 0.4:
            yield "run", wrong[random.integers(len(wrong)) :][:size], everything


def searches_of(case: Case) -> Iterator[Search]:
    scorer = case.context.get_scorer()
    random = np.random.default_rng(list(case.texts[0].encode()))
    for kind, rows, library in scopes(case, random):
        at = np.searchsorted(case.rows, rows)
        if not case.is_right[at].any():  # With arguable photos, neither answer would be wrong.
            library = np.setdiff1d(library, case.rows[~case.counts])
            at = at[case.counts[at]]
        if len(at):
            seen = scorer, case.texts[0], case.rows[at], library
            features = of_whole_photos(*seen), with_regions(*seen)
            yield Search(case, kind, case.is_right[at], case.counts[at], *features)


@dataclass(frozen=True)
class Examples:
    """What a model is fitted to. `table` has a column for each of `names`."""

    names: list[str]
    table: np.ndarray
    labels: np.ndarray
    weights: np.ndarray

    def named(self, scaler: StandardScaler, weights: np.ndarray, bias: float) -> dict[str, float]:
        """Weights of the scaled columns, as weights of the columns themselves."""
        plain = weights / scaler.scale_
        values = [float(f"{value:.5g}") for value in (*plain, bias - plain @ scaler.mean_)]
        return dict(zip([*self.names, "constant"], values, strict=True))


def photo_examples(searches: list[Search], features_of: Callable[[Search], Features]) -> Examples:
    """Large answers are weighted down, since every question counts the same."""
    random = np.random.default_rng(0)
    tables, labels, weights = [], [], []
    for search in (search for search in searches if search.is_present):
        features, size = features_of(search), search.is_right.sum()
        rank = np.argsort(np.argsort(-features.photos["below_scope_best"]))
        chance = np.minimum(TAIL_SHARE, TAIL_FADING / np.maximum(rank, 1))
        chance[(rank < FIRST_PHOTOS + 2 * size) | search.is_right] = 1
        kept = search.counts & (random.random(len(rank)) < chance)
        columns = {name: column[kept] for name, column in features.photos.items()}
        columns |= {name: np.full(kept.sum(), value) for name, value in features.shared.items()}
        del columns["constant"]
        tables.append(np.column_stack(list(columns.values())))
        labels.append(search.is_right[kept])
        weights.append(search.weight / max(2, size) ** SIZE_POWER / chance[kept])
    return Examples(list(columns), *map(np.concatenate, (tables, labels, weights)))


def presence_examples(searches: list[Search], values: list[dict[str, float]]) -> Examples:
    is_present = np.array([search.is_present for search in searches])
    weights = np.array([search.weight for search in searches])
    in_part = np.array([search.is_in_part for search in searches])
    is_small = np.array([search.kind == "small" for search in searches])
    groups = (in_part, ABSENT_IN_PART), (is_small, ABSENT_IN_LIBRARY)
    for group, share in (*groups, (~in_part & ~is_small, ABSENT_IN_LIBRARY)):
        if (absent := group & ~is_present).any():
            wanted = share / (1 - share) * weights[group & is_present].sum()
            weights[absent] *= wanted / weights[absent].sum()
    names = [name for name in values[0] if name != "constant"]
    table = np.array([[value[name] for name in names] for value in values])
    return Examples(names, table, is_present, weights)


def regress(examples: Examples, strength: float = 0.1) -> dict[str, float]:
    scaler = StandardScaler().fit(examples.table)
    model = LogisticRegression(C=strength, solver="newton-cholesky")
    model.fit(scaler.transform(examples.table), examples.labels, sample_weight=examples.weights)
    return examples.named(scaler, model.coef_[0], model.intercept_[0])


def trained(table: torch.Tensor, examples: Examples) -> tuple[np.ndarray, np.ndarray]:
    """One network. Its first layer has a row for the logistic model, and one for each unit."""
    labels = torch.tensor(examples.labels, dtype=torch.float32)
    weights = torch.tensor(examples.weights / examples.weights.mean(), dtype=torch.float32)
    first, second = torch.nn.Linear(table.shape[1], 1 + UNITS), torch.nn.Linear(UNITS, 1, False)
    optimiser = torch.optim.Adam([*first.parameters(), *second.parameters()], 1e-2)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, STEPS)
    for batch in torch.randint(len(table), (STEPS, BATCH)):
        sums = first(table[batch])
        logits = sums[:, 0] + second(sums[:, 1:].tanh())[:, 0]
        loss = binary_cross_entropy_with_logits(logits, labels[batch], weights[batch])
        optimiser.zero_grad()
        (loss + DECAY * (first.weight.square().sum() + second.weight.square().sum())).backward()
        optimiser.step()
        schedule.step()
    layer = torch.column_stack([first.weight, first.bias])
    return layer.detach().numpy(), second.weight[0].detach().numpy()


def with_network(scale: Calibration, examples: Examples) -> Calibration:
    """The mean of several networks, which is one with all of their units."""
    torch.manual_seed(0)
    scaler = StandardScaler().fit(examples.table)
    table = torch.tensor(scaler.transform(examples.table), dtype=torch.float32)
    layers, worths = zip(*(trained(table, examples) for _ in range(NETWORKS)), strict=True)
    rows = [np.mean([layer[0] for layer in layers], axis=0)]
    rows += [row for layer in layers for row in layer[1:]]
    linear, *units = (examples.named(scaler, row[:-1], row[-1]) for row in rows)
    return replace(
        scale,
        cut=scale.cut | {"regions": linear},
        units=[list(unit.values()) for unit in units],
        unit_weights=[round(worth / NETWORKS, 5) for worth in np.concatenate(worths).tolist()],
    )


def fit(searches: list[Search], scale: Calibration) -> Calibration:
    weights = {}
    for scope, is_narrow in (("wide", False), ("narrow", True)):
        some = [s for s in searches if (narrowness(len(s.is_right)) > 0.5) == is_narrow]
        best = [relevance.best_of_each(search.whole) for search in some]
        best = [{name: values[name] for name in FOR_WHOLE_PRESENCE} for values in best]
        weights[f"whole_{scope}"] = regress(photo_examples(some, lambda search: search.whole))
        weights[f"whole_presence_{scope}"] = regress(presence_examples(some, best))
    scale = replace(scale, cut=weights)
    if not searches[0].close:
        return scale
    scale = with_network(scale, photo_examples(searches, lambda search: search.close))
    likeliest = [
        relevance.of_likeliest(search.close, relevance.network_logits(scale, search.close))
        for search in searches
    ]
    presence = regress(presence_examples(searches, likeliest))
    return replace(scale, cut=scale.cut | {"regions_presence": presence})


def f1(search: Search, scale: Calibration) -> float:
    if search.close:
        logits, presence = relevance.judge_closely(scale, search.close, len(search.is_right))
    else:
        logits, presence = relevance.judge_whole(scale, search.whole)
    found = cut(np.arange(len(logits)), sigmoid(logits), presence).rows
    total = search.counts[found].sum() + search.is_right.sum()
    return 2 * search.is_right[found].sum() / total if total else 1.0


def report_unseen(searches: list[Search], scale: Calibration) -> None:
    scores = defaultdict(list)
    for user in sorted({search.case.user for search in searches}):
        fitted = fit([search for search in searches if search.case.user != user], scale)
        for search in (search for search in searches if search.case.user == user):
            group = user if search.kind == "library" else f"({search.kind})"
            group = f"({search.case.group})" if search.case.group in GROUP_WEIGHTS else group
            if search.kind == "library" or search.case.group not in GROUP_WEIGHTS:
                answer = "present" if search.is_present else "absent"
                scores[group, answer].append(f1(search, fitted))
    for (group, answer), values in sorted(scores.items()):
        exact = np.mean(np.array(values) == 1)
        print(f"{group}, {len(values)} {answer}: {np.mean(values):.3f} / {exact:.3f}")


def fit_clues(clues: list[Case], absent: list[Case]) -> float:
    """The bar with the fewest mistakes."""
    strengths = [clue_strength(c.context.get_scorer(), c.texts[0], c.rows) for c in clues + absent]
    bests, is_there = np.array([s.max() for s in strengths]), np.arange(len(strengths)) < len(clues)
    days = [case.context.catalog.day for case in clues]
    is_found = [
        d[s.argmax()] in d[c.is_right] for c, s, d in zip(clues, strengths, days, strict=False)
    ]
    weights = np.where(is_there, 1, ABSENT_CLUES * len(clues) / len(absent))
    line = regress(Examples(["best"], bests[:, None], is_there, weights), strength=10)
    bar = round(-line["constant"] / line["best"], 2)
    print(
        f"{len(clues)} clues: {np.mean(is_found):.3f} lead to the right day and "
        f"{np.mean(bests[is_there] > bar):.3f} pass the bar of {bar}, "
        f"as do {np.mean(bests[~is_there] > bar):.3f} of {len(absent)} that are not there"
    )
    return bar


def main() -> None:
    parser = labelled.arguments(__doc__)
    parser.add_argument("--without", metavar="USER", help="leave this library out of the fit")
    args = parser.parse_args()
    photos = labelled.photos_of(args.data, "objects", "histories", "everyday")
    with labelled.indexed(args.model, photos, args.libraries) as engines:
        cases = [case for case in labelled.searches(args.data, engines) if len(case.texts) == 1]
        clues = labelled.clues(engines)
        cases = [*labelled.with_settings(cases), *clues]
        cases += labelled.model_labelled(engines, "translation")
        searches = [search for case in cases for search in searches_of(case)]
        absent = [c for c in cases if c.group in ("things", "scenes") and not c.is_right.any()]
        absent = [case for case in absent if case.user != args.without]
        least_clue = fit_clues(clues, absent)
    scale = clip_spec(args.model).calibration
    report_unseen(searches, scale)
    fitted = fit([search for search in searches if search.case.user != args.without], scale)
    values = {"cut": fitted.cut, "units": fitted.units, "unit_weights": fitted.unit_weights}
    labelled.save(args.model, values | {"least_clue": least_clue})


if __name__ == "__main__":
    main()
