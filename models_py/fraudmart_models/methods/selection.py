"""Ranks features by their link with the label."""

import numpy as np

from fraudmart_models.methods.preparation import Scaling


def strongest(X: np.ndarray, y: np.ndarray, selector: str, count: int) -> np.ndarray:
    """The positions of the `count` strongest columns, strongest first."""
    from scipy.stats import rankdata
    from sklearn.feature_selection import f_classif, r_regression

    values = Scaling.fit(X).transform(X)[:, : X.shape[1]]
    strength = f_classif(values, y)[0] if selector == "anova" else np.abs(r_regression(rankdata(values, axis=0), y))
    strength = np.where(np.ptp(values, axis=0) > 0, np.nan_to_num(strength), -1)
    return np.argsort(-strength, kind="stable")[:count]
