from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats

from autograder.reference import bayes, discriminant
from autograder.reference.errors import Tie, Undefined


def test_posterior_accepts_rounded_priors():
    assert bayes.posterior([0.33, 0.33, 0.33], [0.1, 0, 0.3]) == pytest.approx((0.25, 0, 0.75))
    assert bayes.evidence([0.2, 0.8], [0.5, 0.25]) == pytest.approx(0.3)
    assert bayes.classify([0.2, 0.8], [0.5, 0.25]) == 1


def test_scores_far_from_zero(rng):
    scores = rng.normal(-5000, 100, 4)
    assert_allclose(bayes.posterior_from_scores(scores), special.softmax(scores))
    assert_allclose(bayes.log_sum_exp(scores), special.logsumexp(scores))


def test_discrete_risk_is_the_least_of_any_rule(rng):
    priors, likelihoods = rng.dirichlet([1] * 3), rng.dirichlet([1] * 4, 3)
    joint = priors[:, None] * likelihoods
    risks = [1 - joint[rule, range(4)].sum() for rule in product(range(3), repeat=4)]
    assert_allclose(bayes.discrete_risk(priors, likelihoods), min(risks))


def test_normal_risk_is_the_integral_of_the_lesser_density(rng):
    means, priors = rng.normal(0, 2, 2), rng.dirichlet([5, 5])
    errors = bayes.normal_cutoff_errors(discriminant.lda_boundary(means, 4, priors), means, [2, 2])
    grid = np.linspace(-25, 25, 20001)
    lesser = (priors * stats.norm.pdf(grid[:, None], means, 2)).min(axis=1)
    assert_allclose(bayes.risk(priors, errors), np.trapezoid(lesser, grid), rtol=1e-5)


def test_parameter_counts():
    counts = [bayes.parameter_count(model, 4, 3) for model in ("logistic", "lda", "qda", "naive-bayes")]
    assert counts == [10, 24, 44, 26]


def test_refusals():
    with pytest.raises(Undefined, match="impossible"):
        bayes.posterior([1, 0], [0, 1])
    with pytest.raises(Tie):
        bayes.classify([0.25, 0.75], [0.3, 0.1])


def test_most_probable_gives_a_tie_to_the_first_class():
    assert bayes.most_probable([0.2, 0.5, 0.3]) == 1
    assert bayes.most_probable([0.1, 0.3, 0.1 + 0.2]) == 1


def test_exponential_classes_against_scipy(rng):
    for _ in range(20):
        means, priors = rng.uniform(1, 10, 2), rng.dirichlet([5, 5])
        classes = [stats.expon(scale=mean) for mean in means]
        x = rng.uniform(-2, 12)
        assert bayes.exponential_density(x, means[0]) == pytest.approx(classes[0].pdf(x))
        short = np.argmin(means)
        errors = [c.sf(x) if k == short else c.cdf(x) for k, c in enumerate(classes)]
        assert_allclose(bayes.exponential_cutoff_errors(x, means), errors)
        boundary = bayes.exponential_boundary(means, priors)
        logs = np.log(priors) + [c.logpdf(max(boundary, 0)) for c in classes]
        assert logs[0] == pytest.approx(logs[1]) if boundary > 0 else np.argmin(logs) == short


def test_exponential_classes_with_equal_means_have_no_boundary():
    with pytest.raises(Undefined):
        bayes.exponential_boundary([2, 2], [0.3, 0.7])


@pytest.mark.parametrize(("dimension", "counts"), [(1, [2, 4, 5, 5]), (3, [4, 13, 19, 13])])
def test_parameter_counts_with_two_classes(dimension, counts):
    models = "logistic", "lda", "qda", "naive-bayes"
    assert [bayes.parameter_count(model, dimension) for model in models] == counts


def test_class_0_lies_below_the_cutoff_if_the_means_are_equal():
    errors = bayes.normal_cutoff_errors(2, [0, 0], [1, 4])
    assert_allclose(errors, [stats.norm.sf(2), stats.norm.cdf(0.5)])
    assert_allclose(bayes.exponential_cutoff_errors(2, [2, 2]), [1 / np.e, 1 - 1 / np.e])


def test_the_exponential_density_starts_at_its_rate():
    assert bayes.exponential_density(0, 4) == 0.25
