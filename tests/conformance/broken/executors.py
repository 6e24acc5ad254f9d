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
    capacity = 100

    def __init__(self):
        self.terms = {}

    def handle(self, term, snapshot):
        self.terms[id(term)] = term
        return id(term)

    def top_tally(self, snapshot, tally, k, allowed):
        terms = [self.terms[handle] for handle in dict.fromkeys(np.frombuffer(tally[0], np.int64)[::2].tolist())]
        offset = tally[1] + sum(term.absent for term in terms)
        return Sorting().top(lexiplug.Sum(snapshot, terms, [1.0] * len(terms), offset), k, allowed)


class TalliesRepeatsOnce(Sorting):
    breaks = "tally-parity"
    uncounted = Uncounted()

    def tallier(self):
        return self.uncounted
