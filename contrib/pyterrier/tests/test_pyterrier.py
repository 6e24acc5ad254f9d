import json
import os
import subprocess
import sys
from pathlib import Path

import attrs
import pandas as pd
import pyterrier as pt
import pytest
from lexiplug_pyterrier import Reranker, Retriever

import lexiplug

pytestmark = pytest.mark.usefixtures("offline")

TOPICS = pd.DataFrame({"qid": [2, 10, 3, 4], "query": ["plum", "zinc", "oat: (fig)?", ""], "user": [*"wxyz"]})
COLUMNS = ["qid", "query", "user", "docno", "score", "rank"]


@attrs.frozen
class Negative(lexiplug.TermScorer):
    def weigh(self, postings, corpus):
        return -postings.length


@attrs.frozen
class Reverse(lexiplug.Reranker):
    def adjust(self, pool, context):
        return lexiplug.Adjustment(add=[-2 * score for score in pool.scores])


@pytest.fixture(autouse=True)
def _no_java():
    """Starting Java would fetch Terrier's jars."""
    yield
    assert not pt.java.started()


@pytest.fixture
def index():
    index = lexiplug.Index()
    texts = ["plum jam", "plum tart with plum and more cream", "plum fig", "oat bar"]
    index.add({"id": number, "text": text, "odd": number % 2 == 1} for number, text in enumerate(texts))
    return index


def rows(frame, *columns):
    return list(frame[[*columns]].itertuples(index=False, name=None))


def test_results_are_the_engines_with_string_ids_and_ranks_from_zero(index):
    results, engine = Retriever(index)(TOPICS), lexiplug.Engine(index)
    assert list(results) == COLUMNS
    assert rows(results, *COLUMNS) == [
        (str(qid), query, user, hit.id, hit.score, rank)
        for qid, query, user in rows(TOPICS, "qid", "query", "user")
        for rank, hit in enumerate(engine.search(query))
    ]
    assert (len(results), TOPICS["qid"].tolist()) == (5, [2, 10, 3, 4])


@pytest.mark.parametrize("topics", [TOPICS[:0], TOPICS[1:2], pd.DataFrame(columns=COLUMNS[:3])])
def test_empty_frames_keep_their_columns_and_types(index, topics):
    for pipeline in Retriever(index), Retriever(lexiplug.Index()), Retriever(index) >> Reranker(index):
        results = pipeline(topics)
        assert (list(results), len(results)) == (COLUMNS, 0)
        assert (results["score"].dtype, results["rank"].dtype) == ("float64", "int64")
        assert pt.inspect.transformer_outputs(pipeline, COLUMNS[:3]) == COLUMNS


def test_stored_columns_filters_and_analyzed_queries(index):
    retriever = Retriever(index, metadata=["docno", "text", "odd"], where={"odd": False})
    results = retriever([{"qid": "1", "query": "oat", "query_toks": {"plum": 1.0, "fig": 2.0}}])
    assert [(one["docno"], one["text"], one["odd"]) for one in results] == [
        ("2", "plum fig", False),
        ("0", "plum jam", False),
    ]


@pytest.mark.parametrize("cls", [Retriever, Reranker])
def test_set_parameter_takes_effect(index, cls):
    given = TOPICS if cls is Retriever else Retriever(index)(TOPICS)
    transformer = cls(index, "bm25:k1=0.9")
    before = transformer(given)
    transformer.set_parameter("b", 0)
    assert (transformer.get_parameter("k1"), transformer.get_parameter("b")) == (0.9, 0)
    assert transformer(given).equals(cls(index, "bm25:k1=0.9,b=0")(given))
    assert not transformer(given).equals(before)
    transformer.set_parameter("scorer", "bm25:k1=0.9")
    assert transformer(given).equals(before)
    for call in lambda: transformer.set_parameter("mu", 1), lambda: transformer.get_parameter("mu"):
        with pytest.raises(lexiplug.UsageError, match="no parameter 'mu'"):
            call()


def test_a_grid_search_finds_the_best_setting(index):
    retriever, qrels = Retriever(index), pd.DataFrame({"qid": ["2"], "docno": ["1"], "label": [1]})
    pt.GridSearch(retriever, {retriever: {"b": [1, 0, 0.9]}}, TOPICS[:1].astype({"qid": str}), qrels, "recip_rank")
    assert retriever.scorer.b == 0


def test_compiling_a_cutoff_changes_no_result(index):
    plain = (Retriever(index, "bm25:b=0") % 1).compile()
    assert (plain.num_results, rows(plain(TOPICS), "docno")) == (1, [("1",), ("2",)])
    decorated = Retriever(lexiplug.Engine(index).wrap(Reverse(max_candidates=1))) % 1
    assert decorated.compile()(TOPICS).equals(decorated(TOPICS))


def test_reranking_shuffled_results_gives_the_retrievers(index):
    shuffled = Retriever(index)(TOPICS).iloc[[2, 4, 0, 3, 1]].set_axis([0] * 5).astype({"docno": int})
    assert Reranker(index, "bm25:b=0")(shuffled).equals(Retriever(index, "bm25:b=0")(TOPICS))


@pytest.mark.parametrize(("scorer", "unmatched"), [("bm25", 0), (Negative(), -15)])
def test_a_document_that_does_not_match_is_kept_and_scores_least(index, scorer, unmatched):
    results = Reranker(index, scorer)(pd.DataFrame({"qid": "1", "query": "plum", "docno": ["3", "1", "0"]}))
    assert rows(results, "docno", "score", "rank")[-1] == ("3", unmatched, 2)
    assert results["score"].is_monotonic_decreasing


def test_bad_input_is_refused_by_name(index):
    with pytest.raises(pt.validate.InputValidationError):
        Reranker(index)(TOPICS)
    with pytest.raises(pt.validate.InputValidationError):
        Retriever(index)(TOPICS.assign(docno="1"))
    with pytest.raises(lexiplug.UsageError, match="'nine'"):
        Reranker(index)(TOPICS.assign(docno="nine"))
    with pytest.raises(lexiplug.DataError, match="qid '1'"):
        Retriever(index)(TOPICS.assign(qid=1))
    with pytest.raises(lexiplug.DataError, match="no qid"):
        Retriever(index)(TOPICS.assign(qid=None))
    with pytest.raises(lexiplug.UsageError, match="'score'"):
        Retriever(index, metadata="score")(TOPICS)
    with pytest.raises(lexiplug.UsageError, match="no decorators"):
        Reranker(lexiplug.Engine(index).wrap(Reverse()))


@pytest.mark.skipif("LEXIPLUG_DATA" not in os.environ, reason="LEXIPLUG_DATA does not name a folder of collections")
def test_an_experiment_on_scifact_gives_the_figure_of_lexiplug_eval():
    folder, index = Path(os.environ["LEXIPLUG_DATA"], "scifact"), lexiplug.Index()
    index.add(lexiplug.read_documents(folder / "corpus.jsonl"))
    qrels = pd.read_csv(folder / "qrels/test.tsv", sep="\t", header=0, names=["qid", "docno", "label"], dtype=str)
    topics = pd.read_json(folder / "queries.jsonl", lines=True, dtype=False).rename(
        columns={"_id": "qid", "text": "query"}
    )
    systems = [Retriever(index), Retriever(index, "bm25:b=0", num_results=2000) >> Reranker(index)]
    table = pt.Experiment(systems, topics[["qid", "query"]], qrels.astype({"label": int}), ["ndcg_cut_10"])
    done = subprocess.run([sys.executable, "-m", "lexiplug", "eval", folder, "--json"], capture_output=True, check=True)
    assert table["ndcg_cut_10"].tolist() == pytest.approx([json.loads(done.stdout)["ndcg@10"]] * 2, abs=1e-9)
