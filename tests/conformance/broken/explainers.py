import numpy as np
from conformance.broken.scorers import General, Sound

import lexiplug


class ByTerm(lexiplug.Explainer):
    explains = General

    def explain(self, scorer, subject):
        return subject.explain(Sound()).parts, {}


class OffByATerm(ByTerm):
    breaks = "parts-add-up"

    def explain(self, scorer, subject):
        parts, details = super().explain(scorer, subject)
        return parts[:2], details


class NumpyInDetails(ByTerm):
    breaks = "plain-details"

    def explain(self, scorer, subject):
        return super().explain(scorer, subject)[0], {"terms": np.int64(len(subject.query.terms))}


class ExplainsNothingInstalled(ByTerm):
    breaks = "parts-add-up"
    explains = int
