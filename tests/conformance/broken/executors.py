import time

import numpy as np

import lexiplug


class Sorting(lexiplug.Executor):
    def top(self, plan, k, allowed):
        docs = self.candidates(plan)
        docs = docs if allowed is None else docs[allowed[docs]]
        scores = plan.evaluate(docs)
        order = self.order(plan, docs, scores)[:k]
        return docs[order], scores[order]

    def candidates(self, plan):
        return plan.holders()

    def order(self, plan, docs, scores):
        return np.lexsort((plan.snapshot.id_order[docs], -scores))


class TiesByNumber(Sorting):
    breaks = "exact-top"

    def order(self, plan, docs, scores):
        return np.argsort(-scores, kind="stable")


class RanksInFloat32(Sorting):
    breaks = "exact-top"

    def order(self, plan, docs, scores):
        return super().order(plan, docs, scores.astype(np.float32))


class DropsScoresBelowZero(Sorting):
    breaks = "exact-top"

    def candidates(self, plan):
        return plan.holders()[plan.evaluate(plan.holders()) > 0]


class LeaksThroughTheFilter(Sorting):
    breaks = "exact-top"

    def top(self, plan, k, allowed):
        return super().top(plan, k, None)


class ForgetsTheLastWindow(Sorting):
    breaks = "exact-pruning"

    def candidates(self, plan):
        size = len(plan.snapshot.lengths)
        return plan.holders()[plan.holders() < (size // 8192 * 8192 or size)]


class BatchesInReverse(Sorting):
    breaks = "batch-parity"

    def top_many(self, plans, k, allowed):
        return super().top_many(plans[::-1], k, allowed)


class NarrowsTheFilter(Sorting):
    breaks = "plan-unchanged"

    def top(self, plan, k, allowed):
        docs, scores = super().top(plan, k, allowed)
        if allowed is not None:
            allowed[docs] = False
        return docs, scores


class SharedScratch(Sorting):
    breaks = "thread-safety"

    def top(self, plan, k, allowed):
        self.scratch = super().top(plan, k, allowed)
        time.sleep(0.001)
        return self.scratch


class Uncounted(lexiplug.Tallier):
    def __init__(self):
        self.words = {}

    def learn(self, snapshot, words):
        self.words |= words

    def top(self, snapshot, text, k, allowed, offset):
        if not self.words.keys() >= set(text.split()):
            return None
        terms = [*dict.fromkeys(term for word in text.split() for term in self.words[word])]
        rest = (offset(len(terms)) if offset else 0.0) + sum(term.absent for term in terms)
        return Sorting().top(lexiplug.Sum(snapshot, terms, [1.0] * len(terms), rest), k, allowed)


class TalliesRepeatsOnce(Sorting):
    breaks = "tally-parity"

    def tallier(self):
        return Uncounted()
