"""Fully connected neural networks. A layer's weights have one row for each of its units."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from .bayes import posterior_from_scores
from .errors import OutOfRange, common_length, positive
from .linear import Floats, Matrix, Plane, Rows, Vector


def relu(z: float) -> float:
    """max(0, z). The other usual activations are `logistic.sigmoid` and `math.tanh`.

    >>> relu(-2)
    0.0
    """
    return max(0.0, float(z))


def softmax(scores: Vector) -> Floats:
    """Each exp(zₖ) / Σexp(zᵣ). Refuses scores that are all −∞.

    >>> [round(value, 4) for value in softmax([0, math.log(3)])]
    [0.25, 0.75]
    """
    return posterior_from_scores(scores)


def cross_entropy(probability: float) -> float:
    """−log p, for the probability given to the true class. Refuses zero.

    >>> round(cross_entropy(0.5), 4)
    0.6931
    """
    return math.log(1 / positive(probability, "the true class's probability"))


def preactivations(weights: Matrix, biases: Vector, inputs: Vector) -> Floats:
    """z = b + Wa.

    >>> preactivations([[1, 2], [0, -1]], biases=[1, 0], inputs=[3, 4])
    (12.0, -4.0)
    """
    common_length(weights, biases)
    return tuple([Plane(bias, tuple(row))(inputs) for row, bias in zip(weights, biases, strict=True)])


class ForwardPass(NamedTuple):
    """Each hidden layer's values before and after the activation, and the outputs before any."""

    preactivations: Rows
    activations: Rows
    outputs: Floats


def forward(
    weights: Sequence[Matrix], biases: Matrix, x: Vector, activation: Callable[[float], float] = relu
) -> ForwardPass:
    """Pass x through the layers. The last is left linear, ready for a sigmoid or `softmax`.

    Refuses layers whose sizes do not fit.

    >>> forward([[[1], [-1]], [[2, 5]]], biases=[[0, 0], [1]], x=[3]).outputs
    (7.0,)
    """
    positive(common_length(weights, biases), "the number of layers")
    before: list[Floats] = []
    after: list[Floats] = []
    for matrix, bias in zip(weights[:-1], biases[:-1], strict=True):
        before.append(preactivations(matrix, bias, x))
        x = tuple([float(activation(z)) for z in before[-1]])
        after.append(x)
    return ForwardPass(tuple(before), tuple(after), preactivations(weights[-1], biases[-1], x))


def layer_parameter_counts(sizes: Sequence[int]) -> tuple[int, ...]:
    """(inputs + 1)·units for each layer, with sizes listed from the inputs to the outputs.

    Refuses an empty layer, and fewer than two.

    >>> layer_parameter_counts([4, 3, 1])
    (15, 4)
    """
    if len(sizes) < 2 or min(sizes) < 1:
        raise OutOfRange("a network needs inputs and outputs, and a unit in every layer")
    return tuple([int((inputs + 1) * units) for inputs, units in pairwise(sizes)])


def parameter_count(sizes: Sequence[int]) -> int:
    """The number of weights and biases in all the layers. Refuses an empty layer, and fewer than two.

    >>> parameter_count([4, 3, 1])
    19
    """
    return sum(layer_parameter_counts(sizes))
