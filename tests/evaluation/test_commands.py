import json
import shlex
from html.parser import HTMLParser

import pytest
from click.testing import CliRunner

import lexiplug
from lexiplug.cli import main

LEXISHARP = ("--analyzer", "standard:min_length=2", "--repeats", "once", "--ties", "trec", "--json")


def run(*arguments, status=0):
    result = CliRunner().invoke(main, [*map(str, arguments)])
    assert result.exit_code == status, result.output
    return result


def rows(*arguments):
    return [*map(json.loads, run(*arguments).stdout.splitlines())]


def test_eval_prints_a_row_for_each_scorer(sample, engine, judgments):
    first, second = rows("eval", sample, "--scorer", "bm25", "--scorer", "bm25:b=0", "--json")
    assert first == {"scorer": "bm25", "queries": 80, **lexiplug.evaluate(engine, judgments).means}
    assert second["difference"]["mean"] == pytest.approx(second["ndcg@10"] - first["ndcg@10"])
    assert second["difference"]["worse"]
    shown = run("eval", sample, "--scorer", "bm25", "--scorer", "bm25:b=0").stdout
    assert f"{first['f1@10']:.4f}" in shown
    assert "bm25:b=0 against bm25: worse" in shown
    assert judgments.queries[second["difference"]["lost"][0]] in shown


def test_eval_takes_a_saved_index_and_writes_runs(sample, engine, tmp_path):
    engine.index.save(tmp_path / "index")
    files = "--qrels", sample / "qrels" / "test.tsv", "--queries", sample / "queries.jsonl"
    assert rows("eval", tmp_path / "index", *files, "--runs", tmp_path / "runs", "--json") == rows(
        "eval", sample, "--json"
    )
    lines = (tmp_path / "runs" / "1-bm25.run").read_text().splitlines()
    found = [line.split()[2] for line in lines if line.startswith("q01 ")]
    assert found == engine.search("how to make plum jam", k=1000).ids


def test_tune_ends_with_a_spec_to_paste(sample):
    (tuned,) = rows("tune", sample, "--scorer", "bm25l", "--json")
    assert (tuned["verdict"], tuned["delta_helped"], len(tuned["grid"])) == ("gain", False, 125)
    shown = run("tune", sample, "--scorer", "bm25l").stdout
    assert f"{tuned['in_sample']:.4f}*" in shown
    (pasted,) = rows("eval", sample, *shlex.split(shown.splitlines()[-1]), "--json")
    assert pasted["ndcg@10"] == tuned["in_sample"]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["eval", "--metric", "ndgc"], 2, "did you mean 'ndcg'"),
        (["eval", "--split", "dev"], 2, "no split 'dev'"),
        (["eval", "--qrels", "nowhere.tsv"], 1, "cannot read nowhere.tsv"),
        (["tune", "--grid", "k1"], 2, "k1=0.9,1.2"),
        (["tune", "--grid", "b=0.5,7"], 2, "b must be"),
        (["tune", "--report", "no/such/folder.html"], 2, "no folder"),
    ],
)
def test_a_mistake_is_named(sample, arguments, status, message):
    assert message in run(*arguments, sample, status=status).stderr


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_users_text_stays_text_in_the_report_and_the_terminal(sample, judgments, tmp_path):
    mark = "<script>&\x1b[31m"
    queries = [{"_id": key, "text": f"{mark} {text}"} for key, text in judgments.queries.items()]
    (path := tmp_path / "queries.json").write_text(json.dumps(queries))
    run("tune", sample, "--queries", path, "--scorer", "bm25l", "--report", tmp_path / "report.html")
    page = Page((tmp_path / "report.html").read_text("utf-8"))
    assert mark in page.text
    assert not [tag for tag, given in page.tags if tag == "script" or given.keys() & {"src", "href"}]
    assert [given.get("class") for _, given in page.tags].count("heat") == 5
    shown = run("eval", sample, "--queries", path, "--scorer", "bm25", "--scorer", "tfidf").stdout
    assert r"<script>&\x1b[31m" in shown


@pytest.mark.parametrize(
    ("collection", "scorer", "figure", "point"),
    [
        ("scifact", "bm25", 0.6643, ""),
        pytest.param("scifact", "bm25-plus", 0.6661, "k1=2,b=1,delta=0.25", marks=pytest.mark.slow),
        pytest.param("scifact", "bm25l", 0.6676, "k1=2,b=1,delta=0.25", marks=pytest.mark.slow),
        pytest.param("nfcorpus", "bm25", 0.3096, "k1=2,b=0.5", marks=pytest.mark.slow),
        pytest.param("nfcorpus", "bm25-plus", 0.3096, "k1=2,b=0.5,delta=0", marks=pytest.mark.slow),
        pytest.param("nfcorpus", "bm25l", 0.3096, "k1=2,b=0.5,delta=0", marks=pytest.mark.slow),
    ],
)
def test_tunings_match_an_independent_implementation(data, collection, scorer, figure, point):
    (tuned,) = rows("tune", data / collection, "--scorer", scorer, *LEXISHARP)
    assert tuned["in_sample"] == pytest.approx(figure, abs=0.002)
    assert tuned["best"].endswith(point)
