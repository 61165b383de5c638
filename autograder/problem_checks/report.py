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


class Earnings(NamedTuple):
    """Shares of the problem's points. The second is part of the first."""

    total: float = 0.0
    by_follow_through: float = 0.0


class Repeat(NamedTuple):
    """A step whose answer is an earlier step's, in this share of the variants."""

    step: str
    earlier: str
    share: float


class Report(NamedTuple):
    """`constant_guess` and `neighbour` are the shares of the points that those answers would earn."""

    problem: str
    variants: int
    distinct: int
    spreads: dict[str, Spread]
    constant_guess: float
    neighbour: float
    faults: list[Fault]
    crib: dict[str, str]
    """The fixed answers that earned most. It is empty if there were too few variants for a search."""
    crib_earns: Earnings
    four_digit_losses: float
    """The share of the students who lose points by keeping four digits on the way."""
    repeats: list[Repeat]
