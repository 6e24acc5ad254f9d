"""Which documents a search may return. Filters apply before the top k, and change no score."""

from collections.abc import Iterable, Iterator

import attrs
import numpy as np

from lexiplug import limits
from lexiplug.analysis.analyzer import Token
from lexiplug.arrays import Docs, Ints, Mask, locate, ranges, read_only
from lexiplug.documents import checked_ids
from lexiplug.engine.where import Condition, Where, parse_where
from lexiplug.errors import UsageError
from lexiplug.index.store import Snapshot
from lexiplug.scoring.query import term_counts, term_positions

Words = str | Iterable[str]


@attrs.frozen
class Filter:
    where: Condition | None = None
    ids: frozenset[str] | None = None
    required: tuple[str, ...] = ()
    """Words and phrases alike, for a word may analyze to several terms."""
    excluded: tuple[str, ...] = ()

    @classmethod
    def of(
        cls,
        where: Where | None = None,
        ids: Words | None = None,
        require: Words = (),
        exclude: Words = (),
        phrases: Words = (),
    ) -> "Filter | None":
        """The filter for the arguments of `search`; None if they filter nothing."""
        # A frozenset remembers its hash, so passing the same one again costs nothing.
        allowed = None if ids is None else frozenset(ids if isinstance(ids, frozenset) else checked_ids(ids))
        condition = None if where is None or (isinstance(where, dict) and not where) else parse_where(where)
        required = _distinct(*_words(require, "require"), *_texts(phrases, "phrases")) if require or phrases else ()
        excluded = _distinct(*_words(exclude, "exclude")) if exclude else ()
        if condition is None and allowed is None and not required and not excluded:
            return None
        return cls(condition, allowed, required, excluded)

    def mask(self, snapshot: Snapshot) -> Mask:
        """For each document number, whether it is allowed."""
        # A tuple takes the same set for an equal one without looking inside.
        key = self.where, self.ids, self.required, self.excluded
        mask: Mask | None = snapshot.cache.table("filters").get(key)
        if mask is None:
            mask = read_only(self._mask(snapshot))
            snapshot.cache.put("filters", key, mask, mask.nbytes + 100 * len(self.ids or ()))
        return mask

    def _mask(self, snapshot: Snapshot) -> Mask:
        size = len(snapshot.lengths)
        mask = np.ones(size, np.bool_) if self.where is None else self.where.mask(snapshot)
        chosen = [_holders_of_all(snapshot, self.required)] if self.required else []
        if self.ids is not None:
            numbers = snapshot.numbers_of(checked_ids(self.ids))
            chosen.append(numbers[numbers >= 0])
        for docs in chosen:
            kept = np.zeros(size, np.bool_)
            kept[docs] = True
            mask &= kept
        for text in self.excluded:
            mask[_holders(snapshot, text)] = False
        return mask


def _distinct(*texts: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(texts))


def _texts(given: Words, option: str) -> list[str]:
    texts = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not all(isinstance(text, str) for text in texts):
        raise UsageError(f"{option} takes a string or a list of strings, not {given!r}")
    if sum(map(len, texts)) > limits.QUERY_CHARACTERS:
        raise UsageError(f"{option} is past the limit of {limits.QUERY_CHARACTERS:,} characters")
    return [text for text in texts if text]


def _words(given: Words, option: str) -> Iterator[str]:
    return (word for text in _texts(given, option) for word in text.split())


def _holders_of_all(snapshot: Snapshot, texts: Iterable[str]) -> Docs:
    docs, *longer = sorted((_holders(snapshot, text) for text in texts), key=len)
    for other in longer:
        docs = docs[locate(other, docs)[1]]
    return docs


def _holders(snapshot: Snapshot, text: str) -> Docs:
    """The documents that hold the terms of a text, at the same distances from each other."""
    tokens = snapshot.analyzer.tokens(text)
    if not tokens:
        raise UsageError(f"cannot filter on {text!r}: the analyzer keeps none of it")
    counts = {token.term: term_counts(snapshot, token.term) for token in tokens}
    tokens.sort(key=lambda token: counts[token.term].cf)
    rarest, *others = tokens
    docs, tf = counts[rarest.term][:2]
    if not (others and len(docs)):
        return docs
    starts = _starts(docs, tf, term_positions(snapshot, rarest.term)[0], rarest)
    for token in others:
        places, held = locate(counts[token.term].docs, docs)
        if not held.any():
            return docs[held]
        positions, offsets = term_positions(snapshot, token.term)
        places = places[held]
        tf = counts[token.term].tf[places]
        found = _starts(docs[held], tf, positions[ranges(offsets[places], tf)], token)
        starts = starts[locate(found, starts)[1]]
        docs = (starts >> 32).astype(np.int32)
        docs = docs[np.diff(docs, prepend=-1) > 0]
    return docs


def _starts(docs: Docs, tf: Ints, positions: Ints, token: Token) -> Ints:
    """Where the phrase would start for each occurrence of its token, with the document in the high bits."""
    starts: Ints = ((docs.astype(np.int64) << 32) + ((1 << 31) - token.position)).repeat(tf)
    starts += positions
    return starts
