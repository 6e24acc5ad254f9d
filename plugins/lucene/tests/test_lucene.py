import csv
import json
import math
import os
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lexiplug_lucene import LuceneBM25, LuceneEnglish
from lexiplug_lucene.porter import stem
from lexiplug_lucene.scorer import stored_lengths

import lexiplug
from lexiplug import conformance

OFF = {"short_numerator": False, "skip_empty": False, "byte_lengths": False, "float32": False}


@conformance.parametrize("lucene-bm25", "lucene-english")
def test_conformance(check):
    check()


@pytest.fixture(scope="module")
def runs():
    if "LEXIPLUG_DATA" not in os.environ:
        pytest.skip("LEXIPLUG_DATA does not name a folder of test collections")
    return Path(os.environ["LEXIPLUG_DATA"], "lucene-runs")


def read_run(path):
    run = defaultdict(dict)
    with path.open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            run[row["query-id"]][row["corpus-id"]] = int(row["float32-bits"], 16)
    return run


def bits(scores):
    narrow = np.array(scores, np.float32)
    assert narrow.tolist() == scores
    return narrow.view(np.uint32).tolist()


@pytest.mark.parametrize(
    ("name", "terms", "tokens", "nonempty"),
    [
        ("scifact", 28_865, 838_128, 5_183),
        pytest.param("nfcorpus", 22_111, 637_485, 3_633, marks=pytest.mark.slow),
        pytest.param("arguana", 23_895, 969_528, 8_673, marks=pytest.mark.slow),
    ],
)
def test_counts_and_score_bits_are_those_of_real_lucene(runs, name, terms, tokens, nonempty):
    documents = list(lexiplug.read_documents(runs.parent / name))
    index = lexiplug.Index("lucene-english")
    index.add(documents)
    vocabulary = lexiplug.Vocabulary()
    list(index.analyzer.scan([f"{one.fields['title']} {one.text}" for one in documents], vocabulary))
    corpus = index.snapshot().corpus
    assert (len(vocabulary), corpus.token_count, corpus.nonempty) == (terms, tokens, nonempty)

    with (runs.parent / name / "queries.jsonl").open(encoding="utf-8") as file:
        queries = {query["_id"]: query["text"] for query in map(json.loads, file)}
    engine, run = lexiplug.Engine(index, "lucene-bm25:anserini"), read_run(runs / f"{name}.tsv")
    assert len(run) >= 300
    for query, expected in run.items():
        assert bits(engine.score(list(expected), queries[query]).scores) == list(expected.values()), query
        assert bits(engine.search(queries[query], 11).scores) == list(expected.values()), query


def scores(query="plum", **parameters):
    index = lexiplug.Index()
    index.add(["plum " + "pad " * 98, "fig roll", ""])
    return lexiplug.Engine(index, LuceneBM25(**parameters)).search(query).scores


@pytest.mark.parametrize(
    ("convention", "numerator", "size", "length"),
    [("short_numerator", 1, 3, 99), ("skip_empty", 2.2, 2, 99), ("byte_lengths", 2.2, 3, 96)],
)
@pytest.mark.parametrize("float32", [False, True])
def test_each_convention_changes_its_own_part_of_the_formula(convention, numerator, size, length, float32):
    idf = math.log(1 + (size - 0.5) / 1.5)
    expected = 3 * idf * numerator / (1 + 1.2 * (0.25 + 0.75 * length / (101 / size)))
    found = scores("plum plum plum", **OFF | {convention: True, "float32": float32})
    assert found == pytest.approx([expected], rel=1e-6 if float32 else 1e-14)


def test_k1_of_zero_gives_the_idf():
    assert scores(k1=0) == [float(np.float32(math.log(2)))]


def test_a_byte_holds_256_lengths_and_rounds_down():
    lengths = np.unique(np.concatenate([np.arange(5000.0), np.geomspace(5000, 2**31 - 1, 20_000).round()]))
    stored = stored_lengths(lengths)
    assert len(np.unique(stored)) == 256
    assert (stored <= lengths).all()
    assert stored[[0, 23, 40, 41, 42, 99, 1000]].tolist() == [0, 23, 40, 40, 42, 96, 984]


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("The dog's bones, and JAMES’S", ["dog", "bone", "jame"]),
        ("U.S.A. 3.14 1,000 a,b don't x:y", ["u.s.a", "3.14", "1,000", "b", "don't", "x:y"]),
        ("IL-6 p<0.05 snake_case ___ v2.x", ["il", "6", "p", "0.05", "snake_cas", "v2", "x"]),
        ("Café İZMİR ΟΔΟΣ", ["café", "izmir", "οδοσ"]),
        ("绿茶 カタカナ です ภาษาไทย", ["绿", "茶", "カタカナ", "で", "す", "ภาษาไทย"]),
        ("Velcro® 👍🏽 🇫🇷", ["velcro", "®", "👍🏽", "🇫🇷"]),
        ("x" * 600, ["x" * 255, "x" * 255, "x" * 90]),
    ],
)
def test_terms(text, terms):
    assert LuceneEnglish().terms(text) == terms


def test_a_stop_word_keeps_its_position_and_offsets_point_into_the_text():
    assert LuceneEnglish().tokens("Ponies of Iceland's") == [("poni", 0, 0, 6), ("iceland", 2, 10, 19)]


@pytest.mark.parametrize(
    "pair",
    [
        *("caresses caress", "agreed agre", "feed feed", "hopping hop", "filing file", "falling fall", "sky sky"),
        *("relational relat", "hopefulness hope", "adoption adopt", "opinion opinion", "controlled control"),
        *("us us", "possibly possibl", "biology biologi", "oncology oncolog", "trekked trek"),
    ],
)
def test_stems(pair):
    word, expected = pair.split()
    assert stem(word) == expected


@settings(derandomize=True, deadline=None)
@given(st.text("aS1_.,:;'’\"#*-( \né\u0301\u200d\u20e3©茶א", max_size=30))
def test_indexing_in_bulk_gives_the_tokens_of_the_whole_text(text):
    analyzer, vocabulary = LuceneEnglish(), lexiplug.Vocabulary()
    (block,) = analyzer.scan([text], vocabulary)
    terms = list(vocabulary)
    found = [(terms[term], position) for term, position in zip(block.terms, block.positions, strict=True)]
    assert found == [token[:2] for token in analyzer.tokens(text)]
