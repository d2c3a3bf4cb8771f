import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from fraudmart_models.methods.catalog import METHODS, SAMPLERS, SEARCHES, SELECTORS
from fraudmart_models.methods.fitting import Recipe, fit
from fraudmart_models.methods.rows import Rows
from fraudmart_warehouse.errors import FraudmartError

DETECTORS = [name for name, method in METHODS.items() if method.is_anomaly]


def tiny(awkward):
    X, y, *_ = awkward
    kept = np.sort(np.r_[np.flatnonzero(y)[:2], np.flatnonzero(y == 0)[:14]])
    return X[kept], y[kept]


@pytest.mark.parametrize("model", METHODS)
def test_two_positives_are_enough_and_the_seed_fixes_the_scores(model, awkward):
    first, second = (fit(Recipe(model), *tiny(awkward), rounds=5).score(awkward[2]) for _ in range(2))
    assert np.isfinite(first).all()
    np.testing.assert_array_equal(first, second)


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_samplers_cope_with_two_positives(sampler, awkward):
    fitted = fit(Recipe("lr", sampler), *tiny(awkward))
    assert roc_auc_score(awkward[3], fitted.score(awkward[2])) > 0.7


@pytest.mark.parametrize("model", DETECTORS)
def test_detectors_need_no_labels(model, awkward):
    X = awkward[0][awkward[1] == 0]
    fitted = fit(Recipe(model, "smote", select="anova"), X, np.zeros(len(X)))
    outlier = np.array([[1e9, 1e9, 9, 9, -9, 30, 3, np.nan]])
    assert fitted.count_rows == len(X)
    assert fitted.score(outlier)[0] > np.quantile(fitted.score(X), 0.9)


@pytest.mark.parametrize("model", ["nb", "qda", "coda", "stack", "lof"])
def test_confident_methods_do_not_tie_at_the_top(model, awkward):
    X, y, later_X, _ = awkward
    top = np.sort(fit(Recipe(model), X, y).score(later_X).astype(np.float32))[-20:]
    assert len(set(top)) >= (5 if model == "stack" else 20)
    assert top.max() < 1


def test_boosting_stops_early_and_the_same_rounds_give_the_same_model(awkward):
    X, y, later_X, later_y = awkward
    stopped = fit(Recipe(), X, y, validation=(later_X, 1 - later_y, None))
    assert stopped.rounds < 10
    fixed = fit(Recipe(), X, y, rounds=stopped.rounds)
    np.testing.assert_array_equal(fixed.score(later_X), stopped.score(later_X))


@pytest.mark.parametrize("model", ["lr", "lda"])
def test_class_weights_raise_scores_whether_or_not_the_estimator_takes_weights(model, awkward):
    X, y, *_ = awkward
    plain, balanced = (fit(Recipe(model, sampler), X[:, 4:], y).score(X[:, 4:]) for sampler in ("none", "weights"))
    assert plain.mean() < 0.25
    assert balanced.mean() == pytest.approx(0.5, abs=0.05)


def test_a_sample_keeps_the_positives_the_order_and_the_total_weight():
    rows = Rows.of(np.arange(1000)[:, None], np.arange(1000) % 50 == 0).at_most(100, seed=0)
    assert (len(rows), rows.y.sum()) == (100, 20)
    assert np.bincount(rows.y, rows.weight) == pytest.approx([980, 20])
    assert (np.diff(rows.X[:, 0]) > 0).all()


@pytest.mark.parametrize("select", SELECTORS)
def test_selection_finds_the_signal(select, awkward):
    fitted = fit(Recipe("lr", select=select, count_selected=4), *awkward[:2])
    assert fitted.scorers[0].columns.tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize("tune", SEARCHES)
def test_searches_find_that_a_chessboard_needs_a_deep_tree(tune):
    X = np.random.default_rng(0).random((900, 2))
    y = (X * 3).astype(int).sum(axis=1) % 2
    assert fit(Recipe("tree", tune=tune), X, y).choices[0].settings["max_depth"] >= 8


@pytest.mark.parametrize("model", [name for name, method in METHODS.items() if method.space])
def test_search_spaces_name_real_settings(model, awkward):
    from fraudmart_models.methods.learning import Choice

    choice = Choice(model, {name: values[-1] for name, values in METHODS[model].space.items()})
    assert fit(Recipe(model), *tiny(awkward), rounds=2, choices=[choice]).choices == [choice]


def test_the_vote_leaves_out_linear_models_on_a_ring():
    X = np.random.default_rng(0).normal(size=(400, 2))
    fitted = fit(Recipe("vote"), X, np.abs(np.hypot(*X.T) - 1) < 0.25)
    members = [choice.model for choice in fitted.choices]
    assert len(members) == 3
    assert "lr" not in members


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"model": "forest"}, "no model named 'forest'. Choose from: xgboost, lr"),
        ({"sampler": "more"}, "none, weights"),
        ({"select": "chi"}, "anova, spearman"),
        ({"tune": "bayes"}, "grid, random, harmony"),
        ({"frost_k": 0}, "k of 1 or more"),
    ],
)
def test_a_recipe_explains_its_mistakes(settings, message):
    with pytest.raises(FraudmartError, match=message):
        Recipe(**settings)


def test_one_class_is_explained():
    with pytest.raises(FraudmartError, match="0 positive and 9 negative"):
        fit(Recipe(), np.zeros((9, 2)), np.zeros(9))
