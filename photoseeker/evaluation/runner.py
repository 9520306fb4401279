"""Runs and scores a question set. The product sees only the photos and the questions' words."""

import hashlib
import math
import time
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from photoseeker import __version__
from photoseeker.agent.answer import Answer, Question
from photoseeker.agent.asker import NO_MODEL
from photoseeker.agent.conversation import Conversation
from photoseeker.app.engine import Engine
from photoseeker.app.model_choice import Encoders
from photoseeker.errors import PhotoSeekerError
from photoseeker.evaluation.dataset import Query, Supplement, photo_folder
from photoseeker.evaluation.methods import ABLATIONS, BASELINE, FULL, Method
from photoseeker.evaluation.report import Journal, Outcome
from photoseeker.progress import Meter, Progress
from photoseeker.search.context import Context
from photoseeker.search.steps import Anchor, Search
from photoseeker.web.consent import NOTHING_AGREED, Consent

RANKS = (1, 3, 5, 10)
BASELINE_SIZE, THUMBNAILS_KEPT = 4, 12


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


@dataclass(frozen=True)
class Run:
    """`template` carries the planner and verification that every question is asked with."""

    folder: Path
    libraries: Path
    template: Question
    with_ablations: bool = False
    reads_text: bool = False
    consent: Consent = NOTHING_AGREED


class _Photos:
    """One user's library, with photos named as the questions name them."""

    def __init__(self, context: Context) -> None:
        self.context, catalog = context, context.catalog
        self.names = [[Path(p).stem for p in catalog.all_paths(r)] for r in range(len(catalog))]
        self.row_of = {name: row for row, names in enumerate(self.names) for name in names}

    def named(self, ids: Sequence[str]) -> set[str]:
        return {name for row in self.context.catalog.rows(ids) for name in self.names[row]}

    def thumbnail(self, name: str) -> str:
        photo_id = self.context.catalog.ids[self.row_of[name]]
        return str(self.context.library.thumbnails.path(photo_id))

    def where_missed(self, query: Query, answer: Answer) -> str:
        """The first part that went wrong: the plan, an anchor, the scope or the cut."""
        lineage, catalog = answer.lineage(), self.context.catalog
        anchors = [report for report in lineage if isinstance(report.step, Anchor)]
        searches = [report.step for report in lineage if isinstance(report.step, Search)]
        scope = answer.set_named(searches[-1].within) if searches else answer.final
        if not searches or (not scope and query.anchor - query.answer):
            return "plan"
        if not scope or query.answer <= self.named(scope.ids):
            return "cut"
        known = {catalog.day[self.row_of[name]] for name in query.anchor if name in self.row_of}
        for anchor in anchors:
            days = set(catalog.day[catalog.rows(anchor.ids)])
            if not days or (known and not days & known):
                return "anchor"
        return "scope"

    def judge(self, blank: Outcome, query: Query, found: Set[str]) -> Outcome:
        found = found - query.optional
        groups = [sorted(g) for g in (found & query.answer, query.answer - found)]
        groups.append(sorted(found - query.answer))
        shown = (name for g in groups for name in g[:THUMBNAILS_KEPT] if name in self.row_of)
        return replace(
            blank,
            f1=0.0 if blank.error else set_f1(found, query.answer),
            right=groups[0],
            missed=groups[1],
            extra=groups[2],
            thumbnails={name: self.thumbnail(name) for name in shown},
        )


def _one_search(blank: Outcome, query: Query, photos: _Photos) -> Outcome:
    scorer = photos.context.get_scorer()
    rows = photos.context.searchable({}, None)
    scores = scorer.photo_vectors(rows) @ scorer.encoder.embed_texts([query.text])[0]
    best = rows[np.argsort(-scores)[: max(RANKS) + len(query.optional)]]
    ranking = [photos.names[row][0] for row in best]
    counted = [name for name in ranking if name not in query.optional]
    blank = replace(blank, ranking=ranking_scores(counted, query.answer))
    return photos.judge(blank, query, set(ranking[:BASELINE_SIZE]))


class Evaluation:
    """After `run`, `outcomes` are those of the given questions, and `problems` the input's."""

    def __init__(self, run: Run, journal: Journal) -> None:
        self.outcomes: list[Outcome] = []
        self.problems: list[str] = []
        self._run = run
        self._journal = journal
        self._encoders = Encoders()
        self._methods = [Method(FULL), Method(BASELINE), *ABLATIONS * run.with_ablations]

    def run(self, queries: Sequence[Query]) -> Iterator[Progress]:
        folders = {query.user: photo_folder(self._run.folder, query.user) for query in queries}
        for user, folder in folders.items():
            with Engine(self._run.libraries / user, encoders=self._encoders) as engine:
                template = self._run.template
                if not engine.open_vision() and (template.verify or template.planner == "model"):
                    raise PhotoSeekerError(*NO_MODEL)
                yield from self._index(engine, user, folder)
                yield from self._ask_all(engine, [q for q in queries if q.user == user])

    def _index(self, engine: Engine, user: str, folder: Path) -> Iterator[Progress]:
        supplement = Supplement(self._run.folder / "metadata" / f"{user}.jsonl")
        self.problems += supplement.problems
        if self._run.reads_text:
            engine.library.user.switch("text", True)
        scan = replace(engine.new_scan(), supplement=supplement)
        if (report := (yield from engine.index([folder], scan=scan))).failed:
            self.problems.append(f"{user}: {report.failed} photos could not be read.")

    def _ask_all(self, engine: Engine, queries: list[Query]) -> Iterator[Progress]:
        whole = engine.context()
        models = (
            engine.library.index.state.model,
            engine.vision and engine.vision.info.identity,
        )
        for method in self._methods:
            changed = method.catalog and method.catalog(engine, whole.catalog)
            photos = _Photos(engine.context_over(changed) if changed else whole)
            meter = Meter("preparing", f"{queries[0].user}, {method.name}", len(queries))
            for query in queries:
                labels = [sorted(group) for group in (query.answer, query.optional, query.anchor)]
                asked = (query.user, query.id, query.kind, query.text, labels, self._run.template)
                setup = (method.name, models, len(whole.catalog), self._run.reads_text, __version__)
                key = hashlib.sha256(ascii((asked, setup)).encode()).hexdigest()[:24]
                if key not in self._journal.known:
                    self._journal.add(self._ask(engine, photos, method, query, key))
                self.outcomes.append(self._journal.known[key])
                yield meter.advance(1)
        if absent := {name for q in queries for name in q.answer} - photos.row_of.keys():
            self.problems.append(f"{len(absent)} answers have no photo, such as {min(absent)}.")

    def _ask(
        self, engine: Engine, photos: _Photos, method: Method, query: Query, key: str
    ) -> Outcome:
        outcome = Outcome(key, method.name, query.user, query.id, query.kind, query.text, 0, 0)
        started = time.perf_counter()
        try:
            if method.name == BASELINE:
                outcome = _one_search(outcome, query, photos)
            else:
                answer = self._answer(engine, photos.context, method, query)
                outcome = photos.judge(outcome, query, photos.named(answer.ids))
                steps = [f"@{r.name} ({len(r.ids)}): {r.sentence}" for r in answer.sets]
                miss = photos.where_missed(query, answer) if outcome.f1 < 1 else ""
                outcome = replace(outcome, steps=steps, miss=miss)
        except PhotoSeekerError as error:
            outcome = photos.judge(replace(outcome, error=str(error), miss="plan"), query, set())
        return replace(outcome, seconds=time.perf_counter() - started)

    def _answer(self, engine: Engine, context: Context, method: Method, query: Query) -> Answer:
        question, options = replace(self._run.template, text=query.text), engine.options()
        question = question if method.verifies else replace(question, verify=False)
        question = replace(question, planner="rules") if method.rewrite else question
        asker = engine.asker(
            Conversation(),
            context=context,
            consent=self._run.consent,
            rewrite=method.rewrite or options.rewrite,
            limits=replace(options.limits, keeps_summary=method.keeps_summary),
        )
        *_, answer = asker.ask(question)
        assert isinstance(answer, Answer)
        return answer
