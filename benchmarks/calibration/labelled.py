"""The labelled searches and clues that the calibrations are fitted to.

DATA holds the sets `objects`, `histories`, `everyday` and `instances`. Beside the questions of the
first two there is model_labelled.jsonl, written by a model from contact sheets: searches of a `day`
or of the whole library, some with a `translation`, and clues.
It names photos by the start of their ids. For most searches
of a whole library, the model saw the best 20 photos, and more for as long as they were right.
"""

import argparse
import json
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import numpy as np

from photoseeker.agent.answer import Question
from photoseeker.app.engine import Engine
from photoseeker.app.model_choice import Encoders
from photoseeker.app.settings import Settings
from photoseeker.errors import PhotoSeekerError
from photoseeker.evaluation.dataset import json_lines
from photoseeker.models.fitted import calibration_path
from photoseeker.search.context import Context
from photoseeker.search.steps import Search

MODEL_LABELLED = Path(__file__).with_name("model_labelled.jsonl")
SETTINGS = (
    "by the river", "on the lake", "by the sea", "on the beach", "in the forest", "in a field",
    "on the grass", "in the garden", "on a mountain", "in the snow", "in the sky", "at sunset",
    "at night", "in the street", "in the city", "on a table", "on a plate", "in a room",
)  # fmt: skip
FOLDS = 5
# How often a question has no answer. The labelled cases are weighted to this.
EMPTY_SHARE = 0.08


@dataclass(frozen=True)
class Case:
    """`is_right` and `counts` have an entry for each of `rows`."""

    user: str
    group: str
    context: Context
    texts: list[str]
    rows: np.ndarray
    is_right: np.ndarray
    counts: np.ndarray


def arguments(doc: str, *more: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=doc, formatter_class=argparse.RawTextHelpFormatter)
    for name in (*more, "model"):
        parser.add_argument(name)
    parser.add_argument("data", type=Path)
    parser.add_argument("libraries", type=Path, help="where the indexed photos are kept")
    return parser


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
    return {user.name: user for name in sets for user in sorted((data / name / "images").iterdir())}


def asked(data: Path, name: str, engines: dict[str, Engine]) -> Iterator[Case]:
    """Only where the plan's scope holds the whole answer, so that the cut alone is measured."""
    for _, query in json_lines(data / name / "queries.jsonl"):
        user, right = query["user_id"], query.get("answer")
        with suppress(PhotoSeekerError):
            *_, answer = engines[user].ask(Question(query["query"], "rules", verify=False))
            step, context = answer.final and answer.final.step, engines[user].context()
            if not isinstance(step, Search) or step.also or step.without or not step.text:
                continue
            scope = answer.set_named(step.within)
            rows = np.sort(context.catalog.rows(scope.ids)) if scope else context.everything.rows
            names = [Path(context.catalog.paths[row]).stem for row in rows]
            is_right, texts = np.isin(names, right or []), [step.text, *step.alternatives]
            if len(rows) and right is not None and is_right.sum() == len(right):
                counts = ~np.isin(names, query.get("optional", []))
                yield Case(user, name, context, texts, rows, is_right, counts)


def model_labelled(engines: dict[str, Engine], field: str) -> Iterator[Case]:
    for _, label in json_lines(MODEL_LABELLED):
        if field in label and label["user"] in engines:
            context = engines[label["user"]].context()
            rows = context.everything.rows
            group = (
                ("scenes" if label.get("scene") else "things") if field == "text" else f"{field}s"
            )
            if "day" in label:
                day = date.fromisoformat(label["day"]).toordinal()
                rows, group = rows[context.catalog.day == day], "days"
            ids = np.array(context.catalog.ids, "U8")[rows]
            is_right = np.isin(ids, label["answer"])
            counts = ~np.isin(ids, label.get("optional", []))
            yield Case(label["user"], group, context, [label[field]], rows, is_right, counts)


def in_a_setting(case: Case) -> Case:
    """What is not there is not there by a river either. Its nearest photo chooses the setting."""
    scorer = case.context.get_scorer()
    nearest = case.rows[scorer.scores(case.texts[0]).strength(scorer.slots[case.rows]).argmax()]
    fits = [scorer.scores(s.split()[-1]).among_subjects[scorer.slots[nearest]] for s in SETTINGS]
    return replace(case, group="settings", texts=[f"{case.texts[0]} {SETTINGS[np.argmax(fits)]}"])


def with_settings(cases: list[Case]) -> list[Case]:
    absent = (c for c in cases if c.group == "things" and not c.is_right.any() and c.counts.all())
    return [*cases, *(in_a_setting(case) for case in absent if len(case.texts[0].split()) <= 2)]


def searches(data: Path, engines: dict[str, Engine]) -> list[Case]:
    in_sets = [case for name in ("objects", "histories") for case in asked(data, name, engines)]
    return [*in_sets, *model_labelled(engines, "text")]


def clues(engines: dict[str, Engine]) -> list[Case]:
    return list(model_labelled(engines, "clue"))


def save(model: str, values: dict[str, object]) -> None:
    path = calibration_path(model)
    text = json.dumps(json.loads(path.read_bytes()) | values, indent=2)
    on_one_line = re.sub(r"\[[^][]*]", lambda numbers: json.dumps(json.loads(numbers[0])), text)
    path.write_text(on_one_line + "\n")
