"""The default learner: XGBoost on the features as they are."""

from typing import Any

import numpy as np
from xgboost import DMatrix, QuantileDMatrix, XGBClassifier, train

PARAMETERS: dict[str, Any] = {
    "tree_method": "hist",
    "learning_rate": 0.08,
    "max_depth": 4,
    "min_child_weight": 1,
    "subsample": 0.8,
    "colsample_bytree": 0.5,
    "reg_lambda": 5.0,
    "reg_alpha": 1.0,
    # With rare positives the first Newton steps overshoot.
    "max_delta_step": 2.0,
    "eval_metric": "logloss",
}
ROUNDS_WITHOUT_VALIDATION = 200
MAX_ROUNDS = 1000
PATIENCE_ROUNDS = 30
BINNING_ROWS = 30_000

Validation = tuple[np.ndarray, np.ndarray, np.ndarray | None]


def classifier() -> XGBClassifier:
    return XGBClassifier(n_estimators=ROUNDS_WITHOUT_VALIDATION, **PARAMETERS)


def boost(
    model: XGBClassifier,
    X: np.ndarray,
    y: np.ndarray,
    weight: np.ndarray | None,
    validation: Validation | None,
    rounds: int | None,
) -> int:
    """Fit the model and return its number of rounds: `rounds` if given, else the best on the validation rows."""
    parameters = model.get_xgb_params()
    rows = QuantileDMatrix(X, y, weight=weight, ref=_bins(X, y))
    # Rows of one class would reward nothing but a drift towards that class.
    if rounds is None and validation is not None and len(np.unique(validation[1])) == 2:
        # Predicting from a QuantileDMatrix with gaps takes ten times as long as the round itself.
        later = DMatrix(validation[0], validation[1], weight=validation[2])
        booster = train(
            parameters,
            rows,
            MAX_ROUNDS,
            evals=[(later, "later")],
            early_stopping_rounds=PATIENCE_ROUNDS,
            verbose_eval=False,
        )
        booster = booster[: booster.best_iteration + 1]
    else:
        booster = train(parameters, rows, rounds or ROUNDS_WITHOUT_VALIDATION)
    model.load_model(booster.save_raw("ubj"))
    # The ONNX converter divides the trees by this to find the number of classes.
    model.n_estimators = booster.num_boosted_rounds()
    return booster.num_boosted_rounds()


def _bins(X: np.ndarray, y: np.ndarray) -> QuantileDMatrix:
    """Split points from both classes equally. The rows' own quantiles lump together the tails, where fraud lives."""
    classes = [rows[:: len(rows) // BINNING_ROWS + 1] for rows in (X[y == 0], X[y == 1]) if len(rows)]
    weight = np.concatenate([np.full(len(rows), 1 / len(rows)) for rows in classes])
    return QuantileDMatrix(np.vstack(classes), weight=weight)
