"""How good a ranking is: judgments, metrics, comparisons and TREC run files."""
