from itertools import pairwise

from autograder import Choice, Given, Network, Number, Problem, Rng, Vector, require
from autograder.reference import linear, logistic, networks
from autograder.reference.linear import Floats

Row = list[float]

STORIES = {
    "rain": ("it rains tomorrow", "air pressure", "humidity"),
    "churn": ("a customer cancels", "monthly bill", "length of contract"),
    "tumours": ("a tumour is malignant", "radius", "texture"),
    "pumps": ("a pump fails this month", "vibration", "temperature"),
}

problem = Problem(
    "network-forward",
    title="A neural network's forward pass and size",
    text=r"""
    A neural network estimates the probability $\hat p$ that << about[0] >> (class 1) from the standardized
    << about[1] >> $x_1$ and << about[2] >> $x_2$. Its hidden layer computes $z = Wx + b$ and then
    $h_j = \max(0, z_j)$, the ReLU. Its output is $\hat p = 1 / (1 + e^{-s})$, where $s = v^\top h + c$. It
    predicts class 1 when $\hat p \ge 0.5$. The fitted parameters are $c = << offset >>$ and
    $$W = << weights >>, \quad b = << biases | column >>, \quad v = << outgoing | column >>.$$
    A new case has $x = (<< x >>)$, and is really in class << y >>.
    """,
)


@problem.draw
def network(rng: Rng) -> Given:
    weights, biases, outgoing = (
        (rng.integers(1, 16, shape) * rng.choice([-1, 1], shape) / 10).tolist() for shape in ((3, 2), 3, 3)
    )
    x = (rng.choice([0.5, 1, 1.5, 2], 2, replace=False) * rng.choice([-1, 1], 2)).tolist()
    offset = float(rng.integers(1, 16) * rng.choice([-1, 1]) / 10)
    found = networks.forward([weights, [outgoing]], [biases, [offset]], x)
    z = sorted(found.preactivations[0])
    require(z[0] < -0.1 and z[1] > 0.1 and 0.2 < abs(found.outputs[0]) < 2.5)
    hidden = sorted(rng.choice([8, 10, 12, 16, 20, 24, 32], 2, replace=False), reverse=True)
    return {
        "story": rng.choice(list(STORIES)), "weights": weights, "biases": biases, "outgoing": outgoing,
        "offset": offset, "x": x, "y": rng.integers(2),
        "layers": [rng.integers(5, 41), *hidden, rng.integers(3, 7)],
    }  # fmt: skip


@problem.derive
def about(story: str) -> tuple[str, str, str]:
    return STORIES[story]


@problem.figure
def diagram(biases: Row) -> Network:
    alt = f"Two inputs each feed {len(biases)} hidden units, which all feed one output."
    return Network(alt, [["$x_1$", "$x_2$"], [f"$h_{j + 1}$" for j in range(len(biases))], ["$s$"]])


@problem.step(
    Vector(decimals=2),
    ask="Find the hidden units' values before the activation, for the new case.",
    symbol="z",
    points=1.5,
    room=3,
    work=r"""
    Each unit has one row of $W$ and one bias:
    $$\begin{aligned}<% for row, bias in zip(weights, biases) %>
    z_<< loop.index >> &= << row[0] >> \cdot << x[0] >> + << row[1] >> \cdot << x[1] >> + << bias >>
    <% if not loop.last %>\\<% endif %><% endfor %> \end{aligned}$$
    """,
)
def inputs(weights: list[Row], biases: Row, x: Row) -> Floats:
    return networks.preactivations(weights, biases, x)


@inputs.mistake("Add each unit's bias.", credit=0.5)
def no_biases(weights: list[Row], x: Row) -> Floats:
    return linear.apply(weights, x)


@problem.step(
    Vector(decimals=2),
    ask="Find the hidden units' activations for the new case.",
    symbol="h",
    points=0.5,
    room=0,
    work="The ReLU keeps a positive value, and turns a negative one into 0.",
)
def activations(inputs: Floats) -> list[float]:
    return list(map(networks.relu, inputs))


@activations.mistake("The ReLU turns a negative value into 0. It does not drop the sign.")
def absolute(inputs: Floats) -> list[float]:
    return list(map(abs, inputs))


@activations.mistake("The hidden units use the ReLU. Only the output uses the logistic function.")
def squashed(inputs: Floats) -> list[float]:
    return list(map(logistic.sigmoid, inputs))


@problem.step(
    Number(decimals=3),
    ask="Find the output unit's score for the new case.",
    symbol="s",
    room=1,
    work=r"""
    $s = <% for weight, value in zip(outgoing, activations) %><< weight >> \cdot << value >> + <% endfor %>
    << offset >>$.
    """,
)
def score(outgoing: Row, offset: float, activations: Floats) -> float:
    return networks.preactivations([outgoing], [offset], activations)[0]


@score.mistake("Add the output's bias $c$.", credit=0.5)
def no_offset(outgoing: Row, activations: Floats) -> float:
    return linear.dot(outgoing, activations)


@score.mistake("Use the activations $h$, not $z$. Without the ReLU the score would be linear in $x$.")
def skips_activation(outgoing: Row, offset: float, inputs: Floats) -> float:
    return offset + linear.dot(outgoing, inputs)


@problem.step(
    Number(decimals=3, proportion=True),
    ask="Find the estimated probability of class 1 for the new case.",
    symbol=r"\hat p",
    room=1,
    work=r"The score is the log-odds, as in logistic regression: $\hat p = 1 / (1 + e^{<< -score >>})$.",
)
def probability(score: float) -> float:
    return logistic.sigmoid(score)


@probability.mistake("That is the probability of class 0. Check the sign in $e^{-s}$.", credit=0.5)
def other_class(score: float) -> float:
    return logistic.sigmoid(-score)


@problem.step(
    Choice(["0", "1"]),
    ask="Which class does the network predict for the new case?",
    points=0.5,
    work=r'$\hat p$ is << "at least" if predicted == "1" else "below" >> 0.5.',
)
def predicted(probability: float) -> int:
    return logistic.classify(probability, 0.5)


@predicted.route
def by_sign(score: float) -> int:
    return int(score >= 0)


@problem.step(
    Number(decimals=2, positive=True),
    ask="Find the new case's cross-entropy loss, with natural logarithms.",
    room=1,
    work=r"""
    It is minus the log of the probability given to the true class, here class << y >>:
    $-\ln<% if y %> << probability >><% else %>(1 - << probability >>)<% endif %>$.
    """,
)
def loss(probability: float, y: int) -> float:
    return networks.cross_entropy(probability if y else 1 - probability)


@loss.route
def from_the_score(score: float, y: int) -> float:
    return networks.cross_entropy(logistic.sigmoid(score if y else -score))


@loss.mistake("Use the probability of the case's true class, which is << y >>.")
def other_label(probability: float, y: int) -> float:
    return networks.cross_entropy(1 - probability if y else probability)


@problem.step(
    Number(whole=True, positive=True),
    ask="""
    A larger, fully connected network has << layers[0] >> inputs, hidden layers of << layers[1:-1] | listed >>
    units, and << layers[-1] >> output units. Every hidden and output unit has a bias. How many parameters
    does it have?
    """,
    points=1.5,
    work=r"""
    A unit has one weight for each unit of the layer before, and one bias:
    $<% for before, units in zip(layers, layers[1:]) %>(<< before >> + 1) \cdot << units >>
    <%- if not loop.last %> + <% endif %><% endfor %>$.
    """,
)
def parameters(layers: list[int]) -> int:
    return networks.parameter_count(layers)


@parameters.mistake("Those are the weights alone. Add a bias for each hidden and output unit.", credit=0.5)
def weights_only(layers: list[int]) -> int:
    return sum(before * units for before, units in pairwise(layers))


@parameters.mistake("Each unit has its own bias, not each layer.", credit=0.5)
def bias_per_layer(layers: list[int]) -> int:
    return weights_only(layers) + len(layers) - 1


@parameters.mistake("The inputs have no biases.", credit=0.5)
def input_biases(layers: list[int]) -> int:
    return weights_only(layers) + sum(layers)
