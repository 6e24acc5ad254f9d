import itertools

import attrs

import lexiplug


class Exhaustive(lexiplug.Tuner):
    def fit(self, scorer):
        return 1 if self.axes(scorer) else 0

    def choose(self, start, trials):
        return lexiplug.Choice(self.pick(trials.sweep(lexiplug.Grid(start, self.axes(start)))))

    def pick(self, sweep):
        return sweep.best()


class Minimises(Exhaustive):
    breaks = "picks-the-best"

    def pick(self, sweep):
        return min(sweep.scores, key=sweep.scores.get)


class FavoursTheLastWinner(Exhaustive):
    """Through its ties, the choice on all the queries leaks into each fold."""

    breaks = "keeps-nothing"
    winners = [None]  # noqa: RUF012

    def pick(self, sweep):
        best = sweep.best(prefer=lambda point: point == self.winners[-1])
        self.winners.append(best)
        return best


class IgnoresTheGivenGrid(Exhaustive):
    breaks = "given-grid"

    def axes(self, scorer):
        return lexiplug.Tuner.axes(attrs.evolve(self, grid={}), scorer)


class TrimsItsGrid(Exhaustive):
    breaks = "refuses-a-large-grid"

    def axes(self, scorer):
        return {name: tuple(itertools.islice(values, 3)) for name, values in super().axes(scorer).items()}


class PrefersDelta(Exhaustive):
    breaks = "ties-go-to-the-plain"

    def choose(self, start, trials):
        sweep = trials.sweep(lexiplug.Grid(start, self.axes(start)))
        plain = sweep.where(lambda point: not point.delta).best()
        return lexiplug.Choice(sweep.best(prefer=lambda point: point.delta > 0), {"delta": plain})
