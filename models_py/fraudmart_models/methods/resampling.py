"""Applies a recipe's sampler to training rows."""

import numpy as np

from fraudmart_models.methods.catalog import SAMPLERS, build
from fraudmart_models.methods.recipe import Recipe
from fraudmart_models.methods.rows import Rows
from fraudmart_models.methods.selection import strongest
from fraudmart_warehouse.errors import FraudmartError

_NEIGHBOURS = 5
_BORDER_NEIGHBOURS = 10


def resample(recipe: Recipe, rows: Rows) -> Rows:
    """A sampler sets the class balance itself, so the rows that it returns all weigh the same."""
    if recipe.sampler == "none":
        return rows
    if recipe.sampler == "weights":
        totals = np.bincount(rows.y, rows.weight)
        return Rows(rows.X, rows.y, rows.weight * (len(rows) / 2 / totals)[rows.y])

    entry = SAMPLERS[recipe.sampler]
    if recipe.sampler == "frost":
        sampler = build(entry.sampler, feature=_frost_feature(recipe, rows), k=recipe.frost_k, m=recipe.frost_m)
    else:
        neighbours = {entry.neighbours: min(_NEIGHBOURS, rows.count_rarer - 1)} if entry.neighbours else {}
        sampler = build(entry.sampler, random_state=recipe.seed, **neighbours)
    if recipe.sampler == "borderline":
        sampler.set_params(m_neighbors=min(_BORDER_NEIGHBOURS, len(rows) - 1))
    try:
        X, y = sampler.fit_resample(rows.X, rows.y)
    except (RuntimeError, ValueError) as error:
        # ADASYN raises when it has nothing to add: the classes are already level, or lie wholly apart.
        if not any(words in str(error) for words in ("No samples will be generated", "ADASYN is not suited")):
            raise
        return rows
    return Rows(X, y, np.ones(len(y)))


def _frost_feature(recipe: Recipe, rows: Rows) -> int:
    if recipe.frost_feature is None:
        return int(strongest(rows.X, rows.y, "anova", 1)[0])
    if not 0 <= recipe.frost_feature < rows.X.shape[1]:
        raise FraudmartError(f"FROST's feature must be a position from 0 to {rows.X.shape[1] - 1}.")
    return recipe.frost_feature
