import itertools

import attrs
import numpy as np

import lexiplug
from lexiplug.formulas import length_norm, saturation


@attrs.frozen
class Sound(lexiplug.TermScorer):
    k1: float = lexiplug.parameter(1.5, low=0)
    b: float = lexiplug.parameter(0.75, low=0, high=1)

    def weigh(self, postings, corpus):
        norm = length_norm(postings.length, corpus.average_length, self.b)
        return self.idf(postings, corpus) * saturation(postings.tf, self.k1, norm)


@attrs.frozen
class General(lexiplug.Scorer):
    def score(self, query, docs):
        return Sound().score(query, docs)


@attrs.frozen
class DeltaThatStays(Sound):
    breaks = "reduction"
    reduces_to = (lexiplug.Reduction("bm25", at={"delta": 0}),)

    delta: float = lexiplug.parameter(1.0, low=0)

    def weigh(self, postings, corpus):
        return Sound.weigh(self, postings, corpus) + max(self.delta, 1e-12)


class ReducesToWhatIsNotInstalled(Sound):
    breaks = "reduction"
    reduces_to = (lexiplug.Reduction("no-such-scorer", at={}),)


class RobertsonIdfPassedOffAsBM25(Sound):
    breaks = "reference-bm25"
    reduces_to = (lexiplug.Reduction("bm25", at={}, exact=False),)

    def idf(self, postings, corpus):
        return np.log((corpus.size - postings.df + 0.5) / (postings.df + 0.5))


class ScoreThatTheExplainerNeverSees(Sound):
    breaks = "explanation-sums"

    def score(self, query, docs):
        return super().score(query, docs) + 0.01


class ScoreForANonMatch(General):
    breaks = "term-overlap"

    def matches(self, query, docs):
        return query.lengths(docs) > 0

    def score(self, query, docs):
        return super().score(query, docs) + 1


class PriorThatDoesNotOptOut(lexiplug.Scorer):
    breaks = "term-overlap"
    prior = True

    def matches(self, query, docs):
        return np.zeros(len(docs), bool)

    def score(self, query, docs):
        return query.lengths(docs)


class OptOutWithoutAReason(ScoreForANonMatch):
    breaks = "term-overlap"
    exemptions = {"term-overlap": " "}  # noqa: RUF012


class PriorThatMatches(General):
    breaks = "prior"
    prior = True


class BoundTooLow(General):
    breaks = "upper-bound"

    def bound(self, query):
        return Sound().as_sum(query).times(1 - 1e-12)


class BoundThatMissesAMatch(General):
    breaks = "upper-bound"

    def bound(self, query):
        plan = Sound().as_sum(query)
        return lexiplug.Sum(plan.snapshot, plan.terms[:1], plan.scales[:1], offset=1e6)


class BoundThatHidesTheBestHit(General):
    breaks = "plan-parity"

    def bound(self, query):
        return Sound(b=0).as_sum(query).times(0.5)


class LastStepThatReverses(Sound):
    breaks = "plan-parity"

    def finish(self, totals):
        return np.sin(5 * totals)


class ShortcutThatBreaksTiesByNumber(General):
    breaks = "plan-parity"

    def shortcut(self, query, k, allowed, top):
        docs, scores = top(Sound().as_sum(query), k, allowed)
        order = np.lexsort((docs, -scores))
        return docs[order], scores[order]


class SumOfOtherBits(General):
    breaks = "exact-sum"

    def as_sum(self, query):
        return Sound().as_sum(query).times(3).times(1 / 3).times(1 + 2e-16)


class CandidatesOfOneTerm(General):
    breaks = "candidates"

    def candidates(self, query):
        return query.terms[0].docs if query.terms else query.holders()


class ScaledByTheMaximum(Sound):
    breaks = "independence"

    def weigh(self, postings, corpus):
        return postings.tf / postings.tf.max()


class ScaledByTheDocumentsAsked(General):
    breaks = "independence"

    def score(self, query, docs):
        return super().score(query, docs) / len(docs)


class NaNAtBOfOne(Sound):
    breaks = "finite-scores"

    def weigh(self, postings, corpus):
        return super().weigh(postings, corpus) * (1 - self.b) / (1 - self.b)


class InfiniteInAOneWordDocument(Sound):
    breaks = "finite-scores"

    def weigh(self, postings, corpus):
        return postings.tf / np.log(postings.length)


class OverflowsAtAHugeCount(Sound):
    breaks = "finite-scores"

    def weigh(self, postings, corpus):
        return np.log1p(np.exp(postings.tf))


class UnderflowsInAHugeCorpus(Sound):
    breaks = "finite-scores"

    def weigh(self, postings, corpus):
        return -np.log(np.float32(1) - np.float32(1 - postings.df / (corpus.size + 1))) * postings.tf


class CountsItsCalls(Sound):
    breaks = "determinism"
    calls = itertools.count()

    def weigh(self, postings, corpus):
        return postings.tf + 1e-9 * next(self.calls)


class ReadsDocumentNumbers(General):
    breaks = "determinism"

    def score(self, query, docs):
        return super().score(query, docs) + 1e-9 * docs


class SortsItsDocuments(General):
    breaks = "inputs-unchanged"

    def score(self, query, docs):
        docs.sort()
        return super().score(query, docs)


class ConsumesTheQuery(General):
    breaks = "inputs-unchanged"

    def score(self, query, docs):
        query.weights.pop("plum", None)
        return super().score(query, docs)


class PeaksInTf(Sound):
    breaks = "monotone"
    monotone = frozenset({"tf"})

    def weigh(self, postings, corpus):
        return postings.tf * np.exp(-postings.tf / 20)


class RewardsLength(Sound):
    breaks = "monotone"
    monotone = frozenset({"length"})

    def weigh(self, postings, corpus):
        return postings.tf * np.log1p(postings.length)


@attrs.frozen
class UndeclaredParameter(Sound):
    breaks = "bad-parameters"

    delta: float = 1.0


@attrs.frozen
class RescalesItsParameter(Sound):
    breaks = "spec-round-trip"

    def __attrs_post_init__(self):
        object.__setattr__(self, "b", self.b / 2)


class ExemptFromNoLaw(Sound):
    breaks = "declarations"
    exemptions = {"term_overlap": "it is misspelt"}  # noqa: RUF012


class PresetOutOfRange(Sound):
    breaks = "declarations"
    presets = {"steep": {"b": 2}}  # noqa: RUF012


class MisspeltClaim(Sound):
    breaks = "declarations"
    monotone = frozenset({"TF"})


@attrs.frozen
class GridOutOfRange(Sound):
    breaks = "declarations"

    b: float = lexiplug.parameter(0.75, low=0, high=1, grid=(0.5, 1.5))


@attrs.frozen
class NoDefaultsAndNoExamples(General):
    breaks = "finite-scores"

    slope: float = lexiplug.parameter()


class RefusesEveryCorpus(Sound):
    breaks = "term-overlap"

    def check(self, corpus):
        raise lexiplug.UsageError("it needs the field 'abstract'")
