"""Which documents a search may return. Filters apply before the top k, and change no score."""

from collections.abc import Iterable, Iterator

import attrs
import numpy as np

from lexiplug import limits
from lexiplug.arrays import Docs, Mask, locate, ranges, read_only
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
    return _common([_holders(snapshot, text) for text in texts])


def _common(lists: Iterable[Docs]) -> Docs:
    docs, *longer = sorted(lists, key=len)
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
    docs = _common(one.docs for one in counts.values())
    if len(tokens) == 1:
        return docs
    starts = None
    for token in tokens:
        if not len(docs):
            break
        positions, offsets = term_positions(snapshot, token.term)
        places = locate(counts[token.term].docs, docs)[0]
        tf = counts[token.term].tf[places]
        # Where the phrase would start, with the document in the high bits.
        keys = (docs.astype(np.int64) << 32).repeat(tf) + positions[ranges(offsets[places], tf)]
        keys += (1 << 31) - token.position
        starts = keys if starts is None else starts[locate(keys, starts)[1]]
        docs = (starts >> 32).astype(np.int32)
        docs = docs[np.diff(docs, prepend=-1) > 0]
    return docs
