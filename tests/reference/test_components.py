import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression

from autograder.reference import components, descriptive
from autograder.reference.errors import MismatchedLengths, Singular


def test_components_agree_with_scikit_learn(labelled):
    rows, _, x = labelled
    found, oracle = components.principal_components(descriptive.covariance(rows)), PCA().fit(rows)
    signs = np.sign(oracle.components_[:, 0])
    assert found.variances == pytest.approx(oracle.explained_variance_)
    assert found.loadings == pytest.approx(oracle.components_ * signs[:, None])
    assert components.explained(found.variances, 2) == pytest.approx(
        oracle.explained_variance_ratio_[:2].sum()
    )
    scores = [components.score(x, rows.mean(axis=0), loadings) for loadings in found.loadings]
    assert scores == pytest.approx(oracle.transform([x])[0] * signs)


def test_regression_on_every_component_is_least_squares(labelled):
    rows, y, _ = labelled
    loadings = components.principal_components(descriptive.covariance(rows)).loadings
    thetas = LinearRegression().fit(rows @ np.transpose(loadings), y).coef_
    assert components.regression_slopes(loadings, thetas) == pytest.approx(
        LinearRegression().fit(rows, y).coef_
    )


def test_collinear_variables_leave_components_with_no_variance():
    rows = [[0.1 * k, 0.7 * k, -0.3 * k] for k in (1, 2, 5)]
    assert components.principal_components(descriptive.covariance(rows)).variances[1:] == (0, 0)


def test_refusals():
    with pytest.raises(Singular):
        components.explained([0, 0])
    with pytest.raises(MismatchedLengths):
        components.principal_components([[1, 2]])
