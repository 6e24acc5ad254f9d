"""BM25F.

Robertson, Zaragoza and Taylor, "Simple BM25 Extension to Multiple Weighted Fields", CIKM 2004, with the per-field
normalisation of Zaragoza et al., "Microsoft Cambridge at TREC-13", 2004.

    x = Σ_f w_f · tf_f / (1 - b_f + b_f·|d_f|/avg_f)
    weight = idf · x·(k1 + 1) / (k1 + x)

avg_f is over the documents whose field f is not empty, and idf is that of whole documents. With the normalization
"matched-fields", the k1 of the denominator is multiplied by

    1 - b + b · (Σ w_f·|d_f| over the fields that hold the term) / (Σ w_f·avg_f)
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar, Literal, NamedTuple, Self

import attrs
import numpy as np

import lexiplug
from lexiplug.arrays import Floats, Mask
from lexiplug.formulas import B_GRID, BM25_PRESETS, K1_GRID, length_norm, saturation

DEFAULT_B = 0.75


class _Field(NamedTuple):
    weight: float
    b: float
    average_length: float
    tf: Floats
    length: Floats


@attrs.frozen(cache_hash=True)
class BM25F(lexiplug.TermScorer):
    """BM25 over weighted fields, whose frequencies are added up before they saturate. The body is the field `text`."""

    needs: ClassVar[frozenset[str]] = frozenset({"fields"})
    presets: ClassVar[Mapping[str, Mapping[str, object]]] = BM25_PRESETS
    monotone: ClassVar[frozenset[str]] = frozenset({"tf", "length"})
    reduces_to: ClassVar[tuple[lexiplug.Reduction, ...]] = (
        lexiplug.Reduction("bm25", at={"b": 0.0, "weights": {}}, exact=False),
    )

    k1: float = lexiplug.parameter(1.2, low=0, grid=K1_GRID)
    b: float | Mapping[str, float] = lexiplug.parameter(DEFAULT_B, low=0, high=1, grid=B_GRID)
    """One number, or one for each field; a field left out has the default."""
    weights: Mapping[str, float] = lexiplug.parameter({}, low=0)
    """A field left out weighs 1. One of weight 0 neither matches nor ranks."""
    normalization: Literal["per-field", "matched-fields"] = lexiplug.parameter("per-field")

    @classmethod
    def examples(cls) -> Sequence[Self]:
        return cls(weights={"text": 2.5}, b={"text": 1.0}), cls(normalization="matched-fields")

    def with_weight(self, field: str, weight: float) -> Self:
        """A copy with one field's weight set: `BM25F().with_weight("title", 2).with_weight("notes", 0)`."""
        return attrs.evolve(self, weights={**self.weights, field: weight})

    def check(self, corpus: lexiplug.CorpusStats) -> None:
        for name in self.weights if isinstance(self.b, float | int) else (*self.weights, *self.b):
            if name not in corpus.fields and corpus.size:
                known = ", ".join(map(repr, corpus.fields))
                raise lexiplug.UsageError(f"bm25f: the index has never held a field {name!r}; its fields are {known}")

    def keeps(self, postings: lexiplug.Postings, corpus: lexiplug.CorpusStats) -> Mask:
        kept = np.zeros(len(postings.tf), np.bool_)
        for field in self._fields(postings, corpus):
            kept |= field.tf > 0
        return kept

    def weigh(self, postings: lexiplug.Postings, corpus: lexiplug.CorpusStats) -> Floats:
        fields = list(self._fields(postings, corpus))
        x = np.zeros(len(postings.tf))
        for field in fields:
            # An empty field has no frequency to normalise, but at b = 1 its length would make that 0/0.
            x += field.weight * field.tf / length_norm(np.maximum(field.length, 1), field.average_length, field.b)
        norm = _matched_norm(fields) if self.normalization == "matched-fields" else 1.0
        return self.idf(postings, corpus) * saturation(x, self.k1, norm)

    def _fields(self, postings: lexiplug.Postings, corpus: lexiplug.CorpusStats) -> Iterator[_Field]:
        """Those that count: with a weight, and with a term in some document."""
        for name, field in postings.fields.items():
            weight, average = self.weights.get(name, 1.0), corpus.fields[name].average_length
            if weight and average:
                b = self.b.get(name, DEFAULT_B) if isinstance(self.b, Mapping) else self.b
                yield _Field(weight, b, average, field.tf, field.length)


def _matched_norm(fields: Sequence[_Field]) -> Floats:
    """Written as a mean of the fields' own norms, weighted by w_f·avg_f, so that each field can have its own b."""
    norms, shares = np.zeros(len(fields[0].tf)), 0.0
    for field in fields:
        share = field.weight * field.average_length
        norms += share * length_norm(field.length * (field.tf > 0), field.average_length, field.b)
        shares += share
    return norms / shares


@lexiplug.hookimpl
def lexiplug_scorers() -> dict[str, type[lexiplug.Scorer]]:
    return {"bm25f": BM25F}
