"""How the pages print numbers."""

import math
from decimal import Decimal

from flask import Blueprint

blueprint = Blueprint("figures", __name__)

_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "+")


@blueprint.app_template_filter()
def figure(number: int, digits: int = 15) -> str:
    """Whole up to so many digits, and then as a power of ten."""
    return f"{number:,}" if number < 10**digits else _scientific(Decimal(number))


@blueprint.app_template_filter()
def chance(probability: float) -> str:
    """Never rounds to 0% or to 100% what is neither."""
    if probability in (0, 1):
        return f"{probability:.0%}"
    if probability < 0.00001:
        return _scientific(Decimal(probability))
    decimals = max(1, -math.floor(math.log10(probability)) - 1)
    return f"{min(probability, 0.999):.{decimals}%}"


@blueprint.app_template_filter()
def measure(value: float) -> str:
    if math.isinf(value):
        return "∞"
    return f"{value:.1f}" if value < 100 else figure(round(value), 7)


def _scientific(number: Decimal) -> str:
    mantissa, exponent = f"{number:.1e}".split("e")
    return f"{mantissa}×10{exponent.translate(_SUPERSCRIPT)}"
