"""SQLite's own tokenizers as an analyzer: text goes into a scratch FTS5 table, and its terms are read back."""

import functools
import re
from collections.abc import Sequence
from typing import Self

import attrs

import lexiplug
from lexiplug_sqlite.database import Database, quoted

Span = tuple[int, int]


@attrs.frozen
class Fts5Analyzer(lexiplug.Analyzer):
    """The tokenizer of an FTS5 table, given as in its `tokenize` option: `porter unicode61`, say."""

    tokenize: str = lexiplug.parameter("unicode61")

    def __attrs_post_init__(self) -> None:
        try:
            _tokenizer(self.tokenize)
        except lexiplug.DataError as error:
            raise lexiplug.UsageError(str(error)) from None

    @classmethod
    def examples(cls) -> Sequence[Self]:
        return cls("porter ascii"), cls("unicode61 remove_diacritics 0 tokenchars '-/'")

    def terms(self, text: str) -> list[str]:
        return _tokenizer(self.tokenize).terms(text)

    def tokens(self, text: str) -> list[lexiplug.Token]:
        tokenizer = _tokenizer(self.tokenize)
        terms = tokenizer.terms(text)
        spans = tokenizer.spans(text) if terms else []
        if len(spans) != len(terms):  # No highlight is better than a wrong one.
            spans = [(0, 0)] * len(terms)
        return [lexiplug.Token(term, position, *spans[position]) for position, term in enumerate(terms)]


class _Tokenizer:
    def __init__(self, tokenize: str) -> None:
        self._database = Database(":memory:", f"SQLite cannot tokenize with {tokenize!r}")
        options = f"content='', columnsize=0, tokenize={quoted(tokenize)}"
        self._database.run(f"CREATE VIRTUAL TABLE scratch USING fts5(text, {options})")
        self._database.run("CREATE VIRTUAL TABLE words USING fts5vocab(scratch, instance)")
        self._trigrams = "trigram" in re.findall(r"\w+", tokenize.lower())[:2]
        self._roles: dict[int, str] = {}

    def terms(self, text: str) -> list[str]:
        # Terms travel as bytes, for the Porter stemmer can cut a character in two.
        run, data = self._database.run, text.encode(errors="replace")
        with self._database.lock:
            try:
                run("BEGIN")
                run("INSERT INTO scratch (rowid, text) VALUES (1, CAST(? AS TEXT))", data)
                rows = run("SELECT offset, CAST(term AS BLOB) FROM words")
            finally:
                run("ROLLBACK")
        return [term.decode(errors="surrogateescape") for _, term in sorted(rows)]

    def spans(self, text: str) -> list[Span]:
        """SQL does not show a token's offsets, so they follow from how the tokenizer treats each character."""
        if self._trigrams:
            return [(start, start + 3) for start in range(len(text) - 2)]
        unseen = [character for character in set(text) if ord(character) not in self._roles]
        letter = next(filter(self.terms, dict.fromkeys(text)), "") if unseen else ""
        self._roles.update({ord(character): self._role(character, letter) for character in unseen})
        return [word.span() for word in re.finditer("w[wm]*", text.translate(self._roles))]

    def _role(self, character: str, letter: str) -> str:
        """Part of a word, a separator, or a mark, which starts no word yet does not end one."""
        if self.terms(character):
            return "w"
        return "m" if len(self.terms(letter + character + letter)) == 1 else " "


_tokenizer = functools.lru_cache(32)(_Tokenizer)
