from dataclasses import replace

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from fraudmart_models.methods.catalog import METHODS


@pytest.fixture(autouse=True)
def small_models(monkeypatch):
    """Fewer trees and one thread: the same code, in a fraction of the time."""
    for name in ("rf", "extra", "iforest", "adaboost"):
        settings = {key: value for key, value in METHODS[name].settings.items() if key != "n_jobs"}
        monkeypatch.setitem(METHODS, name, replace(METHODS[name], settings=settings | {"n_estimators": 25}))
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="session")
def awkward():
    """Training and test rows. Columns 0-3 carry the signal, 0-1 heavy-tailed; 6 is constant and 7 empty."""
    random = np.random.default_rng(0)
    y = (random.random(1200) < 0.1).astype(int)
    X = random.normal(size=(len(y), 8))
    X[:, :4] += 2 * y[:, None]
    X[:, :2] = 100 * np.exp(2 * X[:, :2])
    X[:, 5] = np.where(X[:, 5] > 1, X[:, 5], 0)
    X[random.random(X.shape) < 0.03] = np.nan
    X[:, 6], X[:, 7] = 3, np.nan
    X = X.astype(np.float32)
    return X[:600], y[:600], X[600:], y[600:]
