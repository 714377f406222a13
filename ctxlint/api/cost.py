"""The cost model: rates, the five laws, estimates for findings and dollar prices."""

from ctxlint.cost import estimates, laws
from ctxlint.cost.prices import usd, usd_of_ite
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
    "usd",
    "usd_of_ite",
]
