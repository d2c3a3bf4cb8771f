"""The oversamplers that imbalanced-learn lacks."""

from numbers import Integral, Real
from typing import Any, ClassVar

import numpy as np
from imblearn.base import BaseSampler
from imblearn.combine import SMOTETomek
from imblearn.over_sampling import SMOTE
from imblearn.utils import check_target_type
from sklearn.neighbors import NearestNeighbors
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_scalar, validate_data


class _DenseOversampler(BaseSampler):
    """A subclass makes new rows for one class in `_new_rows`. They follow the original rows."""

    _sampling_type = "over-sampling"
    _parameter_constraints: ClassVar[dict[str, Any]] = {}
    _allows_nan = False

    def _new_rows(self, X: np.ndarray, is_member: np.ndarray, count_wanted: int) -> np.ndarray:
        raise NotImplementedError

    def _check_X_y(self, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray, bool]:
        y, is_one_hot = check_target_type(y, indicate_one_vs_all=True)
        X, y = validate_data(self, X, y, ensure_all_finite="allow-nan" if self._allows_nan else True)
        return X, y, is_one_hot

    def _fit_resample(self, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        added = {label: self._new_rows(X, y == label, count) for label, count in self.sampling_strategy_.items()}
        labels = [np.full(len(rows), label, dtype=y.dtype) for label, rows in added.items()]
        return np.vstack([X, *added.values()]).astype(X.dtype), np.concatenate([y, *labels])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = False
        tags.input_tags.allow_nan = self._allows_nan
        return tags


class FROST(_DenseOversampler):
    """Copies each minority row once for each of its `k` nearest minority rows on one feature.

    In a copy, that feature's value x becomes x + m * |x - neighbour|. A row that lacks the feature is not copied.
    `sampling_strategy` says which classes grow; `k` alone says by how much.
    """

    _allows_nan = True

    def __init__(self, *, feature: int = 0, k: int = 5, m: float = 2.0, sampling_strategy: Any = "auto") -> None:
        super().__init__(sampling_strategy=sampling_strategy)
        self.feature = feature
        self.k = k
        self.m = m

    def _new_rows(self, X: np.ndarray, is_member: np.ndarray, count_wanted: int) -> np.ndarray:
        check_scalar(self.feature, "feature", Integral, min_val=0, max_val=X.shape[1] - 1)
        check_scalar(self.k, "k", Integral, min_val=1)
        check_scalar(self.m, "m", Real, min_val=0)
        rows = X[is_member & ~np.isnan(X[:, self.feature])]
        k = min(self.k, len(rows) - 1)
        if k < 1:
            return X[:0]
        distances, _ = NearestNeighbors(n_neighbors=k, algorithm="kd_tree").fit(rows[:, [self.feature]]).kneighbors()
        copies = np.repeat(rows, k, axis=0)
        copies[:, self.feature] = copies[:, self.feature] + self.m * distances.ravel()
        return copies


class SafeLevelSMOTE(_DenseOversampler):
    """SMOTE that puts each new row nearer to the safer of its two parents, and none between two unsafe ones.

    A row's safe level is the number of its own class among its `k_neighbors` nearest rows.
    """

    def __init__(
        self, *, sampling_strategy: Any = "auto", k_neighbors: int = 5, random_state: int | None = None
    ) -> None:
        super().__init__(sampling_strategy=sampling_strategy)
        self.k_neighbors = k_neighbors
        self.random_state = random_state

    def _new_rows(self, X: np.ndarray, is_member: np.ndarray, count_wanted: int) -> np.ndarray:
        random = check_random_state(self.random_state)
        rows, k = X[is_member], self.k_neighbors
        # The nearest row of all is the row itself.
        around = NearestNeighbors(n_neighbors=k + 1).fit(X).kneighbors(rows, return_distance=False)[:, 1:]
        safety = is_member[around].sum(axis=1)
        starts = np.repeat(np.arange(len(rows)), k)
        ends = NearestNeighbors(n_neighbors=k).fit(rows).kneighbors(return_distance=False).ravel()
        usable = np.flatnonzero(safety[starts] + safety[ends] > 0)
        if not len(usable):
            return X[:0]
        drawn = random.choice(usable, count_wanted)
        start, end = starts[drawn], ends[drawn]
        safer = np.maximum(safety[start], safety[end])
        gap = random.uniform(1 - safety[start] / safer, safety[end] / safer)
        return rows[start] + gap[:, None] * (rows[end] - rows[start])


def smote_tomek(k_neighbors: int, random_state: int) -> SMOTETomek:
    return SMOTETomek(smote=SMOTE(k_neighbors=k_neighbors, random_state=random_state))
