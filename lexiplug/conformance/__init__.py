"""The conformance kit: the laws that every component obeys, tested on generated input.

One stream of `checks` feeds `lexiplug check`, the pytest decorator `parametrize` and the plain function `run`.

    @conformance.parametrize("pivoted")
    def test_conformance(check):
        check()
"""

from lexiplug.conformance.requirements import require

require("hypothesis")

from lexiplug.conformance.checking import Check, ConformanceError, Outcome  # noqa: E402
from lexiplug.conformance.stream import Report, checks, parametrize, run  # noqa: E402

__all__ = ["Check", "ConformanceError", "Outcome", "Report", "checks", "parametrize", "run"]
