"""A run's results: kept on disk so that it can resume, and written out as a page.

The page's thumbnails are copied beside it, so the folder can be sent on.
"""

import json
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from importlib.resources import files
from pathlib import Path
from statistics import mean
from typing import Any

from jinja2 import Template

from photoseeker.evaluation.methods import FULL


@dataclass(frozen=True)
class Outcome:
    """`key` changes with the question, the method and the models. Photos go by file stem."""

    key: str
    method: str
    user: str
    query_id: str
    kind: str
    question: str
    f1: float
    seconds: float
    right: list[str] = field(default_factory=list)
    missed: list[str] = field(default_factory=list)
    extra: list[str] = field(default_factory=list)
    miss: str = ""
    error: str = ""
    steps: list[str] = field(default_factory=list)
    ranking: dict[str, float] = field(default_factory=dict)
    thumbnails: dict[str, str] = field(default_factory=dict)


class Journal:
    def __init__(self, path: Path, fresh: bool = False) -> None:
        self._path, self.known = path, dict[str, Outcome]()
        path.parent.mkdir(parents=True, exist_ok=True)
        written = path.read_bytes() if path.exists() and not fresh else b""
        for line in written.splitlines():
            with suppress(ValueError, TypeError):  # An interruption may have cut the last line.
                outcome = Outcome(**json.loads(line))
                self.known[outcome.key] = outcome
        with path.open("wb" if fresh else "ab") as file:
            file.write(b"\n" if written and not written.endswith(b"\n") else b"")

    def add(self, outcome: Outcome) -> None:
        self.known[outcome.key] = outcome
        with self._path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(asdict(outcome)) + "\n")


def _row(method: str, kind: str, group: Sequence[Outcome]) -> dict[str, Any]:
    ranked = [outcome.ranking for outcome in group if outcome.ranking]
    return {
        "method": method,
        "kind": kind,
        "questions": len(group),
        "f1": mean(outcome.f1 for outcome in group),
        "exact": mean(float(outcome.f1 == 1) for outcome in group),
        "seconds": mean(outcome.seconds for outcome in group),
        "errors": sum(bool(outcome.error) for outcome in group),
        "misses": dict(Counter(outcome.miss for outcome in group if outcome.miss)),
        "ranking": {name: mean(r[name] for r in ranked) for name in (ranked[0] if ranked else ())},
    }


def summary_rows(outcomes: Sequence[Outcome]) -> Iterator[dict[str, Any]]:
    """For each method: a row for each kind of question, then one with the kind "all"."""
    for method in dict.fromkeys(outcome.method for outcome in outcomes):
        of_method = [outcome for outcome in outcomes if outcome.method == method]
        for kind in sorted({outcome.kind for outcome in of_method} - {"all"}):
            yield _row(method, kind, [outcome for outcome in of_method if outcome.kind == kind])
        yield _row(method, "all", of_method)


def write_report(
    folder: Path, title: str, outcomes: Sequence[Outcome], problems: Sequence[str]
) -> Path:
    """The HTML report. Its thumbnails are copied beside it, so the folder can be sent on."""
    (folder / "thumbnails").mkdir(exist_ok=True)

    def link(thumbnail: str) -> str:
        relative = f"thumbnails/{Path(thumbnail).name}"
        with suppress(OSError):
            shutil.copyfile(thumbnail, folder / relative)
        return relative

    source = files("photoseeker.evaluation").joinpath("report.html").read_text("utf-8")
    page = Template(source, autoescape=True).render(
        title=title,
        problems=problems,
        rows=summary_rows(outcomes),
        outcomes=sorted((o for o in outcomes if o.method == FULL), key=lambda o: o.f1),
        link=link,
    )
    (target := folder / "report.html").write_text(page, "utf-8", errors="replace")
    return target
