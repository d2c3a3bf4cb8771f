"""The default learner: XGBoost on the features as they are."""

from typing import Any

import numpy as np
from xgboost import XGBClassifier

PARAMETERS: dict[str, Any] = {
    "tree_method": "hist",
    "learning_rate": 0.05,
    "max_depth": 5,
    "min_child_weight": 1,
    "subsample": 0.8,
    "colsample_bytree": 0.5,
    "reg_lambda": 5.0,
    # With rare positives the first Newton steps overshoot.
    "max_delta_step": 2.0,
    "eval_metric": "logloss",
}
ROUNDS_WITHOUT_VALIDATION = 300
MAX_ROUNDS = 1000
PATIENCE_ROUNDS = 30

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
    # Rows of one class would reward nothing but a drift towards that class.
    if rounds is None and validation is not None and len(np.unique(validation[1])) == 2:
        later_X, later_y, later_weight = validation
        model.set_params(n_estimators=MAX_ROUNDS, early_stopping_rounds=PATIENCE_ROUNDS)
        model.fit(
            X,
            y,
            sample_weight=weight,
            eval_set=[(later_X, later_y)],
            sample_weight_eval_set=None if later_weight is None else [later_weight],
            verbose=False,
        )
        best = model.get_booster()[: model.best_iteration + 1]
        model.load_model(best.save_raw("ubj"))
    else:
        model.set_params(n_estimators=rounds or ROUNDS_WITHOUT_VALIDATION)
        model.fit(X, y, sample_weight=weight)
    return model.get_booster().num_boosted_rounds()
