"""One fitted estimator with all that turns raw features into a score from 0 to 1."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fraudmart_models.methods.catalog import Output
from fraudmart_models.methods.preparation import Filling, Scaling

_BATCH_ROWS = 20_000


@dataclass
class Scorer:
    estimator: Any
    output: Output
    columns: np.ndarray | None = None
    preparation: Filling | Scaling | None = None
    centre: float = 0.0
    slope: float = 1.0
    """With `centre`, puts a detector's answer on the scale and in the direction of a margin."""

    def select(self, X: np.ndarray) -> np.ndarray:
        return X if self.columns is None else X[:, self.columns]

    def prepare(self, X: np.ndarray) -> np.ndarray:
        return self.select(X) if self.preparation is None else self.preparation.transform(self.select(X))

    def score(self, X: np.ndarray) -> np.ndarray:
        prepared = self.prepare(X)
        if self.output == "probability":
            return self.estimator.predict_proba(prepared)[:, 1].astype(np.float64)
        if self.output == "log_odds":
            margin = np.diff(self.estimator.predict_joint_log_proba(prepared))[:, 0]
        else:
            margin = self.estimator.decision_function(prepared)
        return squash((margin - self.centre) * self.slope)


def squash(margin: np.ndarray) -> np.ndarray:
    """A logistic curve with slow tails, so that margins in the thousands still differ as scores."""
    return 1 / (1 + np.exp(-np.arcsinh(margin)))


def mean_score(scorers: Sequence[Scorer], X: np.ndarray) -> np.ndarray:
    return in_batches(lambda batch: np.mean([scorer.score(batch) for scorer in scorers], axis=0), X)


def in_batches(score: Callable[[np.ndarray], np.ndarray], X: np.ndarray) -> np.ndarray:
    """Bounds the memory that scoring takes, and accepts no rows."""
    X = np.asarray(X, dtype=np.float32)
    scores = np.empty(len(X))
    for start in range(0, len(X), _BATCH_ROWS):
        scores[start : start + _BATCH_ROWS] = score(X[start : start + _BATCH_ROWS])
    return np.clip(scores, 0, 1)
