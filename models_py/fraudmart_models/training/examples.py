"""The transactions that a model may learn from at a given day."""

from datetime import date, timedelta

import polars as pl

from fraudmart_models.registry.features import Target, feature_names, inputs, select_list
from fraudmart_models.registry.model import frame
from fraudmart_models.training.customer_examples import DROP_DAYS
from fraudmart_models.training.sampling import Examples, Span, drawn, spans_of, stratum_sizes
from fraudmart_models.training.training_days import DEFAULT_DAYS, TrainingDays
from fraudmart_warehouse.workspace.warehouse import Warehouse

# The most rows to draw from each stratum. A drawn row's weight is the number of rows it stands for.
# Suspects are the genuine rows that look most like fraud, where a thin sample would blur the boundary.
STRATA = {"positive": 50_000, "blocked": 50_000, "transfer": 80_000, "suspect": 60_000, "other": 60_000}
ANOMALY_ROWS = 50_000
CONTEXT = ["day", "transaction_id", "amount", "kind", "is_payment", "is_blocked_by_incumbent"]


def transfers_with_payees(warehouse: Warehouse, transactions: str, first: date, last: date) -> str:
    """Joins transactions, as `t`, to their payees' features, as `f`.

    Every payee has a row, but DuckDB can take a second to plan this as an inner join.
    """
    return f"""{transactions} as t
        left join (select * from {inputs(warehouse, "drop")} where as_of between date '{first}' and date '{last}') as f
        on t.receiver_id = f.customer_id and t.day = f.as_of"""


def labelled_examples(warehouse: Warehouse, target: Target, days: TrainingDays) -> Examples:
    """The transactions of the training days; for the drop model, transfers with their payees.

    A call settles a block within hours, so the blocks of the younger days join the final fit.
    """
    names = feature_names(warehouse, target)
    is_wanted = "true" if target == "transaction" else _is_drop_example(warehouse, days)
    later = [each for each in days.left_out if each.day > days.last]
    spans = spans_of([(each.day, each.count_transactions) for each in days.chosen + later])
    judged = {span: _judged(warehouse, days, span, is_wanted) for span in spans}
    sizes = stratum_sizes(warehouse, judged.values())
    context = f"{select_list(warehouse, CONTEXT, 't')}, t.occurred_at, t.is_positive, t.weight, t.weight as fit_weight"
    parts = []
    for span, rows_of_span in judged.items():
        sample = f"({drawn(rows_of_span, sizes, STRATA)})"
        if target == "transaction":
            sql = f"select {context}, {select_list(warehouse, names, 't')} from {sample} as t"
        else:
            sql = f"""
                select {context}, t.incumbent_verdict, {select_list(warehouse, names)},
                    t.is_silent and t.is_new_counterparty = 1 and {_is_drop("t.day")} as is_sent_to_drop
                from {transfers_with_payees(warehouse, sample, *span)}
                left join {_findings(warehouse, days.as_of)} on t.receiver_id = findings.customer_id"""
        parts.append(frame(warehouse.engine.read(sql)))
    rows = pl.concat(parts).sort("occurred_at", "transaction_id")
    mature = rows.filter(pl.col("day") <= days.last)
    return Examples(mature, names, _with_recent_blocks(mature, rows.filter(pl.col("day") > days.last)))


def _with_recent_blocks(mature: pl.DataFrame, recent: pl.DataFrame) -> pl.DataFrame | None:
    """Recent blocks share the weight of the mature ones, so that blocks are no larger a part than they really are."""
    is_block, weight = pl.col("is_blocked_by_incumbent") & pl.col("is_positive").is_not_null(), pl.col("weight")
    mature_blocks = mature.select(weight.filter(is_block).sum()).item()
    if not mature_blocks:
        return None
    share = mature_blocks / (mature_blocks + recent["weight"].sum())
    return pl.concat([mature, recent]).with_columns(fit_weight=weight * pl.when(is_block).then(share).otherwise(1))


def _is_drop_example(warehouse: Warehouse, days: TrainingDays) -> str:
    """Money from other banks is an example only where the feed reports on it. Its silence would mean nothing else."""
    reported = warehouse.value(
        f"""select 1 from {warehouse.state}.ledger where {days.condition()} and kind = 'transfer_in'
        and transaction_id in (
            select transaction_id from {warehouse.state}.label_history
            where outcome = 'fraud' and known_at < date '{days.as_of}'
        ) limit 1"""
    )
    if not reported:
        return "t.receiver_id is not null and t.kind != 'transfer_in'"
    second_legs = f"select transaction_id from {warehouse.state}.transfers where is_second_leg"
    return f"t.receiver_id is not null and (outcome = 'fraud' or transaction_id not in ({second_legs}))"


def _judged(warehouse: Warehouse, days: TrainingDays, span: Span, is_wanted: str) -> str:
    """The span's transactions that can be learnt from, each with its outcome as it was known, and its stratum."""
    in_span, as_of = f"day between date '{span[0]}' and date '{span[1]}'", f"date '{days.as_of}'"
    is_settled_block = "t.is_blocked and t.is_blocked_by_incumbent and outcome != 'unreachable'"
    return f"""
        select t.*,
            case when outcome != 'unreachable' then outcome = 'fraud'
                when outcome is null and not t.is_blocked then false end as is_positive,
            outcome is null as is_silent,
            case when outcome = 'fraud' then 'positive' when t.is_blocked or t.is_blocked_by_incumbent then 'blocked'
                when t.receiver_id is not null then 'transfer'
                when t.merchant_hours_since_fraud < 240 or t.amount_z_score > 1.5 then 'suspect'
                else 'other' end as stratum
        from (select * from {inputs(warehouse, "transaction")} where {in_span}) as t
        left join (
            select transaction_id, outcome from {warehouse.state}.label_history
            where {in_span} and known_at < {as_of} and replaced_at >= {as_of}
        ) as labels using (transaction_id)
        where {is_wanted} and ({days.condition()} or (day > date '{days.last}' and {is_settled_block}))"""


def unlabelled_examples(warehouse: Warehouse, target: Target, as_of: date) -> Examples:
    day, key = ("as_of", "customer_id") if target == "drop" else ("day", "transaction_id")
    last = warehouse.value(f"select max(day) from {warehouse.state}.daily_volumes where day < date '{as_of}'")
    first = last - timedelta((warehouse.settings.training_days or DEFAULT_DAYS) - 1)
    judged = f"""select *, 'other' as stratum from {inputs(warehouse, target)}
        where {day} between date '{first}' and date '{last}' {"and _is_paid" if target == "drop" else ""}"""
    names = feature_names(warehouse, target)
    sql = f"""select {day} as day, {key}, false as is_positive, weight, {select_list(warehouse, names)}
        from ({drawn(judged, stratum_sizes(warehouse, [judged]), {"other": ANOMALY_ROWS})}) as f"""
    return Examples(frame(warehouse.engine.read(sql)).sort("day", key), names)


def _findings(warehouse: Warehouse, as_of: date) -> str:
    return f"""(
        select * from {warehouse.state}.customer_findings
        where known_day < date '{as_of}' and until_day >= date '{as_of}'
    ) as findings"""


def _is_drop(day: str) -> str:
    is_near = f"findings.known_day between {day} - {DROP_DAYS} and {day} + {DROP_DAYS}"
    return f"coalesce(findings.is_drop and (findings.is_listed or {is_near}), false)"
