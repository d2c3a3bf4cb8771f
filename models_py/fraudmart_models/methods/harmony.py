"""Harmony search, as a function and as a scikit-learn search."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, clone
from sklearn.model_selection import cross_val_score
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

Space = Mapping[str, Sequence[Any]]

# How far a pitch adjustment may move, as a share of a setting's values.
_BANDWIDTH = 0.05


def harmony_search(
    fitness: Callable[[dict[str, Any]], float],
    space: Space,
    memory_size: int,
    iterations: int,
    considering_rate: float = 0.9,
    adjusting_rate: float = 0.3,
    seed: int | np.random.RandomState | None = None,
) -> tuple[dict[str, Any], float]:
    """The fittest settings found and their fitness, in at most `memory_size + iterations` evaluations.

    `space` lists each setting's values in order, since a pitch adjustment moves to a nearby one.
    """
    random = check_random_state(seed)
    sizes = np.array([len(values) for values in space.values()])
    reach = np.ceil(sizes * _BANDWIDTH).astype(int)

    def settings(harmony: Sequence[int]) -> dict[str, Any]:
        return {name: values[position] for (name, values), position in zip(space.items(), harmony, strict=True)}

    @cache
    def evaluate(*harmony: int) -> float:
        value = float(fitness(settings(harmony)))
        return -np.inf if np.isnan(value) else value

    memory = random.randint(sizes, size=(memory_size, len(sizes)))
    fitnesses = np.array([evaluate(*harmony) for harmony in memory])
    for _ in range(iterations):
        recalled = memory[random.randint(memory_size, size=len(sizes)), np.arange(len(sizes))]
        nudge = random.choice([-1, 1], len(sizes)) * random.randint(1, reach + 1)
        adjusted = np.clip(recalled + nudge * (random.rand(len(sizes)) < adjusting_rate), 0, sizes - 1)
        harmony = np.where(random.rand(len(sizes)) < considering_rate, adjusted, random.randint(sizes))
        worst = fitnesses.argmin()
        if evaluate(*harmony) > fitnesses[worst]:
            memory[worst], fitnesses[worst] = harmony, evaluate(*harmony)
    return settings(memory[fitnesses.argmax()]), float(fitnesses.max())


class HarmonySearchCV(ClassifierMixin, MetaEstimatorMixin, BaseEstimator):
    """Tunes a classifier by harmony search on its cross-validated score, then refits it on all rows."""

    def __init__(
        self,
        estimator: Any,
        space: Space,
        *,
        memory_size: int = 6,
        iterations: int = 12,
        considering_rate: float = 0.9,
        adjusting_rate: float = 0.3,
        scoring: str | None = None,
        cv: Any = 3,
        random_state: int | None = None,
    ) -> None:
        self.estimator = estimator
        self.space = space
        self.memory_size = memory_size
        self.iterations = iterations
        self.considering_rate = considering_rate
        self.adjusting_rate = adjusting_rate
        self.scoring = scoring
        self.cv = cv
        self.random_state = random_state

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        X, y = validate_data(self, X, y)
        check_classification_targets(y)

        def fitness(settings: dict[str, Any]) -> float:
            candidate = clone(self.estimator).set_params(**settings)
            return cross_val_score(candidate, X, y, scoring=self.scoring, cv=self.cv).mean()

        self.best_params_, self.best_score_ = harmony_search(
            fitness,
            self.space,
            self.memory_size,
            self.iterations,
            self.considering_rate,
            self.adjusting_rate,
            self.random_state,
        )
        self.best_estimator_ = clone(self.estimator).set_params(**self.best_params_).fit(X, y)
        self.classes_ = self.best_estimator_.classes_
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        check_is_fitted(self)
        return self.best_estimator_.predict(validate_data(self, X, reset=False))

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        check_is_fitted(self)
        return self.best_estimator_.predict_proba(validate_data(self, X, reset=False))
