"""Chooses members and settings by validation. It sees the training rows and nothing else."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from fraudmart_models.methods.catalog import METHODS, Method
from fraudmart_models.methods.learning import Choice, learn
from fraudmart_models.methods.recipe import Recipe
from fraudmart_models.methods.rows import Rows, Split
from fraudmart_models.methods.scorer import mean_score

_RANDOM_TRIALS = 6
_HARMONY_MEMORY = 4
_HARMONY_ITERATIONS = 8
# Above this, the latest fold alone is enough to tell settings apart.
_MAX_ROWS_FOR_ALL_FOLDS = 5_000


def choose(recipe: Recipe, rows: Rows) -> list[Choice]:
    """The estimators to fit. With too few positives to validate on, the catalog's order and settings stand."""
    method = METHODS[recipe.model]
    names = _best_members(method, recipe, rows) if method.count_kept else [recipe.model]
    return [Choice(leaf, _best_settings(leaf, recipe, rows)) for name in names for leaf in _leaves(name)]


def _leaves(name: str) -> list[str]:
    return [leaf for member in METHODS[name].members for leaf in _leaves(member)] or [name]


def _validation_scores(choice: Choice, recipe: Recipe, rows: Rows, fold: Split) -> np.ndarray:
    return mean_score([learn(choice, recipe, rows.take(fold[0])).scorer], rows.X[fold[1]])


def _quality(rows: Rows, fold: Split, scores: np.ndarray) -> float:
    from sklearn.metrics import average_precision_score

    return float(average_precision_score(rows.y[fold[1]], scores, sample_weight=rows.weight[fold[1]]))


def _best_members(method: Method, recipe: Recipe, rows: Rows) -> list[str]:
    folds = rows.folds()
    if not folds:
        return list(method.members[: method.count_kept])

    @cache
    def scores(leaf: str, number: int) -> np.ndarray:
        return _validation_scores(Choice(leaf), recipe, rows, folds[number])

    def qualities(name: str) -> np.ndarray:
        means = (np.mean([scores(leaf, number) for leaf in _leaves(name)], axis=0) for number in range(len(folds)))
        return np.array([_quality(rows, fold, mean) for fold, mean in zip(folds, means, strict=True)])

    quality = {name: qualities(name) for name in method.members}
    ranked = sorted(quality, key=lambda name: -quality[name].mean())
    if method.count_kept == 1:
        # The top of several noisy estimates is often luck, so the first member yields only to a winner of every fold.
        first = method.members[0]
        return [next((name for name in ranked if (quality[name] > quality[first]).all()), first)]
    return ranked[: method.count_kept]


def _best_settings(name: str, recipe: Recipe, rows: Rows) -> Mapping[str, Any]:
    method = METHODS[name]
    search = recipe.tune or method.tune
    if not search or not method.space or not (folds := rows.folds()):
        return {}
    from sklearn.model_selection import ParameterGrid

    from fraudmart_models.methods.harmony import harmony_search

    if len(rows) > _MAX_ROWS_FOR_ALL_FOLDS:
        folds = folds[-1:]

    def quality(settings: Mapping[str, Any]) -> float:
        choice = Choice(name, settings)
        return float(np.mean([_quality(rows, fold, _validation_scores(choice, recipe, rows, fold)) for fold in folds]))

    if search == "harmony":
        return harmony_search(quality, method.space, _HARMONY_MEMORY, _HARMONY_ITERATIONS, seed=recipe.seed)[0]
    grid = list(ParameterGrid(dict(method.space)))
    if search == "random":
        grid = [grid[each] for each in np.random.default_rng(recipe.seed).permutation(len(grid))[:_RANDOM_TRIALS]]
    return max(grid, key=quality)
