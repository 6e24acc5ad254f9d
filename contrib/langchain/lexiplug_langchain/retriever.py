"""The retriever."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self

from langchain_core.callbacks import AsyncCallbackManagerForRetrieverRun, CallbackManagerForRetrieverRun
from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever
from langchain_core.runnables import run_in_executor
from pydantic import ConfigDict, Field

import lexiplug
from lexiplug.adapting import add_distinct, as_plain, open_engine, save_engine
from lexiplug_langchain.documents import Ids, Metadatas, columns_of, to_langchain, to_lexiplug

Tokenizer = Callable[[str], Iterable[str]]
AnalyzerLike = str | lexiplug.Analyzer | Tokenizer
_SETTINGS = "langchain"


class LexiplugRetriever(BaseRetriever):
    """Retrieves from any lexiplug engine. `invoke` and `ainvoke` take the options of the engine's `search`."""

    model_config = ConfigDict(extra="forbid", validate_assignment=True)

    engine: lexiplug.Searcher = Field(default_factory=lambda: lexiplug.Engine(lexiplug.Index()))
    k: int = Field(default=4, ge=0)
    where: dict[str, Any] | None = None
    """Holds for every search. A call's own `where` narrows it further."""
    score_key: str | None = None
    """If set, each document that is returned has its score in its metadata, under this key."""

    @classmethod
    def from_texts(
        cls,
        texts: Iterable[str],
        metadatas: Metadatas | None = None,
        ids: Ids | None = None,
        bm25_params: Mapping[str, Any] | None = None,
        preprocess_func: Tokenizer | None = None,
        *,
        scorer: str | lexiplug.Scorer = "bm25",
        analyzer: AnalyzerLike | None = None,
        **settings: Any,
    ) -> Self:
        """As in `BM25Retriever`, `bm25_params` go to the scorer, and `preprocess_func` is the analyzer."""
        if analyzer is not None and preprocess_func is not None:
            raise lexiplug.UsageError("give analyzer or preprocess_func, not both")
        index = lexiplug.Index(analyzer or preprocess_func or "standard")
        retriever = cls(engine=lexiplug.Engine(index, lexiplug.scorer(scorer, **(bm25_params or {}))), **settings)
        retriever.add_texts(texts, metadatas, ids)
        return retriever

    @classmethod
    def from_documents(cls, documents: Iterable[Document], *, ids: Ids | None = None, **options: Any) -> Self:
        """Takes the keyword arguments of `from_texts`."""
        return cls.from_texts(*columns_of(documents, ids), **options)

    @classmethod
    def load(
        cls,
        folder: str | os.PathLike[str],
        *,
        scorer: str | lexiplug.Scorer | None = None,
        analyzer: AnalyzerLike | None = None,
        **settings: Any,
    ) -> Self:
        """What `save` wrote, but for the arguments given. A function that was the analyzer has to be given again."""
        engine, saved = open_engine(folder, _SETTINGS, scorer, analyzer)
        return cls(engine=engine, **saved | settings)

    def save(self, folder: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        settings = {name: getattr(self, name) for name in type(self).model_fields if name != "engine"}
        save_engine(self.engine, folder, _SETTINGS, settings, overwrite=overwrite)

    def add_texts(self, texts: Iterable[str], metadatas: Metadatas | None = None, ids: Ids | None = None) -> list[str]:
        """Add all or none, and return the ids. A known id is replaced; a text without one gets an unused number."""
        return add_distinct(self.engine, to_lexiplug(texts, metadatas, ids))

    def add_documents(self, documents: Iterable[Document], ids: Ids | None = None) -> list[str]:
        return self.add_texts(*columns_of(documents, ids))

    def delete(self, ids: str | Iterable[str]) -> int:
        """Delete documents, and return how many there were."""
        return self.engine.delete(ids)

    def search_with_scores(
        self, query: str, k: int | None = None, where: Mapping[str, Any] | None = None, **options: Any
    ) -> list[tuple[Document, float]]:
        conditions = [as_plain(one) for one in (self.where, where) if one is not None]
        both = {"$and": conditions} if conditions else None
        hits = self.engine.search(query, self.k if k is None else k, where=both, **options)
        found = [(to_langchain(hit), hit.score) for hit in hits]
        if self.score_key is not None:
            for document, score in found:
                document.metadata[self.score_key] = score
        return found

    def _get_relevant_documents(
        self, query: str, *, run_manager: CallbackManagerForRetrieverRun, **options: Any
    ) -> list[Document]:
        options.pop("verbose", None)  # LangChain reads it, and still passes it on.
        return [document for document, _ in self.search_with_scores(query, **options)]

    async def _aget_relevant_documents(
        self, query: str, *, run_manager: AsyncCallbackManagerForRetrieverRun, **options: Any
    ) -> list[Document]:
        search = self._get_relevant_documents
        return await run_in_executor(None, search, query, run_manager=run_manager.get_sync(), **options)
