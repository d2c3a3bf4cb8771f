"""A derived id changes with the columns that are loaded, so stored transactions could come in again as new ones."""

from fraudmart_warehouse.engines import Engine
from fraudmart_warehouse.errors import FraudmartError

# A few equal rows may well be different transactions.
MIN_ROWS = 20
MIN_SHARE = 0.9
_IS_DERIVED = "transaction_id like '________-________________-%'"


def refuse_lookalikes(engine: Engine, stored: str, added: str) -> None:
    """Fail if, on the days that both have, nearly all `added` rows have a stored row's time, customer and amount."""
    old = _on_days_of(engine, stored, added)
    new = old and _on_days_of(engine, added, old)
    if not new or not any(engine.rows(f"select 1 from {rows} as t where {_IS_DERIVED} limit 1") for rows in (old, new)):
        return
    (found,) = engine.rows(
        f"""select count(*) as size, count(batch) as alike, min(batch) as batch from (
            select min(old._batch) as batch from {new} as new
            left join (select occurred_at, day, customer_id, amount, min(_batch) as _batch from {old} as t group by all)
                as old on new.day = old.day and new.customer_id = old.customer_id and new.amount = old.amount
                and (new.occurred_at = old.occurred_at or new.occurred_at = new.day or old.occurred_at = old.day)
            group by new.transaction_id
        ) as matches"""
    )
    if found["alike"] >= max(MIN_ROWS, MIN_SHARE * found["size"]):
        raise FraudmartError(
            f"{found['alike']:,} of these transactions have the time, customer and amount of ones in batch "
            f"{found['batch']}, and would be counted twice: without a transaction_id in both loads, rows match only if "
            "the same columns are loaded. Nothing was loaded. To load other columns, first run "
            f"`fraudmart unload {found['batch']}`."
        )


def _on_days_of(engine: Engine, rows: str, others: str) -> str | None:
    (days,) = engine.rows(
        f"""select cast(min(occurred_at) as date) as first, cast(max(occurred_at) as date) + 1 as after
        from {others} as t"""
    )
    return days["first"] and (
        f"""(select *, cast(occurred_at as date) as day from {rows} as t
        where occurred_at >= date '{days["first"]}' and occurred_at < date '{days["after"]}')"""
    )
