"""A small convolutional network in NumPy. At this size a deep-learning library would only add to the install."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import expit, logit

from fraudmart_models.methods.binary import BinaryClassifier

_KERNEL = 3
_POOL = 2
_BATCH_ROWS = 64
_DECAY = 1e-3


class ConvolutionalClassifier(BinaryClassifier):
    """Convolution along the features, ReLU, max pooling and a dense output, trained by Adam on the log loss."""

    def __init__(
        self, count_filters: int = 8, learning_rate: float = 0.005, epochs: int = 15, random_state: int | None = None
    ) -> None:
        self.count_filters = count_filters
        self.learning_rate = learning_rate
        self.epochs = epochs
        self.random_state = random_state

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        random = np.random.default_rng(self.random_state)
        count_pools = -(-X.shape[1] // _POOL)
        self.weights_ = [
            random.normal(0, np.sqrt(2 / _KERNEL), (_KERNEL, self.count_filters)),
            np.zeros(self.count_filters),
            random.normal(0, 0.01, count_pools * self.count_filters),
            np.array([logit(y.mean())]),
        ]
        moments = [(np.zeros_like(weights), np.zeros_like(weights)) for weights in self.weights_]
        count_batches = -(-len(X) // _BATCH_ROWS)
        batches = (
            rows for _ in range(self.epochs) for rows in np.array_split(random.permutation(len(X)), count_batches)
        )
        for step, rows in enumerate(batches, start=1):
            rate = self.learning_rate * np.sqrt(1 - 0.999**step) / (1 - 0.9**step)
            gradients = self._gradients(X[rows], y[rows])
            for weights, gradient, (mean, square) in zip(self.weights_, gradients, moments, strict=True):
                mean += 0.1 * (gradient - mean)
                square += 0.001 * (gradient**2 - square)
                weights -= rate * mean / (np.sqrt(square) + 1e-8)

    def _forward(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        kernels, biases, dense, offset = self.weights_
        padded = np.pad(X, ((0, 0), (_KERNEL // 2, _KERNEL // 2 + -X.shape[1] % _POOL)))
        windows = sliding_window_view(padded, _KERNEL, axis=1).reshape(-1, _KERNEL)
        maps = np.maximum(windows @ kernels + biases, 0).reshape(len(X), -1, _POOL, self.count_filters)
        pooled = maps.max(axis=2, keepdims=True)
        return windows, maps, pooled, pooled.reshape(len(X), -1) @ dense + offset

    def _gradients(self, X: np.ndarray, y: np.ndarray) -> list[np.ndarray]:
        kernels, _, dense, _ = self.weights_
        windows, maps, pooled, margin = self._forward(X)
        error = (expit(margin) - y) / len(X)
        is_passed_on = (maps == pooled) & (maps > 0)
        map_error = (np.outer(error, dense).reshape(pooled.shape) * is_passed_on).reshape(-1, self.count_filters)
        return [
            windows.T @ map_error + _DECAY * kernels,
            map_error.sum(axis=0),
            error @ pooled.reshape(len(X), -1) + _DECAY * dense,
            error.sum(keepdims=True),
        ]

    def _margin(self, X: np.ndarray) -> np.ndarray:
        return self._forward(X)[-1]
