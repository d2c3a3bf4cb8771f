"""The reasons for a stored score."""

import json
from dataclasses import dataclass
from datetime import date

from fraudmart_models.registry import champions, store
from fraudmart_models.scoring.reasons import Explanation, Subject, explain_all
from fraudmart_warehouse.errors import FraudmartError
from fraudmart_warehouse.workspace.masking import unmasked
from fraudmart_warehouse.workspace.warehouse import Warehouse


@dataclass(frozen=True)
class Explained:
    entity_type: str
    day: date
    score: float
    model_version: str
    explanation: Explanation


def explain(
    warehouse: Warehouse, entity_id: str, entity_type: str | None, target: str | None, day: date | None, count: int
) -> Explained:
    """A transaction's score, or a customer's on `day` or else their latest. That is the drop model's, unless `target`
    names the customer model."""
    if target:
        entity_type = "transaction" if target == "transaction" else "customer"
    score, version = (
        ("customer_score", "customer_model_version") if target == "customer" else ("score", "model_version")
    )
    entity_id = unmasked(warehouse, [entity_id]).get(entity_id, entity_id)
    quoted_id = warehouse.engine.text(entity_id)
    lookups = {
        "transaction": f"""select day, score, model_version from {warehouse.ml}.transaction_scores
            where transaction_id = {quoted_id}""",
        "customer": f"""select as_of as day, {score} as score, {version} as model_version
            from {warehouse.ml}.drop_scores where customer_id = {quoted_id} and {version} is not null
            {f"and as_of = date '{day}'" if day else ""} order by as_of desc limit 1""",
    }
    found = {
        name: row
        for name, sql in lookups.items()
        if entity_type in (name, None) and warehouse.is_built()
        for row in warehouse.engine.rows(sql)
    }
    if not found:
        raise FraudmartError(
            f"There is no scored {entity_type or 'transaction or customer'} {entity_id!r}"
            f"{f' on {day}' if day else ''}. {_remedy(warehouse, entity_id)}"
        )
    if len(found) > 1:
        raise FraudmartError(f"{entity_id!r} is both a transaction and a customer. Say which, with --type.")
    ((name, row),) = found.items()
    on_day = f"and alert_date = date '{row['day']}'" if name == "customer" else ""
    stored = warehouse.value(
        f"""select inputs from {warehouse.ml}.alerts where entity_type = '{name}' and entity_id = {quoted_id}
        and model_version = {warehouse.engine.text(row["model_version"])} {on_day}"""
    )
    kept = json.loads(stored) if stored else {}
    # An alert's effects need no learner, whose import takes longer than all the rest.
    model = (store.read if "effects" in kept else store.load)(warehouse, row["model_version"])
    if not (kept or champions.is_current(warehouse, model.card)):
        raise FraudmartError(f"The features have been redefined since {model.version} gave this score.")
    (explanation,) = explain_all(warehouse, model, [Subject(entity_id, row["day"])], count, kept)
    if explanation is None:
        raise FraudmartError(f"Features for {row['day']} are kept only for that day's payees. Leave out --day.")
    return Explained(name, explanation=explanation, **row)


def _remedy(warehouse: Warehouse, entity_id: str) -> str:
    if not warehouse.is_built():
        return "Run `fraudmart train` and `fraudmart score`."
    day = warehouse.value(f"select day from {warehouse.state}.ledger where transaction_id = ?", entity_id)
    if not day:
        return "Check the id, with any leading zeros, and that `fraudmart score` has run."
    return f"It is from {day}. Run `fraudmart score`, which scores the days from the champion's as_of on."
