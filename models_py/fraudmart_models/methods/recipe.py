"""What to fit, by name."""

import math
from collections.abc import Collection
from dataclasses import dataclass

from fraudmart_models.methods.catalog import METHODS, SAMPLERS, SEARCHES, SELECTORS
from fraudmart_warehouse.errors import FraudmartError


@dataclass(frozen=True)
class Recipe:
    model: str = "xgboost"
    sampler: str = "none"
    """Ignored by anomaly detectors, which train on the negative rows alone."""
    select: str | None = None
    tune: str | None = None
    seed: int = 0
    frost_k: int = 5
    frost_m: float = 2.0
    frost_feature: int | None = None
    """A column's position. The default is the strongest column by ANOVA."""
    count_selected: int = 20

    def __post_init__(self) -> None:
        _check_name("model", self.model, METHODS)
        _check_name("sampler", self.sampler, SAMPLERS)
        if self.select is not None:
            _check_name("feature selection", self.select, SELECTORS)
        if self.tune is not None:
            _check_name("search", self.tune, SEARCHES)
        if self.frost_k < 1 or not 0 <= self.frost_m < math.inf:
            raise FraudmartError("FROST needs a k of 1 or more and a finite m of 0 or more.")
        if self.count_selected < 1:
            raise FraudmartError("Select at least one feature.")
        if not 0 <= self.seed < 2**32:
            raise FraudmartError(f"The seed must be from 0 to {2**32 - 1}.")


def _check_name(kind: str, name: str, choices: Collection[str]) -> None:
    if name not in choices:
        raise FraudmartError(f"There is no {kind} named {name!r}. Choose from: {', '.join(choices)}.")
