"""Each side's route from raw titles and texts in memory to a searchable index, measured in a process of its own."""

import gc
import multiprocessing
import os
import re
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from lexiplug_benchmarks import BenchmarkError
from lexiplug_benchmarks.collection import Record, load_corpus
from lexiplug_benchmarks.sides import OURS

_HEAP_PER_THREAD = 1_000_000_000
"""Enough for tantivy to write one segment a thread, and so to merge nothing."""


class Job(NamedTuple):
    side: str
    folder: Path
    analysis: str
    cores: int
    saves: bool


class Measure(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    """Above what the process held with the corpus and the library loaded."""
    save_seconds: float | None = None
    saved_bytes: int | None = None


class _Built(NamedTuple):
    size: int
    save: Callable[[], object] | None


_Build = Callable[[list[Record]], _Built]


def measure(job: Job) -> Measure:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measure_here, job).result()


def _measure_here(job: Job) -> Measure:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: job.cores])
    corpus = load_corpus(job.folder)
    with tempfile.TemporaryDirectory() as scratch:
        build = _SIDES[job.side](job, Path(scratch))
        gc.freeze()  # No side pays for walks over the corpus.
        held, cpu_started, started = memory("VmRSS"), time.process_time(), time.perf_counter()
        built = build(corpus)
        ended = time.perf_counter()
        result = Measure(ended - started, time.process_time() - cpu_started, memory("VmHWM") - held)
        if built.size != len(corpus):
            raise BenchmarkError(f"{job.side} indexed {built.size:,} of {len(corpus):,} documents")
        if not (job.saves and built.save):
            return result
        built.save()
        saving = time.perf_counter() - ended
        size = sum(file.stat().st_size for file in Path(scratch).rglob("*") if file.is_file())
        return result._replace(save_seconds=saving, saved_bytes=size)


def memory(name: str) -> int:
    return 1024 * int(re.findall(rf"{name}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def _lexiplug(job: Job, scratch: Path) -> _Build:
    import lexiplug
    from lexiplug_benchmarks.sides.lexiplug_side import ANALYZERS

    index = lexiplug.Index(ANALYZERS[job.analysis])

    def build(corpus: list[Record]) -> _Built:
        index.add(lexiplug.Document(name, text, {"title": title}) for name, title, text in corpus)
        lexiplug.Engine(index).search(corpus[-1].title)  # Nothing is left for the first search to build.
        return _Built(len(index), lambda: index.save(scratch / OURS))

    return build


def _tantivy(job: Job, scratch: Path) -> _Build:
    """In memory and without the text, which is its fastest; or else on disk with it, as lexiplug saves."""
    import tantivy

    stored, tokenizer = job.side != "tantivy", "default" if job.analysis == "kept" else "stemmed"
    schema = tantivy.SchemaBuilder()
    schema.add_text_field("id", stored=True, tokenizer_name="raw", index_option="basic")
    for field in ("title", "text"):
        schema.add_text_field(field, stored=stored, tokenizer_name=tokenizer)
    index = tantivy.Index(schema.build(), str(scratch) if stored else None)
    if job.analysis != "kept":
        from lexiplug_benchmarks.sides.tantivy_side import analyzer

        index.register_tokenizer(tokenizer, analyzer(job.analysis))

    def build(corpus: list[Record]) -> _Built:
        writer = index.writer(_HEAP_PER_THREAD * job.cores, job.cores)
        for name, title, text in corpus:
            writer.add_document(tantivy.Document(id=name, title=title, text=text))
        writer.commit()
        index.reload()
        return _Built(index.searcher().num_docs, writer.wait_merging_threads if stored else None)

    return build


def _bm25s(job: Job, scratch: Path) -> _Build:
    import Stemmer

    from lexiplug_benchmarks.sides.bm25s_side import load_library

    bm25s = load_library("bm25s")
    stop_words, stemmer = (None, None) if job.analysis == "kept" else ("en", Stemmer.Stemmer("english"))

    def build(corpus: list[Record]) -> _Built:
        texts = [record.full_text for record in corpus]
        retriever = bm25s.BM25(csc_backend="scipy")
        retriever.index(bm25s.tokenize(texts, stopwords=stop_words, stemmer=stemmer))
        return _Built(retriever.scores["num_docs"], None)

    return build


_SIDES = {OURS: _lexiplug, "tantivy": _tantivy, "tantivy, stored text": _tantivy, "bm25s": _bm25s}
SIDES = tuple(_SIDES)
