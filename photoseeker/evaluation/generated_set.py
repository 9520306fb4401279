"""A question set in DISBench's layout, made from the user's own library by its models."""

import json
import shutil
from collections.abc import Generator, Iterable
from importlib.resources import files
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Template

from photoseeker.errors import PhotoSeekerError
from photoseeker.evaluation.dataset import MODEL_MADE
from photoseeker.library.catalog import Catalog
from photoseeker.progress import Meter, Progress
from photoseeker.search.context import Context
from photoseeker.search.recurring.made_questions import made_questions, memory_graph
from photoseeker.search.recurring.pairs import link_photos

USER, MOST_QUESTIONS = "me", 200
NONE_MADE = "No question could be made: that takes dated photos of clear subjects, from many days."


def _check_target(folder: Path, context: Context) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise PhotoSeekerError(f"{folder} is not empty; name a new folder for the questions.")
    if any(folder.is_relative_to(root) for root in context.library.user.folders()):
        raise PhotoSeekerError(f"{folder} is inside a folder of photos; name one elsewhere.")


def _facts(catalog: Catalog, row: int) -> dict[str, Any]:
    facts: dict[str, Any] = {"photo_id": catalog.ids[row]}
    if not catalog.lacks_day[row]:
        time = catalog.time(row)
        facts["taken_time"] = (time if catalog.hour_is_known[row] else time.date()).isoformat()
    if not np.isnan(catalog.recorded[row, 0]):
        facts["latitude"], facts["longitude"] = catalog.recorded[row].tolist()
    return facts


def _write_lines(path: Path, records: Iterable[dict[str, Any]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records), "utf-8")


def generate(context: Context, folder: Path) -> Generator[Progress, None, int]:
    """Returns the number of questions. The copies have no names, so none asks for a person."""
    _check_target(folder, context)
    yield from link_photos(context)
    catalog = context.catalog
    made = (
        question for question in made_questions(memory_graph(context)) if question.kind != "person"
    )
    questions = [
        {
            "query_id": f"made-{number}",
            "user_id": USER,
            "query": question.text,
            "event_type": question.kind,
        }
        | {
            part: catalog.ids_of(getattr(question, part))
            for part in ("answer", "optional", "anchor")
        }
        | {"labelled_by": MODEL_MADE}
        for number, question in enumerate(islice(made, MOST_QUESTIONS), start=1)
    ]
    if not questions:
        raise PhotoSeekerError(NONE_MADE)
    (images := folder / "images" / USER).mkdir(parents=True)
    meter = Meter("preparing", "Copying thumbnails", len(catalog))
    for photo_id in catalog.ids:
        if (thumbnail := context.library.thumbnails.path(photo_id)).exists():
            shutil.copyfile(thumbnail, images / f"{photo_id}.jpg")
        yield meter.advance(1)
    facts = (_facts(catalog, row) for row in range(len(catalog)))
    _write_lines(folder / "metadata" / f"{USER}.jsonl", facts)
    source = files(__package__).joinpath("review.html").read_text("utf-8")
    page = Template(source, autoescape=True).render(questions=questions, user=USER)
    (folder / "review.html").write_text(page, "utf-8")
    _write_lines(folder / "queries.jsonl", questions)
    return len(questions)
