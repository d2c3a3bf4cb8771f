"""Copula discriminant analysis."""

from collections.abc import Callable, Sequence

import numpy as np
from sklearn.feature_selection import SelectKBest
from sklearn.pipeline import Pipeline

from fraudmart_models.methods.binary import BinaryClassifier
from fraudmart_models.methods.copulas import GaussianCopula, NestedCopula
from fraudmart_models.methods.marginals import Interval, Marginal, interval

_COPULAS: dict[str, Callable[[Sequence[Interval]], NestedCopula | GaussianCopula]] = {
    "nested": NestedCopula.fit,
    "gaussian": GaussianCopula.fit,
}


class CODA(BinaryClassifier):
    """Picks the class with the largest sum of log prior, log marginal densities and log copula density.

    `copula` is `nested` (pairs of neighbouring columns, a family chosen for each) or `gaussian`.
    """

    def __init__(self, copula: str = "nested") -> None:
        self.copula = copula

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        if self.copula not in _COPULAS:
            raise ValueError(f"copula must be one of {list(_COPULAS)}, not {self.copula!r}.")
        self.log_priors_ = np.log(np.bincount(y) / len(y))
        self.marginals_ = [[Marginal.fit(column[y == label], column) for column in X.T] for label in (0, 1)]
        self.copulas_ = [_COPULAS[self.copula](self._intervals(X[y == label], label)) for label in (0, 1)]

    def _intervals(self, X: np.ndarray, label: int) -> list[Interval]:
        return [interval(each.knots, column) for each, column in zip(self.marginals_[label], X.T, strict=True)]

    def _log_joint(self, X: np.ndarray, label: int) -> np.ndarray:
        marginals = sum(each.log_density(column) for each, column in zip(self.marginals_[label], X.T, strict=True))
        return self.log_priors_[label] + marginals + self.copulas_[label].log_density(self._intervals(X, label))

    def _margin(self, X: np.ndarray) -> np.ndarray:
        return self._log_joint(X, 1) - self._log_joint(X, 0)


def on_best_features(copula: str, count_features: int) -> Pipeline:
    return Pipeline([("select", SelectKBest(k=count_features)), ("coda", CODA(copula))])
