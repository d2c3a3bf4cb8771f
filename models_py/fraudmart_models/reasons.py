"""Why a model gave a score: the features that raised it most, in plain words and with their values."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import Any

import numpy as np

from fraudmart_models.features import inputs, select_list, wording
from fraudmart_models.model import Model, frame, logit, matrix
from fraudmart_warehouse.warehouse import Warehouse

# Features that are codes, and the columns that hold their words.
SHOWN_AS = {"channel_code": "channel", "category_code": "category"}
VERDICTS = ("passed", "warned", "blocked")


@dataclass(frozen=True)
class Subject:
    id: str
    day: date


@dataclass(frozen=True)
class Reason:
    feature: str
    description: str
    value: str
    typical: str
    effect: float
    """What the value adds to the log odds of the score."""


@dataclass(frozen=True)
class Explanation:
    reasons: list[Reason]
    """The strongest first."""
    is_anomaly: bool
    merchant_id: str | None
    rules: list[str]


def in_words(explanation: Explanation, count: int = 3) -> str:
    raising = [reason for reason in explanation.reasons[:count] if reason.effect > 0]
    parts = [
        f"{each.description}: {each.value}" + (f" (typically {each.typical})" if each.typical else "")
        for each in raising
    ]
    return ("Anomaly, not a fraud probability. " if explanation.is_anomaly else "") + (
        "; ".join(parts) or "No feature stands out"
    )


def explain_all(warehouse: Warehouse, model: Model, subjects: Sequence[Subject], count: int = 3) -> list[Explanation]:
    """An explanation for each subject. One whose features are no longer stored has no reasons."""
    card = model.card
    is_drop = card.target == "drop"
    key, day = ("customer_id", "as_of") if is_drop else ("transaction_id", "day")
    extra = "" if is_drop else ", ".join(["merchant_id", *SHOWN_AS.values(), ""])
    days, ids = [each.day for each in subjects], [each.id for each in subjects]
    in_days = f"between date '{min(days)}' and date '{max(days)}'"
    listed = ", ".join(map(warehouse.engine.text, ids))
    rows = frame(
        warehouse.engine.read(
            f"""select {key} as id, {day} as day, {extra} {select_list(warehouse, card.features)}
            from {inputs(warehouse, card.target)} as f where {day} {in_days} and {key} in ({listed})"""
        )
    )
    rules = defaultdict(list)
    hits = f"""select distinct {"t.payee_id" if is_drop else "transaction_id"} as id, rule
        from (select * from {warehouse.state}.rule_hits where day {in_days}) as hits
        join (select * from {warehouse.state}.ledger where day {in_days} and {"payee_id" if is_drop else key} in ({listed})) as t
        using (transaction_id) order by rule"""
    for hit in warehouse.engine.rows(hits):
        rules[hit["id"]].append(hit["rule"])

    words = wording(warehouse, card.target, card.features)
    X = matrix(rows, card.features)
    found = {}
    for row, values, effects in zip(rows.iter_rows(named=True), X, _effects(model, X), strict=True):
        reasons = [
            Reason(
                name,
                words[name],
                _shown(name, values[at], row),
                "" if name in SHOWN_AS or card.typical[at] is None else _shown(name, card.typical[at], row),
                float(effects[at]),
            )
            for at in np.argsort(-effects, kind="stable")[:count]
            for name in [card.features[at]]
        ]
        found[Subject(row["id"], row["day"])] = Explanation(
            reasons, card.is_anomaly, row.get("merchant_id"), rules[row["id"]]
        )
    return [found.get(each, Explanation([], card.is_anomaly, None, [])) for each in subjects]


def _effects(model: Model, X: np.ndarray) -> np.ndarray:
    """Exact SHAP values for XGBoost. For other methods, what the score loses when one value is made typical."""
    if not len(X):
        return X
    if model.frozen.format == "xgboost":
        from xgboost import DMatrix

        return model.card.slope * _booster(model.frozen.payload).predict(DMatrix(X), pred_contribs=True)[:, :-1]
    typical = np.array(model.card.typical, dtype=np.float32)
    differs = (typical != X) & ~(np.isnan(X) & np.isnan(typical))
    rows, columns = np.nonzero(differs)
    altered = X[rows]
    altered[np.arange(len(rows)), columns] = typical[columns]
    effects = np.zeros(X.shape)
    effects[differs] = logit(model.score_matrix(X))[rows] - logit(model.score_matrix(altered))
    return effects


@lru_cache(maxsize=4)
def _booster(payload: bytes) -> Any:
    from xgboost import Booster

    return Booster(model_file=bytearray(payload))


def _shown(name: str, value: Any, row: dict[str, Any]) -> str:
    if np.isnan(value):
        return "none"
    if name in SHOWN_AS:
        return row[SHOWN_AS[name]]
    if name == "incumbent_verdict":
        return VERDICTS[int(value)]
    if name == "mcc_number":
        return f"{value:04.0f}"
    if name.removeprefix("payee_").startswith("is_"):
        return "yes" if value else "no"
    if "share_" in name and "__" not in name:
        return f"{value:.0%}"
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.2f}".rstrip("0").rstrip(".")
