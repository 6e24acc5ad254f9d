"""tantivy on one segment, with block-max WAND and no count of matches."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import tantivy
from tantivy import Filter, Occur, Query

from lexiplug_benchmarks import BenchmarkError
from lexiplug_benchmarks.sides import Convention, Ranking
from lexiplug_benchmarks.workload import Workload

_LARGEST_HEAP = 4_000_000_000


def analyzer(analysis: str) -> tantivy.TextAnalyzer:
    builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple()).filter(Filter.lowercase())
    if analysis == "stemmed":
        builder = builder.filter(Filter.stopword("english")).filter(Filter.stemmer("english"))
    return builder.build()


def stems(words: Sequence[str]) -> list[str]:
    return analyzer("stemmed").analyze(" ".join(words))


class Tantivy:
    name = "tantivy"
    convention = Convention(one_byte_lengths=True)

    def __init__(self, workload: Workload) -> None:
        self._workload = workload
        self._analyzer = analyzer(workload.analysis)
        builder = tantivy.SchemaBuilder()
        builder.add_text_field("text", tokenizer_name="common", index_option="freq")
        self._schema = builder.build()
        self._searcher = tantivy.Index.open(str(workload.built("tantivy", self._build))).searcher()
        if self._searcher.num_segments != 1:
            raise BenchmarkError("the corpus does not fit one tantivy segment; leave tantivy out")

    def _build(self, folder: Path) -> None:
        index = tantivy.Index(self._schema, str(folder))
        index.register_tokenizer("common", self._analyzer)
        # One thread and one segment number the documents in corpus order: no stored id is read.
        writer = index.writer(_LARGEST_HEAP, num_threads=1)
        for text in self._workload.texts:
            writer.add_document(tantivy.Document(text=text))
        writer.commit()
        writer.wait_merging_threads()

    def search(self, text: str, k: int) -> Ranking:
        clauses = []
        # A repeated term is one boosted clause, so its postings are walked once.
        for term, count in Counter(self._analyzer.analyze(text)).items():
            query = Query.term_query(self._schema, "text", term, "freq")
            clauses.append((Occur.Should, Query.boost_query(query, count) if count > 1 else query))
        hits = self._searcher.search(Query.boolean_query(clauses), k, count=False).hits
        ids = self._workload.ids
        return [ids[address.doc] for _, address in hits], [score for score, _ in hits]

    def search_many(self, texts: list[str], k: int) -> Iterable[Ranking]:
        return [self.search(text, k) for text in texts]
