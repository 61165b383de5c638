from math import exp, log, prod

from autograder import Choice, Given, Number, Plot, Problem, Rng, Vector, require
from autograder.reference import descriptive, logistic
from autograder.reference.linear import Floats, Line

Sample = list[float]

# The cases, the predictor, what Y = 1 means, and the sign of the effect.
STORIES = {
    "plain": ("cases", "the predictor", "the case is in class 1", 1),
    "test": ("learner drivers", "the months of practice", "the driver passed the test", 1),
    "beetles": ("beetles", "the dose of an insecticide in mg", "the beetle died", 1),
    "seeds": ("seeds", "the years in storage", "the seed sprouted", -1),
    "shots": ("basketball shots", "the distance in metres", "the shot went in", -1),
}

problem = Problem(
    "logistic-likelihood",
    title="Which coefficients are more likely?",
    text=r"""
    For << x | length >> independent << about[0] >>, $x$ is << about[1] >>, and $y = 1$ if << about[2] >>.
    << table([["$x$"] + x, ["$y$"] + y]) >>
    Two sets of coefficients are proposed for the model $\log \frac{p}{1 - p} = \beta_0 + \beta_1 x$, where
    $p = P(Y = 1 \mid x)$. Model A has $\beta_0 = << model_a[0] >>$ and $\beta_1 = << model_a[1] >>$. Model B
    has $\beta_0 = << model_b[0] >>$ and $\beta_1 = << model_b[1] >>$. Logs are natural.
    """,
    defaults={"story": "plain"},
)

OTHER_CLASS = "These are the probabilities of $Y = 0$. Check the sign in $e^{-z}$."
LOG_ODDS = "These are the log-odds $z$. The probability is $1 / (1 + e^{-z})$."
IGNORES_Y = "A case with $y = 0$ contributes $1 - p$, not $p$."
BASE_TEN = "Use natural logarithms, not those to base 10."
NO_LOG = "That is the likelihood. Take its logarithm."


@problem.draw
def proposals(rng: Rng) -> Given:
    story = str(rng.choice([name for name in STORIES if name != "plain"]))
    sign = STORIES[story][3]
    x = sorted(rng.choice(range(1, 10), 4, replace=False).tolist())
    y = [[0, 1, 0, 1], [0, 1, 0, 1], [1, 0, 1, 1], [0, 0, 1, 0]][rng.integers(4)][::sign]
    slopes = sign * rng.choice(range(2, 10), 2, replace=False) / 10
    models = [Line(round(-slope * rng.uniform(x[0], x[-1]), 1), slope) for slope in slopes.tolist()]
    scores = [[model(at) for at in x] for model in models]
    require(all(0.05 < abs(z) < 3 for row in scores for z in row))
    require(0.25 < abs(logistic.log_likelihood(scores[0], y) - logistic.log_likelihood(scores[1], y)) < 2)
    return {"story": story, "x": x, "y": y, "model_a": models[0], "model_b": models[1]}


@problem.derive
def about(story: str) -> tuple[str, str, str, int]:
    return STORIES[story]


@problem.derive
def scores_a(x: Sample, model_a: Sample) -> Sample:
    return [Line(*model_a)(at) for at in x]


@problem.derive
def scores_b(x: Sample, model_b: Sample) -> Sample:
    return [Line(*model_b)(at) for at in x]


@problem.step(
    Vector(decimals=3, proportion=True),
    ask="Under model A, find $P(Y = 1 \\mid x)$ for each case, in the order of the table.",
    symbol="p_A",
    points=1.5,
    work=r"""
    The log-odds $z = << model_a[0] >> + << model_a[1] >> x$ are << scores_a | listed >>. Put each into
    $p = 1 / (1 + e^{-z})$.
    """,
)
def probabilities_a(scores_a: Sample) -> Sample:
    return list(map(logistic.sigmoid, scores_a))


@probabilities_a.mistake(OTHER_CLASS, credit=0.5)
def other_class_a(probabilities_a: Floats) -> Sample:
    return [1 - p for p in probabilities_a]


@probabilities_a.mistake(LOG_ODDS)
def stops_at_log_odds_a(scores_a: Sample) -> Sample:
    return scores_a


@problem.step(
    Number(decimals=2),
    ask="Find the log-likelihood of model A.",
    symbol=r"\ell_A",
    points=1.5,
    work=r"""
    The likelihood is the probability of the observed labels: the product of $p$ for each $y = 1$ and
    $1 - p$ for each $y = 0$. Its logarithm is a sum:
    $$\ell_A = <% for p, label in zip(probabilities_a, y) %>
    \log << (p if label else 1 - p) | fixed(4) >> << "." if loop.last else "+" >><% endfor %>$$
    """,
)
def log_likelihood_a(probabilities_a: Floats, y: list[int]) -> float:
    return log(logistic.likelihood(probabilities_a, y))


@log_likelihood_a.mistake(IGNORES_Y)
def ignores_y_a(probabilities_a: Floats) -> float:
    return log(prod(probabilities_a))


@log_likelihood_a.mistake(BASE_TEN, credit=0.5)
def base_ten_a(log_likelihood_a: float) -> float:
    return log_likelihood_a / log(10)


@log_likelihood_a.mistake(NO_LOG, credit=0.5)
def likelihood_a(log_likelihood_a: float) -> float:
    return exp(log_likelihood_a)


@problem.step(
    Vector(decimals=3, proportion=True),
    ask="Under model B, find $P(Y = 1 \\mid x)$ for each case, in the order of the table.",
    symbol="p_B",
    work=r"""
    The log-odds $z = << model_b[0] >> + << model_b[1] >> x$ are << scores_b | listed >>. Put each into
    $p = 1 / (1 + e^{-z})$.
    """,
)
def probabilities_b(scores_b: Sample) -> Sample:
    return list(map(logistic.sigmoid, scores_b))


@probabilities_b.mistake(OTHER_CLASS, credit=0.5)
def other_class_b(probabilities_b: Floats) -> Sample:
    return [1 - p for p in probabilities_b]


@probabilities_b.mistake(LOG_ODDS)
def stops_at_log_odds_b(scores_b: Sample) -> Sample:
    return scores_b


@problem.step(
    Number(decimals=2),
    ask="Find the log-likelihood of model B.",
    symbol=r"\ell_B",
    work=r"""
    Add $\log p$ for each $y = 1$ and $\log(1 - p)$ for each $y = 0$:
    $$\ell_B = <% for p, label in zip(probabilities_b, y) %>
    \log << (p if label else 1 - p) | fixed(4) >> << "." if loop.last else "+" >><% endfor %>$$
    """,
)
def log_likelihood_b(probabilities_b: Floats, y: list[int]) -> float:
    return log(logistic.likelihood(probabilities_b, y))


@log_likelihood_b.mistake(IGNORES_Y)
def ignores_y_b(probabilities_b: Floats) -> float:
    return log(prod(probabilities_b))


@log_likelihood_b.mistake(BASE_TEN, credit=0.5)
def base_ten_b(log_likelihood_b: float) -> float:
    return log_likelihood_b / log(10)


@log_likelihood_b.mistake(NO_LOG, credit=0.5)
def likelihood_b(log_likelihood_b: float) -> float:
    return exp(log_likelihood_b)


@problem.step(
    Choice(["A", "B"]),
    ask="Which of the two models does the principle of maximum likelihood prefer?",
    room=0,
    work=r"""
    It prefers the model that makes the observed data more probable. That is the one with the larger (less
    negative) log-likelihood: $<< log_likelihood_a | fixed(2) >> << ">" if preferred == "A" else "<" >>
    << log_likelihood_b | fixed(2) >>$. Other coefficients may do better than both.
    """,
)
def preferred(log_likelihood_a: float, log_likelihood_b: float) -> str:
    return "AB"[descriptive.argmax([log_likelihood_a, log_likelihood_b])]


@preferred.figure
def curves(x: Sample, y: list[int], model_a: Sample, model_b: Sample) -> Plot:
    alt = "The observed labels at heights 0 and 1, and the logistic curves of the two models."
    plot = Plot(alt, "$x$", "probability", x_range=(min(x) - 1, max(x) + 1), size=(190, 130)).points(x, y)
    plot.curve(lambda at: logistic.sigmoid(Line(*model_a)(at)), label="A")
    return plot.curve(lambda at: logistic.sigmoid(Line(*model_b)(at)), dash="dashed", label="B")
