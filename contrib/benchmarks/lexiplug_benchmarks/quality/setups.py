"""Which configurations are measured, and what others have published for them."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

COLLECTIONS = {
    "scifact": "SciFact",
    "nfcorpus": "NFCorpus",
    "arguana": "ArguAna",
    "cranfield": "Cranfield",
    "qmsum": "QMSum",
}


PUBLISHED_ON = ("scifact", "nfcorpus", "arguana")


class Setup(NamedTuple):
    scorer: str
    decorator: str = ""
    analyzer: str = "standard"

    def __str__(self) -> str:
        analyzer = "" if self.analyzer == "standard" else f" --analyzer {self.analyzer}"
        return self.scorer + (f" --with {self.decorator}" if self.decorator else "") + analyzer


_MATCHED = "bm25f:normalization=matched-fields"
_WINDOWS = "window-bm25:widths=512,stride=128"

SETUPS = (
    *map(Setup, ("bm25", "bm25-plus", "bm25l", "bm25f", _MATCHED, "lucene-bm25", _WINDOWS, "tfidf")),
    *map(Setup, ("query-likelihood", "dirichlet", "pl2", "dph", "boolean:mode=any", "boolean")),
    Setup("composite:parts=[bm25,length-ratio],weights=[1,-0.5]"),
    *(Setup("bm25", name) for name in ("proximity-damp", "proximity-damp:strength=0.25", "proximity-boost", "rm3")),
    Setup("bm25", f"rescore:scorer=({_WINDOWS}),first_weight=1"),
    *(Setup(scorer, analyzer="english") for scorer in ("bm25", "bm25f", _MATCHED)),
    Setup("bm25", "rm3", "english"),
    Setup("lucene-bm25", analyzer="lucene-english"),
)
"""The first is the baseline."""

DECORATED_GRID = {"k1": [1.5], "b": [0.5, 0.75, 1]}
"""Under a decorator every point takes a full search, so the grid is small."""


class Published(NamedTuple):
    source: str
    setup: Setup
    figures: tuple[float | None, ...]
    """For `PUBLISHED_ON`, as far as they go."""
    repeats: Literal["count", "once"] = "once"
    drop_self_hits: bool = False
    tuned: bool = False


def _lexisharp(scorer: str, *figures: float | None, decorator: str = "", tuned: bool = False) -> Published:
    return Published("LexiSharp", Setup(scorer, decorator, "standard:min_length=2"), figures, tuned=tuned)


PUBLISHED: Mapping[str, Published] = {
    "bm25": _lexisharp("bm25", 0.662, 0.308, 0.320),
    "bm25-plus": _lexisharp("bm25-plus", 0.656, 0.302, 0.269),
    "bm25l": _lexisharp("bm25l", 0.655, 0.305, 0.276),
    "tfidf": _lexisharp("tfidf", None, 0.248),
    "query-likelihood": _lexisharp("query-likelihood", None, 0.288),
    "bm25f, matched fields": _lexisharp(_MATCHED, 0.662, 0.296, 0.379),
    "bm25f, matched fields, title 2": _lexisharp(f"{_MATCHED},weights.title=2", 0.665, 0.296, 0.379),
    "proximity-damp, strength 0.25": _lexisharp("bm25", 0.660, 0.308, decorator="proximity-damp:strength=0.25"),
    "proximity-damp": _lexisharp("bm25", 0.653, 0.302, decorator="proximity-damp"),
    "proximity-boost": _lexisharp("bm25", 0.662, 0.308, decorator="proximity-boost"),
    "bm25, tuned in sample": _lexisharp("bm25", 0.664, 0.311, tuned=True),
    "bm25-plus, tuned in sample": _lexisharp("bm25-plus", 0.666, tuned=True),
    "bm25l, tuned in sample": _lexisharp("bm25l", 0.668, tuned=True),
    "lucene-bm25, k1 0.9, b 0.4": Published(
        "Anserini",
        Setup("lucene-bm25:k1=0.9,b=0.4", analyzer="lucene-english"),
        (0.6789, 0.3218, 0.3970),
        "count",
        True,
    ),
}
