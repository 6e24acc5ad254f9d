import random

import pytest

import lexiplug
from lexiplug import conformance


@conformance.parametrize("boolean")
def test_conformance(check):
    check()


def index_of(*documents):
    index = lexiplug.Index()
    index.add(documents)
    return index


def engine_of(mode):
    return lexiplug.Engine(index_of("plum jam", "plum plum tart", "fig jam"), f"boolean:mode={mode}")


@pytest.mark.parametrize(
    ("mode", "query", "ids"),
    [
        ("all", "plum jam", ["0"]),
        ("all", "plum plum", ["0", "1"]),
        ("all", "plum zinc", []),
        ("any", "plum jam", ["0", "1", "2"]),
        ("any", "fig zinc", ["2"]),
        ("any", "zinc", []),
    ],
)
def test_every_match_scores_1(mode, query, ids):
    hits = engine_of(mode).search(query)
    assert (hits.ids, hits.scores) == (ids, [1.0] * len(ids))


def test_the_explanation_is_one_leaf():
    explanation = engine_of("all").explain("0", "plum jam")
    assert (explanation.score, explanation.parts) == (1.0, ())
    assert not engine_of("all").explain("1", "plum jam").matched


def test_an_unknown_mode_is_refused():
    with pytest.raises(lexiplug.UsageError, match="mode must be one of all, any"):
        engine_of("most")


@pytest.mark.parametrize(("mode", "test"), [("all", all), ("any", any)])
def test_hits_are_the_first_matches_by_id_under_any_filter(mode, test):
    rng, index, held = random.Random(0), lexiplug.Index(), {}
    for _ in range(3):
        batch = {str(rng.randrange(2_000)): rng.sample("abcdefgh", 3) for _ in range(600)}
        index.add(lexiplug.Document(name, " ".join(words)) for name, words in batch.items())
        held |= batch
    engine = lexiplug.Engine(index, f"boolean:mode={mode}")
    for query in "a", "a b", "a b c":
        for allowed in sorted(held), sorted(held)[-300:], rng.sample(sorted(held), 9):
            expected = sorted(name for name in allowed if test(word in held[name] for word in query.split()))
            for k in 1, 10, 5_000:
                assert engine.search(query, k, ids=allowed).ids == expected[:k]
