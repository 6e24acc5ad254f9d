"""A PyTerrier retriever and reranker on lexiplug."""

from lexiplug_pyterrier.reranker import Reranker
from lexiplug_pyterrier.retriever import Retriever

__all__ = ["Reranker", "Retriever"]
