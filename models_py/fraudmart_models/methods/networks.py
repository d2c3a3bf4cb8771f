"""Methods built on scikit-learn's multi-layer perceptron."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectKBest
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import PowerTransformer

from fraudmart_models.methods.harmony import HarmonySearchCV


def small_network() -> Pipeline:
    network = MLPClassifier((4, 4), solver="lbfgs", alpha=1.0, max_iter=300)
    return Pipeline([("select", SelectKBest(k=5)), ("power", PowerTransformer()), ("network", network)])


def harmony_network() -> HarmonySearchCV:
    space: dict[str, list[Any]] = {
        "hidden_layer_sizes": [(4,), (8,), (16,), (16, 8), (32,), (32, 16), (64,)],
        "activation": ["tanh", "relu"],
        "learning_rate_init": [0.003, 0.01, 0.03],
        "alpha": [0.01, 0.1, 0.3, 1.0, 3.0],
        "max_iter": [15, 30, 60],
    }
    return HarmonySearchCV(MLPClassifier(tol=1e-3), space, scoring="average_precision")


class Autoencoder(BaseEstimator):
    """Learns to rebuild normal rows through a narrow layer. As in scikit-learn's detectors, higher is more normal."""

    def __init__(self, count_code_units: int = 8, random_state: int | None = None) -> None:
        self.count_code_units = count_code_units
        self.random_state = random_state

    def fit(self, X: np.ndarray, y: None = None) -> Self:
        # A code as wide as the input would learn to copy anything, fraud included.
        code = max(1, min(self.count_code_units, X.shape[1] // 2))
        self.network_ = MLPRegressor(
            hidden_layer_sizes=(32, code, 32),
            activation="tanh",
            learning_rate_init=0.005,
            max_iter=50,
            random_state=self.random_state,
        ).fit(X, X)
        return self

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        return -np.sqrt(np.mean((self.network_.predict(X).reshape(X.shape) - X) ** 2, axis=1))
