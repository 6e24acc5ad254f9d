from collections import defaultdict, deque

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexiplug.index import inversion

TERMS, DOCS = 40, 7
tokens = st.tuples(st.integers(0, 2) | st.integers(0, TERMS - 2), st.integers(0, 5) | st.integers(0, 300))
runs = st.tuples(st.integers(0, DOCS - 1), st.lists(tokens, max_size=12))


def as_block(block):
    columns = np.array([token for _, run in block for token in run], np.int32).reshape(-1, 2)
    docs, counts = np.array([(doc, len(run)) for doc, run in block], np.int64).reshape(-1, 2).T
    return inversion.Tokens(columns[:, 0], columns[:, 1], docs, counts)


@pytest.mark.parametrize("key_bits", [64, 20, 15, 12], ids="{} bits".format)
@settings(max_examples=60)
@given(blocks=st.lists(st.lists(runs, max_size=4), max_size=5), step=st.sampled_from([1, 5, 1000]))
def test_postings_are_those_of_a_plain_dict(key_bits, blocks, step):
    expected = defaultdict(lambda: defaultdict(list))
    for block in blocks:
        for doc, run in block:
            for term, position in run:
                expected[term][doc].append(position)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(inversion, "KEY_BITS", key_bits)
        patch.setattr(inversion, "_STEP", step)
        found = inversion.invert(deque(map(as_block, blocks)), TERMS, DOCS)

    assert found.docs.dtype == np.int32
    assert (found.term_starts[-1], found.position_starts[-1]) == (len(found.docs), len(found.positions))
    for term in range(TERMS):
        postings = sorted(expected[term].items())
        rows, places = slice(*found.term_starts[term : term + 2]), slice(*found.position_starts[term : term + 2])
        assert found.docs[rows].tolist() == [doc for doc, _ in postings]
        assert found.tf[rows].tolist() == [len(positions) for _, positions in postings]
        assert found.positions[places].tolist() == [place for _, positions in postings for place in sorted(positions)]


def test_the_top_bits_of_a_key_and_large_counts_survive():
    last_doc, far = 2**30 - 2, 2**31 - 1
    blocks = [[(0, [(0, place) for place in range(70_000)])], [(last_doc, [(7, far)])], [(5, [(8, 1)])]]
    found = inversion.invert(deque(map(as_block, blocks)), 9, last_doc + 1)
    assert found.docs.tolist() == [0, last_doc, 5]
    assert found.tf.tolist() == [70_000, 1, 1]
    assert found.positions[-3:].tolist() == [69_999, far, 1]
    assert found.term_starts.tolist() == [0, 1, 1, 1, 1, 1, 1, 1, 2, 3]
