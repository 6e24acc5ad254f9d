"""bm25s's "lucene" method is our bm25 without the constant factor k1 + 1, in float32."""

import json
import random

import numpy as np
import pytest

import lexiplug

bm25s = pytest.importorskip("bm25s")


def assert_scores_agree(texts, queries, k1, b):
    index = lexiplug.Index()
    index.add(lexiplug.Document(str(row), text) for row, text in enumerate(texts))
    engine = lexiplug.Engine(index, lexiplug.scorer("bm25", k1=k1, b=b))
    peer = bm25s.BM25(k1=k1, b=b, method="lucene")
    peer.index([index.analyzer.terms(text) for text in texts], show_progress=False)
    for query in queries:
        terms, hits = index.analyzer.terms(query), engine.search(query, k=len(texts))
        ours = np.zeros(len(texts))
        ours[list(map(int, hits.ids))] = hits.scores
        assert hits
        # A few roundings in a weight, and one in each addition.
        precision = (len(terms) + 4) * np.finfo(np.float32).eps
        np.testing.assert_allclose(ours, peer.get_scores(terms).astype(float) * (k1 + 1), rtol=precision)


@pytest.mark.parametrize(("k1", "b"), [(1.2, 0.75), (0.9, 0.4), (2.0, 1.0), (0.5, 0.0)])
def test_scores_agree_on_random_text(k1, b):
    rng = random.Random(0)
    words, weights = [f"w{n}" for n in range(100)], [1 / (n + 1) for n in range(100)]
    texts = [" ".join(rng.choices(words, weights, k=rng.randint(1, 80))) for _ in range(300)]
    assert_scores_agree(texts, texts[:30], k1, b)


def test_scores_agree_on_scifact(data):
    def texts(name):
        rows = map(json.loads, (data / "scifact" / name).read_bytes().splitlines())
        return [f"{row.get('title', '')} {row['text']}" for row in rows]

    assert_scores_agree(texts("corpus.jsonl"), texts("queries.jsonl")[:300], 1.2, 0.75)
