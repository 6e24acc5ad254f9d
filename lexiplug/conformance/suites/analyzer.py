"""The laws of an analyzer."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from hypothesis.strategies import SearchStrategy

from lexiplug.analysis.analyzer import Analyzer, Vocabulary, matches_among
from lexiplug.conformance import strategies
from lexiplug.conformance.laws import Case, Target, expect, expect_equal, law
from lexiplug.conformance.threads import in_threads

_TEXTS = ("", "?!", "İİİ kedi", "The walker's boots, 3/4 worn.", "x" * 300, "".join(strategies.PIECES))
_ALL_PIECES = " ".join(strategies.PIECES)


def _texts(target: Target) -> Mapping[str, SearchStrategy[Any]]:
    return {"analyzer": strategies.instances(target), "text": strategies.texts()}


def _edge_texts(target: Target) -> Iterator[Case]:
    return ({"analyzer": one, "text": text} for one in target.instances for text in (*_TEXTS, _ALL_PIECES))


def _batches(target: Target) -> Mapping[str, SearchStrategy[Any]]:
    return {"analyzer": strategies.instances(target), "texts": strategies.batches(strategies.texts())}


def _edge_batches(target: Target) -> Iterator[Case]:
    return ({"analyzer": one, "texts": [*_TEXTS, _ALL_PIECES]} for one in target.instances)


@law(cases=_texts, edges=_edge_texts)
def sound_tokens(target: Target, analyzer: Analyzer, text: str) -> None:
    """A term is a string that is not empty, its offsets lie within the original text, and positions never fall."""
    tokens = analyzer.tokens(text)
    for token in tokens:
        expect(isinstance(token.term, str) and token.term, "a term", "a string that is not empty", token)
        expect(0 <= token.start < token.end <= len(text), "offsets", f"0 <= start < end <= {len(text)}", token)
    positions = [token.position for token in tokens]
    expect_equal("the positions", sorted(max(position, 0) for position in positions), positions)


@law(cases=_texts, edges=_edge_texts)
def offsets(target: Target, analyzer: Analyzer, text: str) -> None:
    """The text between a token's offsets is what its term was made from: analyzed alone, it gives that term."""
    for token in analyzer.tokens(text):
        source = text[token.start : token.end]
        terms = [again.term for again in analyzer.tokens(source)]
        expect(token.term in terms, f"the terms of {source!r}, at {token.start}", f"to include {token.term!r}", terms)


@law(cases=_texts, edges=_edge_texts)
def query_terms(target: Target, analyzer: Analyzer, text: str) -> None:
    """`terms`, which reads queries, gives the terms of `tokens`."""
    expect_equal("the terms", [token.term for token in analyzer.tokens(text)], analyzer.terms(text))


@law(cases=_texts, edges=_edge_texts)
def found_terms(target: Target, analyzer: Analyzer, text: str) -> None:
    """`find`, which places a snippet's matches, gives the terms and offsets of `tokens`."""
    tokens = analyzer.tokens(text)
    wanted = {token.term for token in tokens[::2]}
    expect_equal(f"the matches of {sorted(wanted)}", matches_among(tokens, wanted), analyzer.find(text, wanted))


@law(cases=_batches, edges=_edge_batches)
def indexed_terms(target: Target, analyzer: Analyzer, texts: Sequence[str]) -> None:
    """`scan`, which reads documents in bulk, gives the terms and positions of `tokens`."""
    vocabulary = Vocabulary()
    blocks = list(analyzer.scan(texts, vocabulary))
    terms = {number: term for term, number in vocabulary.items()}
    scanned = []
    for block in blocks:
        tokens = zip(map(terms.get, block.terms.tolist()), block.positions.tolist(), strict=True)
        scanned += [list(itertools.islice(tokens, count)) for count in block.counts.tolist()]
    expected = [[(token.term, token.position) for token in analyzer.tokens(text)] for text in texts]
    expect_equal("each text's terms and positions", expected, scanned)


@law(edges=_edge_batches)
def repeatable(target: Target, analyzer: Analyzer, texts: Sequence[str]) -> None:
    """A text always gives the same tokens, whatever was analyzed before, and from many threads at once."""
    # Each thread has words of its own, which no cache can have seen.
    batches = [[*texts, " ".join(f"{a}{b}{own}lking" for a in "bcdfg" for b in "aeiou")] for own in "aeio"]
    found = in_threads(lambda batch: [analyzer.tokens(text) for text in batch], batches)
    for batch, analyzed in zip(batches, found, strict=True):
        for text, tokens in zip(batch, analyzed, strict=True):
            expect_equal(f"the tokens of {text!r} in a thread", analyzer.tokens(text), tokens)


LAWS = (sound_tokens, offsets, query_terms, found_terms, indexed_terms, repeatable)
