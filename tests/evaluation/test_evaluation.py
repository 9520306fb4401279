import json

import pytest

from photoseeker.agent.answer import Question
from photoseeker.errors import PhotoSeekerError
from photoseeker.evaluation import web_tasks
from photoseeker.evaluation.dataset import load_queries
from photoseeker.evaluation.report import Journal
from photoseeker.evaluation.runner import Evaluation, Run, ranking_scores
from photoseeker.web.lookup import Lookup
from photoseeker.web.mmsearch import Reader
from tests.support.fakes import ScriptedModel
from tests.support.pictures import HISTORY, sample, save
from tests.support.running import cli, finish, json_lines

NUMBER = {stem: number for number, stem in enumerate(HISTORY, 100)}
QUESTIONS = [
    ("cats from the day we saw the rocket", "a2 a3", "a1"),
    ("cats in Paris", "c3", ""),
    ("cats from the day we saw the astronaut", "b2", "b1"),
    ("cats the day after the rocket", "a2", "a1"),
    ("coffee <b>from the day we saw the rocket", "a4 a5", "a1"),
    ("？！", "a2", ""),
]


def write_lines(path, records):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\r\n" for record in records), "utf-8-sig")


@pytest.fixture
def dataset(tmp_path, encoders):
    """Integer ids, an extra images level, and times and places only in the metadata."""
    root, metadata = tmp_path / "set", []
    for stem, (name, taken, position) in HISTORY.items():
        save(sample(name, NUMBER[stem] % 50 * 3), root / "images/images/7" / f"{NUMBER[stem]}.jpg")
        place = dict(zip(("latitude", "longitude"), position or (), strict=False))
        metadata.append(
            {"photo_id": NUMBER[stem], "metadata": {"taken_time": taken, **place}, "views": 1}
        )
    write_lines(root / "metadata" / "7.jsonl", metadata)
    write_lines(
        root / "queries.jsonl",
        (
            {"user_id": 7, "query": text}
            | {
                key: [NUMBER[s] for s in names.split()]
                for key, names in (("answer", right), ("anchor", clue))
            }
            for text, right, clue in QUESTIONS
        ),
    )
    return root


def test_eval_scores_explains_reports_and_resumes(dataset, tmp_path, cli_here):
    out = tmp_path / "out"
    done = cli_here("eval", dataset, "--out", out, "--json", "--ablations", "--planner", "rules")
    rows = {row["method"]: row for row in json_lines(done.stdout) if row["kind"] == "all"}
    assert rows["photoseeker"]["f1"] == pytest.approx((1 + 1 + 2 / 3) / 6)
    assert rows["photoseeker"]["misses"] == {"anchor": 1, "scope": 1, "cut": 1, "plan": 1}
    assert (
        max(rows[name]["exact"] for name in ("no GPS", "no named sets"))
        < rows["photoseeker"]["exact"]
    )
    assert len(rows) == 7 and 0 < rows["one search"]["ranking"]["ndcg@10"] < 1
    assert "did not understand the field 'views'" in done.stderr
    page = (out / "report.html").read_text("utf-8")
    assert "&lt;b&gt;" in page and (out / page.split('src="')[1].split('"')[0]).is_file()

    journal = out / "results.jsonl"
    journal.write_bytes(b"\n".join(journal.read_bytes().splitlines()[:3])[:-5])
    kept = list(Journal(journal).known.values())
    evaluation = Evaluation(
        Run(dataset, out / "libraries", Question("", "rules")), Journal(journal)
    )
    finish(evaluation.run(load_queries(dataset / "queries.jsonl")))
    assert len(kept) == 2 and evaluation.outcomes[:2] == kept
    assert len(Journal(journal).known) == 12


@pytest.mark.parametrize(
    ("content", "message"),
    [('{"query": "x"', "Line 1 .* not valid JSON"), ('{"query": "x", "answer": []}', "user_id")],
)
def test_a_bad_question_file_names_its_line(tmp_path, content, message):
    (tmp_path / "q").write_text(content)
    with pytest.raises(PhotoSeekerError, match=message):
        load_queries(tmp_path / "q")


def test_ranking_scores():
    scores = ranking_scores(["x", "a", "y", "b"], {"a", "b"})
    assert (scores["recall@1"], scores["recall@3"], scores["map@5"]) == (0, 0.5, 0.5)
    assert scores["ndcg@5"] == pytest.approx(0.6509, abs=1e-4)


def test_mmsearch_tasks_and_weights(tmp_path):
    save(sample("page.png"), tmp_path / "page.png")
    common = {"sample_id": 1, "query": "Who won?", "gt_answer": "The Lions"}
    sites = {f"website{n}_info": {"title": "t", "snippet": "s"} for n in range(3)}
    records = [
        common | {"gt_requery": "who won the cup", "alternative_gt_answers": ["Lions FC"]},
        common | sites | {"valid": [0], "not_sure": [2], "website0_head_screenshot": "page.png"},
        common | {"website_retrieved_content": "x", "website_fullpage_screenshot": "page.png"},
    ]
    write_lines(tmp_path / "tasks.jsonl", records)
    model = ScriptedModel({"query": "who won", "number": 3, "answer": "lions won!"})

    class Pipeline:
        def answer(self, question, pictures):
            return Lookup("lions, FC")

    rows = finish(web_tasks.evaluate(web_tasks.load_samples(tmp_path), Reader(model), Pipeline()))
    scores = [1, (0.36788 + 2 / 3) / 2, 0.5, 2 / 3]
    overall = 0.75 * scores[0] + 0.05 * scores[1] + 0.1 * scores[2] + 0.1 * scores[3]
    assert [row["score"] for row in rows] == pytest.approx([*scores, overall], abs=1e-4)
    done = cli("eval", tmp_path, "--json", text=True)
    assert [row["task"] for row in json_lines(done.stdout)] == ["requery", "rerank", "summarise"]
