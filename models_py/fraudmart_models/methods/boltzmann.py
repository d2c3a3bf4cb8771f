"""Methods built on restricted Boltzmann machines. Their units are binary, so each feature is first cut into bins."""

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import BernoulliRBM, MLPClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import KBinsDiscretizer, StandardScaler

from fraudmart_models.methods.binary import BinaryClassifier

_BATCH_ROWS = 32


def _bins() -> tuple[str, KBinsDiscretizer]:
    # Bins of equal width keep the tails apart, which is where fraud is.
    return "bins", KBinsDiscretizer(6, encode="onehot-dense", strategy="uniform")


def classifier() -> Pipeline:
    machine = BernoulliRBM(64, learning_rate=0.05, batch_size=_BATCH_ROWS)
    regression = LogisticRegression(C=0.1, max_iter=300)
    return Pipeline([_bins(), ("rbm", machine), ("scale", StandardScaler()), ("regression", regression)])


def belief_network() -> Pipeline:
    return Pipeline([_bins(), ("network", DeepBeliefClassifier())])


def detector() -> Pipeline:
    return Pipeline([_bins(), ("rbm", EnergyDetector(32, learning_rate=0.05, batch_size=_BATCH_ROWS))])


class EnergyDetector(BernoulliRBM):
    def decision_function(self, X: np.ndarray) -> np.ndarray:
        """Minus the free energy. The machine's own `score_samples` is a random estimate, so it cannot be a score."""
        hidden = np.logaddexp(0, X @ self.components_.T + self.intercept_hidden_)
        return X @ self.intercept_visible_ + hidden.sum(axis=1)


class DeepBeliefClassifier(BinaryClassifier):
    """Trains one RBM on the output of the last, then fine-tunes them together as the layers of a network."""

    def __init__(
        self,
        layers: tuple[int, ...] = (64, 32),
        learning_rate: float = 0.01,
        epochs: int = 15,
        random_state: int | None = None,
    ) -> None:
        self.layers = layers
        self.learning_rate = learning_rate
        self.epochs = epochs
        self.random_state = random_state

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        network = MLPClassifier(
            self.layers,
            activation="logistic",
            alpha=0.01,
            batch_size=min(2 * _BATCH_ROWS, len(X)),
            learning_rate_init=self.learning_rate,
            random_state=self.random_state,
        )
        # The first step only makes the weights exist, so that the machines' can take their place.
        network.partial_fit(X, y, classes=[0, 1])
        visible = X
        for layer, size in enumerate(self.layers):
            machine = BernoulliRBM(size, learning_rate=0.05, batch_size=_BATCH_ROWS, random_state=self.random_state)
            visible = machine.fit_transform(visible)
            network.coefs_[layer][:] = machine.components_.T
            network.intercepts_[layer][:] = machine.intercept_hidden_
        for _ in range(self.epochs):
            network.partial_fit(X, y)
        self.weights_, self.biases_ = network.coefs_, network.intercepts_

    def _margin(self, X: np.ndarray) -> np.ndarray:
        for weights, biases in zip(self.weights_[:-1], self.biases_[:-1], strict=True):
            X = expit(X @ weights + biases)
        return (X @ self.weights_[-1] + self.biases_[-1])[:, 0]
