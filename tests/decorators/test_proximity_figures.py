"""nDCG@10 of the proximity decorators under LexiSharp's conventions, against an independent implementation."""

import pytest

import lexiplug

pytestmark = pytest.mark.filterwarnings("ignore::lexiplug.JudgmentWarning")

SPECS = ("proximity-damp:strength=0.25", "proximity-damp", "proximity-boost")
FIGURES = {"scifact": (0.6604, 0.6534, 0.6618), "nfcorpus": (0.3065, 0.3007, 0.3074)}


@pytest.mark.parametrize("collection", FIGURES)
def test_the_proximity_figures_reproduce(data, collection):
    index = lexiplug.Index(analyzer="standard:min_length=2")
    index.add(lexiplug.read_documents(data / collection / "corpus.jsonl"))
    engine, judgments = lexiplug.Engine(index, repeats="once"), lexiplug.read_judgments(data / collection)
    measured = [lexiplug.evaluate(engine.wrap(spec), judgments, "ndcg@10", ties="trec")["ndcg@10"] for spec in SPECS]
    print(measured)
    assert measured == pytest.approx(FIGURES[collection], abs=0.002)
