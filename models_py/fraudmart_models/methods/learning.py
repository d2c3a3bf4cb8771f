"""Fits one estimator: sample, select, prepare, resample, fit."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from fraudmart_models.methods.catalog import METHODS, SAMPLERS, Method, build
from fraudmart_models.methods.preparation import Filling, Scaling
from fraudmart_models.methods.recipe import Recipe
from fraudmart_models.methods.resampling import resample
from fraudmart_models.methods.rows import Rows
from fraudmart_models.methods.scorer import Scorer
from fraudmart_models.methods.selection import strongest
from fraudmart_warehouse.errors import FraudmartError


@dataclass(frozen=True)
class Choice:
    """A method that has an estimator of its own, and the settings that a search found for it."""

    model: str
    settings: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Learned:
    choice: Choice
    scorer: Scorer
    count_rows: int
    rounds: int | None


def learn(
    choice: Choice, recipe: Recipe, rows: Rows, validation: Rows | None = None, rounds: int | None = None
) -> Learned:
    with warnings.catch_warnings():
        # Constant columns and capped iterations are normal here, and a user could do nothing about the warnings.
        warnings.simplefilter("ignore", UserWarning)
        warnings.simplefilter("ignore", RuntimeWarning)
        try:
            return _learn(choice, recipe, rows, validation, rounds)
        except (ValueError, np.linalg.LinAlgError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise FraudmartError(
                f"{choice.model} cannot be fitted to these rows; try another model. {cause}"
            ) from error


def _learn(choice: Choice, recipe: Recipe, rows: Rows, validation: Rows | None, rounds: int | None) -> Learned:
    method = METHODS[choice.model]
    scorer = Scorer(None, method.output)
    if recipe.select and rows.count_rarer:
        scorer.columns = np.sort(strongest(rows.X, rows.y, recipe.select, recipe.count_selected))
    if method.is_anomaly:
        rows, recipe = rows.take(np.flatnonzero(rows.y == 0)), replace(recipe, sampler="none")
    sampler = SAMPLERS[recipe.sampler]
    rows = rows.at_most(method.max_rows, recipe.seed).at_most(sampler.max_rows, recipe.seed)

    if sampler.neighbours or method.inputs == "scaled":
        scorer.preparation = Scaling.fit(scorer.select(rows.X))
    elif method.inputs == "filled":
        scorer.preparation = Filling.fit(scorer.select(rows.X))
    if sampler.neighbours:
        rows = resample(recipe, replace(rows, X=scorer.prepare(rows.X)))
    else:
        rows = resample(recipe, rows)
        rows = replace(rows, X=scorer.prepare(rows.X))

    scorer.estimator = _estimator(method, choice.settings, recipe.seed, len(rows))
    if choice.model == "xgboost":
        from fraudmart_models.methods.boosting import boost

        later = None if validation is None else (scorer.prepare(validation.X), validation.y, validation.weight)
        return Learned(choice, scorer, len(rows), boost(scorer.estimator, rows.X, rows.y, rows.weight, later, rounds))
    if method.is_anomaly:
        _fit_detector(scorer, rows.X)
    else:
        _fit_classifier(scorer.estimator, rows, must_weigh=recipe.sampler == "weights", seed=recipe.seed)
    if hasattr(scorer.estimator, "n_jobs"):
        # Threads add a forest's votes in any order, which would change a score's last digits from run to run.
        scorer.estimator.n_jobs = None
    return Learned(choice, scorer, len(rows), None)


def _estimator(method: Method, settings: Mapping[str, Any], seed: int, count_rows: int) -> Any:
    estimator = build(method.estimator, **method.settings).set_params(**settings)
    for name, value in estimator.get_params().items():
        if name.endswith("random_state"):
            estimator.set_params(**{name: seed})
        elif name.endswith("n_neighbors"):
            estimator.set_params(**{name: max(1, min(value, count_rows // 3))})
    return estimator


def _fit_classifier(estimator: Any, rows: Rows, must_weigh: bool, seed: int) -> None:
    from sklearn.utils.validation import has_fit_parameter

    if has_fit_parameter(estimator, "sample_weight") and np.ptp(rows.weight) > 0:
        estimator.fit(rows.X, rows.y, sample_weight=rows.weight / rows.weight.mean())
    elif must_weigh:
        # The estimator takes no weights, so rows are repeated in proportion to theirs.
        ends = np.cumsum(rows.weight) / rows.weight.sum()
        steps = (np.arange(len(rows)) + np.random.default_rng(seed).random()) / len(rows)
        drawn = rows.take(np.searchsorted(ends, steps))
        estimator.fit(drawn.X, drawn.y)
    else:
        estimator.fit(rows.X, rows.y)


def _fit_detector(scorer: Scorer, X: np.ndarray) -> None:
    """Scale its answers so that the median training row scores about 0.1, and one in twenty passes 0.5."""
    normality = scorer.estimator.fit(X).decision_function(X[:: len(X) // 2_000 + 1])
    unusual, usual = np.quantile(normality, [0.05, 0.5])
    scorer.centre, scorer.slope = float(unusual), -4 / (float(usual - unusual) or 1.0)
