"""What is amiss between some judgments and an index, in words. A metric alone would show it only as a low score."""

import warnings
from collections.abc import Iterator, Sequence

from lexiplug.engine.searcher import Searcher
from lexiplug.errors import DataError, JudgmentWarning
from lexiplug.evaluation.judgments import Judgments


def self_hits(engine: Searcher, judgments: Judgments) -> list[str]:
    """The queries that are also documents: the same id and the same text. Ids alone may collide by chance."""
    texts = {key: query for key, query in judgments.queries.items() if key and isinstance(query, str)}
    shared = [key for key, held in zip(texts, engine.contains(list(texts)), strict=True) if held]
    hits = engine.score(shared, "") if shared else ()
    return [hit.id for hit in hits if _is_text_of(texts[hit.id], hit.document.text, hit.document.fields.get("title"))]


def _is_text_of(query: str, body: object, title: object) -> bool:
    return query.split() in (str(body).split(), f"{title} {body}".split())


def audit(engine: Searcher, judgments: Judgments, kept_self_hits: Sequence[str]) -> tuple[str, ...]:
    """Warn of each problem and return them all, or raise if nothing could be scored."""
    problems = tuple(_problems(engine, judgments, kept_self_hits))
    for problem in problems:
        warnings.warn(problem, JudgmentWarning, 4)
    return problems


def _problems(engine: Searcher, judgments: Judgments, kept_self_hits: Sequence[str]) -> Iterator[str]:
    judged = sorted({doc for grades in judgments.grades.values() for doc in grades})
    absent = {doc for doc, held in zip(judged, engine.contains(judged), strict=True) if not held}
    relevant = {key: {doc for doc in grades if grades[doc] > 0} for key, grades in judgments.grades.items()}
    if not any(relevant.values()):
        raise DataError("no judgment has a grade above 0, so no document is relevant")
    if all(docs <= absent for docs in relevant.values()):
        raise DataError(f"the index holds none of the relevant documents: {_some(sorted(absent))}")
    if judgments.unknown_queries:
        yield f"judged query ids that match no query, and are left out: {_some(judgments.unknown_queries)}"
    if absent:
        yield f"judged documents that the index lacks (relevant ones count as missed): {_some(sorted(absent))}"
    if hopeless := [key for key, docs in relevant.items() if docs <= absent]:
        yield f"queries with no relevant document in the index, which score 0: {_some(hopeless)}"
    if blank := [key for key, query in judgments.queries.items() if not str(query).strip()]:
        yield f"judged queries with no text, which score 0: {_some(blank)}"
    if kept_self_hits:
        yield (
            f"queries that are also documents, with the same id and text: {_some(kept_self_hits)}. Each finds itself; "
            "--drop-self-hits (drop_self_hits=True in Python) leaves that hit out"
        )


def _some(ids: Sequence[str]) -> str:
    shown = ", ".join(repr(name[:60]) for name in ids[:3])
    return f"{len(ids):,} ({shown}{', …' if len(ids) > 3 else ''})"
