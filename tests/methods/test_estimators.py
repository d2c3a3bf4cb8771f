"""The estimators and samplers written here, against their definitions and their libraries' checks."""

import numpy as np
import pytest
from imblearn.utils.estimator_checks import estimator_checks_generator
from scipy.special import ndtri
from scipy.stats import multivariate_normal
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.naive_bayes import GaussianNB
from sklearn.utils.estimator_checks import check_estimator

from fraudmart_models.methods.coda import CODA
from fraudmart_models.methods.convolution import ConvolutionalClassifier
from fraudmart_models.methods.copulas import PairCopula, _gaussian, _nesting
from fraudmart_models.methods.harmony import HarmonySearchCV, harmony_search
from fraudmart_models.methods.marginals import Marginal, interval
from fraudmart_models.methods.oversampling import FROST, SafeLevelSMOTE


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "estimator",
    [CODA(), CODA("gaussian"), HarmonySearchCV(GaussianNB(), {"var_smoothing": [1e-9, 1e-3]}, cv=2)],
    ids=repr,
)
def test_scikit_learn_checks(estimator):
    check_estimator(estimator)


@pytest.mark.parametrize("sampler", [FROST(), SafeLevelSMOTE(random_state=0)], ids=repr)
def test_imbalanced_learn_checks(sampler):
    for instance, check in estimator_checks_generator(sampler):
        # These would skip the whole test, as pandas is not a dependency.
        if not any(word in check.func.__name__ for word in ("pandas", "dataframe", "feature_names")):
            check(instance)


def test_frost_matches_the_worked_example():
    X = np.array([[7, 1000], [8, 500], [1, 10], [2, 20], [3, 30]])
    X_new, y_new = FROST(feature=1, k=1, m=2).fit_resample(X, [1, 1, 0, 0, 0])
    assert X_new.tolist() == [*X.tolist(), [7, 2000], [8, 1500]]
    assert y_new == [1, 1, 0, 0, 0, 1, 1]


def test_frost_takes_k_neighbours_and_skips_rows_without_the_feature():
    X = np.array([10, 11, 15, np.nan, 0, 0, 0, 0, 0])[:, None]
    X_new, _ = FROST(k=2, m=1).fit_resample(X, np.arange(9) < 4)
    assert X_new[9:, 0].tolist() == [11, 15, 12, 15, 19, 20]


def test_safe_level_smote_makes_nothing_near_a_stray_row():
    X = np.r_[np.linspace(0, 1, 6), 50.2, np.arange(30, 70)][:, None]
    X_new, y_new = SafeLevelSMOTE(k_neighbors=3, random_state=0).fit_resample(X, np.arange(len(X)) < 7)
    assert y_new.mean() == 0.5
    assert X_new[len(X) :].max() <= 1


@pytest.mark.parametrize("copula", ["nested", "gaussian"])
@pytest.mark.parametrize("floor", [-np.inf, 0], ids=["continuous", "half zeros"])
def test_coda_sees_dependence_that_naive_bayes_cannot(copula, floor):
    random = np.random.default_rng(0)
    y, X = random.integers(2, size=2000), random.normal(size=(2000, 6))
    X[:, 1::2] = np.where(y, 0.8, -0.8)[:, None] * X[:, ::2] + 0.6 * X[:, 1::2]
    X = np.maximum(X, floor)

    def auc(model):
        return roc_auc_score(y[1000:], model.fit(X[:1000], y[:1000]).predict_proba(X[1000:])[:, 1])

    assert auc(CODA(copula)) > 0.93
    assert auc(GaussianNB()) == pytest.approx(0.5, abs=0.06)


def test_pairs_nest_as_in_the_paper():
    assert _nesting(6) == [(0, 1), (2, 3), (4, 5), (6, 7), (9, 8)]


def test_a_pair_copula_recovers_its_family():
    random = np.random.default_rng(0)
    frailty = random.gamma(1 / 3, size=(1500, 1))
    clayton = (1 + random.exponential(size=(1500, 2)) / frailty) ** (-1 / 3)
    gaussian = random.multivariate_normal([0, 0], [[1, -0.7], [-0.7, 1]], 1500)
    found = [PairCopula.fit(*(interval(np.sort(each), each) for each in rows.T)) for rows in (clayton, gaussian)]
    assert found == [
        PairCopula("clayton", pytest.approx(3, abs=0.3), is_mirrored=False),
        PairCopula("gaussian", pytest.approx(0.7, abs=0.03), is_mirrored=True),
    ]


def test_the_gaussian_copula_agrees_with_scipy():
    points = np.array([[0.5, 0.5], [0.5, 0.2], [0.1, 0.9], [0.7, 0.8]])
    expected = multivariate_normal(cov=[[1, 0.6], [0.6, 1]]).cdf(ndtri(points))
    assert _gaussian(*points.T, 0.6) == pytest.approx(expected, abs=1e-4)


def test_a_marginal_has_a_point_mass_at_zero_and_a_density_elsewhere():
    values = np.r_[np.zeros(7000), np.random.default_rng(0).normal(10, 1, 3000)]
    densities = np.exp(Marginal.fit(values, values).log_density(np.array([0, 10])))
    assert densities == pytest.approx([0.7, 0.3 / np.sqrt(2 * np.pi)], rel=0.07)


def test_harmony_search_beats_random_search_on_rastrigin():
    values = np.linspace(-5.12, 5.12, 101)

    def fitness(point):
        x = np.array(list(point.values()))
        return -np.sum(x**2 - 10 * np.cos(2 * np.pi * x) + 10)

    for seed in range(10):
        _, found = harmony_search(fitness, dict.fromkeys("abcde", values), memory_size=10, iterations=290, seed=seed)
        drawn = np.random.default_rng(seed).choice(values, (300, 5))
        assert found > max(fitness(dict(enumerate(point))) for point in drawn)


def test_convolution_gradients_match_finite_differences(monkeypatch):
    monkeypatch.setattr("fraudmart_models.methods.convolution._DECAY", 0)
    X, y = np.random.default_rng(0).normal(size=(30, 5)), np.arange(30) % 2
    network = ConvolutionalClassifier(count_filters=2, epochs=3, random_state=0).fit(X, y)
    before = log_loss(y, network.predict_proba(X))
    for weights, gradient in zip(network.weights_, network._gradients(X, y), strict=True):
        for position in np.ndindex(weights.shape):
            weights[position] += 1e-7
            assert (log_loss(y, network.predict_proba(X)) - before) / 1e-7 == pytest.approx(
                gradient[position], abs=1e-5
            )
            weights[position] -= 1e-7
