"""Times lexiplug side by side with its peers: `python -m lexiplug_benchmarks --help`."""

# tantivy fixes these two, so every side uses them.
K1 = 1.2
B = 0.75


class BenchmarkError(Exception):
    """The input is unusable or the sides disagree, so there is no figure to report."""
