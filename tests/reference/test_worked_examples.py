"""Every value that R gives for the worked examples."""

import json
from pathlib import Path

import pytest

from autograder.reference import (
    assessment,
    causal,
    discriminant,
    graphs,
    inference,
    logistic,
    naive_bayes,
    neighbours,
    regression,
    resampling,
    testing,
)

EXAMPLES = json.loads((Path(__file__).parent / "data" / "worked-examples.json").read_text(encoding="utf-8"))


def lda_crabs(a, b, x_new):
    fit = discriminant.fit_simple_lda([a, b])
    return {
        "prior_a": fit.priors[0],
        "mean_a": fit.means[0],
        "mean_b": fit.means[1],
        "variance": fit.variance,
        "boundary": fit.boundary,
        "posterior_b": fit.posterior(x_new)[1],
    }


def logistic_crabs(a, b):
    fit = logistic.fit_simple(a + b, [0] * len(a) + [1] * len(b))
    intercept, slope = fit.coefficients
    boundary = logistic.boundary(intercept, slope)
    return {
        "intercept": intercept,
        "slope": slope,
        "log_likelihood": fit.log_likelihood,
        "boundary": boundary,
    }


def logistic_predict(intercept, slope, x_new, threshold):
    z = logistic.log_odds(intercept, slope, x_new)
    boundary = logistic.boundary(intercept, slope, threshold)
    return {"log_odds": z, "probability": logistic.sigmoid(z), "boundary": boundary}


def confusion_rates(tn, fp, fn, tp):
    return {
        "error_rate": assessment.error_rate(tn, fp, fn, tp),
        "sensitivity": assessment.sensitivity(tp, fn),
        "specificity": assessment.specificity(tn, fp),
        "precision": assessment.precision(tp, fp),
    }


def dag_factorization(nodes, edges):
    return {
        "factorization": {node: list(given) for node, given in graphs.factorization(nodes, edges).items()}
    }


def ols_simple(x, y, x_new):
    fit = regression.fit_simple(x, y)
    named = {name: getattr(fit, name) for name in ("slope", "intercept", "rss", "r_squared")}
    return {**named, "prediction": fit.predict(x_new)}


def ols_confounding(x1, x2, y):
    fit = regression.fit_multiple(list(zip(x1, x2, strict=True)), y)
    return {
        "simple_slope": regression.fit_simple(x1, y).slope,
        "coefficients": fit.coefficients,
        "adjusted_r_squared": fit.adjusted_r_squared,
    }


def slope_test(estimate, se, n, alpha):
    test = inference.coefficient_test(estimate, se, regression.residual_df(n, 1), alpha)
    return {"t": test.t, "p_value": test.p_value, "interval": test.interval}


def multiple_testing(p_values, alpha):
    return {
        "bonferroni_count": len(testing.bonferroni(p_values, alpha)),
        "holm_count": len(testing.holm(p_values, alpha)),
        "bh_count": len(testing.benjamini_hochberg(p_values, alpha)),
    }


def simpson(**table):
    result = causal.stratify(**table)
    return {"association": result.association, "adjusted_effect": result.adjusted_effect}


def posterior_of(fit):
    return lambda x, y, x_new: {"posterior": fit(x, y).posterior(x_new)}


SOLVERS = {
    "confusion-rates": confusion_rates,
    "dag-factorization": dag_factorization,
    "knn": lambda x, y, x_new, k: {"probability": neighbours.vote(x, y, x_new, k).probability()},
    "lda-crabs": lda_crabs,
    "lda-multivariate": posterior_of(discriminant.fit_lda),
    "logistic-crabs": logistic_crabs,
    "logistic-predict": logistic_predict,
    "loocv-regression": lambda x, y: {"cv_mse": resampling.loocv_simple(x, y).mse},
    "multiple-testing": multiple_testing,
    "naive-bayes-gaussian": posterior_of(naive_bayes.fit_gaussian),
    "ols-confounding": ols_confounding,
    "ols-simple": ols_simple,
    "qda": posterior_of(discriminant.fit_qda),
    "simpson": simpson,
    "slope-test": slope_test,
    "z-p-value": lambda z: {"p_value": inference.z_p_value(z)},
}


@pytest.mark.parametrize("example", EXAMPLES, ids=[example["problem"] for example in EXAMPLES])
def test_agrees_with_r(example):
    found = SOLVERS[example["problem"]](**example["given"])
    for name, value in example["expect"].items():
        assert found[name] == (value if isinstance(value, dict) else pytest.approx(value, rel=1e-9)), name
