"""The arrays that a formula reads."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import attrs
import numpy as np

from lexiplug.arrays import Floats, Ints, offsets_of, ranges, read_only
from lexiplug.errors import PluginError
from lexiplug.index.store import Snapshot, TermCounts


class FieldPostings(NamedTuple):
    tf: Floats
    length: Floats


@attrs.define(eq=False)
class Postings:
    """One term's counts. The arrays are read-only and contiguous, with an element for each document that holds it."""

    tf: Floats
    length: Floats
    """Each document's count of tokens, over all fields."""
    df: int
    cf: int
    """The term's occurrences in the whole corpus."""
    term: str = ""
    query_weight: float = 1.0
    """The term's count or weight in the query, for a scorer that sets `weighs_repeats`."""
    _fields: Mapping[str, FieldPostings] | None = None
    _positions: Ints | None = None

    @property
    def fields(self) -> Mapping[str, FieldPostings]:
        """Frequencies and lengths in each field of `corpus.fields`, in that order."""
        if self._fields is None:
            raise PluginError('a scorer that reads postings.fields must declare needs = frozenset({"fields"})')
        return self._fields

    @property
    def positions(self) -> Ints:
        """`tf[i]` ascending positions for each document, end to end."""
        if self._positions is None:
            raise PluginError('a scorer that reads postings.positions must declare needs = frozenset({"positions"})')
        return self._positions


def read_postings(
    snapshot: Snapshot, term: str, counts: TermCounts, needs: Collection[str], query_weight: float = 1.0
) -> Postings:
    docs = counts.docs
    fields = positions = None
    if "fields" in needs:
        found = snapshot.field_counts(term)
        fields = {
            name: FieldPostings(
                _floats(found[name]) if name in found else read_only(np.zeros(len(docs))),
                _floats(snapshot.field_lengths(name).take(docs)),
            )
            for name in snapshot.corpus.fields
        }
    if "positions" in needs:
        positions = read_only(snapshot.positions(term).astype(np.int64))
    length = read_only(snapshot.lengths.take(docs))
    return Postings(_floats(counts.tf), length, counts.df, counts.cf, term, query_weight, fields, positions)


def select_postings(postings: Postings, rows: Ints) -> Postings:
    """Some of the documents' postings, with the same corpus-wide counts."""
    fields, positions = postings._fields, postings._positions
    if fields is not None:
        fields = {name: FieldPostings(*(read_only(array[rows]) for array in field)) for name, field in fields.items()}
    if positions is not None:
        tf = postings.tf.astype(np.int64)
        positions = read_only(positions[ranges(offsets_of(tf)[rows], tf[rows])])
    tf_kept, length = read_only(postings.tf[rows]), read_only(postings.length[rows])
    return attrs.evolve(postings, tf=tf_kept, length=length, fields=fields, positions=positions)


def _floats(counts: Ints) -> Floats:
    return read_only(counts.astype(np.float64))
