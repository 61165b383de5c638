import numpy as np
import pytest


@pytest.fixture(params=range(4))
def rng(request):
    return np.random.default_rng(request.param)


@pytest.fixture
def labelled(rng):
    """Rows, labels and a new point, with 1 to 4 predictors and 2 to 4 overlapping classes of unequal size."""
    dimension, classes = rng.integers(1, 5), rng.integers(2, 5)
    y = rng.permutation(np.repeat(np.arange(classes), rng.integers(12, 30, classes)))
    mixing = np.eye(dimension) + rng.uniform(-0.3, 0.3, (dimension, dimension))
    rows = rng.normal(size=(len(y), dimension)) @ mixing + rng.normal(0, 0.6, (classes, dimension))[y]
    return rows, y, rng.normal(size=dimension)
