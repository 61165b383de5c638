import math

from autograder import Choice, Given, Number, Plot, Problem, Rng, Set, Vector, require
from autograder.reference import descriptive, ensembles, svm, trees
from autograder.reference.linear import Floats

# What class +1 means, the predictor, and its range.
STORIES = {
    "machines": ("a machine fails within a year", "its age in months", 6, 60),
    "emails": ("an email is spam", "its number of links", 0, 25),
    "patients": ("a patient is readmitted", "the length of the first stay in days", 1, 24),
    "parcels": ("a parcel arrives late", "the number of stops before it", 1, 30),
}
CASES = 7

problem = Problem(
    "boosting-round",
    title="A round of AdaBoost",
    text=r"""
    AdaBoost is learning whether << about[0] >> ($y = +1$) or not ($y = -1$) from $x$, << about[1] >>.
    After some rounds, the training cases have these weights:
    << table([["$x$"] + x, ["$y$"] + y, ["weight"] + weights], header=["case"] + names) >>
    The next stump predicts $h(x) = << "%+d" | format(side) >>$ if $x < << cut >>$, and
    $<< "%+d" | format(-side) >>$ otherwise. With the weighted error $\varepsilon$, it gets the coefficient
    <% if halved -%>
    $\alpha = \frac12 \ln\frac{1 - \varepsilon}{\varepsilon}$. Each weight is then multiplied by
    $e^{-\alpha y h(x)}$,
    <%- else -%>
    $\alpha = \ln\frac{1 - \varepsilon}{\varepsilon}$. The weights of the cases that it misclassifies are then
    multiplied by $e^\alpha$,
    <%- endif %> and all are rescaled to sum to 1. The ensemble predicts the sign of
    $F(x) = \sum_m \alpha_m h_m(x)$. For a new case with $x = << x_new >>$, the earlier rounds give
    $F = << earlier >>$.
    """,
)


@problem.draw
def round_of_boosting(rng: Rng) -> Given:
    story, halved = str(rng.choice(list(STORIES))), bool(rng.integers(2))
    *_, low, high = STORIES[story]
    x_new, *x = (low + rng.permutation(high - low)[: CASES + 1]).tolist()
    x.sort()
    weights = ((4 + rng.multinomial(100 - 4 * CASES, rng.dirichlet([2] * CASES))) / 100).tolist()
    y = rng.permutation([-1, 1] * 3 + [rng.choice([-1, 1])]).tolist()
    errors = {
        (cut, side): ensembles.weighted_error(weights, wrong(x, y, cut, side))
        for cut in trees.thresholds(x)
        for side in (-1, 1)
    }
    cut, side = min(errors, key=errors.__getitem__)
    require(sum(wrong(x, y, cut, side)) > 1 and 0.12 < errors[cut, side] < 0.38 and x_new != cut)
    # The earlier rounds disagree with the stump, so that its coefficient decides.
    pull = ensembles.learner_weight(errors[cut, side], halved=halved) * stump(x_new, cut, side)
    earlier = round(-pull * (1 + rng.choice([-1, 1]) * rng.uniform(0.25, 0.7)), 2)
    return {
        "story": story, "halved": halved, "x": x, "y": y, "weights": weights,
        "cut": cut, "side": side, "x_new": x_new, "earlier": earlier,
    }  # fmt: skip


def stump(x: float, cut: float, side: int) -> int:
    return int(trees.predict(trees.Branch(0, cut, side, -side), [x]))


def wrong(x: list[float], y: list[int], cut: float, side: int) -> list[bool]:
    return [stump(value, cut, side) != label for value, label in zip(x, y, strict=True)]


@problem.derive
def about(story: str) -> tuple[str, str, int, int]:
    return STORIES[story]


@problem.derive
def names(x: list[float]) -> list[str]:
    return [chr(ord("A") + row) for row in range(len(x))]


@problem.derive
def calls(x: list[float], cut: float, side: int) -> list[int]:
    return [stump(value, cut, side) for value in x]


@problem.step(
    lambda names: Set(names),
    ask="Which cases does the stump misclassify?",
    room=1,
    work="In order, it predicts $<< calls >>$. Compare these with $y$.",
)
def misclassified(names: list[str], x: list[float], y: list[int], cut: float, side: int) -> list[str]:
    return [name for name, miss in zip(names, wrong(x, y, cut, side), strict=True) if miss]


@problem.derive
def missed(names: list[str], misclassified: frozenset[str]) -> list[bool]:
    return [name in misclassified for name in names]


@problem.step(
    Number(decimals=2, proportion=True),
    ask="Find the stump's weighted error.",
    symbol=r"\varepsilon",
    room=1,
    work=r"""
    It is the misclassified cases' share of the total weight, which is << weights | sum >>. They hold
    $<< zip(weights, missed) | selectattr(1) | map("first") | join(" + ") >>$.
    """,
)
def error(weights: list[float], missed: list[bool]) -> float:
    return ensembles.weighted_error(weights, missed)


@error.mistake("That counts every case alike. Add up the weights of the misclassified cases.")
def unweighted(missed: list[bool]) -> float:
    return descriptive.mean(missed)


@error.mistake("That is the weight of the cases that it gets right.", credit=0.5)
def accuracy(error: float) -> float:
    return 1 - error


@problem.step(
    Number(decimals=3),
    ask="Find the stump's coefficient.",
    symbol=r"\alpha",
    room=1,
    work=r"""
    The smaller its error, the more say a stump has:
    $\alpha = <% if halved %>\frac12 <% endif %>\ln(<< 1 - error >> / << error >>)$.
    """,
)
def alpha(error: float, halved: bool) -> float:
    return ensembles.learner_weight(error, halved=halved)


@alpha.mistake(r"Books differ on the factor $\frac12$. Use the definition given here.", credit=0.5)
def other_convention(error: float, halved: bool) -> float:
    return ensembles.learner_weight(error, halved=not halved)


@alpha.mistake("Use the natural logarithm, not base 10.", credit=0.5)
def base_ten(alpha: float) -> float:
    return alpha / math.log(10)


@problem.derive
def factors(alpha: float, halved: bool) -> tuple[float, float]:
    """What multiplies the weight of a case that is classified rightly, and wrongly."""
    return math.exp(-alpha) if halved else 1, math.exp(alpha)


@problem.derive
def raised(weights: list[float], missed: list[bool], factors: tuple[float, float]) -> list[float]:
    return [weight * factors[miss] for weight, miss in zip(weights, missed, strict=True)]


@problem.step(
    Vector(decimals=3, proportion=True),
    ask="Find the weights of the cases A to << names[-1] >> for the next round.",
    points=2,
    room=4,
    work=r"""
    Multiply the misclassified cases' weights by $e^\alpha = << factors[1] | fixed(4) >>$
    <%- if halved %>, and the others by $e^{-\alpha} = << factors[0] | fixed(4) >>$<% endif %>. That gives
    << raised | map("fixed", 4) | listed >>. Divide each by their sum, << raised | sum | fixed(4) >>. The
    misclassified cases now hold half of the weight, so the next stump must attend to them.
    """,
)
def new_weights(weights: list[float], missed: list[bool], alpha: float, halved: bool) -> Floats:
    return ensembles.reweight(weights, missed, alpha, halved=halved)


@new_weights.route
def half_to_each_group(weights: list[float], missed: list[bool], error: float) -> list[float]:
    shares = descriptive.proportions(weights)
    return [w / (2 * (error if miss else 1 - error)) for w, miss in zip(shares, missed, strict=True)]


@new_weights.route
def from_rounded_products(raised: list[float]) -> Floats:
    return descriptive.proportions([round(weight, 3) for weight in raised])


@new_weights.mistake("Rescale the weights so that they sum to 1.", credit=0.5)
def not_rescaled(raised: list[float]) -> list[float]:
    return raised


@new_weights.mistake("The misclassified cases must gain weight, not lose it.")
def backwards(weights: list[float], missed: list[bool], alpha: float, halved: bool) -> Floats:
    return ensembles.reweight(weights, missed, -alpha, halved=halved)


@new_weights.figure
def shift(names: list[str], weights: list[float], new_weights: Floats) -> Plot:
    alt = "Bars of each case's weight before and after the round. Only the misclassified cases gain."
    plot = Plot(alt, "case", "weight", size=(190, 120))
    return plot.bars(names, {"before": weights, "after": new_weights})


@problem.derive
def call(x_new: float, cut: float, side: int) -> int:
    return stump(x_new, cut, side)


@problem.step(
    Number(decimals=3),
    ask="Find the ensemble's score for the new case after this round.",
    symbol="F(<< x_new >>)",
    room=1,
    work=r"Add the stump's vote times its coefficient: $<< earlier >> + << alpha >> \cdot << call >>$.",
)
def score(earlier: float, alpha: float, call: int) -> float:
    return earlier + alpha * call


@score.mistake(r"Multiply the stump's vote by its coefficient $\alpha$.")
def plain_vote(earlier: float, call: int) -> float:
    return earlier + call


@score.mistake("The stump's vote has the other sign: check on which side of << cut >> the case lies.")
def other_side(earlier: float, alpha: float, call: int) -> float:
    return earlier - alpha * call


@problem.step(
    Choice(["yes", "no"]),
    ask="After this round, does the ensemble predict $y = +1$ for the new case?",
    points=0.5,
    work='It predicts the sign of the score, which is << "positive" if score > 0 else "negative" >>.',
)
def positive(score: float) -> bool:
    return svm.classify(score) == 1
