"""Numbers as text, rounded as a person would round them."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

_WIDE = Context(prec=800, rounding=ROUND_HALF_UP)


@lru_cache(maxsize=1024)
def fixed(number: float, places: int) -> str:
    """To so many decimal places, with ties away from zero. Negative places round to tens and so on."""
    if 0 <= places <= 6 and 1 < (digits := abs(number) * 10**places) < 1e9 and abs(digits % 1 - 0.5) > 1e-4:
        return f"{number:.{places}f}"  # No tie is near, so every way of rounding agrees.
    # Fifteen digits drop the noise that would hide a tie, unless the digits asked for reach that far.
    short = Decimal(f"{number:.15g}")
    exact = short if short.adjusted() + places < 12 else Decimal(repr(number))
    rounded = exact.quantize(Decimal(1).scaleb(-places), context=_WIDE)
    if not rounded:
        return f"{0:.{min(max(places, 0), 20)}f}"
    if rounded.adjusted() >= 16:
        return f"{rounded.normalize(_WIDE):e}".replace("e+", "e")
    return f"{rounded:e}" if rounded.adjusted() < -6 else f"{rounded:f}"


def full(number: float) -> str:
    """The shortest text that reads back as the same float."""
    return _tidy(repr(number + 0.0).removesuffix(".0"))


def significant(number: float, digits: int = 10) -> str:
    """To at most so many significant digits, but with all the digits of a whole number."""
    if abs(number) < 1e15 and abs(number) >= 10 ** (digits - 1):
        return fixed(number, 0)
    return _tidy(f"{number + 0.0:.{digits}g}")


def _tidy(numeral: str) -> str:
    return re.sub(r"e\+?(-?)0*", r"e\1", numeral) if "e" in numeral else numeral


def simple_fraction(number: float) -> Fraction | None:
    """The fraction with a small denominator that the number is, where its decimals would not end."""
    if len(full(number)) < 15 or abs(number) > 1e6:
        return None
    fraction = Fraction(number).limit_denominator(1000)
    return fraction if abs(fraction - number) <= 1e-14 * abs(number) else None


def last_place(numeral: str) -> int:
    """The power of ten of the last digit that is not zero."""
    return int(Decimal(numeral).normalize(_WIDE).as_tuple().exponent)


def latex(numeral: str) -> str:
    mantissa, _, exponent = numeral.partition("e")
    return rf"{mantissa} \times 10^{{{exponent}}}" if exponent else numeral
