"""Fits any method of the catalog to a float32 matrix in which NaN means missing."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fraudmart_models.methods.catalog import METHODS
from fraudmart_models.methods.choosing import choose
from fraudmart_models.methods.learning import Choice, learn
from fraudmart_models.methods.recipe import Recipe
from fraudmart_models.methods.rows import Rows
from fraudmart_models.methods.scorer import Scorer, mean_score
from fraudmart_warehouse.errors import FraudmartError

__all__ = ["Fitted", "Recipe", "fit"]

_MIN_CLASS_ROWS = 2


@dataclass(frozen=True)
class Fitted:
    recipe: Recipe
    choices: list[Choice]
    """What was fitted in the end: one entry, or one for each member of an ensemble."""
    scorers: list[Scorer]
    count_rows: int
    """The rows that the estimator saw, after sampling and resampling. For an ensemble, the most that any member saw."""
    rounds: int | None

    def score(self, X: np.ndarray) -> np.ndarray:
        """From 0 to 1, and higher is more suspicious. It ranks, and is not calibrated."""
        return mean_score(self.scorers, X)


def fit(
    recipe: Recipe,
    X: np.ndarray,
    y: np.ndarray,
    weight: np.ndarray | None = None,
    validation: tuple[np.ndarray, np.ndarray, np.ndarray | None] | None = None,
    rounds: int | None = None,
    choices: Sequence[Choice] | None = None,
) -> Fitted:
    """Selection, search and resampling all happen within these rows.

    XGBoost stops early on `validation`, unless `rounds` is given. An earlier fit's `choices` skip the search.
    """
    rows = Rows.of(X, y, weight)
    count_negative, count_positive = np.bincount(rows.y, minlength=2)
    if METHODS[recipe.model].is_anomaly:
        if count_negative < _MIN_CLASS_ROWS:
            raise FraudmartError(f"{recipe.model} needs at least {_MIN_CLASS_ROWS} rows that are not fraud.")
    elif rows.count_rarer < _MIN_CLASS_ROWS:
        raise FraudmartError(
            f"{recipe.model} needs at least {_MIN_CLASS_ROWS} rows of each class, but has {count_positive} positive "
            f"and {count_negative} negative. Add labels, or use an anomaly detector such as iforest."
        )
    later = None if validation is None else Rows.of(*validation)
    members = [learn(choice, recipe, rows, later, rounds) for choice in choices or choose(recipe, rows)]
    return Fitted(
        recipe,
        [member.choice for member in members],
        [member.scorer for member in members],
        max(member.count_rows for member in members),
        next((member.rounds for member in members if member.rounds), None),
    )
