"""What docs/migrating.md says of rank_bm25 and bm25s, held to the libraries themselves."""

import bm25s
import numpy as np
import pytest
import rank_bm25
import Stemmer

import lexiplug

TOKENS = [f"all plum{' half' * (n % 2)}{' rare' * (n // 4 - 1)} w{n}{' pad' * n}".split() for n in range(14)]
N = len(TOKENS)


def ours(scorer, term):
    index = lexiplug.Index()
    index.add(TOKENS)
    return np.array(lexiplug.Engine(index, scorer).score(list(index), [term]).scores)


def of_bm25s(term=None, **options):
    model = bm25s.BM25(**options)
    model.index(TOKENS, show_progress=False)
    return model.get_scores([term]) if term else model


@pytest.mark.parametrize("term", ["all", "half", "rare"])
def test_each_difference_of_the_table_is_the_whole_difference(term):
    tf = np.array([tokens.count(term) for tokens in TOKENS])
    df = np.count_nonzero(tf)
    odds = (N - df + 0.5) / (df + 0.5)
    saturated, okapi = ours("bm25", term) / np.log1p(odds), rank_bm25.BM25Okapi(TOKENS)
    plus = np.log((N + 1) / df) * (ours("bm25-plus", term) / np.log1p(odds) + (tf == 0))
    pairs = [
        (of_bm25s(term), ours("bm25", term) / 2.5),
        (of_bm25s(term, method="robertson"), saturated * max(np.log(odds), 0) / 2.5),
        (of_bm25s(term, method="atire"), saturated * np.log(N / df)),
        (okapi.get_scores([term]), saturated * (np.log(odds) if odds >= 1 else okapi.average_idf / 4)),
        (of_bm25s(term, method="bm25+", delta=1), plus),
        (rank_bm25.BM25Plus(TOKENS).get_scores([term]), plus),
        (of_bm25s(term, method="bm25l"), ours("bm25l", term) + (tf == 0) * np.log1p(odds) * 2.5 * 0.5 / 2),
        (rank_bm25.BM25L(TOKENS).get_scores([term]), ours("bm25l", term) * tf),
    ]
    for theirs, expected in pairs:
        assert theirs == pytest.approx(expected, rel=1e-5, abs=1e-6)


def test_both_pad_the_top_k_and_bm25s_refuses_a_k_above_n():
    assert len(rank_bm25.BM25Okapi(TOKENS).get_top_n(["w3"], TOKENS, 3)) == 3
    assert of_bm25s().retrieve([["w3"]], k=3, show_progress=False).scores[0, 1:].tolist() == [0, 0]
    with pytest.raises(ValueError, match="larger than"):
        of_bm25s().retrieve([["w3"]], k=N + 1, show_progress=False)


def test_the_analyzers_agree_but_for_accents_and_underscores():
    def theirs(text, **options):
        return bm25s.tokenize(text, return_ids=False, show_progress=False, **options)[0]

    text = "The cook's 2 plums, stewing in 10 pans!"
    assert theirs(text, stopwords=None) == lexiplug.analyzer("standard:min_length=2").terms(text)
    assert theirs(text, stemmer=Stemmer.Stemmer("english")) == lexiplug.analyzer("english:min_length=2").terms(text)
    assert theirs("a café the snake_case") == ["café", "snake_case"]
    assert lexiplug.analyzer("standard").terms("a café the snake_case") == ["a", "cafe", "the", "snake", "case"]
