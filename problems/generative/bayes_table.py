from typing import NamedTuple

from autograder import Choice, Given, Number, Problem, Rng, Vector, require
from autograder.reference import bayes, descriptive
from autograder.reference.linear import Floats, Rows, transpose


class Story(NamedTuple):
    setting: str
    case: str
    sort: str
    classes: tuple[str, ...]
    levels: tuple[str, ...]


STORIES = {
    "apples": Story(
        "A cider maker buys apples from three orchards. Let $Y$ be an apple's orchard and $X$ its size.",
        "apple",
        "orchard",
        ("Hill", "Lake", "Mill"),
        ("small", "medium", "large"),
    ),
    "clinic": Story(
        "Each patient at a winter clinic has one of three infections, $Y$. Let $X$ be the patient's fever.",
        "patient",
        "infection",
        ("cold", "bronchitis", "flu"),
        ("absent", "mild", "high"),
    ),
    "calls": Story(
        "Each call to a help desk has one of three subjects, $Y$. Let $X$ be the time of day of the call.",
        "call",
        "call",
        ("billing", "delivery", "repairs"),
        ("morning", "afternoon", "evening"),
    ),
    "pottery": Story(
        "The shards at a dig come from three periods. Let $Y$ be a shard's period and $X$ its colour.",
        "shard",
        "period",
        ("early", "middle", "late"),
        ("grey", "brown", "red"),
    ),
}

problem = Problem(
    "bayes-table",
    title="Bayes' theorem from a table",
    text=r"""
    << about.setting >> Each row of the table gives a class's prior probability $\pi_k = P(Y = k)$, and then
    the probabilities $P(X = x \mid Y = k)$ within that class.

    << table(rows, header=["Class $k$", "Prior"] + about.levels | list) >>

    A new << about.case >> has $X$ = << about.levels[seen] >>. List the classes in the table's order.
    """,
)


@problem.draw
def probabilities(rng: Rng) -> Given:
    priors = [(2 + count) / 20 for count in rng.multinomial(14, rng.dirichlet([4, 4, 4]))]
    likelihoods = [
        [(1 + count) / 20 for count in rng.multinomial(17, [0.6 if j == k else 0.2 for j in range(3)])]
        for k in range(3)
    ]
    require(len(set(priors)) == 3)
    for column in transpose(likelihoods):
        _, second, first = sorted(bayes.joint(priors, column))
        require(first - second > 0.01)
    story = str(rng.choice(list(STORIES)))
    return {"story": story, "priors": priors, "likelihoods": likelihoods, "seen": rng.integers(3)}


@problem.derive
def about(story: str) -> Story:
    return STORIES[story]


@problem.derive
def rows(about: Story, priors: Floats, likelihoods: Rows) -> list[list[str | float]]:
    return [[name, prior, *row] for name, prior, row in zip(about.classes, priors, likelihoods, strict=True)]


@problem.derive
def column(likelihoods: Rows, seen: int) -> Floats:
    return transpose(likelihoods)[seen]


@problem.step(
    Vector(decimals=4, proportion=True),
    ask=r"Find the joint probability $P(X = \text{<< about.levels[seen] >>}, Y = k)$ for each class $k$.",
    points=3,
    work=r"""
    Multiply each prior by the chance of this observation within the class, $\pi_k P(X = x \mid Y = k)$:
    <% for prior, f in zip(priors, column) %>$<< prior >> \cdot << f >>$<< "." if loop.last else "," >>
    <% endfor %>
    """,
)
def joint(priors: Floats, column: Floats) -> Floats:
    return bayes.joint(priors, column)


@joint.mistake("Those are conditional on the class. Multiply each by its class's prior.")
def conditional(column: Floats) -> Floats:
    return column


@problem.step(
    Number(decimals=4, proportion=True),
    ask=r"Find $P(X = \text{<< about.levels[seen] >>})$.",
    points=0.5,
    room=1,
    work=r"""
    Each << about.case >> is in exactly one class, so the joint probabilities add:
    $<< joint | join(" + ") >>$.
    """,
)
def marginal(joint: Floats) -> float:
    return sum(joint)


@marginal.mistake("A plain average treats the classes as equally common. Weight them by their priors.")
def plain_average(column: Floats) -> float:
    return descriptive.mean(column)


@problem.step(
    Vector(decimals=3, proportion=True),
    ask="Find the posterior probability of each class for the new << about.case >>.",
    work=r"""
    By Bayes' theorem, each posterior is that class's share of the total:
    $$P(Y = k \mid X = x) = \frac{\pi_k P(X = x \mid Y = k)}{P(X = x)}
    = \frac{(<< joint >>)}{<< marginal >>}.$$
    """,
)
def posterior(joint: Floats, marginal: float) -> list[float]:
    return [descriptive.proportion(share, marginal) for share in joint]


@posterior.mistake("This leaves out the priors, as if the classes were equally common.")
def ignores_priors(column: Floats) -> Floats:
    return descriptive.proportions(column)


@posterior.mistake(r"That is $P(X = x \mid Y = k)$. The posterior conditions the other way round.")
def reversed_condition(column: Floats) -> Floats:
    return column


@problem.step(
    lambda about: Choice(about.classes, synonyms={f"{name} {about.sort}": name for name in about.classes}),
    ask="Which class does the Bayes classifier predict for the new << about.case >>?",
    points=0.5,
    room=0,
    work="It picks the largest posterior, which is << posterior | max | fixed(3) >>.",
)
def predicted(posterior: Floats, about: Story) -> str:
    return about.classes[descriptive.argmax(posterior)]


@problem.derive
def joints(priors: Floats, likelihoods: Rows) -> list[Floats]:
    """For each level of X, its joint probability with each class."""
    return [bayes.joint(priors, column) for column in transpose(likelihoods)]


@problem.step(
    Number(decimals=4, proportion=True),
    ask="Over all values of $X$, what is the probability that the Bayes classifier is wrong?",
    symbol="L(h^*)",
    points=3,
    room=4,
    work=r"""
    Work out the joint probabilities for every value of $X$:

    << table(zip(about.classes, *joints), header=["Class $k$"] + about.levels | list) >>

    In each column the classifier picks the class with the largest entry, and is right in just those cases.
    No rule based on $X$ can do better:
    $$L(h^*) = 1 - \sum_x \max_k \pi_k P(X = x \mid Y = k)
    = 1<% for entries in joints %> - << entries | max >><% endfor %>.$$
    """,
)
def risk(priors: Floats, likelihoods: Rows) -> float:
    return bayes.discrete_risk(priors, likelihoods)


@risk.mistake("That is the probability that it is right.", credit=0.5)
def accuracy(risk: float) -> float:
    return 1 - risk


@risk.mistake("That is the chance of an error at this one value of $X$. Allow for all three values.")
def at_one_value(posterior: Floats) -> float:
    return 1 - max(posterior)
