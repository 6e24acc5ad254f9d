"""Every error that lexiplug raises on purpose. Each message names the cause."""


class LexiplugError(Exception):
    """The base of all of lexiplug's errors."""


class UsageError(LexiplugError, ValueError):
    """A bad name, spec, parameter, query or search option."""


class DataError(LexiplugError, ValueError):
    """A document, file or saved index that cannot be used."""


class PluginError(LexiplugError):
    """A plugin that failed to load, clashes with another, or broke its contract."""


class ScoreWarning(RuntimeWarning):
    """A scorer gave a document a score that is not finite, so the document was dropped."""


class JudgmentWarning(UserWarning):
    """Judgments do not fit the queries or the index, in a way that bears on the metrics."""
