"""Why a model gave a score: the features that raised it most, in plain words and with their values."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import islice
from typing import Any

import numpy as np
import polars as pl

from fraudmart_models.registry.card import Card
from fraudmart_models.registry.features import inputs, select_list, sentences, wording
from fraudmart_models.registry.model import Model, frame, logit, matrix
from fraudmart_warehouse.workspace.warehouse import Warehouse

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
    in_words: str


@dataclass(frozen=True)
class Explanation:
    reasons: list[Reason]
    """The strongest first."""
    is_anomaly: bool
    merchant_id: str | None
    rules: list[str]
    inputs: str | None = None
    """The values that it rests on and their effects, as an alert keeps them."""


def in_words(explanation: Explanation, count: int = 3) -> str:
    raising = [each for each in explanation.reasons if each.effect > 0][:count]
    return ("Anomaly, not a fraud probability. " if explanation.is_anomaly else "") + (
        "; ".join(each.in_words for each in raising) or "No feature stands out"
    )


def explain_all(
    warehouse: Warehouse, model: Model, subjects: Sequence[Subject], count: int = 8, kept: dict[str, Any] | None = None
) -> list[Explanation | None]:
    """An explanation for each subject, or None for one whose features are no longer stored.

    With the inputs that an alert has `kept`, the one subject is explained by those.
    """
    card = model.card
    days = [each.day for each in subjects]
    in_days = f"between date '{min(days)}' and date '{max(days)}'"
    in_ids = f"in ({', '.join(warehouse.engine.text(each.id) for each in subjects)})"
    rows = _kept_row(card, subjects[0], kept) if kept else _stored_rows(warehouse, card, in_days, in_ids)
    rules = _rule_hits(warehouse, card, in_days, in_ids)
    words, X = wording(warehouse, card.target, card.features), matrix(rows, card.features)
    stated = sentences(warehouse, card.target, card.features)

    def reason(at: int, row: dict[str, Any], value: float, effect: float) -> Reason:
        name, typical = card.features[at], card.typical[at]
        usually = "" if name in SHOWN_AS or typical is None else _shown(name, typical, row)
        # That something has not happened is worth saying, where it usually has.
        is_overdue = np.isnan(value) and "_since_" in name and usually
        shown = "not lately" if is_overdue else "" if np.isnan(value) else _shown(name, value, row)
        if name in stated and value > 0:
            said = stated[name].format(n=shown, s="" if value == 1 else "s")
        else:
            said = f"{words[name]}: {shown}" + (f" (typically {usually})" if usually else "")
        return Reason(name, words[name], shown, usually, float(effect), said)

    found = {}
    all_effects = np.array([kept["effects"]], dtype=float) if kept and "effects" in kept else _effects(model, X)
    for row, values, effects in zip(rows.iter_rows(named=True), X, all_effects, strict=True):
        ranked = (reason(at, row, values[at], effects[at]) for at in np.argsort(-effects, kind="stable"))
        # A value that is missing, or just like everyone's, may add to a score but tells a reviewer nothing.
        reasons = list(islice((each for each in ranked if each.value and each.value != each.typical), count))
        subject = Subject(row["id"], row["day"])
        used = {name: row.get(name) for name in SHOWN_AS.values()}
        used |= {"values": values.astype(str).tolist(), "effects": effects.astype(str).tolist()}
        found[subject] = Explanation(reasons, card.is_anomaly, row.get("merchant_id"), rules[subject], json.dumps(used))
    return [found.get(each) for each in subjects]


def _kept_row(card: Card, subject: Subject, kept: dict[str, Any]) -> pl.DataFrame:
    values = dict(zip(card.features, map(float, kept["values"]), strict=True))
    words = {name: kept[name] for name in SHOWN_AS.values()}
    return pl.DataFrame([{"id": subject.id, "day": subject.day} | words | values])


def _stored_rows(warehouse: Warehouse, card: Card, in_days: str, in_ids: str) -> pl.DataFrame:
    is_transaction = card.target == "transaction"
    key, day = ("transaction_id", "day") if is_transaction else ("customer_id", "as_of")
    names = ["merchant_id", *SHOWN_AS.values(), *card.features] if is_transaction else card.features
    query = f"""select {key} as id, {day} as day, {select_list(warehouse, names)}
        from {inputs(warehouse, card.target)} as f where {day} {in_days} and {key} {in_ids}"""
    return frame(warehouse.engine.read(query))


def _rule_hits(warehouse: Warehouse, card: Card, in_days: str, in_ids: str) -> dict[Subject, list[str]]:
    """A customer's hits are those of the day's transfers to them."""
    key = "transaction_id" if card.target == "transaction" else "receiver_id"
    query = f"""select distinct {key} as id, day, rule
        from (select * from {warehouse.state}.rule_hits where day {in_days}) as hits
        join (select * from {warehouse.state}.ledger where day {in_days} and {key} {in_ids}) as t
        using (day, transaction_id) order by rule"""
    rules = defaultdict(list)
    for hit in warehouse.engine.rows(query):
        rules[Subject(hit["id"], hit["day"])].append(hit["rule"])
    return rules


def _effects(model: Model, X: np.ndarray) -> np.ndarray:
    """Exact SHAP values for XGBoost. For other methods, what the score loses when one value is made typical."""
    if not len(X):
        return X
    if model.frozen.format == "xgboost":
        from xgboost import Booster, DMatrix

        booster = Booster(model_file=bytearray(model.frozen.payload))
        return model.card.slope * booster.predict(DMatrix(X), pred_contribs=True)[:, :-1]
    typical = np.array(model.card.typical, dtype=np.float32)
    differs = (typical != X) & ~(np.isnan(X) & np.isnan(typical))
    rows, columns = np.nonzero(differs)
    altered = X[rows]
    altered[np.arange(len(rows)), columns] = typical[columns]
    effects = np.zeros(X.shape)
    effects[differs] = logit(model.score_matrix(X))[rows] - logit(model.score_matrix(altered))
    return effects


def _shown(name: str, value: Any, row: dict[str, Any]) -> str:
    if name in SHOWN_AS:
        return row[SHOWN_AS[name]]
    if name == "incumbent_verdict":
        return VERDICTS[int(value)]
    if name == "mcc_number":
        return f"{value:04.0f}"
    if name.removeprefix("payee_").removeprefix("payer_").startswith("is_"):
        return "yes" if value else "no"
    if "share_" in name and "__" not in name:
        return f"{value:.0%}" if 0 <= value <= 1 else f"{value:,.2f} times"
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.2f}".rstrip("0").rstrip(".")
