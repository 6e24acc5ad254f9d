"""A plain function as the analyzer."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set

import attrs

from lexiplug.analysis.analyzer import Analyzer, Token, TokenBlock, Vocabulary, given_block, in_blocks, lengths_of
from lexiplug.errors import UsageError

_REACH = 256
"""How many characters past the last word a term is looked for."""


@attrs.frozen
class FunctionAnalyzer(Analyzer):
    """Wraps a function from text to terms, such as `str.split`. Empty terms are dropped.

    A token's offsets are where the text next spells its term, in any case. If it does not, they are an empty span.
    """

    function: Callable[[str], Iterable[str]]

    def terms(self, text: str) -> list[str]:
        result = self.function(text)
        if type(result) is not list:
            if isinstance(result, str | bytes | Mapping | Set) or not isinstance(result, Iterable):
                raise self._refusal(f"it returned {type(result).__name__}", text)
            result = list(result)
        if not {str}.issuperset(map(type, result)):
            for term in result:
                if not isinstance(term, str):
                    raise self._refusal(f"it returned {repr(term)[:40]} among them", text)
            result = list(map(str.__str__, result))
        return list(filter(None, result))

    def tokens(self, text: str) -> list[Token]:
        lowered = _lowered(text)
        tokens: list[Token] = []
        done = misses = 0
        for position, term in enumerate(self.terms(text)):
            # Every second miss looks twice as far, every fourth four times, and so on: that gets past a long stretch
            # that the function dropped, yet is not quadratic where the text spells no term at all.
            start = _find_word(lowered, _lowered(term), done, _REACH * max(1, misses & -misses))
            if start < 0:
                start, misses = done, misses + 1
            else:
                done, misses = start + len(term), 0
            tokens.append(Token(term, position, start, done))
        return tokens

    def scan(self, texts: Sequence[str], vocabulary: Vocabulary) -> Iterator[TokenBlock]:
        for rows in in_blocks(lengths_of(texts)):
            yield given_block(list(map(self.terms, texts[rows])), vocabulary)

    def _refusal(self, fault: str, text: str) -> UsageError:
        name = getattr(self.function, "__qualname__", type(self.function).__name__)
        return UsageError(f"the analyzer {name} must return a list of strings; for {text[:40]!r} {fault}")


def _lowered(text: str) -> str:
    """Of the same length: İ is the one letter whose lower case is longer."""
    return text.replace("İ", "i").lower()


def _find_word(text: str, term: str, start: int, reach: int) -> int:
    """Where the term next stands, other than in the middle of a word that was skipped; or -1."""
    stop = start + reach + len(term)
    found = text.find(term, start, stop)
    while found > start and (pair := text[found - 1 : found + 1]).isascii() and pair.isalnum():
        found = text.find(term, found + 1, stop)
    return found
