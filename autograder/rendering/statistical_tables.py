"""The z, t, χ² and F tables, as Markdown."""

from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from functools import cache
from math import inf
from typing import NamedTuple

_DEGREES = [*range(1, 31), 40, 50, 60, 80, 100]
_NUMERATORS = [*range(1, 11), 12, 15, 20, 30]


class Distribution(StrEnum):
    Z = "z"
    T = "t"
    CHI2 = "chi2"
    F = "f"


class Table(NamedTuple):
    """Each fills a page."""

    title: str
    text: str


@cache
def tables_of(distribution: Distribution) -> list[Table]:
    if distribution is Distribution.F:
        return [_f(area) for area in (0.05, 0.025, 0.01)]
    return [{Distribution.Z: _z, Distribution.T: _t, Distribution.CHI2: _chi2}[distribution]()]


def _z() -> Table:
    from scipy.special import ndtr

    rows = [
        [f"{tenths / 10:.1f}", *(f"{ndtr(tenths / 10 + n / 100):.4f}" for n in range(10))]
        for tenths in range(35)
    ]
    return Table(
        "The standard normal distribution",
        r"Each entry is $P(Z \le z)$. The row gives $z$ to one decimal, and the column adds the second. "
        r"For negative values, $P(Z \le -z) = 1 - P(Z \le z)$."
        + _markdown(["$z$", *(f"0.0{n}" for n in range(10))], rows),
    )


def _t() -> Table:
    from scipy.special import stdtrit

    areas = [0.25, 0.1, 0.05, 0.025, 0.01, 0.005, 0.001, 0.0005]
    return Table(
        "The $t$ distribution",
        r"Each entry is the value $t$ with $P(T > t) = \alpha$, for the area $\alpha$ at the head of its column. "
        r"A two-sided test at the level 0.05, or a 95% interval, takes the column 0.025."
        + _by_degrees(areas, [*_DEGREES, inf], lambda area, df: f"{stdtrit(df, 1 - area):.3f}"),
    )


def _chi2() -> Table:
    from scipy.special import chdtri

    areas = [0.995, 0.99, 0.975, 0.95, 0.9, 0.1, 0.05, 0.025, 0.01, 0.005, 0.001]
    return Table(
        r"The $\chi^2$ distribution",
        r"Each entry is the value $x$ with $P(\chi^2 > x) = \alpha$, for the area $\alpha$ at the head of its column."
        + _by_degrees(areas, _DEGREES, lambda area, df: f"{chdtri(df, area):.3f}"),
    )


def _f(area: float) -> Table:
    from scipy.special import chdtri, fdtri

    def entry(above: float, below: float) -> str:
        value = chdtri(above, area) / above if below == inf else fdtri(above, below, 1 - area)
        return f"{value:.{2 if value < 100 else 1 if value < 1000 else 0}f}"

    return Table(
        f"The $F$ distribution, upper tail {area}",
        f"Each entry is the value $f$ with $P(F > f) = {area}$. The column gives the numerator's degrees of "
        "freedom, and the row the denominator's." + _by_degrees(_NUMERATORS, [*_DEGREES, inf], entry),
    )


def _by_degrees(
    columns: Sequence[float], degrees: Sequence[float], entry: Callable[[float, float], str]
) -> str:
    rows = ([r"$\infty$" if df == inf else str(df), *(entry(each, df) for each in columns)] for df in degrees)
    return _markdown(["df", *map(str, columns)], rows)


def _markdown(header: list[str], rows: Iterable[list[str]]) -> str:
    lines = [header, ["--:"] * len(header), *([f"**{first}**", *rest] for first, *rest in rows)]
    return "\n\n" + "\n".join(f"| {' | '.join(line)} |" for line in lines)
