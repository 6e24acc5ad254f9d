"""Boosts: by a function of the hit, or by a metadata value, a number or a date."""

import lexiplug
from lexiplug_boost.function import Boost, FunctionBoost
from lexiplug_boost.metadata import AgeBoost, NumberBoost, ValueBoost

__all__ = ["AgeBoost", "Boost", "FunctionBoost", "NumberBoost", "ValueBoost"]


@lexiplug.hookimpl
def lexiplug_engine_decorators() -> dict[str, type[lexiplug.Decorator]]:
    return {"boost": FunctionBoost, "boost-age": AgeBoost, "boost-number": NumberBoost, "boost-value": ValueBoost}
