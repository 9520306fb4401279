"""The labelled searches and clues that the calibrations are fitted to.

DATA holds the sets `objects`, `histories` and `instances`. Beside their own questions there is
model_labelled.jsonl, written by a model from contact sheets of the histories: searches of a `day`
or of the whole library, and clues. It names photos by the start of their ids.
"""

import argparse
import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import numpy as np

from photoseeker.agent.answer import Question
from photoseeker.app.engine import Engine
from photoseeker.app.model_choice import Encoders
from photoseeker.app.settings import Settings
from photoseeker.errors import PhotoSeekerError
from photoseeker.evaluation.dataset import json_lines, load_queries, photo_folder
from photoseeker.models.fitted import calibration_path
from photoseeker.search.context import Context
from photoseeker.search.steps import Search

MODEL_LABELLED = Path(__file__).with_name("model_labelled.jsonl")
FOLDS = 5
# How often a question has no answer. The labelled cases are weighted to this.
EMPTY_SHARE = 0.08


@dataclass(frozen=True)
class Case:
    """`is_right` and `counts` have an entry for each of `rows`."""

    group: str
    context: Context
    texts: list[str]
    rows: np.ndarray
    is_right: np.ndarray
    counts: np.ndarray


def arguments(doc: str, *more: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=doc, formatter_class=argparse.RawTextHelpFormatter)
    for name in (*more, "model"):
        parser.add_argument(name)
    parser.add_argument("data", type=Path)
    parser.add_argument("libraries", type=Path, help="where the indexed photos are kept")
    return parser.parse_args()


@contextmanager
def indexed(model: str, photos: dict[str, Path], libraries: Path) -> Iterator[dict[str, Engine]]:
    with ExitStack() as stack:
        engines, encoders = {}, Encoders()
        for user, folder in photos.items():
            engine = Engine(libraries / model / user, Settings(vision_model="none"), encoders)
            engines[user] = stack.enter_context(engine)
            engine.choose_search_model(model)
            list(engine.index([folder]))
        yield engines


def photos_of(data: Path, *sets: str) -> dict[str, Path]:
    queries = ((name, q) for name in sets for q in load_queries(data / name / "queries.jsonl"))
    return {query.user: photo_folder(data / name, query.user) for name, query in queries}


def _asked(data: Path, name: str, engines: dict[str, Engine]) -> Iterator[Case]:
    """Only where the plan's scope holds the whole answer, so that the cut alone is measured."""
    for query in load_queries(data / name / "queries.jsonl"):
        with suppress(PhotoSeekerError):
            *_, answer = engines[query.user].ask(Question(query.text, "rules", verify=False))
            step, context = answer.final.step, engines[query.user].context()
            if not isinstance(step, Search) or step.also or step.without or not step.text:
                continue
            scope = answer.set_named(step.within)
            rows = np.sort(context.catalog.rows(scope.ids)) if scope else context.everything.rows
            names = [Path(context.catalog.paths[row]).stem for row in rows]
            is_right, texts = np.isin(names, list(query.answer)), [step.text, *step.alternatives]
            if len(rows) and is_right.sum() == len(query.answer):
                counts = ~np.isin(names, list(query.optional))
                yield Case(name, context, texts, rows, is_right, counts)


def _model_labelled(engines: dict[str, Engine], field: str) -> Iterator[Case]:
    for _, label in json_lines(MODEL_LABELLED):
        if field in label:
            context = engines[label["user"]].context()
            rows, group = context.everything.rows, "scenes" if label.get("scene") else "things"
            if "day" in label:
                day = date.fromisoformat(label["day"]).toordinal()
                rows, group = rows[context.catalog.day == day], "days"
            ids = [context.catalog.ids[row][:8] for row in rows]
            counts = ~np.isin(ids, label.get("optional", []))
            yield Case(group, context, [label[field]], rows, np.isin(ids, label["answer"]), counts)


def searches(data: Path, engines: dict[str, Engine]) -> list[Case]:
    asked = [case for name in ("objects", "histories") for case in _asked(data, name, engines)]
    return [*asked, *_model_labelled(engines, "text")]


def clues(engines: dict[str, Engine]) -> list[Case]:
    return list(_model_labelled(engines, "clue"))


def save(model: str, values: dict[str, object]) -> None:
    path = calibration_path(model)
    path.write_text(json.dumps(json.loads(path.read_bytes()) | values, indent=2) + "\n")
