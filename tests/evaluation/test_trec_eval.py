"""Every metric equals trec_eval's, query by query."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import lexiplug

pytrec_eval = pytest.importorskip("pytrec_eval")
pytestmark = pytest.mark.filterwarnings("ignore::lexiplug.JudgmentWarning")

NAMES = {"ndcg": "ndcg_cut", "map": "map_cut", "precision": "P", "recall": "recall"}
IDS = [f"d{number}" for number in range(30)]


def metrics_at(*cuts):
    return [f"{name}@{k}" for k in cuts for name in (*NAMES, "mrr", "f1")]


def assert_equals_trec_eval(evaluation, judgments, run):
    cuts = sorted({int(metric.partition("@")[2]) for metric in evaluation.per_query})
    wanted = {"recip_rank", *(f"{name}.{','.join(map(str, cuts))}" for name in NAMES.values())}
    theirs = pytrec_eval.RelevanceEvaluator(judgments.grades, wanted).evaluate({q: run[q] for q in run if run[q]})
    for k in cuts:
        expected = {name: [theirs.get(q, {}).get(f"{NAMES[name]}_{k}", 0) for q in judgments.queries] for name in NAMES}
        ranks = [theirs.get(query, {}).get("recip_rank", 0) for query in judgments.queries]
        expected["mrr"] = [rank if rank >= 1 / k else 0 for rank in ranks]
        pairs = zip(expected["precision"], expected["recall"], strict=True)
        expected["f1"] = [2 * p * r / (p + r) if p else 0 for p, r in pairs]
        for name, values in expected.items():
            assert evaluation.values(f"{name}@{k}").tolist() == pytest.approx(values, abs=1e-12), f"{name}@{k}"


def assert_both_orders_agree(engine, judgments, cuts, depth, path):
    seen = lexiplug.evaluate(engine, judgments, metrics_at(*cuts))
    seen.write_run(path)
    with path.open(encoding="utf-8") as file:
        assert_equals_trec_eval(seen, judgments, pytrec_eval.parse_run(file))
    found = zip(judgments.queries, engine.search_many(judgments.queries.values(), depth), strict=True)
    raw = {query: dict(zip(hits.ids, hits.scores, strict=True)) for query, hits in found}
    assert_equals_trec_eval(lexiplug.evaluate(engine, judgments, metrics_at(*cuts), ties="trec"), judgments, raw)


@pytest.fixture(scope="module")
def thirty():
    index = lexiplug.Index()
    index.add(lexiplug.Document(name, "word") for name in IDS)
    return index


# Few values, so that ties are long; some are equal only in float32.
SCORES = st.sampled_from([2.5, 1 + 1e-9, 1.0, 1.0, 1 - 1e-12, 1e-60, 0.0, -3.0])
RUNS = st.lists(st.lists(SCORES, max_size=30), min_size=3, max_size=3)
GRADES = st.lists(
    st.dictionaries(st.sampled_from([*IDS[:20], "absent"]), st.integers(-1, 3), min_size=1), min_size=3, max_size=3
)


@settings(max_examples=100)
@given(RUNS, GRADES)
def test_generated_runs(thirty, tmp_path, runs, grades):
    assume(any(grade > 0 and doc in IDS for one in grades for doc, grade in one.items()))
    assume(all(max(one.values()) >= 0 for one in grades))  # trec_eval itself misreads a query with none.
    ranked = [sorted(zip(IDS, scores, strict=False), key=lambda hit: (-hit[1], hit[0])) for scores in runs]
    engine = lexiplug.External(lambda query, k: ranked[int(query)][:k], thirty)
    judgments = lexiplug.Judgments({str(row): one for row, one in enumerate(grades)})
    assert_both_orders_agree(engine, judgments, (1, 3, 10), 30, tmp_path / "run")


@pytest.mark.parametrize(
    "name",
    [
        "nfcorpus",
        *(pytest.param(name, marks=pytest.mark.slow) for name in ("scifact", "arguana", "cranfield", "qmsum")),
    ],
)
def test_public_collections(data, tmp_path, name):
    index = lexiplug.Index()
    index.add(lexiplug.read_documents(data / name))
    judgments = lexiplug.read_judgments(data / name)
    assert_both_orders_agree(lexiplug.Engine(index), judgments, (10, 100), 500, tmp_path / "run")
