"""MMSearch's four tasks and their weights."""

import math
import re
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

from PIL import Image
from rapidfuzz.distance import LCSseq

from photoseeker.errors import PhotoSeekerError
from photoseeker.evaluation.dataset import json_lines
from photoseeker.photos import pixels
from photoseeker.photos.formats import UnreadablePhoto
from photoseeker.progress import Meter, Progress
from photoseeker.web import passages, snapshots
from photoseeker.web.backends import RESULTS
from photoseeker.web.lookup import Source
from photoseeker.web.mmsearch import Pipeline, Reader

WEIGHTS = {"end to end": 0.75, "requery": 0.05, "rerank": 0.10, "summarise": 0.10}
WHOLE_SIZE = 100_000


def _tokens(text: str) -> list[str]:
    return re.findall(r"[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]+", re.sub(r"[^\w\s]", "", text.lower()))


def _shared(a: Sequence[str], b: Sequence[str]) -> int:
    return sum((Counter(a) & Counter(b)).values())


def token_f1(answer: str, right: str) -> float:
    a, b = ([t for t in _tokens(text) if t not in ("a", "an", "the")] for text in (answer, right))
    return 2 * _shared(a, b) / (len(a) + len(b)) if a and b else 0.0


def requery_score(query: str, right: str) -> float:
    """The mean of BLEU-1 and ROUGE-L F1."""
    a, b = _tokens(query), _tokens(right)
    if not a or not b:
        return 0.0
    bleu = _shared(a, b) / len(a) * math.exp(min(0, 1 - len(b) / len(a)))
    return (bleu + 2 * LCSseq.similarity(a, b) / (len(a) + len(b))) / 2


@dataclass(frozen=True)
class Sample:
    """Pictures are paths from `folder`."""

    folder: Path
    fields: dict[str, Any]

    def pictures(self, *names: str) -> list[Image.Image]:
        found = []
        for value in filter(None, map(self.fields.get, names)):
            path = self.folder / str(value.get("path") if isinstance(value, dict) else value)
            try:
                found.append(pixels.load(path, WHOLE_SIZE))
            except UnreadablePhoto as error:
                raise PhotoSeekerError(f"The picture {path} cannot be used: {error}.") from None
        return found

    def answer_score(self, answer: str) -> float:
        right = [self.fields["gt_answer"], *(self.fields.get("alternative_gt_answers") or ())]
        return max(token_f1(answer, str(text)) for text in right)


def load_samples(folder: Path) -> list[Sample]:
    files = sorted(path for path in folder.iterdir() if path.suffix in (".json", ".jsonl"))
    records = [record for path in files for _, record in json_lines(path)]
    if not (samples := [Sample(folder, r) for r in records if {"sample_id", "query"} <= r.keys()]):
        raise PhotoSeekerError(f"{folder} holds neither queries.jsonl nor MMSearch's JSON files.")
    return samples


def _rerank(sample: Sample, reader: Reader) -> float:
    fields = sample.fields
    numbers = [n for n in range(RESULTS) if fields.get(f"website{n}_info")]
    results = []
    for info in (fields[f"website{n}_info"] for n in numbers):
        info = info if isinstance(info, dict) else {"snippet": info}
        results.append(Source(str(info.get("title") or ""), "", str(info.get("snippet") or "")))
    tops = sample.pictures(*(f"website{n}_head_screenshot" for n in numbers))
    chosen = numbers[reader.rerank(str(fields["query"]), results, tops)]
    is_valid, is_unsure = (chosen in (fields.get(name) or ()) for name in ("valid", "not_sure"))
    return 1.0 if is_valid else 0.5 * is_unsure


def _scores(
    sample: Sample, reader: Reader, pipeline: Pipeline | None
) -> Iterator[tuple[str, float]]:
    """A sample's fields tell its task."""
    fields = sample.fields
    question = str(sample.fields["query"])
    asked = sample.pictures("query_image")
    if fields.get("website0_info"):
        yield "rerank", _rerank(sample, reader)
    elif "website_retrieved_content" in fields and "gt_answer" in fields:
        parts = passages.best(question, passages.chunks(str(fields["website_retrieved_content"])))
        page = [
            s for p in sample.pictures("website_fullpage_screenshot") for s in snapshots.slices(p)
        ]
        parts.insert(0, str(fields.get("website_snippet") or ""))
        answer = reader.summarise(question, str(fields.get("website_title")), parts, asked + page)
        yield "summarise", sample.answer_score(answer)
    else:
        if fields.get("gt_requery"):
            yield "requery", requery_score(reader.requery(question, asked), fields["gt_requery"])
        if pipeline and "gt_answer" in fields:
            yield "end to end", sample.answer_score(pipeline.answer(question, asked).answer)


def evaluate(
    samples: Sequence[Sample], reader: Reader, pipeline: Pipeline | None
) -> Generator[Progress, None, list[dict[str, Any]]]:
    """A row for each task that was run, and "overall" when all four were."""
    scores: dict[str, list[float]] = {task: [] for task in WEIGHTS}
    meter = Meter("preparing", "MMSearch", len(samples))
    for sample in samples:
        for task, score in _scores(sample, reader, pipeline):
            scores[task].append(score)
        yield meter.advance(1)
    rows = [{"task": t, "questions": len(s), "score": mean(s)} for t, s in scores.items() if s]
    if all(scores.values()):
        overall = sum(weight * mean(scores[task]) for task, weight in WEIGHTS.items())
        rows.append({"task": "overall", "questions": len(samples), "score": overall})
    return rows
