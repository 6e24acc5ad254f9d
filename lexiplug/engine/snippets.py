"""The passage of a document that best shows why it matched."""

from collections import Counter
from collections.abc import Callable, Container

import attrs

from lexiplug.analysis.analyzer import Analyzer, Match, given_tokens, matches_among
from lexiplug.documents import BODY, Document
from lexiplug.errors import UsageError


@attrs.frozen
class Snippet:
    text: str
    matches: tuple[tuple[int, int], ...]
    """Each match is `text[start:end]`. They ascend and do not overlap."""
    field: str = BODY
    start: int = 0
    """Where `text` starts in that field of the document."""
    cut_after: bool = False
    """Whether the field goes on after `text`."""

    def highlight(self, before: str = "**", after: str = "**", escape: Callable[[str], str] = str) -> str:
        """The text with marks around its matches. For a web page, pass `escape=html.escape`."""
        pieces, done = [], 0
        for start, end in self.matches:
            pieces += [escape(self.text[done:start]), before, escape(self.text[start:end]), after]
            done = end
        return "".join([*pieces, escape(self.text[done:])])

    def __str__(self) -> str:
        return self.text


def make_snippet(document: Document, terms: Container[str], analyzer: Analyzer, width: int) -> Snippet:
    """From the body, unless only another field matches."""
    if not isinstance(width, int) or width < 1:
        raise UsageError(f"width must be a whole number, at least 1; got {width!r}")
    fallback = None
    for field, content in {BODY: document.text, **document.fields}.items():
        text = content if isinstance(content, str) else " ".join(content)
        found = analyzer.find(text, terms) if isinstance(content, str) else matches_among(given_tokens(content), terms)
        if found:
            return _passage(text, field, found, width)
        if text and fallback is None:
            fallback = _passage(text, field, [], width)
    return fallback or Snippet("", ())


def _passage(text: str, field: str, found: list[Match], width: int) -> Snippet:
    first, last = _densest(found, width) if found else (0, 0)
    start = max(0, min(first - max(0, width - (last - first)) // 3, len(text) - width))
    stop = min(len(text), max(start + width, last))
    if start and (space := text.find(" ", start - 1, first)) >= 0:
        start = space + 1
    if stop < len(text) and (space := text.rfind(" ", max(last, start + 1), stop + 1)) >= 0:
        stop = space
    matches: list[tuple[int, int]] = []
    for _, low, high in found:
        if start <= low and high <= stop:
            low, high = low - start, high - start
            if matches and low <= matches[-1][1]:
                low, high = matches[-1][0], max(high, matches.pop()[1])
            matches.append((low, high))
    return Snippet(text[start:stop], tuple(matches), field, start, stop < len(text))


def _densest(found: list[Match], width: int) -> tuple[int, int]:
    """The stretch with the most distinct terms. One that is long, or rare in this text, says more than "the" does."""
    totals = Counter([term for term, _, _ in found])
    worth = {term: min(len(term), 8) * (1 + 1 / count) for term, count in totals.items()}
    inside = dict.fromkeys(worth, 0)
    best, span, value, left = -1.0, (0, 0), 0.0, 0
    leaving, start, _ = found[0]
    for right, (term, _, end) in enumerate(found):
        value += 0.01 if inside[term] else worth[term]
        inside[term] += 1
        while end - start > width and left < right:
            inside[leaving] -= 1
            value -= 0.01 if inside[leaving] else worth[leaving]
            left += 1
            leaving, start, _ = found[left]
        if value > best + 1e-6:
            best, span = value, (start, end)
    return span
