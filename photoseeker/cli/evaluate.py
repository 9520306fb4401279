"""The `eval` command."""

import hashlib
import os
from argparse import Namespace
from pathlib import Path
from typing import Any

from photoseeker.agent.answer import Question
from photoseeker.app.engine import Engine
from photoseeker.app.model_choice import open_vision, web_permissions
from photoseeker.app.settings import load_settings
from photoseeker.cli.terminal import emit, existing_library, remark, say, with_bars
from photoseeker.errors import PhotoSeekerError
from photoseeker.evaluation import web_tasks
from photoseeker.evaluation.dataset import load_queries
from photoseeker.evaluation.generated_set import generate
from photoseeker.evaluation.report import Journal, summary_rows, write_report
from photoseeker.evaluation.runner import Evaluation, Run
from photoseeker.network import is_this_machine
from photoseeker.paths import home
from photoseeker.web.consent import Consent
from photoseeker.web.mmsearch import Reader
from photoseeker.web.researcher import Researcher, Services
from photoseeker.wording import count


def _line(row: dict[str, Any]) -> str:
    misses = ", ".join(f"{part} {number}" for part, number in sorted(row["misses"].items()))
    ranking = " ".join(f"{name}={score:.2f}" for name, score in row["ranking"].items())
    return (
        f"{row['method']:16} {row['kind']:14} n={row['questions']:<4} F1={row['f1']:.3f} "
        f"EM={row['exact']:.3f} {row['seconds']:5.1f} s  "
        + (f"misses: {misses}" if misses else (ranking if row["kind"] == "all" else ""))
    ).rstrip()


def _mmsearch(folder: Path, args: Namespace) -> int:
    samples = web_tasks.load_samples(folder)
    settings = load_settings()
    allowed, model = web_permissions(settings), open_vision(settings)
    researcher = None
    services = Services(allowed) if allowed else None
    if services and (args.send_queries or is_this_machine(services.address)):
        researcher = Researcher(services, model, remark, Consent(args.send_queries))
    reader = Reader(model if model and model.info.can_plan else None)
    try:
        rows: list[dict[str, Any]] = with_bars(
            web_tasks.evaluate(samples, reader, researcher.pipeline if researcher else None)
        )
    finally:
        if model:
            model.close()
    if not researcher:
        cure = "add --send-queries" if allowed else "see 'photoseeker web'"
        remark(f"The end-to-end task searches, so it was left out; {cure}.")
    for row in rows:
        if args.json:
            emit(row)
        else:
            say(f"{row['task']:12} n={row['questions']:<4} {100 * row['score']:.1f}")
    return 0


def _generate(folder: Path, args: Namespace) -> int:
    with Engine(existing_library(args)) as engine:
        made: int = with_bars(generate(engine.context(), folder))
    if args.json:
        emit({"questions": made, "folder": str(folder)})
    else:
        say(f"{count(made, 'model-made question')}; review them in {folder / 'review.html'}.")
    return 0


def evaluate(args: Namespace) -> int:
    folder = args.folder.expanduser().resolve()
    if args.generate:
        return _generate(folder, args)
    if not folder.is_dir():
        raise PhotoSeekerError(f"The folder {args.folder} does not exist.")
    if not args.queries and not (folder / "queries.jsonl").exists():
        return _mmsearch(folder, args)
    digest = hashlib.sha256(os.fsencode(folder)).hexdigest()[:8]
    out: Path = args.out or home() / "evaluations" / f"{folder.name}-{digest}"
    queries = load_queries(args.queries or folder / "queries.jsonl")
    queries = [query for query in queries if args.language in ("all", query.language)]
    if not queries:
        raise PhotoSeekerError(f"There are no questions in the language {args.language!r}.")
    template = Question("", args.planner, args.verify)
    libraries, consent = args.library or out / "libraries", Consent(args.send_queries)
    setup = Run(folder, libraries, template, args.ablations, args.text, consent)
    evaluation = Evaluation(setup, Journal(out / "results.jsonl", args.fresh))
    with_bars(evaluation.run(queries))
    if made := sum(query.is_model_made for query in queries):
        evaluation.problems.append(
            f"The search model itself made and answered {count(made, 'question')} of these, so "
            "the scores say nothing about quality until someone has reviewed them."
        )
    for problem in evaluation.problems:
        remark(problem)
    for row in summary_rows(evaluation.outcomes):
        if args.json:
            emit(row)
        else:
            say(_line(row))
    remark(f"Report: {write_report(out, folder.name, evaluation.outcomes, evaluation.problems)}")
    return 0
