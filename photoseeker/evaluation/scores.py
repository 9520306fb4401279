"""Scores for sets and for rankings."""

import math
from collections.abc import Sequence, Set

RANKS = (1, 3, 5, 10)


def set_f1(found: Set[str], wanted: Set[str]) -> float:
    return 2 * len(found & wanted) / (len(found) + len(wanted)) if found or wanted else 1.0


def ranking_scores(ranking: Sequence[str], wanted: Set[str]) -> dict[str, float]:
    """MAP, recall and NDCG at each of RANKS; nothing for a question with no answer."""
    scores = {}
    for k in RANKS if wanted else ():
        hits = [rank for rank, photo in enumerate(ranking[:k], 1) if photo in wanted]
        possible = min(k, len(wanted))
        best_gain = sum(1 / math.log2(rank + 1) for rank in range(1, possible + 1))
        scores[f"map@{k}"] = sum(n / rank for n, rank in enumerate(hits, 1)) / possible
        scores[f"recall@{k}"] = len(hits) / len(wanted)
        scores[f"ndcg@{k}"] = sum(1 / math.log2(rank + 1) for rank in hits) / best_gain
    return scores
