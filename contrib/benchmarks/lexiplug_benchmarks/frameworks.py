"""Each framework's own BM25 retriever beside ours, given the same documents and made to find the same terms."""

import math
from collections.abc import Callable, Sequence
from typing import Any, Protocol

from lexiplug_benchmarks import BenchmarkError
from lexiplug_benchmarks.collection import Record
from lexiplug_benchmarks.terms import WORD, words

_K1 = 1.5
"""The default of every side here, as is b = 0.75."""


class Framework(Protocol):
    """A retriever is whatever the framework's users get back from building one. Ours has an `engine`."""

    k_name: str
    """The attribute of a retriever that says how many hits it returns."""

    def ours(self) -> Any: ...

    def theirs(self) -> dict[str, Callable[[], Any]]:
        """How to build each retriever that ours replaces."""

    def ask(self, retriever: Any, query: str) -> list[Any]: ...

    def check(self, ours: Any, theirs: Any, queries: Sequence[str]) -> None:
        """Raises unless the first of `theirs` does the same job as ours."""


class LangChain:
    """Lower-cased words, none dropped. Its default, `str.split`, does less, and is timed as well."""

    k_name = "k"

    def __init__(self, corpus: Sequence[Record]) -> None:
        from langchain_core.documents import Document

        self._documents = [Document(one.full_text, id=one.id, metadata={"title": one.title}) for one in corpus]

    def ours(self) -> Any:
        from lexiplug_langchain import LexiplugRetriever

        return LexiplugRetriever.from_documents(self._documents)

    def theirs(self) -> dict[str, Callable[[], Any]]:
        from langchain_community.retrievers import BM25Retriever

        def build(tokenize: Callable[[str], list[str]]) -> Callable[[], Any]:
            return lambda: BM25Retriever.from_documents(self._documents, preprocess_func=tokenize)

        return {"same terms": build(lambda text: words(text, "kept")), "str.split": build(str.split)}

    def ask(self, retriever: Any, query: str) -> list[Any]:
        return list(retriever.invoke(query))

    def check(self, ours: Any, theirs: Any, queries: Sequence[str]) -> None:
        """rank_bm25 has another idf, so rankings may differ. The counts that they come from may not."""
        if theirs.vectorizer.doc_len != ours.engine.index.snapshot().lengths.tolist():
            raise BenchmarkError("LangChain's retriever and ours disagree on the lengths of the documents")
        for query in queries:
            if list(dict.fromkeys(theirs.preprocess_func(query))) != list(ours.engine.analyze(query)):
                raise BenchmarkError(f"LangChain's retriever and ours disagree on the terms of {query!r}")


class LlamaIndex:
    """Its default analysis: English stop words dropped, and Snowball. Each node has a title and a source."""

    k_name = "similarity_top_k"

    def __init__(self, corpus: Sequence[Record]) -> None:
        from llama_index.core.schema import NodeRelationship, RelatedNodeInfo, TextNode

        self._nodes = [
            TextNode(
                id_=one.id,
                text=one.text,
                extra_info={"title": one.title},
                relationships={NodeRelationship.SOURCE: RelatedNodeInfo(node_id=f"source-{one.id}")},
            )
            for one in corpus
        ]

    def ours(self) -> Any:
        from lexiplug_llamaindex import LexiplugRetriever

        return LexiplugRetriever.from_defaults(nodes=self._nodes, analyzer="english")

    def theirs(self) -> dict[str, Callable[[], Any]]:
        from llama_index.retrievers.bm25 import BM25Retriever

        return {"same terms": lambda: BM25Retriever.from_defaults(nodes=self._nodes, token_pattern=WORD.pattern)}

    def ask(self, retriever: Any, query: str) -> list[Any]:
        return list(retriever.retrieve(query))

    def check(self, ours: Any, theirs: Any, queries: Sequence[str]) -> None:
        """bm25s leaves out the factor k1 + 1, works in float32, and pads with documents that score 0."""
        for query in queries:
            expected = [one.score * (_K1 + 1) for one in theirs.retrieve(query) if one.score]
            found = [one.score for one in ours.retrieve(query)]
            pairs = zip(found, expected, strict=False)
            if len(found) != len(expected) or not all(math.isclose(*pair, rel_tol=1e-4) for pair in pairs):
                raise BenchmarkError(f"LlamaIndex's retriever and ours disagree on the scores of {query!r}")


FRAMEWORKS: dict[str, Callable[[Sequence[Record]], Framework]] = {"langchain": LangChain, "llamaindex": LlamaIndex}
