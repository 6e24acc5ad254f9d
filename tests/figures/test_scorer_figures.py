"""nDCG@10 of the untuned scorers on public collections, against an independent sparse-matrix implementation."""

import functools

import pytest

import lexiplug

pytestmark = pytest.mark.filterwarnings("ignore::lexiplug.JudgmentWarning")

TOLERANCE = 0.002
"""For differences in analysis and ties."""
COLLECTIONS = ("scifact", "nfcorpus", "arguana", "cranfield", "qmsum")
MATCHED = "bm25f:normalization=matched-fields"

LEXISHARP = {
    "bm25": (0.6623, 0.3069, 0.3196),
    "bm25-plus": (0.6563, 0.3008, 0.2689),
    "bm25l": (0.6550, 0.3031, 0.2755),
    "tfidf": (0.3446, 0.2505),
    "query-likelihood": (0.6216, 0.2862),
    MATCHED: (0.6621, 0.2950, 0.3795),
    f"{MATCHED},weights.title=2": (0.6653, 0.2943, 0.3793),
}
DEFAULTS = {
    ("standard", "bm25"): (0.6646, 0.3100, 0.4652, 0.3493, 0.8531),
    ("standard", "bm25f"): (0.6666, 0.3079, 0.4570, 0.3484, 0.8501),
    ("standard", MATCHED): (0.6560, 0.2969, 0.5488, 0.3238, 0.8581),
    ("english", "bm25"): (0.6883, 0.3269, 0.4926, 0.3719, 0.8305),
}
WINDOWS = {
    "window-bm25:whole_document=true": 0.7835,
    "window-bm25:widths=1024": 0.8867,
    "window-bm25:widths=512,stride=128": 0.8960,
    "bm25:k1=2.4,b=0.75": 0.8540,
}


def cells(table):
    """Collection by collection, so that each index is built once."""
    return [
        pytest.param(name, row, figures[column], marks=() if name == "scifact" else pytest.mark.slow)
        for column, name in enumerate(COLLECTIONS)
        for row, figures in table.items()
        if column < len(figures)
    ]


@functools.lru_cache(maxsize=1)
def index_of(folder, analyzer):
    index = lexiplug.Index(analyzer=analyzer)
    index.add(lexiplug.read_documents(folder / "corpus.jsonl"))
    return index


def ndcg(folder, analyzer, scorer, repeats, **conventions):
    engine = lexiplug.Engine(index_of(folder, analyzer), scorer, repeats=repeats)
    return lexiplug.evaluate(engine, lexiplug.read_judgments(folder), "ndcg@10", **conventions)["ndcg@10"]


@pytest.mark.parametrize(("collection", "scorer", "figure"), cells(LEXISHARP))
def test_under_the_conventions_of_lexisharp(data, collection, scorer, figure):
    measured = ndcg(data / collection, "standard:min_length=2", scorer, "once", ties="trec")
    assert measured == pytest.approx(figure, abs=TOLERANCE)


@pytest.mark.parametrize(("collection", "row", "figure"), cells(DEFAULTS), ids=str)
def test_under_the_defaults(data, collection, row, figure):
    measured = ndcg(data / collection, *row, "count", drop_self_hits=collection == "arguana")
    assert measured == pytest.approx(figure, abs=TOLERANCE)


@pytest.mark.slow
@pytest.mark.parametrize(("scorer", "figure"), WINDOWS.items())
def test_windows_on_long_meetings(data, scorer, figure):
    assert ndcg(data / "qmsum", "standard", scorer, "once") == pytest.approx(figure, abs=TOLERANCE)
