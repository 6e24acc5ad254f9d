"""Measuring a grid's points together gives, bit for bit, what a search at each point gives."""

import attrs
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import lexiplug
from lexiplug.evaluation.evaluator import Evaluator
from lexiplug.tuning.together import measure_together

pytestmark = pytest.mark.filterwarnings("ignore::lexiplug.JudgmentWarning")

AXES = {"k1": (0, 1.2, 8), "b": (0, 1)}


@attrs.frozen
class Wavy(lexiplug.TermScorer):
    """Neither monotone nor a product of an idf and the rest, so its bounds are loose."""

    k1: float = lexiplug.parameter(1.0)
    b: float = lexiplug.parameter(0.5)

    def weigh(self, postings, corpus):
        return 1.01 + np.sin(self.k1 * postings.tf * postings.df + self.b * postings.length)


class ReadsTheTerm(Wavy):
    def weigh(self, postings, corpus):
        return super().weigh(postings, corpus) * len(postings.term)


class CountsItsArray(Wavy):
    def weigh(self, postings, corpus):
        return super().weigh(postings, corpus) / len(postings.tf)


class Negative(Wavy):
    def weigh(self, postings, corpus):
        return super().weigh(postings, corpus) - 1


def together(engine, evaluator, points):
    found = measure_together(engine, evaluator, points, lambda share: None)
    return found and [values.tolist() for values in found]


def one_by_one(engine, evaluator, points):
    metric = str(evaluator.metrics[0])
    return [evaluator.evaluate(engine.with_scorer(point)).values(metric).tolist() for point in points]


TEXTS = st.binary(max_size=14).map(lambda codes: " ".join("aaabbcde"[code % 8] for code in codes))


@settings(max_examples=150)
@given(
    documents=st.lists(st.tuples(TEXTS, TEXTS), min_size=3, max_size=24),
    grades=st.lists(st.dictionaries(st.integers(0, 12), st.integers(0, 3), min_size=1), min_size=1, max_size=4),
    scorer=st.sampled_from(["bm25", "bm25l", "bm25f:weights.title=3", Wavy()]),
    metric=st.sampled_from(["ndcg@1", "ndcg@3", "map@2", "mrr@4", "recall@30"]),
    ties=st.sampled_from(["id", "trec"]),
    drop=st.booleans(),
)
def test_generated_collections(documents, grades, scorer, metric, ties, drop):
    index = lexiplug.Index()
    index.add({"id": row, "text": text, "title": title[:3]} for row, (text, title) in enumerate(documents))
    index.delete("2")
    assume(any(grade and str(doc) in index for one in grades for doc, grade in one.items()))
    judgments = lexiplug.Judgments(dict(enumerate(grades)), {row: text for row, (text, _) in enumerate(documents)})
    assume(any(grade and doc in index for one in judgments.grades.values() for doc, grade in one.items()))
    engine = lexiplug.Engine(index, scorer, executor="numpy")
    evaluator = Evaluator(engine, judgments, metric, drop_self_hits=drop, ties=ties)
    points = lexiplug.Grid(engine.scorer, AXES).points
    expected = one_by_one(engine, evaluator, points)
    # It may decline only where nothing is ever found.
    assert together(engine, evaluator, points) in ([expected] if np.any(expected) else [expected, None])


@pytest.mark.parametrize("scorer", [ReadsTheTerm(), CountsItsArray(), Negative(), "bm25f:weights.title=0"])
def test_a_formula_that_does_not_fit_is_searched_point_by_point(engine, judgments, scorer):
    points = lexiplug.Grid(engine.with_scorer(scorer).scorer, AXES).points
    assert together(engine, Evaluator(engine, judgments, "ndcg@10"), points) is None


@pytest.mark.slow
@pytest.mark.parametrize("name", ["scifact", "nfcorpus", "arguana", "cranfield", "qmsum"])
@pytest.mark.parametrize(("scorer", "ties"), [("bm25-plus", "id"), ("bm25f", "trec")])
def test_public_collections(data, name, scorer, ties):
    index = lexiplug.Index()
    index.add(lexiplug.read_documents(data / name))
    engine = lexiplug.Engine(index, scorer)
    evaluator = Evaluator(engine, lexiplug.read_judgments(data / name), "ndcg@10", drop_self_hits=True, ties=ties)
    points = lexiplug.Grid(engine.scorer, {"k1": (0.5, 2), "b": (0, 1)}).points
    assert together(engine, evaluator, points) == one_by_one(engine, evaluator, points)
