"""The cost model: rates, the five laws, and estimates for findings."""

from ctxlint.cost import estimates, laws
from ctxlint.cost.rates import Rates, Usage, rates_for
from ctxlint.cost.wording import amount, dollars, duration

__all__ = [
    "Rates",
    "Usage",
    "amount",
    "dollars",
    "duration",
    "estimates",
    "laws",
    "rates_for",
]
