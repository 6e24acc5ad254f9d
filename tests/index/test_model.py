"""Whatever was done to an index, it answers as a fresh index of its live documents does, bit for bit."""

import itertools
import pickle
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test
from index import helpers

import lexiplug

SCORERS = [
    "bm25",
    "bm25l:k1=0.9,b=1",
    "bm25f:weights.text=2",
    "query-likelihood",
    "window-bm25:widths=[2,128]",
    "composite:parts=[tfidf,length-ratio],weights=[1,-0.5]",
]


class Life(RuleBasedStateMachine):
    def __init__(self, root, executors):
        super().__init__()
        self.folder, self.executors = Path(tempfile.mkdtemp(dir=root)), executors
        self.index, self.live, self.saved = lexiplug.Index(), {}, None

    @initialize(documents=st.lists(helpers.documents, min_size=6, max_size=14))
    def fill(self, documents):
        self.add(documents)

    @rule(documents=st.lists(helpers.documents, max_size=6))
    def add(self, documents):
        assert self.index.add(documents) == [document.id for document in documents]
        self.live |= {document.id: document for document in documents}

    @rule(text=helpers.texts)
    def add_without_an_id(self, text):
        (name,) = self.index.add(text)
        assert name not in self.live
        self.live[name] = lexiplug.Document(name, text)

    @rule(documents=st.lists(helpers.documents, max_size=8))
    def fail_to_add(self, documents):
        with pytest.raises(lexiplug.DataError):
            self.index.add([*documents, 5])

    @rule(names=st.lists(helpers.ids, max_size=4))
    def delete(self, names):
        assert self.index.delete(names) == len(self.live.keys() & names)
        self.live = {name: document for name, document in self.live.items() if name not in names}

    @rule(reopen=st.booleans())
    def save(self, reopen):
        self.index.save(self.folder)
        self.saved = dict(self.live)
        if reopen:
            self.reopen()

    @rule()
    def reopen(self):
        if self.saved is None:
            self.index = pickle.loads(pickle.dumps(self.index))
        else:
            self.index, self.live = lexiplug.Index.open(self.folder), dict(self.saved)

    @rule(query=helpers.phrases, filters=helpers.filters, k=st.integers(1, 8), offset=st.integers(0, 2))
    def search(self, query, filters, k, offset):
        fresh = self.fresh()
        for scorer in SCORERS:
            every = lexiplug.Engine(fresh, scorer, executor="exhaustive").search(query, 1000)
            kept = [(hit.id, hit.score.hex()) for hit in every if helpers.allows(self.live[hit.id], **filters)]
            for executor in self.executors:
                hits = lexiplug.Engine(self.index, scorer, executor=executor).search(query, k, offset=offset, **filters)
                assert [(hit.id, hit.score.hex()) for hit in hits] == kept[offset : offset + k]

    @invariant()
    def holds_the_live_documents(self):
        fresh = self.fresh()
        assert len(self.index) == len(self.live)
        assert helpers.contents(self.index) == helpers.contents(fresh)
        for scorer, executor in itertools.product(["bm25f", "boolean:mode=any"], self.executors):
            ours, theirs = (lexiplug.Engine(index, scorer, executor=executor) for index in (self.index, fresh))
            assert ours.search(helpers.WORDS, 99) == theirs.search(helpers.WORDS, 99)

    def fresh(self):
        return helpers.index_of(self.live[name] for name in sorted(self.live))


@pytest.mark.usefixtures("tiny_segments")
@pytest.mark.parametrize("examples", [20, pytest.param(600, marks=pytest.mark.slow)])
def test_any_history_matches_a_fresh_index(tmp_path, examples):
    run_state_machine_as_test(
        lambda: Life(tmp_path, ["numpy", "numba"]), settings=settings(max_examples=examples, stateful_step_count=25)
    )
