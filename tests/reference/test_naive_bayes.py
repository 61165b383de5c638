import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats
from sklearn.naive_bayes import CategoricalNB
from sklearn.neighbors import KernelDensity

from autograder.reference import naive_bayes
from autograder.reference.errors import Singular, Undefined


@pytest.mark.parametrize("reach", [1, 60])
def test_gaussian_agrees_with_scipy(labelled, reach):
    rows, y, x = labelled
    samples = [rows[y == k] for k in range(y.max() + 1)]
    logs = [np.log(len(s)) + stats.norm.logpdf(x * reach, s.mean(0), s.std(0, ddof=1)).sum() for s in samples]
    assert_allclose(naive_bayes.fit_gaussian(rows, y).posterior(x * reach), special.softmax(logs))


def test_categorical_agrees_with_scikit_learn(rng):
    rows, y = rng.integers(0, 3, (40, 3)), rng.integers(0, 3, 40)
    expected = CategoricalNB(alpha=0.5).fit(rows, y).predict_proba(rows[:1])[0]
    assert_allclose(naive_bayes.categorical_posterior(rows, y, rows[0], smoothing=0.5), expected)


@pytest.mark.parametrize(
    ("kernel", "name"),
    [("gaussian", "gaussian"), ("box", "tophat"), ("triangular", "linear"), ("epanechnikov", "epanechnikov")],
)
def test_kernels_agree_with_scikit_learn(rng, kernel, name):
    rows, y, x, widths = rng.normal(size=(30, 2)), np.arange(30) % 3 // 2, [0.2, -0.1], [0.9, 1.4]

    def oracle(k, j):
        return KernelDensity(bandwidth=widths[j], kernel=name).fit(rows[y == k][:, [j]]).score([[x[j]]])

    assert_allclose(
        naive_bayes.kernel_density(x[0], rows[y == 0, 0], widths[0], kernel), np.exp(oracle(0, 0))
    )
    expected = special.softmax([np.log((y == k).sum()) + oracle(k, 0) + oracle(k, 1) for k in (0, 1)])
    assert_allclose(naive_bayes.kernel_posterior(rows, y, x, widths, kernel), expected)


def test_a_box_holds_its_edge():
    assert naive_bayes.kernel_density(0.4, [0.1], 0.3, "box") == pytest.approx(1 / 0.6)


def test_products_do_not_underflow():
    assert naive_bayes.posterior([0.25, 0.75], [[1e-3] * 500] * 2) == pytest.approx((0.25, 0.75))
    assert naive_bayes.score(0.5, [0.2, 0.3]) == pytest.approx(0.03)


def test_refusals():
    with pytest.raises(Singular, match="class 1"):
        naive_bayes.fit_gaussian([[1], [2], [3], [3]], [0, 0, 1, 1])
    with pytest.raises(Undefined, match="impossible"):
        naive_bayes.categorical_posterior(["ax", "by"], [0, 1], "ay")


@pytest.mark.parametrize("side", [-1, 1])
def test_a_point_one_bandwidth_away_is_in_the_box_despite_float_noise(side):
    assert_allclose(naive_bayes.log_kernel(side * (0.1 + 0.2) / 0.3, "box"), np.log(0.5))
