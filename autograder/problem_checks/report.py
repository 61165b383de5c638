"""What checking a problem finds."""

from typing import NamedTuple


class Fault(NamedTuple):
    """The first fault of its sort, the seed that reproduces it, and how often that sort came up."""

    message: str
    seed: int
    times: int


class Spread(NamedTuple):
    """How one step's printed key varies. `share` is that of the commonest."""

    distinct: int
    commonest: str
    share: float
    extremes: tuple[float, float] | None


class Report(NamedTuple):
    """`constant_guess` and `neighbour` are the shares of the points that those answers would earn."""

    problem: str
    variants: int
    distinct: int
    spreads: dict[str, Spread]
    constant_guess: float
    neighbour: float
    faults: list[Fault]
