import attrs
import numpy as np
from numpy.typing import NDArray

import lexiplug


@attrs.frozen
class Pivoted(lexiplug.TermScorer):
    slope: float = lexiplug.parameter(0.2, low=0, high=1, grid=(0.1, 0.2, 0.4))

    def weigh(self, postings: lexiplug.Postings, corpus: lexiplug.CorpusStats) -> NDArray[np.float64]:
        pivot = 1 - self.slope + self.slope * postings.length / corpus.average_length
        return (1 + np.log1p(np.log(postings.tf))) / pivot * np.log((corpus.size + 1) / postings.df)


@lexiplug.hookimpl
def lexiplug_scorers() -> dict[str, type[lexiplug.Scorer]]:
    return {"pivoted": Pivoted}
